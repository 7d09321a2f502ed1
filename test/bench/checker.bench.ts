// The checker beside Spin, on 5 sites with 2 requests each and FIFO channels. Times are by the clock, best of seven.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check } from '../../server/src/mutex';
import type { CheckParams, CheckReport } from '../../server/src/protocol/check';
import type { PropertyName } from '../../server/src/protocol/trace';
import { LIBRARY } from '../../server/src/rules';

const SAFETY: PropertyName[] = ['mutual-exclusion', 'token-count', 'deadlock'];
/** As a user's own text, which nothing in the checker can recognise. */
const RULES = LIBRARY.get('naimi-trehel')!.replace('algorithm naimi-trehel', 'algorithm mine');
const scenario = (sites: number) => `sites ${sites}\ncheck requests 2\n${RULES}`;
const KNOWN_STATES = 1_728_860;
const clock = () => performance.now() / 1000;

interface Measurement {
  report: CheckReport;
  seconds: number;
  bytes: number;
}

function measureHere(params: CheckParams): Measurement {
  const [memory, start] = [process.memoryUsage.rss(), clock()];
  const result = check({ ...params, maxMegabytes: 4096 }, () => clock() - start < 60);
  if (!result.ok) throw new Error(result.problems[0].message);
  return {
    report: result.report,
    seconds: clock() - start,
    bytes: process.resourceUsage().maxRSS * 1024 - memory,
  };
}

/** In a fresh process, so that warming up is paid for and peak memory means something. */
function measure(params: CheckParams): Measurement {
  return JSON.parse(
    execFileSync(process.execPath, [__filename, '--measure', JSON.stringify(params)], { encoding: 'utf8' }),
  );
}

function timeShell(cwd: string, command: string, ...words: string[]) {
  const start = clock();
  const output = execFileSync('sh', ['-c', command, 'sh', ...words], { cwd, encoding: 'utf8' });
  return { output, seconds: clock() - start };
}

const best = <Result extends { seconds: number }>(run: () => Result) =>
  Array.from({ length: 7 }, run).sort((a, b) => a.seconds - b.seconds)[0];

function compareWithSpin(folder: string) {
  copyFileSync('test/bench/naimi-trehel.pml', join(folder, 'model.pml'));
  writeFileSync(join(folder, 'model.nt'), scenario(5));
  const compile = best(() =>
    timeShell(folder, 'spin -a model.pml && gcc -O2 -w -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK -o pan pan.c'),
  );
  const spin = best(() => timeShell(folder, './pan -w22 -m1000'));
  const spinStates = Number(/(\d+) states, stored/.exec(spin.output)![1]) - 1;
  const spinBytes = Number(/([\d.]+)\s+total actual memory/.exec(spin.output)![1]) * 2 ** 20;
  const ours = best(() => measure({ text: scenario(5), properties: SAFETY, reduction: false }));
  if (spinStates !== KNOWN_STATES || ours.report.states !== spinStates || !spin.output.includes('errors: 0'))
    throw new Error('Spin searched another system.');
  const reduced = best(() =>
    timeShell(
      folder,
      '"$@"',
      process.execPath,
      join(__dirname, 'cli.js'),
      'check',
      'model.nt',
      '--properties',
      SAFETY.join(),
    ),
  );

  console.log(`${spinStates} states, for both`);
  console.log(
    `Spin: compile ${compile.seconds.toFixed(2)} s, search ${spin.seconds.toFixed(2)} s, ${Math.round(spinBytes / spinStates)} bytes a state`,
  );
  console.log(
    `No reduction: ${ours.seconds.toFixed(2)} s, ${(spin.seconds / ours.seconds).toFixed(2)}x Spin's search (target 3x)`,
  );
  console.log(
    `  ${(ours.bytes / spinStates).toFixed(1)} bytes a state, from the growth of peak resident memory (target 32)`,
  );
  const search = best(() => measure({ text: scenario(5), properties: SAFETY }));
  const sooner = ({ seconds }: { seconds: number }) =>
    `${seconds.toFixed(2)} s, ${((compile.seconds + spin.seconds) / seconds).toFixed(1)}x`;
  console.log(`With reduction: ${sooner(search)} sooner than Spin's compile and search (target 10x)`);
  console.log(`  the whole command, with the start of Node: ${sooner(reduced)}`);
}

function climb(title: string, properties?: PropertyName[]) {
  console.log(`Largest in a minute, 2 requests a site, FIFO, ${title}:`);
  for (let sites = 6; ; sites++) {
    const { report, seconds, bytes } = measure({ text: scenario(sites), properties });
    console.log(
      `  ${sites} sites: ${report.result}, ${report.states} states, ${seconds.toFixed(1)} s, ${Math.round(bytes / 2 ** 20)} MB`,
    );
    // Each site multiplies the states by more than ten.
    if (seconds > 6) return;
  }
}

if (process.argv[2] === '--measure') console.log(JSON.stringify(measureHere(JSON.parse(process.argv[3]))));
else {
  const folder = mkdtempSync(join(tmpdir(), 'tokenloop-'));
  try {
    compareWithSpin(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
  climb('the three safety properties', SAFETY);
  climb('all eight properties');
}
