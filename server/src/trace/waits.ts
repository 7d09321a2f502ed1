// Who waits for whom: the algorithm's first relation, with what in the state accounts for each edge.
import { THINKING } from '../protocol/trace';
import type { Trace } from '../protocol/trace';
import { messageAt } from './events';
import { statusOf } from './seek';
import type { TraceState } from './seek';
import { sitesIn } from './values';

export interface WaitEdge {
  from: number;
  to: number;
  /** A variable of `from` names `to`; a message that serves `from` is going to `to`; or a variable of `to` names `from`. */
  kind: 'pointer' | 'message' | 'queue' | 'other';
  /** As in "B is A's father". */
  reason: string;
}

export function waitsFor(trace: Trace, state: TraceState): WaitEdge[] {
  const { algorithm, messages, sites } = trace;
  const { fields } = algorithm;
  const relation = fields.findIndex(({ role }) => role === 'relation');
  if (relation < 0) return [];
  const travelling = new Map([...state.inFlight].map((id) => [`${messages.requester[id]} ${messages.to[id]}`, id]));
  const naming = (owner: number, site: number): string | undefined => {
    const names = fields
      .filter(
        ({ role, valueType }, field) =>
          role === 'plain' && sitesIn(valueType, state.values[owner * fields.length + field]).includes(site),
      )
      .map(({ name }) => name);
    return names.length === 0 ? undefined : `${sites[site]} is ${sites[owner]}'s ${names.join(' and ')}`;
  };
  const explain = (from: number, to: number): Pick<WaitEdge, 'kind' | 'reason'> => {
    const id = travelling.get(`${from} ${to}`);
    if (id !== undefined)
      return { kind: 'message', reason: `${messageAt(trace, id).label} is on its way to ${sites[to]}` };
    const queued = statusOf(trace, state, from) !== THINKING && naming(to, from);
    if (queued) return { kind: 'queue', reason: queued };
    const pointer = naming(from, to);
    return pointer ? { kind: 'pointer', reason: pointer } : { kind: 'other', reason: `by '${fields[relation].name}'` };
  };
  return sites.flatMap((_, from) =>
    (state.values[from * fields.length + relation] as number[]).map((to) => ({ from, to, ...explain(from, to) })),
  );
}
