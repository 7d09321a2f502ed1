// Checks every interleaving of a scenario.
import type { CheckAnswer, CheckOptions, CheckReport, Counterexample, Verdict } from '../../protocol/check';
import { closest, listOf, RULE_FAULT, RuleFault } from '../../rules';
import { errorAt, FILE_START, refusalOf, ScenarioError } from '../../scenario';
import type { Scenario, Statement } from '../../scenario';
import { UNMONITORED } from '../monitor';
import type { Monitor } from '../monitor';
import { Budget } from './budget';
import { judgeExpectations } from './expectations';
import { LocalSteps } from './local-steps';
import { investigate } from './reachability';
import { replayed, unbroken } from './replay';
import { Search } from './search';
import { chooseSymmetry } from './symmetry-choice';
import { MOST_CHECKED_SITES, System } from './system';
import { boundsOf, ignoredIn, skippingIn, summaryOf } from './verdict';

const DEFAULT_MEGABYTES = 1024;

export function checkScenario(scenario: Scenario, options: CheckOptions, monitor: Monitor = UNMONITORED): CheckAnswer {
  const system = systemOf(scenario, options.properties);
  const budget = new Budget((options.maxMegabytes ?? DEFAULT_MEGABYTES) * 2 ** 20);
  const local = startSystem(system, budget);
  const { symmetry, account } =
    options.reduction === false ? { symmetry: null, account: 'none, as asked' } : chooseSymmetry(system, local);
  const search = new Search(system, local, symmetry, { maxStates: options.maxStates, budget, monitor });
  const { paths, proved, stopped } = investigate(search);

  const judged = [...(paths.has(RULE_FAULT) ? [RULE_FAULT] : []), ...system.properties].map((name) =>
    paths.has(name) ? replayed(scenario, name, paths.get(name)!) : unbroken(name, proved.has(name)),
  );
  const properties = judged.map(({ verdict }) => verdict);
  const expectations = judgeExpectations(scenario, properties);
  const has = (wanted: Verdict): boolean => properties.some(({ result }) => result === wanted);
  const report: CheckReport = {
    result: has('violated') ? 'violated' : has('incomplete') ? 'incomplete' : 'holds',
    states: search.store.count,
    transitions: search.transitions,
    properties,
    stopped: has('incomplete') ? stopped : null,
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

function refuse(scenario: Scenario, kind: Statement['kind'], code: string, message: string): never {
  const span =
    (scenario.statements.find((statement) => statement.kind === kind) ?? scenario.statements[0])?.span ?? FILE_START;
  throw new ScenarioError(errorAt(span, code, message));
}

function systemOf(scenario: Scenario, wanted: string[] = []): System {
  if (scenario.sites.length > MOST_CHECKED_SITES)
    refuse(
      scenario,
      'sites',
      'limit',
      `A check takes at most ${MOST_CHECKED_SITES} sites, and seldom finishes with more than 7. Simulate this scenario instead.`,
    );
  const { name: algorithm, propertyNames } = scenario.algorithm;
  const chosen = wanted.map((word) => {
    const name = propertyNames.find((each) => each.toLowerCase() === word.toLowerCase());
    const near = closest(word, propertyNames);
    const advice = near ? `. Did you mean '${near}'?` : `, which has ${listOf(propertyNames, 'and')}.`;
    return name ?? refuse(scenario, 'algorithm', 'conflict', `'${word}' is not a property of ${algorithm}${advice}`);
  });
  return new System(
    scenario,
    propertyNames.filter((name) => chosen.length === 0 || chosen.includes(name)),
  );
}

function startSystem(system: System, budget: Budget): LocalSteps {
  try {
    return new LocalSteps(system, budget);
  } catch (error) {
    throw error instanceof RuleFault ? refusalOf(system.scenario, error) : error;
  }
}
