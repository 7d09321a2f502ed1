// Verdicts on the kernels of TSVC-2 and PolyBench/C, beside a trace of each loop and what three compilers prove.
// npm run bench -- kernels --tsvc DIR --polybench DIR [--labels DIR] [--verbose]
import { execFileSync } from 'node:child_process';
import { absolutePath, NodeHost, readText } from '../../server/src/host';
import { LoopAnalyser } from '../../server/src/loops';
import type { LoopOptions, LoopReport } from '../../server/src/protocol/loops';
import { suites } from './options';
import { readTable, type Row } from './tables';

const PEERS = ['gcc', 'llvm_da', 'polly'];
const isVerbose = process.argv.includes('--verbose');

interface Result {
  row: Row;
  loop: LoopReport | undefined;
}

async function analyseSuite(folder: string, rows: Row[], options: LoopOptions) {
  const analyser = new LoopAnalyser(new NodeHost());
  const results: Result[] = [];
  for (const file of new Set(rows.map((row) => row.file))) {
    const path = absolutePath(folder, file);
    const document = await analyser.open('c');
    const { loops } = document.analyse({ path, language: 'c', text: readText(path) }, options).report;
    for (const row of rows.filter((candidate) => candidate.file === file)) {
      results.push({ row, loop: loops.find((loop) => loop.line === Number(row.line)) });
    }
  }
  return results;
}

const listed = (cell: string) => (cell === '-' ? [] : cell.split(','));
const isParallel = ({ loop }: Result) => loop?.verdict === 'parallel';
const isProved = (result: Result) => isParallel(result) && result.loop!.clauses.reduction.length === 0;
const touchesMemory = ({ row }: Result) => row.traced_memory_dependences !== '-';
const isTracedFree = (result: Result) =>
  !touchesMemory(result) && result.row.traced_carried_scalars === '-' && result.row.exits === '1';

/** The trace does not name the memory that it saw carried, so a reduction into an element or an array is taken to be that. */
function isContradicted(result: Result) {
  if (!isParallel(result)) return false;
  const { linear, reduction } = result.loop!.clauses;
  const scalars = listed(result.row.traced_carried_scalars);
  const handled = [...linear, ...reduction.map(({ variable }) => variable)];
  return (
    result.row.exits !== '1' ||
    scalars.some((name) => !handled.includes(name)) ||
    (touchesMemory(result) && !reduction.some(({ element, variable }) => element || !scalars.includes(variable)))
  );
}

function print(name: string, results: Result[], seconds: number) {
  const show = (label: string, test: (result: Result) => boolean, isListed = false) => {
    const found = results.filter(test);
    const share = ((100 * found.length) / results.length).toFixed(1);
    console.log(`  ${label.padEnd(44)}${String(found.length).padStart(4)}${share.padStart(7)}%`);
    for (const { row, loop } of isListed ? found : []) {
      console.log(`      ${row.function} ${row.file}:${row.line} ${loop ? `${loop.verdict}: ${loop.reason}` : ''}`);
    }
    return found.length;
  };
  console.log(`${name}: ${results.length} loops, from files analysed in ${seconds.toFixed(2)} s`);
  show('proved parallel, with no reduction', isProved);
  // The table's `parallel` takes in reductions and run-time checks; the trace tells those that carry nothing.
  for (const peer of PEERS)
    show(`  by ${peer}`, (result) => result.row[peer].startsWith('parallel') && isTracedFree(result));
  show('parallel with a reduction', (result) => isParallel(result) && !isProved(result));
  show('conditional', ({ loop }) => loop?.verdict === 'conditional', isVerbose);
  show('carried', ({ loop }) => loop?.verdict === 'carried');
  show('unknown', ({ loop }) => loop?.verdict === 'unknown', isVerbose);
  show('free in the trace, but not proved', (result) => isTracedFree(result) && !isProved(result), isVerbose);
  const unlisted = show('not listed', ({ loop }) => !loop, true);
  if (show('parallel, but contradicted by the trace', isContradicted, true) + unlisted > 0) process.exitCode = 1;
}

/** Each in a fresh process, best of five. */
function compareColdStart(path: string) {
  const best = (command: string, ...words: string[]) => {
    const times = Array.from({ length: 5 }, () => {
      const started = performance.now();
      execFileSync(command, words, { stdio: 'ignore' });
      return (performance.now() - started) / 1000;
    });
    return Math.min(...times);
  };
  const ours = best(process.execPath, 'dist/cli.js', 'loops', path);
  const gcc = best('gcc', '-O2', '-ftree-parallelize-loops=2', '-S', path, '-o', '-');
  console.log(
    `  tokenloop loops tsvc.c, cold: ${ours.toFixed(2)} s; gcc ${gcc.toFixed(2)} s, ${(gcc / ours).toFixed(2)}x`,
  );
}

async function main() {
  const table = readTable('kernel-loops.tsv');
  for (const [suite, name] of [
    ['tsvc', 'TSVC-2'],
    ['polybench', 'PolyBench/C'],
  ] as const) {
    const folder = suites[suite];
    if (!folder) {
      console.log(`${name}: not measured; give its checkout with --${suite} DIR.`);
      continue;
    }
    const options =
      suite === 'tsvc'
        ? {}
        : { includePaths: [absolutePath(folder, 'utilities')], defines: ['POLYBENCH_USE_RESTRICT'] };
    const started = performance.now();
    const results = await analyseSuite(
      folder,
      table.filter((row) => row.suite === suite),
      options,
    );
    print(name, results, (performance.now() - started) / 1000);
    if (suite === 'tsvc') compareColdStart(absolutePath(folder, 'src/tsvc.c'));
  }
}

void main();
