// Faults that lie between statements, each of which is valid alone.
import type { SweepParameter } from '../protocol/sweep';
import type { Algorithm } from '../rules';
import { formatCount, SCENARIO_LIMITS } from './limits';
import type { Scenario } from './model';
import { firstHolders, seedsOf } from './points';
import { errorAt, warningAt } from './problems';
import type { Problem, Span, Statement, StatementOf, Topology, TopologyKind } from './syntax';

const RADIO_ONLY = ['area', 'range', 'place', 'mobility'];
const TIMED_ONLY = ['at', 'workload', 'warmup', 'until', 'loss', 'detection', 'mobility', 'loop'];

export function findInconsistencies(scenario: Scenario): Problem[] {
  return [
    tokenProblems,
    fatherProblems,
    sizeProblems,
    networkProblems,
    sweepProblems,
    workloadProblems,
    stepProblems,
    unheededProblems,
  ].flatMap((find) => [...find(scenario)]);
}

function statementsOf<Kind extends Statement['kind']>(scenario: Scenario, kind: Kind): StatementOf<Kind>[] {
  return scenario.statements.filter((statement): statement is StatementOf<Kind> => statement.kind === kind);
}

/** The scenario's own value, and those that it sweeps. */
function valuesOf<Value>(scenario: Scenario, parameter: SweepParameter, own: Value): Value[] {
  return [own, ...((scenario.sweeps.find((sweep) => sweep.parameter === parameter)?.values ?? []) as Value[])];
}

/** The sweep of this parameter, or else the statement that sets it. */
function blame(scenario: Scenario, parameter: SweepParameter, kind: Statement['kind']): Span {
  const sweep = statementsOf(scenario, 'sweep').find((statement) => statement.parameter === parameter);
  return (sweep ?? statementsOf(scenario, kind)[0] ?? scenario.statements[0]).span;
}

/** The scenario's own topology, and those that it sweeps. */
const topologiesOf = (scenario: Scenario): TopologyKind[] =>
  valuesOf<Topology>(scenario, 'topology', scenario).map(({ topology }) => topology);

const algorithmsOf = ({ algorithm, sweptAlgorithms }: Scenario): Algorithm[] => [algorithm, ...sweptAlgorithms];

const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));

function* tokenProblems(scenario: Scenario): Generator<Problem> {
  const tokens = largest(valuesOf(scenario, 'tokens', scenario.holders.length));
  const single = algorithmsOf(scenario).find(({ severalTokens }) => !severalTokens);
  if (tokens > 1 && single)
    yield errorAt(
      blame(scenario, 'tokens', 'token'),
      'conflict',
      `${single.name} starts from one holder. Several need an algorithm that reads 'holders', such as manet-repaired.`,
    );
  const counts = valuesOf(scenario, 'sites', scenario.sites.length);
  const tooFew = counts.slice(counts.length > 1 ? 1 : 0).find((sites) => sites < tokens);
  if (tooFew !== undefined)
    yield errorAt(blame(scenario, 'tokens', 'token'), 'conflict', `${tooFew} sites cannot hold ${tokens} tokens.`);
}

function* fatherProblems(scenario: Scenario): Generator<Problem> {
  const { fathers, sites } = scenario;
  const holders = new Set(scenario.holders);
  const spans = new Map(statementsOf(scenario, 'father').map(({ site, span }) => [site.value, span]));
  const sweptHolders = new Set(firstHolders(scenario.holders, largest(valuesOf(scenario, 'tokens', 1))));
  const firstWalk = new Map<number, number>();
  for (const [start, father] of fathers) {
    const span = spans.get(sites[start])!;
    if (holders.has(start)) {
      yield errorAt(span, 'conflict', `${sites[start]} starts with the token, so it has no father.`);
      continue;
    }
    if (sweptHolders.has(start))
      yield warningAt(span, 'ignored', `This has no effect where 'sweep tokens' gives ${sites[start]} a token.`);
    if (scenario.algorithm.severalTokens && !scenario.nearestFathers && !holders.has(father) && !fathers.has(father))
      yield warningAt(
        span,
        'orphan-father',
        `${sites[father]} starts as an orphan, so these fathers lead to no token.`,
      );
    let site: number | undefined = start;
    for (; site !== undefined && !holders.has(site) && !firstWalk.has(site); site = fathers.get(site))
      firstWalk.set(site, start);
    if (site !== undefined && firstWalk.get(site) === start)
      yield errorAt(
        spans.get(sites[site])!,
        'conflict',
        `The fathers of ${sites[site]} lead back to it, and never to the token.`,
      );
  }
}

function* sizeProblems(scenario: Scenario): Generator<Problem> {
  const sites = largest(valuesOf(scenario, 'sites', scenario.sites.length));
  const bulkiest = algorithmsOf(scenario).reduce((a, b) => (b.mostSites < a.mostSites ? b : a));
  const dense = topologiesOf(scenario).find((topology) => topology === 'radio' || topology === 'clusters');
  const [most, subject] =
    dense && SCENARIO_LIMITS.denseSites < bulkiest.mostSites
      ? [SCENARIO_LIMITS.denseSites, dense === 'radio' ? 'A radio network' : 'A network of clusters']
      : [bulkiest.mostSites, `${bulkiest.name} keeps a value for every site at each site, so it`];
  if (sites > most)
    yield errorAt(blame(scenario, 'sites', 'sites'), 'limit', `${subject} has at most ${formatCount(most)} sites.`);
}

