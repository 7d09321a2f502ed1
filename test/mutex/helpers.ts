import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { check, planSweep, runBatch, simulate, SweepTally, withScenario } from '../../server/src/mutex';
import type { CheckParams } from '../../server/src/protocol/check';
import type { Outcome, RunRecipe } from '../../server/src/protocol/simulation';
import type { SweepParams } from '../../server/src/protocol/sweep';
import type { PropertyName } from '../../server/src/protocol/trace';
import { libraryAlgorithm } from '../../server/src/rules';

/** The algorithms of the first release, which share these mutations. */
export const ALGORITHM_NAMES = ['naimi-trehel', 'manet-1', 'manet-2', 'manet-repaired'];
export const MUTATION_NAMES = libraryAlgorithm('naimi-trehel')!.mutationNames;

export const SAFETY: PropertyName[] = ['mutual-exclusion', 'token-count', 'deadlock'];

export const example = (name: string) => readFileSync(`examples/${name}.nt`, 'utf8');

export function ok<Result>(outcome: Outcome<Result>) {
  if (!outcome.ok) throw new Error(JSON.stringify(outcome.problems));
  return outcome;
}

export const problemsOf = (outcome: Outcome<unknown>) =>
  outcome.ok ? [] : outcome.problems.map(({ line, column, message }) => `${line}:${column}: ${message}`);

/** Statements may be parted by " | ". */
export const lines = (text: string) => text.replaceAll(' | ', '\n');
export const reportOf = (text: string) => ok(simulate({ text: lines(text), trace: false })).report;
export const traceOf = (text: string, recipe: Partial<RunRecipe> = {}) =>
  ok(simulate({ ...recipe, text: lines(text) })).trace!;
export const checked = (text: string, params: Partial<CheckParams> = {}) => ok(check({ ...params, text: lines(text) }));

export function sweepOf(text: string, params: Partial<SweepParams> = {}) {
  const { scenario } = ok(withScenario({ text: lines(text) }, (scenario) => ({ scenario })));
  const plan = planSweep(scenario);
  const tally = new SweepTally(scenario, plan, params);
  plan.forEach((batches, row) => batches.forEach((batch, part) => tally.add(row, part, runBatch(scenario, batch, {}))));
  return tally.finish();
}

const optional = (...statements: string[]) => fc.constantFrom('', ...statements);

/** The statements that set up a system. */
export function systems(sites: number, algorithms = ALGORITHM_NAMES) {
  const last = sites - 1;
  return fc
    .tuple(
      fc.constantFrom(...algorithms),
      optional(
        'topology line',
        'topology ring',
        'topology grid',
        `topology links 0-${last}`,
        'topology radio\narea 300m by 300m',
      ),
      optional('channels unordered'),
      fc.option(fc.constantFrom(...MUTATION_NAMES), { freq: 2 }),
      optional('fathers nearest', `father ${last} is 0`),
      fc.boolean(),
    )
    .map(([algorithm, topology, channels, mutation, fathers, twoTokens]) => {
      const tokens = twoTokens && sites > 2 && algorithm !== 'naimi-trehel' ? 'token at 0, 1' : '';
      return [
        `algorithm ${algorithm}`,
        `sites ${sites}`,
        topology,
        channels,
        mutation && `mutate ${mutation}`,
        fathers,
        tokens,
      ]
        .filter(Boolean)
        .join('\n');
    });
}

/** Timed runs with every kind of disturbance. */
export const eventfulScenarios = fc.integer({ min: 2, max: 6 }).chain((sites) => {
  const site = fc.nat(sites - 1);
  const link = fc.uniqueArray(site, { minLength: 2, maxLength: 2 }).map((pair) => pair.join('-'));
  const action = fc.oneof(
    fc.tuple(fc.constantFrom('crash', 'recover'), site).map((words) => words.join(' ')),
    fc.tuple(fc.constantFrom('cut', 'join'), link).map((words) => words.join(' ')),
    site.map((requester) => `${requester} requests for 3ms`),
    fc.constantFrom('lose next Token', 'lose next Request'),
  );
  return fc
    .tuple(
      systems(sites),
      fc.nat(1000).map((seed) => `seed ${seed}\nuntil 150ms`),
      optional('latency uniform(1ms, 9ms)', 'latency exponential(3ms)'),
      fc.constantFrom('workload sequential 6 requests', 'workload think exponential(15ms), 2 requests each'),
      optional('loss 3%', 'mobility waypoint 3000m/s pause 5ms'),
      fc
        .array(fc.tuple(fc.nat(80), action), { maxLength: 4 })
        .map((actions) => actions.map(([time, what]) => `at ${time} ${what}`).join('\n')),
    )
    .map((parts) => parts.join('\n'));
});
