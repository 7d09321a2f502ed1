// Checks every interleaving of a scenario.
import type { CheckParams, CheckReport, Counterexample, PropertyVerdict, Verdict } from '../../protocol/check';
import type { ExpectationResult } from '../../protocol/simulation';
import type { PropertyName } from '../../protocol/trace';
import { analyseScenario } from '../../scenario';
import type { Scenario } from '../../scenario/model';
import { errorAt, ScenarioError } from '../../scenario/problems';
import type { Statement } from '../../scenario/syntax';
import { ALGORITHMS } from '../algorithms';
import { UNMONITORED } from '../monitor';
import type { Monitor } from '../monitor';
import { bitOf } from '../properties/catalogue';
import { simulateScenario } from '../simulator';
import { spellStep, stepsScenario } from '../step-text';
import { Counterexamples } from './counterexample';
import type { Path } from './counterexample';
import { PROGRESS, Search } from './search';
import { Starvation } from './starvation';
import { Budget, SearchStopped } from './store';
import { symmetryOf } from './symmetry-choice';
import { MOST_CHECKED_SITES, System } from './system';
import { boundsOf, ignoredIn, summaryOf } from './verdict';

const DEFAULT_MEGABYTES = 1024;

export interface CheckAnswer {
  report: CheckReport;
  summary: string;
  counterexamples: Counterexample[];
}

interface Findings {
  /** By property bit. */
  paths: Map<number, Path>;
  /** The bits of the properties that were proved. */
  proved: number;
  stopped: string | null;
}

export function checkScenario(
  scenario: Scenario,
  params: Omit<CheckParams, 'text'>,
  monitor: Monitor = UNMONITORED,
): CheckAnswer {
  const names = chosenProperties(scenario, params.properties);
  const bits = names.reduce((all, name) => all | bitOf(name), 0);
  const system = new System(scenario, bits);
  const symmetry = params.reduction === false ? null : symmetryOf(system);
  const budget = new Budget((params.maxMegabytes ?? DEFAULT_MEGABYTES) * 2 ** 20);
  const search = new Search(system, bits, symmetry, { maxStates: params.maxStates, budget, monitor });
  const findings = investigate(search);

  const outcomes = names.map((name) => outcomeOf(scenario, name, findings));
  const properties = outcomes.map(({ verdict }) => verdict);
  const expectations = judgeExpectations(scenario, properties);
  const report: CheckReport = {
    result:
      (['violated', 'incomplete'] as Verdict[]).find((worst) => properties.some(({ result }) => result === worst)) ??
      'holds',
    states: search.store.count,
    transitions: search.transitions,
    properties,
    stopped: properties.some(({ result }) => result === 'incomplete') ? findings.stopped : null,
    bounds: boundsOf(scenario, symmetry !== null),
    ignored: ignoredIn(
      scenario,
      expectations.map(({ line }) => line),
    ),
    expectations,
  };
  const isExpected = ({ property }: Counterexample): number =>
    Number(scenario.expectations.some((expected) => expected.kind === 'violation' && expected.property === property));
  const counterexamples = outcomes
    .flatMap(({ counterexample }) => counterexample ?? [])
    .sort((a, b) => isExpected(b) - isExpected(a));
  return { report, summary: summaryOf(report), counterexamples };
}

function chosenProperties(scenario: Scenario, wanted: PropertyName[] = []): PropertyName[] {
  const refuse = (kind: Statement['kind'], code: string, message: string): never => {
    const { span } = scenario.statements.find((statement) => statement.kind === kind) ?? scenario.statements[0];
    throw new ScenarioError(errorAt(span, code, message));
  };
  if (scenario.sites.length > MOST_CHECKED_SITES)
    refuse(
      'sites',
      'limit',
      `A check takes at most ${MOST_CHECKED_SITES} sites, and seldom finishes with more than 7. Simulate this scenario instead.`,
    );
  const { properties } = ALGORITHMS[scenario.algorithm];
  const foreign = wanted.find((name) => !properties.includes(name));
  if (foreign)
    refuse(
      'algorithm',
      'conflict',
      `'${foreign}' is not a property of ${scenario.algorithm}, which has ${properties.join(', ')}.`,
    );
  return properties.filter((name) => wanted.length === 0 || wanted.includes(name));
}

function investigate(search: Search): Findings {
  const counterexamples = new Counterexamples(search);
  const paths = new Map<number, Path>();
  const causes: string[] = [];
  let proved = 0;
  try {
    search.run();
    proved = search.open & ~PROGRESS;
    if (search.open & PROGRESS) {
      const starvation = new Starvation(search);
      starvation.run();
      if (starvation.entrances.length === 0) proved |= PROGRESS;
      else paths.set(PROGRESS, counterexamples.lasso(starvation));
    }
  } catch (error) {
    // A RangeError is an array or a set that could not grow.
    if (!(error instanceof SearchStopped || error instanceof RangeError)) throw error;
    causes.push(`The search stopped because ${error instanceof SearchStopped ? error.message : 'memory ran out'}.`);
  }
  if (search.stepper.capped) {
    const { channelCap, mostMessages } = search.system;
    causes.unshift(
      `Some runs were left out, because they put more than ${channelCap} messages in ${channelCap === mostMessages ? 'flight' : 'a channel'}.`,
    );
    proved = 0;
  }
  for (const [bit, id] of search.witnesses) {
    const { steps } = counterexamples.pathTo(id);
    paths.set(bit, { steps, cycleStart: bit === PROGRESS ? steps.length : null });
  }
  return { paths, proved, stopped: causes.join(' ') || null };
}

/** A counterexample is replayed by the simulator, which supplies its words and its trace, and so confirms it. */
function outcomeOf(
  scenario: Scenario,
  name: PropertyName,
  { paths, proved }: Findings,
): { verdict: PropertyVerdict; counterexample?: Counterexample } {
  const path = paths.get(bitOf(name));
  if (!path)
    return {
      verdict: {
        name,
        result: proved & bitOf(name) ? 'holds' : 'incomplete',
        steps: [],
        cycleStart: null,
        message: null,
      },
    };
  const steps = path.steps.map((step) => spellStep(step, scenario.sites));
  const text = stepsScenario(scenario, steps, path.cycleStart, [name]);
  const { report, trace } = simulateScenario(analyseScenario(text).scenario!, { text }, true, {});
  const violation = report.violations.find(({ property }) => property === name);
  if (!violation) throw new Error(`The counterexample to ${name} does not replay:\n${text}`);
  return {
    verdict: { name, result: 'violated', steps, cycleStart: path.cycleStart, message: violation.message },
    counterexample: { property: name, scenario: text, trace: trace! },
  };
}

function judgeExpectations({ expectations }: Scenario, verdicts: PropertyVerdict[]): ExpectationResult[] {
  return expectations.flatMap((expected) => {
    const verdict = verdicts.find(({ name }) => expected.kind === 'violation' && expected.property === name);
    return verdict
      ? [{ line: expected.line, passed: verdict.result === 'violated', actual: verdict.result, text: expected.text }]
      : [];
  });
}
