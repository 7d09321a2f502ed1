// Checks every interleaving of a scenario.
import type { CheckAnswer, CheckOptions, CheckReport, Counterexample } from '../../protocol/check';
import { RULE_FAULT, RuleFault } from '../../rules';
import { refusalOf } from '../../scenario';
import type { Scenario } from '../../scenario';
import { UNMONITORED } from '../monitor';
import type { Monitor } from '../monitor';
import { Budget } from './budget';
import { judgeExpectations } from './expectations';
import { checkInduction } from './induction';
import { LocalSteps } from './local-steps';
import { investigate } from './reachability';
import { overallResult, replayed, unbroken } from './replay';
import { Search } from './search';
import { chooseSymmetry } from './symmetry-choice';
import { systemOf } from './system';
import type { System } from './system';
import { boundsOf, ignoredIn, skippingIn, summaryOf } from './verdict';

const DEFAULT_MEGABYTES = 1024;
/** For telling whether a counterexample to induction is reachable. */
const STATES_BESIDE_INDUCTION = 100_000;

export function checkScenario(scenario: Scenario, options: CheckOptions, monitor: Monitor = UNMONITORED): CheckAnswer {
  if (!options.inductive) {
    const system = systemOf(scenario, options, scenario.algorithm.propertyNames, '');
    return checkReachable(prepareSearch(system, options, monitor));
  }
  const timeless: Scenario = { ...scenario, checkRequests: 'unbounded', checkTimeouts: 'anytime' };
  const system = systemOf(
    timeless,
    options,
    invariantsOf(scenario),
    'is about what happens later, and an induction takes only invariants',
  );
  const { search } = prepareSearch(system, { ...options, maxStates: STATES_BESIDE_INDUCTION }, monitor);
  return checkInduction(search, options.maxStates);
}

/** The properties that one state decides, with no look at its steps. */
function invariantsOf({ algorithm: { properties, propertyNames } }: Scenario): string[] {
  const own = properties.filter(({ kind }) => kind === 'invariant').map(({ name }) => name);
  return propertyNames.filter((name) => ['mutual-exclusion', 'token-count', ...own].includes(name));
}

interface PreparedSearch {
  search: Search;
  /** Of the symmetry. */
  account: string;
}

function prepareSearch(system: System, options: CheckOptions, monitor: Monitor): PreparedSearch {
  const budget = new Budget((options.maxMegabytes ?? DEFAULT_MEGABYTES) * 2 ** 20);
  const local = startSystem(system, budget);
  const { symmetry, account } =
    options.reduction === false ? { symmetry: null, account: 'none, as asked' } : chooseSymmetry(system, local);
  return { search: new Search(system, local, symmetry, { maxStates: options.maxStates, budget, monitor }), account };
}

function checkReachable({ search, account }: PreparedSearch): CheckAnswer {
  const { system, symmetry } = search;
  const { scenario } = system;
  const { paths, proved, stopped } = investigate(search);

  const judged = [...(paths.has(RULE_FAULT) ? [RULE_FAULT] : []), ...system.properties].map((name) =>
    paths.has(name) ? replayed(scenario, name, paths.get(name)!) : unbroken(name, proved.has(name)),
  );
  const properties = judged.map(({ verdict }) => verdict);
  const expectations = judgeExpectations(scenario, properties);
  const report: CheckReport = {
    result: overallResult(properties),
    states: search.store.count,
    transitions: search.transitions,
    properties,
    stopped: properties.some(({ result }) => result === 'incomplete') ? stopped : null,
    bounds: boundsOf(system, symmetry !== null),
    reductions: { symmetry: account, skipping: skippingIn(system) },
    ignored: ignoredIn(
      scenario,
      expectations.map(({ line }) => line),
    ),
    expectations,
  };
  const isExpected = ({ property }: Counterexample): number =>
    Number(scenario.expectations.some((expected) => expected.kind === 'violation' && expected.property === property));
  const counterexamples = judged
    .flatMap(({ counterexample }) => counterexample ?? [])
    .sort((a, b) => isExpected(b) - isExpected(a));
  return { report, summary: summaryOf(report, system), counterexamples };
}

function startSystem(system: System, budget: Budget): LocalSteps {
  try {
    return new LocalSteps(system, budget);
  } catch (error) {
    throw error instanceof RuleFault ? refusalOf(system.scenario, error) : error;
  }
}
