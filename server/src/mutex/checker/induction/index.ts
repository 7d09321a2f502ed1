// Are the properties, taken together, true at the start and kept by every step from every well-typed state?
import type { CheckAnswer, CheckReport, Induction } from '../../../protocol/check';
import { plural, RULE_FAULT } from '../../../rules';
import { stateLines } from '../../step-text';
import { reasonToStop } from '../reachability';
import { overallResult, replayed, unbroken } from '../replay';
import type { Search } from '../search';
import { boundsOf, describeBounds, ignoredIn, ignoredLines, namesWith } from '../verdict';
import { searchReachable } from './reachable';
import type { Reachable } from './reachable';
import { StepCase } from './step-case';

/** `search` is of the same system, and has not run yet. */
export function checkInduction(search: Search, mostCases: number | undefined): CheckAnswer {
  const { system, local, limits } = search;
  const { scenario, properties: names } = system;
  const reachable = searchReachable(search);
  const stepCase = new StepCase(system, limits.monitor, mostCases);
  const stop = reasonToStop(() => stepCase.run(local.parts.packetsIn(local.initial)));
  const stopped = stop ?? endlessValues(stepCase);

  const breaches = new Map([...stepCase.breaches, ...reachable.breaches]);
  for (const [name, breach] of breaches) if (breach) stepCase.broken.get(breach.rule)?.add(name);
  const judged = [...(breaches.has(RULE_FAULT) ? [RULE_FAULT] : []), ...names].map((name) => {
    const breach = breaches.get(name);
    if (breach === undefined) return unbroken(name, stopped === null);
    return replayed(scenario, name, { steps: breach?.steps ?? [], cycleStart: null }, breach?.start);
  });
  const properties = judged.map(({ verdict }) => verdict);
  const induction: Induction = {
    rules: [...stepCase.broken].map(([rule, breaks]) => ({
      rule,
      keeps: stopped === null ? names.filter((name) => !breaks.has(name)) : [],
      breaks: [RULE_FAULT, ...names].filter((name) => breaks.has(name)),
    })),
    counterexamples: properties.flatMap(({ name }) => {
      const breach = breaches.get(name);
      if (breach === undefined) return [];
      return {
        property: name,
        rule: breach?.rule ?? null,
        state: breach ? stateLines(breach.start, scenario) : [],
        reachable: reachable.breaches.has(name) ? true : reachable.proved.has(name) ? false : null,
      };
    }),
  };
  const report: CheckReport = {
    result: overallResult(properties),
    states: stepCase.states,
    transitions: stepCase.transitions,
    properties,
    stopped,
    bounds: boundsOf(system, false),
    reductions: null,
    ignored: ignoredIn(scenario, [], true),
    expectations: [],
    induction,
  };
  const summary = [
    headline(report),
    ...induction.counterexamples.map((counterexample) => lesson(counterexample, reachable)),
    describeBounds(system, statesCovered(stepCase)),
    `Took ${plural(report.transitions, 'step')} from ${plural(report.states, 'case')} in which the properties hold. A case is all the states that agree on what the properties read.`,
    ...ignoredLines(report),
  ].join('\n');
  return { report, summary, counterexamples: judged.flatMap(({ counterexample }) => counterexample ?? []) };
}

function endlessValues({ state: { endless, domains, size } }: StepCase): string | null {
  if (endless === null) return null;
  return `The type of '${endless}' has a counter or a queue, which has no largest value. Counters were tried up to ${domains.mostCounter}, and queues up to ${plural(size, 'item')}. A range such as 0..3, or a set, can be tried in full.`;
}

function statesCovered({ closedAt }: StepCase): string {
  if (closedAt === null) return 'any well-typed state';
  return `any well-typed state with at most ${plural(closedAt, 'message')} in flight that the properties see (no step leads to more)`;
}

function headline(report: CheckReport): string {
  const { result, properties, stopped } = report;
  const undecided = namesWith(report, 'incomplete');
  const unfinished = undecided ? ` ${stopped} Not decided: ${undecided}.` : '';
  if (result === 'violated') return `Not inductive: ${namesWith(report, 'violated')}.${unfinished}`;
  if (result === 'incomplete') return `Incomplete.${unfinished}`;
  const subject =
    properties.length === 1
      ? `${properties[0].name} is true at the start, and every step keeps it`
      : `the ${properties.length} properties are true at the start, and every step from a state in which they all hold keeps them`;
  return `Inductive: ${subject}.`;
}

function lesson({ property, rule, reachable }: Induction['counterexamples'][number], { refuted }: Reachable): string {
  if (rule === null) return `${property} is false at the start.`;
  const deed = property === RULE_FAULT ? `'${rule}' goes wrong` : `'${rule}' breaks ${property}`;
  if (reachable) return `${deed} from a state that is reachable. No lemma can help: change the rules or the property.`;
  if (reachable === false)
    return `${deed}, but only from states that are not reachable. Add an invariant that rules them out.`;
  const more = refuted.has(property) ? ` An ordinary check shows that a run can break ${property}.` : '';
  return `${deed} from a state that may or may not be reachable: a short search did not tell.${more}`;
}
