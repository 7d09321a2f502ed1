// Reads and analyses LAPACK's SRC and BLAS/SRC on one thread: `npm run bench -- lapack --lapack DIR`.
import { basename, join } from 'node:path';
import { filesUnder, NodeHost, readText } from '../../server/src/host';
import { languageOfPath, LoopAnalyser } from '../../server/src/loops';
import { fortranFrontEnd } from '../../server/src/loops/languages/fortran';
import type { FileReport } from '../../server/src/protocol/loops';
import { suites } from './options';

const VERDICTS = ['parallel', 'conditional', 'carried', 'unknown'];

/** Processor time, which other work on the machine disturbs less than it does the clock. */
function secondsOf(work: () => void) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return Number(((user + system) / 1e6).toFixed(1));
}

async function main(root: string) {
  const host = new NodeHost({ roots: () => [root] });
  const analyser = new LoopAnalyser(host);
  const newReader = await fortranFrontEnd(host, 'fortran');
  const rows: Record<string, object> = {};
  for (const folder of ['BLAS/SRC', 'SRC']) {
    const paths = [...filesUnder(join(root, folder))].filter((path) => languageOfPath(path) === 'fortran');
    const files = paths.map((path) => ({ path, language: 'fortran' as const, text: readText(path)! }));
    const reading = secondsOf(() => files.forEach((file) => newReader().read(file, {})));
    const documents = await Promise.all(files.map(() => analyser.open('fortran')));
    const reports: FileReport[] = [];
    const inAll = secondsOf(() => files.forEach((file) => reports.push(documents.pop()!.analyse(file, {}).report)));
    const loops = reports.flatMap((report) => report.loops);
    rows[folder] = {
      files: files.length,
      lines: files.reduce((sum, { text }) => sum + text.split('\n').length - 1, 0),
      'with problems': reports.filter(({ problems }) => problems.length > 0).length,
      ...Object.fromEntries(VERDICTS.map((name) => [name, loops.filter(({ verdict }) => verdict === name).length])),
      'reading, s': reading,
      'in all, s': inAll,
    };
    const strided = reports.find(({ path }) => basename(path) === 'daxpy.f')?.loops.at(-1);
    if (strided) console.log(`DAXPY's strided loop: ${strided.verdict}. ${strided.reason}`);
  }
  console.table(rows);
}

if (suites.lapack) void main(suites.lapack);
else console.log('Give --lapack DIR to measure LAPACK.');
