// How much faster `--fix` makes the programs in programs/, on 2 threads against -O3, and how long it takes itself.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';

const PROGRAMS = 'test/bench/programs';
const COMPILERS: Record<string, string> = { '.c': 'gcc', '.cpp': 'g++', '.f90': 'gfortran' };
const RUNS = 3;

const folder = mkdtempSync(join(tmpdir(), 'tokenloop-fixes-'));

function timed(command: string, words: string[]) {
  const start = performance.now();
  const env = { ...process.env, OMP_NUM_THREADS: '2', OMP_PROC_BIND: 'true' };
  const output = execFileSync(command, words, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  return { output, seconds: (performance.now() - start) / 1000 };
}

function measure(name: string, flags: string[]) {
  copyFileSync(join(PROGRAMS, name), join(folder, name));
  const { seconds: own } = timed(process.execPath, [resolve('dist/cli.js'), 'loops', name, ...flags]);
  timed(COMPILERS[extname(name)], ['-O3', ...(flags.length > 0 ? ['-fopenmp'] : []), name, '-lm', '-o', 'program']);
  const runs = Array.from({ length: RUNS }, () => timed(join(folder, 'program'), []));
  return { own, output: runs[0].output, seconds: Math.min(...runs.map(({ seconds }) => seconds)) };
}

const ratio = (first: number, second: number) => Number((first / second).toFixed(2));

try {
  const rows = readdirSync(PROGRAMS).map((name) => {
    const [serial, fixed, restructured] = [[], ['--fix'], ['--fix', '--restructure']].map((flags) =>
      measure(name, flags),
    );
    if (fixed.output !== serial.output || restructured.output !== serial.output)
      throw new Error(`${name} prints another result once it is fixed.`);
    const row = {
      'serial, s': ratio(serial.seconds, 1),
      'speed-up, --fix': ratio(serial.seconds, fixed.seconds),
      'with --restructure': ratio(serial.seconds, restructured.seconds),
      '--fix / analysis': ratio(fixed.own, serial.own),
    };
    return [name, row];
  });
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(folder, { recursive: true });
}