function* networkProblems(scenario: Scenario): Generator<Problem> {
  const { width, height } = scenario.radio;
  const topologies = topologiesOf(scenario);
  for (const statement of scenario.statements) {
    if (RADIO_ONLY.includes(statement.kind) && !topologies.includes('radio'))
      yield warningAt(statement.span, 'ignored', `'${statement.kind}' has no effect without 'topology radio'.`);
    else if (statement.kind === 'latency' && statement.of === 'clusters' && !topologies.includes('clusters'))
      yield warningAt(statement.span, 'ignored', "This has no effect without clusters, as in 'topology clusters 4'.");
    else if (statement.kind === 'place' && (statement.x > width || statement.y > height))
      yield errorAt(statement.span, 'conflict', `This place is outside the area of ${width}m by ${height}m.`);
  }
}

/** What the scenario lacks for this parameter to matter. */
function missingFor(scenario: Scenario, parameter: SweepParameter): string | false {
  const { workload } = scenario;
  switch (parameter) {
    case 'think':
      return !workload?.think && "a workload such as 'workload think 1s, 30 requests each'";
    case 'rate':
      return !workload?.rate && "a workload such as 'workload poisson 50/s, 1000 requests'";
    case 'requests':
      return !workload && "a workload such as 'workload sequential 1000 requests'";
    case 'range':
    case 'speed':
      return !topologiesOf(scenario).includes('radio') && "'topology radio'";
    case 'topology':
      return (
        topologiesOf(scenario).includes('links') &&
        scenario.topology !== 'links' &&
        "the links, as in 'topology links 0-1, 1-2'"
      );
    default:
      return false;
  }
}

function* sweepProblems(scenario: Scenario): Generator<Problem> {
  let { runs } = scenario;
  if (!Number.isSafeInteger(seedsOf(scenario).last))
    for (const { span } of statementsOf(scenario, 'runs').filter(({ independent }) => independent))
      yield errorAt(span, 'limit', 'Independent runs need a seed below 9,000,000,000.');
  for (const { parameter, values, span } of statementsOf(scenario, 'sweep')) {
    const missing = missingFor(scenario, parameter);
    if (missing) yield errorAt(span, 'conflict', `To sweep '${parameter}', add ${missing}.`);
    if ((runs *= values.length) > SCENARIO_LIMITS.runs)
      return yield errorAt(span, 'limit', `A sweep has at most ${formatCount(SCENARIO_LIMITS.runs)} runs in all.`);
  }
}

function* workloadProblems({ statements, loop, workload, steps }: Scenario): Generator<Problem> {
  for (const { kind, span } of statements) {
    if (loop && (kind === 'workload' || kind === 'warmup'))
      yield warningAt(span, 'ignored', `'${kind}' has no effect beside a loop.`);
    else if (!loop && kind === 'distribute')
      yield warningAt(span, 'ignored', "'distribute' has no effect without a loop.");
    else if (!workload && !steps && kind === 'warmup')
      yield warningAt(span, 'ignored', "'warmup' has no effect without a workload.");
  }
}

function* stepProblems(scenario: Scenario): Generator<Problem> {
  if (!scenario.steps) {
    for (const { span } of statementsOf(scenario, 'state'))
      yield errorAt(span, 'conflict', "A 'state' says where steps start. Add a 'steps' block, which may be empty.");
    return;
  }
  if (scenario.start && scenario.sweeps.some(({ parameter }) => parameter === 'algorithm' || parameter === 'sites'))
    yield errorAt(
      statementsOf(scenario, 'state')[0].span,
      'conflict',
      "A 'state' belongs to one algorithm and one set of sites, so neither can be swept.",
    );
  for (const { kind, span } of scenario.statements)
    if (TIMED_ONLY.includes(kind)) yield warningAt(span, 'ignored', `'${kind}' has no effect beside a 'steps' block.`);
  for (const { span } of scenario.steps.filter(({ kind }) => kind === 'cycle').slice(1))
    yield errorAt(span, 'duplicate', 'A block has one cycle at most.');
}

/** Statements that none of the scenario's algorithms has a use for. */
function* unheededProblems(scenario: Scenario): Generator<Problem> {
  const algorithms = algorithmsOf(scenario);
  const { name } = scenario.algorithm;
  for (const statement of scenario.statements) {
    const { kind, span } = statement;
    if ((kind === 'father' || kind === 'fathers') && !algorithms.some(({ readsParents }) => readsParents))
      yield warningAt(span, 'ignored', `This has no effect, since ${name} does not read 'parent'.`);
    const suspects = kind === 'detection' || (kind === 'at' && statement.action.kind === 'suspect');
    if (suspects && !algorithms.some((algorithm) => algorithm.handles('suspect')))
      yield warningAt(span, 'ignored', `This has no effect, since ${name} has no 'on suspect'.`);
  }
}
