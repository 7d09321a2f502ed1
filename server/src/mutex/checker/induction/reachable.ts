// What an ordinary search adds to an induction: whether the properties hold at the start, and whether a run can break them.
import { NIL } from '../../../protocol/trace';
import { argumentsOf, RULE_FAULT } from '../../../rules';
import type { StartState, StepAction } from '../../../scenario';
import { Counterexamples } from '../counterexample';
import { membersOf } from '../parts';
import { investigate } from '../reachability';
import type { Search } from '../search';
import type { State } from '../state';
import { ruleOf } from './step-case';
import type { Breach } from './step-case';

export interface Reachable {
  /** True in every reachable state. */
  proved: Set<string>;
  /** False in some reachable state. */
  refuted: Set<string>;
  /** The first failures of a run, which so start from a state in which all hold. Null if it is the first state that fails. */
  breaches: Map<string, Breach | null>;
}

export function searchReachable(search: Search): Reachable {
  const { paths, proved } = investigate(search);
  const nearest = Math.min(...[...paths.values()].map(({ steps }) => steps.length));
  const breaches = new Map<string, Breach | null>();
  for (const [name, { steps }] of paths) {
    if (steps.length > nearest) continue;
    const witness = search.witnesses.get(name)!;
    const before = name === RULE_FAULT ? witness : search.parentOf(witness);
    const { state } = before === NIL ? { state: null } : new Counterexamples(search).pathTo(before);
    breaches.set(name, state && breachFrom(search, state, steps.at(-1)!));
  }
  if (proved.size > 0) proved.add(RULE_FAULT);
  return { proved, refuted: new Set(paths.keys()), breaches };
}

function breachFrom({ system, local: { parts } }: Search, state: State, step: StepAction): Breach {
  const { variables, messages } = system.program;
  const values = (site: number, slots: number[], owner: number): StartState['values'] =>
    slots.flatMap((slot, at) => {
      const { name, role } = variables[slot];
      const row = parts.tables[owner][state.codes[owner]].value[1] as number[];
      return role === 'const' ? [] : [{ site, variable: name, value: row[at] }];
    });
  const start: StartState = {
    values: system.scenario.sites.flatMap((_, site) => [
      ...values(site, parts.plainSlots, site),
      ...values(site, parts.ghostSlots, parts.firstGhostRow + site),
    ]),
    messages: parts.packetsIn(state).map(({ type, from, to, payload }) => {
      const parameters = argumentsOf(messages[type], payload);
      return { message: messages[type].name, parameters, from: from === NIL ? system.someSenderTo(to) : from, to };
    }),
  };
  const crashes = membersOf(parts.crashedIn(state)).map((site): StepAction => ({ kind: 'crash', site, via: [] }));
  return { rule: ruleOf(step), start, steps: [...crashes, step] };
}
