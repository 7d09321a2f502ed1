// The simulator beside a plain heap written for the classic algorithm alone; then its memory, traces and size.
import { simulate } from '../../server/src/mutex';
import { readTrace, stateAt } from '../../server/src/trace';
import { simulatePlainly } from './plain-simulator';

function run(text: string, trace = false, monitor?: () => boolean) {
  const result = simulate({ text, trace }, { monitor });
  if (!result.ok) throw new Error(result.problems[0].message);
  return result;
}

/** In CPU milliseconds. */
function timed<Result>(work: () => Result) {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, ms: (user + system) / 1000 };
}

function millionsPerSecond(countEvents: () => number) {
  const { result, ms } = timed(countEvents);
  return result / ms / 1000;
}

function compare(sites: number, requests: number, think: number | null) {
  const workload =
    think === null ? `sequential ${requests} requests` : `think exponential(${think}ms), ${requests} requests each`;
  let [ours, plain] = [0, 0];
  for (let round = 0; round < 5; round++) {
    ours = Math.max(
      ours,
      millionsPerSecond(() => run(`sites ${sites}\nworkload ${workload}`).report.events),
    );
    plain = Math.max(
      plain,
      millionsPerSecond(() => simulatePlainly(sites, requests, think).events),
    );
  }
  console.log(
    `${sites} sites, ${workload}: ${ours.toFixed(1)} M events/s, plain heap ${plain.toFixed(1)}, ratio ${(ours / plain).toFixed(2)} `,
  );
}

function liveMegabytes(requests: number) {
  let [most, polls] = [0, 0];
  run(`sites 64\nworkload sequential ${requests} requests`, false, () => {
    if (polls++ % 16 > 0) return true;
    globalThis.gc!();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    most = Math.max(most, heapUsed + arrayBuffers);
    return true;
  });
  return (most / 2 ** 20).toFixed(1);
}

function openAndSeek() {
  const made = timed(() =>
    JSON.stringify(run('sites 100\nworkload think exponential(1s), 150 requests each', true).trace),
  );
  const opened = timed(() => readTrace(made.result));
  if (!opened.result.ok) throw new Error(opened.result.problems[0].message);
  const { trace } = opened.result;
  const events = trace.events.time.length;
  const seeks = timed(() => Array.from({ length: 1000 }, (_, seek) => stateAt(trace, (seek * 7919) % events).cursor));
  console.log(
    `A trace of ${events} events, ${(made.result.length / 2 ** 20).toFixed(1)} MB: made in ${Math.round(made.ms)} ms, read in ${Math.round(opened.ms)} ms, a seek in ${(seeks.ms / 1000).toFixed(2)} ms`,
  );
}

console.log('Every algorithm takes this one event loop. The runs are untraced, on a complete network.');
compare(64, 1_000_000, null);
compare(64, 15_000, 1);
compare(64, 10_000, 1000);
compare(1024, 500, 12_000);
compare(10_000, 50, 120_000);
console.log(
  `Live memory: ${liveMegabytes(200_000)} MB for 200,000 requests, ${liveMegabytes(5_000_000)} MB for 5,000,000`,
);
openAndSeek();
for (const sites of [8, 64, 1024, 10_000]) {
  const { result, ms } = timed(() => run(`sites ${sites}\nworkload sequential 200000 requests`).report);
  const harmonic = Array.from({ length: sites - 1 }, (_, k) => 1 / (k + 1)).reduce((a, b) => a + b);
  console.log(
    `${sites} sites: ${result.messagesPerEntry.toFixed(3)} messages an entry, H(n-1) = ${harmonic.toFixed(3)}, in ${Math.round(ms)} ms`,
  );
}
