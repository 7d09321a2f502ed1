// Analyses LAPACK's SRC and BLAS/SRC as the command does, on one thread: `npm run bench -- lapack --lapack DIR`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { findSources } from '../../server/src/cli/loops-files';
import { analyseSources } from '../../server/src/cli/loops-pool';
import { suites } from './options';

/** Processor time, which other work on the machine disturbs less than it does the clock. */
function secondsSince(before: NodeJS.CpuUsage) {
  const { user, system } = process.cpuUsage(before);
  return Number(((user + system) / 1e6).toFixed(1));
}

async function measure(folder: string, root: string) {
  const before = process.cpuUsage();
  const sources = findSources([folder]).filter(({ language }) => language === 'fortran');
  const row = { files: sources.length, 'with problems': 0, parallel: 0, conditional: 0, carried: 0, unknown: 0 };
  for await (const { report, error } of analyseSources(sources, { options: {}, roots: [root] }, 1)) {
    if (!report) throw new Error(error);
    if (report.problems.length > 0) row['with problems']++;
    for (const { verdict } of report.loops) row[verdict]++;
    const strided = basename(report.path) === 'daxpy.f' && report.loops.at(-1);
    if (strided) console.log(`DAXPY's strided loop: ${strided.verdict}. ${strided.reason}`);
  }
  const known = row.parallel + row.conditional + row.carried;
  return {
    ...row,
    'not unknown, %': Number(((100 * known) / (known + row.unknown)).toFixed(1)),
    s: secondsSince(before),
    'peak MB': process.resourceUsage().maxRSS >> 10,
  };
}

async function main(root: string) {
  const cache = (process.env.TOKENLOOP_CACHE = mkdtempSync(join(tmpdir(), 'tokenloop-cache-')));
  const rows: Record<string, object> = {};
  for (const folder of ['BLAS/SRC', 'SRC']) rows[folder] = await measure(join(root, folder), root);
  console.table(rows);
  rmSync(cache, { recursive: true });
}

if (suites.lapack) void main(suites.lapack);
else console.log('Give --lapack DIR to measure LAPACK.');
