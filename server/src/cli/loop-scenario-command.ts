// tokenloop scenario FILE:LINE
import { dirname } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { DEFAULT_SITES, MOST_SITES, scenarioFor } from '../bridge';
import { absolutePath, CompileCommands, NodeHost, readText } from '../host';
import { LoopAnalyser } from '../loops';
import { InputError } from './exit';
import { type PreprocessorFlags, withPreprocessorFlags } from './loops-command';
import { namedSource } from './loops-files';
import { wholeNumber } from './scenario-commands';
import { unwrap } from './scenario-io';

interface Place {
  path: string;
  line: number;
  column?: number;
}

export function registerLoopScenarioCommand(program: Command): void {
  withPreprocessorFlags(program.command('scenario'))
    .description('print a .nt scenario in which sites share the iterations of a loop')
    .argument('<file:line>', 'a line of the loop; add :column to choose among loops on one line', parsePlace)
    .option('--sites <n>', 'how many sites share it', wholeNumber(1, MOST_SITES), DEFAULT_SITES)
    .action(printScenario);
}

function parsePlace(text: string): Place {
  const [, path, line, column] = /^(.+?):([1-9]\d*)(?::([1-9]\d*))?$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('Give a file and a line, counted from 1, as in sum.c:12.');
  return { path, line: Number(line), column: column ? Number(column) : undefined };
}

async function printScenario(
  { path, line, column }: Place,
  flags: PreprocessorFlags & { sites: number },
): Promise<void> {
  const file = { path: absolutePath(path), language: namedSource(path).language, text: readText(path) };
  const includePaths = (flags.include ?? []).map((folder) => absolutePath(folder));
  const { options, problem } = new CompileCommands().optionsFor(path, { includePaths, defines: flags.define });
  if (problem) throw new InputError(problem);
  const analyser = new LoopAnalyser(new NodeHost({ roots: () => [dirname(file.path), ...includePaths] }));
  const document = await analyser.open(file.language);
  const found = document.loopAt(file, options, line, column);
  if (!found) {
    const lines = document.analyse(file, options).report.loops.map((loop) => loop.line);
    const [nearest] = lines.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
    const hint = nearest ? `The nearest starts on line ${nearest}.` : 'None was found in this file.';
    throw new InputError(`${path}:${line}:${column ?? 1}: There is no loop here. ${hint}`);
  }
  process.stdout.write(unwrap(path, scenarioFor(found, file, flags.sites)).text);
}
