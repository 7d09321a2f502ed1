import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { description, version } from '../../../package.json';
import { EXIT, InputError } from './exit';
import { registerLoopScenarioCommand } from './loop-scenario-command';
import { registerLoopsCommand } from './loops-command';
import { registerReplayCommand } from './replay-command';
import { registerScenarioCommands } from './scenario-commands';

function createProgram(): Command {
  // Subcommands inherit these settings, so they come before any is registered.
  const program = new Command('tokenloop')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('(add --help for usage)');
  registerLoopsCommand(program);
  registerScenarioCommands(program);
  registerReplayCommand(program);
  registerLoopScenarioCommand(program);
  program
    .command('lsp')
    .description('run the language server on standard input and output, for other editors')
    .option('--stdio', 'accepted because many clients pass it')
    .option('--clientProcessId <pid>', 'exit when this process does')
    .action(() => {
      // Its own bundle, so that the other commands do not pay for loading it.
      process.argv.push('--stdio');
      createRequire(__filename)('./server.js');
    });
  return program;
}

function report(error: unknown): number {
  // Commander has already printed its message, the help or the version.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  const isUsersToFix = error instanceof InputError || (error instanceof Error && 'syscall' in error);
  console.error(isUsersToFix ? error.message : `tokenloop: internal error: ${String(error)}`);
  return EXIT.badInput;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? process.exitCode : report(error));
});

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
