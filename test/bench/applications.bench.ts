// Of the loops that applications' authors parallelised, how many are found once the directives are removed.
// `--missed` lists the others.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { filesUnder, readText } from '../../server/src/host';
import { languageOfPath } from '../../server/src/loops';
import type { FileReport } from '../../server/src/protocol/loops';
import { suites } from './options';

const DIRECTIVE = /^[ \t]*#[ \t]*pragma[ \t]+omp\b(?:.*\\\r?\n)*.*|^[ \t]*!\$omp.*/gim;
const ON_A_LOOP = /omp\s+(?:parallel\s*)?(?:for|do)\b/i;
const LOOP = /^[ \t]*(?:\w+[ \t]*:[ \t]*)?(?:for|do)\b/gim;

const programsIn = (root: string) => readdirSync(root).filter((name) => /^[A-Z]{2}$/.test(name));
const FORTRAN_COMMON = ['randi8.f90', 'timers.f90', 'print_results.f90'].map((name) => `common/${name}`);
const MINIFE_TYPES = ['SCALAR=double', 'LOCAL_ORDINAL=int', 'GLOBAL_ORDINAL=int', 'CSR_MATRIX'];

/** For each suite, the arguments of `tokenloop loops` for each of its programs. */
const APPLICATIONS: Record<string, (root: string) => string[][]> = {
  nas: (root) => programsIn(root).map((name) => [name, '--project', 'common', '-I', 'common']),
  'nas-fortran': (root) =>
    programsIn(root)
      .filter((name) => name !== 'IS')
      .map((name) => [name, ...FORTRAN_COMMON]),
  comd: () => [['src-openmp', '-DDOUBLE']],
  minife: () => {
    const folders = ['src', 'utils', 'fem'].map((name) => `openmp/${name}`);
    return [[...folders, ...folders.map((folder) => `-I${folder}`), ...MINIFE_TYPES.map((type) => `-DMINIFE_${type}`)]];
  },
};

/** Blanks the directives, and gives the lines of the loops that had one. */
function strip(path: string) {
  const text = readText(path);
  const lines = [...text.matchAll(DIRECTIVE)].flatMap(({ 0: directive, index }) => {
    LOOP.lastIndex = index;
    const loop = ON_A_LOOP.test(directive) && LOOP.exec(text);
    return loop ? [text.slice(0, loop.index).split('\n').length] : [];
  });
  writeFileSync(
    path,
    text.replace(DIRECTIVE, (directive) => directive.replace(/[^\n]/g, '')),
  );
  return new Set(lines);
}

function measure(root: string, programs: string[][]) {
  const copy = mkdtempSync(join(tmpdir(), 'tokenloop-'));
  const isWanted = (path: string) => statSync(path).isDirectory() || !!languageOfPath(path) || /\.inc?l?$/.test(path);
  cpSync(root, copy, { recursive: true, dereference: true, filter: (path) => existsSync(path) && isWanted(path) });
  const marked = new Map([...filesUnder(copy)].map((path) => [relative(copy, path), strip(path)]));
  const counts = { loops: 0, parallel: 0, conditional: 0, carried: 0, unknown: 0 };
  for (const words of programs) {
    const command = [resolve('dist/cli.js'), 'loops', ...words, '--format', 'json'];
    const output = execFileSync(process.execPath, command, {
      cwd: copy,
      encoding: 'utf8',
      maxBuffer: 1e9,
      stdio: 'pipe',
    });
    for (const { path, loops } of JSON.parse(output).files as FileReport[])
      for (const { line, verdict, reason } of loops.filter(({ line }) => marked.get(path)!.delete(line))) {
        counts.loops++;
        counts[verdict]++;
        if (verdict !== 'parallel' && process.argv.includes('--missed'))
          console.log(`${path}:${line}: ${verdict}: ${reason}`);
      }
  }
  rmSync(copy, { recursive: true });
  const share = (count: number) => `${((100 * count) / counts.loops).toFixed(1)}%`;
  return { ...counts, found: share(counts.parallel), 'with conditions': share(counts.parallel + counts.conditional) };
}

const given = Object.entries(suites).filter(([name]) => name in APPLICATIONS);
if (given.length === 0) console.log('Give --nas, --nas-fortran, --comd or --minife DIR to measure applications.');
else console.table(Object.fromEntries(given.map(([name, root]) => [name, measure(root, APPLICATIONS[name](root))])));
