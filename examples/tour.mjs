// What `npm start` runs once the extension is packaged: both jobs in the terminal, then in VS Code.
import { spawnSync } from 'node:child_process';

const LOOPS = 'examples/dependences.c';
const SCENARIO = 'examples/textbook.nt';

function tokenloop(...args) {
  console.log(`\n$ tokenloop ${args.join(' ')}\n`);
  const { status } = spawnSync(process.execPath, ['dist/cli.js', ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** Through a shell, because on Windows `code` is a script. */
function code(args, stdio = 'inherit') {
  return spawnSync(`code ${args}`, { shell: true, stdio }).status === 0;
}

tokenloop('loops', LOOPS);
tokenloop('simulate', SCENARIO);

if (code('--version', 'ignore')) {
  console.log('\nInstalling tokenloop.vsix in VS Code, and opening the examples.');
  const opened = code('--install-extension tokenloop.vsix --force') && code(`examples ${SCENARIO} ${LOOPS}`);
  process.exitCode = opened ? 0 : 1;
} else {
  console.log('\n`code` is not on PATH. In VS Code, run "Extensions: Install from VSIX...", pick tokenloop.vsix,');
  console.log('and open the examples folder.');
}
