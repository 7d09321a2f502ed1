// What the runs at one point of a sweep amount to.
import { FIGURE_NAMES } from '../../protocol/simulation';
import type { ExpectationResult, FigureName } from '../../protocol/simulation';
import type { Estimate, SweepRow, SweepViolation } from '../../protocol/sweep';
import { libraryAlgorithm } from '../../rules';
import { DEFAULT_ALGORITHM, labelsOf, scenarioAt } from '../../scenario';
import type { Scenario, SweepPoint } from '../../scenario';
import { doubtAbout, estimate } from '../figures/estimate';
import { unsettled } from '../figures/settling';
import { mergeHistograms } from '../figures/waits';
import { UNFINISHED_WARM_UP } from '../simulator/report';
import type { RunSample } from './runs';

const valuesOf = (samples: RunSample[], name: FigureName): number[] =>
  samples.flatMap(({ figures }) => figures[name] ?? []);

export function rowOf(base: Scenario, point: SweepPoint, samples: RunSample[]): SweepRow {
  const count = (test: (sample: RunSample) => boolean): number => samples.filter(test).length;
  const estimates = Object.fromEntries(FIGURE_NAMES.map((name) => [name, estimate(valuesOf(samples, name))]));
  return {
    parameters: labelsOf(point),
    runs: samples.length,
    stalled: count(({ stalled }) => stalled),
    ...(estimates as Record<FigureName, Estimate>),
    harmonic: harmonicLaw(scenarioAt(base, point)),
    violated: count(({ violations }) => violations.length > 0),
    cutOff: count(({ cutOff }) => cutOff),
    violations: violationsOf(samples),
    expectations: base.expectations.flatMap(({ line }) => expectationOf(line, samples) ?? []),
    waitHistogram: mergeHistograms(samples.map(({ waitHistogram }) => waitHistogram)),
    difference: null,
    warnings: warningsOf(samples),
  };
}

/** H(n - 1) messages an entry: the classic algorithm, undisturbed, with one request at a time. */
function harmonicLaw({ algorithm, workload, actions, loss, loop, steps, sites }: Scenario): number | null {
  const undisturbed = actions.length === 0 && loss === 0 && !loop && !steps;
  const isClassic = algorithm === libraryAlgorithm(DEFAULT_ALGORITHM);
  if (!isClassic || !undisturbed || !workload || workload.think || workload.rate) return null;
  return sites.reduce((sum, _, k) => (k === 0 ? 0 : sum + 1 / k), 0);
}

function violationsOf(samples: RunSample[]): SweepViolation[] {
  const byProperty = new Map<string, SweepViolation>();
  for (const { violations, seed, excused } of samples)
    for (const { property, message } of violations) {
      const found = byProperty.get(property) ?? { property, runs: 0, seed, message, expected: true };
      byProperty.set(property, { ...found, runs: found.runs + 1, expected: found.expected && excused });
    }
  return [...byProperty.values()];
}

/** It fails if any run fails it. */
function expectationOf(line: number, samples: RunSample[]): ExpectationResult | null {
  const results = samples.flatMap(({ expectations, seed }) =>
    expectations.filter((result) => result.line === line).map((result) => ({ result, seed })),
  );
  const failed = results.filter(({ result }) => !result.passed && !result.undecided);
  const undecided = results.filter(({ result }) => result.undecided);
  const telling = [failed, undecided, results].find(({ length }) => length > 0);
  if (!telling) return null;
  const [{ result, seed }] = telling;
  const others = telling.length > 1 && !result.passed ? `; not met in ${telling.length} of ${samples.length} runs` : '';
  return { ...result, actual: `${result.actual} with seed ${seed}${others}` };
}

function warningsOf(samples: RunSample[]): string[] {
  const cold = samples.filter(({ warmedUp }) => !warmedUp).length;
  const drift = (['messages', 'wait'] as const).flatMap(
    (figure) =>
      unsettled(
        figure,
        samples.flatMap(({ drifts }) => drifts[figure] ?? []),
      ) ?? [],
  );
  const doubts = (['wait', 'messagesPerEntry'] as const).flatMap((name) => {
    const doubt = doubtAbout(valuesOf(samples, name));
    return doubt ? [`The interval of ${name === 'wait' ? 'the wait' : 'the messages'} is doubtful: ${doubt}.`] : [];
  });
  return [...(cold > 0 ? [`In ${cold} of ${samples.length} runs: ${UNFINISHED_WARM_UP}`] : []), ...drift, ...doubts];
}
