// The simulator replays each counterexample. That supplies its words and its trace, and confirms it.
import type { Counterexample, PropertyVerdict, Verdict } from '../../protocol/check';
import { RULE_FAULT } from '../../rules';
import type { Scenario, StartState } from '../../scenario';
import { replaySteps } from '../simulator';
import { spellStep, stepsScenario } from '../step-text';
import type { Path } from './counterexample';

export interface Judged {
  verdict: PropertyVerdict;
  counterexample?: Counterexample;
}

export function unbroken(name: string, isProved: boolean): Judged {
  return { verdict: { name, result: isProved ? 'holds' : 'incomplete', steps: [], cycleStart: null, message: null } };
}

export function overallResult(verdicts: PropertyVerdict[]): Verdict {
  return (
    (['violated', 'incomplete'] as const).find((wanted) => verdicts.some(({ result }) => result === wanted)) ?? 'holds'
  );
}

export function replayed(
  scenario: Scenario,
  name: string,
  { steps: taken, cycleStart }: Path,
  start?: StartState,
): Judged {
  const steps = taken.map((step) => spellStep(step, scenario));
  const text = stepsScenario(scenario, steps, cycleStart, [name], start);
  const { report, trace } = replaySteps(scenario, text);
  // A replay runs all the ghost code, and some that the search left out may go wrong first.
  const violation = [name, RULE_FAULT].flatMap((wanted) =>
    report.violations.filter(({ property }) => property === wanted),
  )[0];
  if (!violation) throw new Error(`The counterexample to ${name} does not replay:\n${text}`);
  return {
    verdict: { name, result: 'violated', steps, cycleStart, message: violation.message },
    counterexample: { property: name, scenario: text, trace: trace! },
  };
}
