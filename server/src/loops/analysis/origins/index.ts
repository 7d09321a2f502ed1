// Where a routine's pointers come from, by all the code in view. docs/soundness.md gives the premises.
import type { Routine } from '../../ir';
import type { Scope } from '../linker';
import { outlineOf } from '../walk/outline';
import { type Flows, flowsOf } from './flows';
import { type Address, addressKey, cellsLike, hasEscapedKin, TooMuchWork } from './heap';
import { type Context, type FlowGraph, PointsTo } from './points-to';
import type { Origins, Segment } from './relation';
import { stepsOf, type Way } from './ways';

export { compareOrigins, hasDistinctRows, type Origins } from './relation';
export { type Way, wayTo } from './ways';

const MAX_KEPT = 3;

/** The last few solutions. An edit that does nothing new with pointers finds its own among them. */
export class OriginCache {
  private readonly kept = new Map<string, PointsTo | undefined>();

  /** `undefined` if it takes too much work. */
  solve(scope: Scope): PointsTo | undefined {
    const graph = graphOf(scope);
    const keys = [...graph.routines].flatMap(([id, definitions]) => [id, ...definitions.map(({ key }) => key)]);
    const key = [...keys, ...graph.open, '', ...graph.closed].join('\n');
    if (!this.kept.has(key)) {
      if (this.kept.size === MAX_KEPT) this.kept.delete(this.kept.keys().next().value!);
      try {
        this.kept.set(key, new PointsTo(graph));
      } catch (error) {
        if (!(error instanceof TooMuchWork)) throw error;
        this.kept.set(key, undefined);
      }
    }
    return this.kept.get(key);
  }
}

function graphOf({ routines, isCalledUnseen, isUsedUnseen }: Scope): FlowGraph {
  const graph: FlowGraph = { routines: new Map(), open: new Set(), closed: new Set() };
  for (const routine of routines) {
    const flows = flowsOf(routine);
    const others: Flows[] = graph.routines.get(routine.id) ?? [];
    if (!others.some(({ key }) => key === flows.key)) graph.routines.set(routine.id, [...others, flows]);
    if (isCalledUnseen(routine)) graph.open.add(routine.id);
    for (const [id, variable] of outlineOf(routine).statics) if (!isUsedUnseen(variable)) graph.closed.add(id);
  }
  return graph;
}

/** Where the way leads, in each context of `routine`. */
export function originsOf(solution: PointsTo, routine: Routine, { start, owner, route }: Way): Origins | undefined {
  const contexts = solution.contexts.get(routine.id) ?? [];
  const isCall = 'callee' in start;
  const startsIn = (context: Context): Address[] => {
    if (!isCall) return solution.addressesOf(context, start);
    const value = context.flows.key === flowsOf(owner).key ? flowsOf(owner).calls.get(start) : undefined;
    return value === undefined ? [] : [...context.values[value].all];
  };
  const isOwn = owner === routine || (!isCall && start.storage === 'static');
  const inAnyCall = isOwn ? [] : (solution.contexts.get(owner.id) ?? []).flatMap(startsIn);
  const each = contexts.map((context) => follow(solution, isOwn ? startsIn(context) : inAnyCall, route));
  if (each.length === 0 || each.some(([{ starts }]) => starts.length === 0)) return undefined;
  const describe = (address: Address): unknown[] => {
    const { object } = address;
    return [object.name, object.hasEscaped, object.kin?.[0].name, hasEscapedKin(object), addressKey(address)];
  };
  const key = JSON.stringify(
    each.map((segments) => segments.map(({ starts, ends, areOwn }) => [[...starts, ...ends].map(describe), areOwn])),
  );
  return { key, contexts: each };
}

function follow({ heap }: PointsTo, starts: Address[], route: string): Segment[] {
  const segments: Segment[] = [{ starts, ends: starts, areOwn: false }];
  for (const step of stepsOf(route)) {
    const last = segments.at(-1)!;
    if (step !== 'follow') {
      last.ends = [...new Set(last.ends.map((address) => heap.step(address, step)))];
      continue;
    }
    const cells = last.ends.flatMap(({ object, path }) => cellsLike(object, path));
    const targets = [...new Set(cells.flatMap(({ stored }) => [...stored.all]))];
    segments.push({ starts: targets, ends: targets, areOwn: cells.every(({ isShared }) => !isShared) });
  }
  return segments;
}
