// Where a routine's pointers come from, by all the code in view. docs/soundness.md gives the premises.
import { DESTRUCTORS, type Routine } from '../../ir';
import type { Scope } from '../linker';
import { outlineOf } from '../walk/outline';
import { type Flows, flowsOf } from './flows';
import { type Address, addressKey, cellsLike, hasEscapedKin, TooMuchWork } from './heap';
import { type Context, type FlowGraph, PointsTo } from './points-to';
import type { Origins, Segment } from './relation';
import { stepsOf, type Way } from './ways';

export { compareOrigins, hasDistinctRows, isUnshared, type Origins } from './relation';
export { areHeldApart, type Holders, holdersOf } from './holders';
export { type Way, wayTo } from './ways';

const MAX_KEPT = 3;

/** The last few solutions. An edit that does nothing new with pointers finds its own among them. */
export class OriginCache {
  private readonly kept = new Map<string, PointsTo | undefined>();

  /** `undefined` if it takes too much work. */
  solve(scope: Scope): PointsTo | undefined {
    const graph = graphOf(scope);
    const keys = [...graph.routines].flatMap(([id, definitions]) => [id, ...definitions.map(({ key }) => key)]);
    const key = [
      ...keys,
      ...graph.open,
      '',
      ...graph.closed,
      ...[...graph.slots].flatMap(([slot, ids]) => [slot, ...ids]),
    ].join('\n');
    if (!this.kept.has(key)) {
      if (this.kept.size === MAX_KEPT) this.kept.delete(this.kept.keys().next().value!);
      this.kept.set(key, solved(graph, false) ?? solved(graph, true));
    }
    return this.kept.get(key);
  }
}

function solved(graph: FlowGraph, isFrugal: boolean): PointsTo | undefined {
  try {
    return new PointsTo(graph, isFrugal);
  } catch (error) {
    if (error instanceof TooMuchWork) return undefined;
    throw error;
  }
}

function graphOf({ routines, isCalledUnseen, isUsedUnseen, overriders }: Scope): FlowGraph {
  const graph: FlowGraph = { routines: new Map(), open: new Set(), closed: new Set(), slots: new Map() };
  if (overriders) graph.slots.set(DESTRUCTORS, new Set());
  for (const { slot, id } of overriders ?? [])
    graph.slots.set(slot, (graph.slots.get(slot) ?? new Set<string>()).add(id));
  for (const routine of routines) {
    if (routine.isPattern) continue;
    const flows = flowsOf(routine);
    const others: Flows[] = graph.routines.get(routine.id) ?? [];
    if (!others.some(({ key }) => key === flows.key)) graph.routines.set(routine.id, [...others, flows]);
    if (isCalledUnseen(routine)) graph.open.add(routine.id);
    for (const [id, variable] of outlineOf(routine).statics) if (!isUsedUnseen(variable)) graph.closed.add(id);
  }
  return graph;
}

/** What is known under one key, which it does not keep alive. */
interface Answers {
  below: WeakMap<object, Answers>;
  byRoute?: Map<string, Origins | undefined>;
}

/** Each edit asks again about the ways of all the other routines, and many accesses take one way. */
const answers: Answers = { below: new WeakMap() };

/** Where the way leads, in each context of `routine`. */
export function originsOf(solution: PointsTo, routine: Routine, way: Way): Origins | undefined {
  const under = ({ below }: Answers, key: object): Answers =>
    below.get(key) ?? below.set(key, { below: new WeakMap() }).get(key)!;
  const known = ([solution, routine, way.owner, way.start].reduce(under, answers).byRoute ??= new Map());
  if (!known.has(way.route)) known.set(way.route, traced(solution, routine, way));
  return known.get(way.route);
}

function traced(solution: PointsTo, routine: Routine, { start, owner, route }: Way): Origins | undefined {
  // Another definition of the name, as under other macros, is other code.
  const contextsOf = (one: Routine): Context[] =>
    solution.contexts.get(one.id)?.filter(({ flows }) => flows.key === flowsOf(one).key) ?? [];
  const contexts = contextsOf(routine);
  const isValue = 'kind' in start;
  const startsIn = (context: Context): Address[] => {
    if (!isValue) return solution.addressesOf(context, start);
    return [...(context.values[flowsOf(owner).results.get(start) ?? -1]?.all ?? [])];
  };
  const isOwn = owner === routine || (!isValue && start.storage === 'static');
  const inAnyCall = isOwn ? [] : contextsOf(owner).flatMap(startsIn);
  const each = contexts.map((context) => follow(solution, isOwn ? startsIn(context) : inAnyCall, route));
  if (each.length === 0 || each.some(([{ starts }]) => starts.length === 0)) return undefined;
  const describe = (address: Address): unknown[] => {
    const { object } = address;
    return [object.name, object.hasEscaped, object.kin?.[0].name, hasEscapedKin(object), addressKey(address)];
  };
  const key = JSON.stringify(
    each.map((segments) => segments.map(({ starts, ends, sharing }) => [[...starts, ...ends].map(describe), sharing])),
  );
  return { key, contexts: each };
}

function follow({ heap }: PointsTo, starts: Address[], route: string): Segment[] {
  const segments: Segment[] = [{ starts, ends: starts, sharing: 'shared' }];
  for (const step of stepsOf(route)) {
    const last = segments.at(-1)!;
    if (step !== 'follow') {
      last.ends = [...new Set(last.ends.map((address) => heap.step(address, step)))];
      continue;
    }
    const cells = last.ends.flatMap(({ object, path }) => cellsLike(object, path));
    const targets = [...new Set(cells.flatMap(({ stored }) => [...stored.all]))];
    const own = cells.some(({ isSwapped }) => isSwapped) ? 'swapped' : 'own';
    segments.push({ starts: targets, ends: targets, sharing: cells.some(({ isShared }) => isShared) ? 'shared' : own });
  }
  return segments;
}
