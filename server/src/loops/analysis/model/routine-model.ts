import type { Clause, Directive, Loop, Routine, Semantics, Span, Type } from '../../ir';
import type { Formula } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import type { Provenance, Reference } from '../alias';
import type { Guard } from './guards';
import type { Alternative, Base, Location, Pointer, Value } from './locations';
import type { Symbols } from './symbols';

/** Where and when something happens in the walk. Inside a callee, `span` is that of the call. */
export interface Event {
  time: number;
  guard: Guard;
  loop: LoopInstance | null;
  region: RegionInstance | null;
  span: Span;
  /** The name of the called function in which it happens. */
  callee?: string;
}

/** It numbers the elements of a section from 0. */
export type SectionCounter = Pick<LoopInstance, 'counter' | 'first' | 'last'>;

export interface Access extends Event {
  location: Location;
  type: Type;
  isWrite: boolean;
  /** It is part of `x = x op e`, whose result is used for nothing else. */
  update?: string;
  /** What a write of an integer or a boolean stores. */
  stored?: Polynomial;
  /** What else is known when it happens: the ends of its sections, and bounds that are checked. */
  constraint: Formula;
  sections: readonly SectionCounter[];
  /** The locks that are held, each with the condition for that. */
  locks: readonly Alternative[];
  /** It comes from a rough summary, so its subscripts say nothing. */
  isRough: boolean;
}

/** Spelt out, for the reason given at `locationIn`. */
export function changedAccess(access: Access, changes: Partial<Access>): Access {
  const copy = {
    time: access.time,
    guard: access.guard,
    loop: access.loop,
    region: access.region,
    span: access.span,
    callee: access.callee,
    location: access.location,
    type: access.type,
    isWrite: access.isWrite,
    update: access.update,
    stored: access.stored,
    constraint: access.constraint,
    sections: access.sections,
    locks: access.locks,
    isRough: access.isRough,
  };
  return Object.assign(copy, changes);
}

/** Something that the analysis cannot see through. */
export interface Obstacle extends Event {
  reason: string;
  /** The objects that it is handed, beyond those that anything can reach. */
  touches: readonly Base[];
  catches?: boolean;
}

export interface Exit {
  /** It leaves for somewhere out of view, as `throw` does. */
  isStop: boolean;
  guard: Guard;
  span: Span;
}

/** The walk kept the value of `read` across a store that may overlap it. */
export interface PresumedApart {
  store: Reference;
  read: Reference;
}

/** One run of a loop. A loop in a callee has an instance for each call. */
export interface LoopInstance {
  node: Loop;
  parent: LoopInstance | null;
  nest: LoopInstance[];
  depth: number;
  region: RegionInstance | null;
  inCallee: boolean;
  /** It prints, or the like, which will be enough to tie its iterations. So its calls have only their rough summaries. */
  isSketched: boolean;
  trace: Trace;
  /** It goes up by one each iteration, from `first`. Where the index does just that, it is the index. */
  counter: Polynomial;
  first: Polynomial;
  last?: Polynomial;
  index?: { base: Base; value?: Polynomial };
  /** Whether the number of iterations is settled on entry, jumps aside. */
  counting: 'counted' | 'data' | 'unclear';
  /** A variable, besides the index, that the loop's test reads and that moves. */
  movingBound?: Base;
  /** Variables that move by a fixed step each iteration. */
  inductions: Map<Base, Polynomial>;
  /** The changing scalars whose value at the start of each iteration the walk has worked out. */
  predicted: Set<Base>;
  entryGuard: Guard;
  bodyGuard: Guard;
  /** When an iteration runs to its end, and does not jump out. */
  endGuard: Guard;
  /** The values on entry of the scalars that it changes. */
  initialValues: ReadonlyMap<Base, Value>;
  /** The values of the scalars that it does not change. */
  fixedValues: () => ReadonlyMap<Base, Value>;
  /** Whether memory still holds on entry what a load of this version saw. */
  isCurrent?: (reference: Reference, version: string) => boolean;
  /** What the walk presumed anywhere in its nest. */
  presumed: ReadonlyMap<string, PresumedApart>;
  exits: Exit[];
  start: number;
  end: number;
}

export interface RegionInstance {
  directive: Directive;
  parent: RegionInstance | null;
  /** The innermost loop around it. */
  loop: LoopInstance | null;
  guard: Guard;
  clauses: { clause: Clause; bases: Base[]; parts: Location[]; value?: Polynomial }[];
  inCallee: boolean;
  start: number;
  end: number;
}

/** What happens, in the order of the text. */
export interface Trace {
  accesses: Access[];
  obstacles: Obstacle[];
  /** Calls out of view that only read what is exposed, and so are obstacles only in a loop that writes some of that. */
  unseenReads: Obstacle[];
  regions: RegionInstance[];
  /** The reads of pointers that give what the location held at this version. */
  pointerLoads: (Event & { location: Location; version: string })[];
  /** Functions taken to be pure because a comment says so. */
  trustedCalls: { time: number; name: string }[];
  /** What the program itself claims: in every valid run, `formula` holds where the event's guard does. */
  assertions: (Event & { formula: Formula })[];
  /** What the front end guessed. */
  guesses: { time: number; text: string }[];
  /** Someone has looked at rough accesses, and a walk that sketches no loop would have told them more. */
  lacksDetail: boolean;
}

export interface CallSite extends Event {
  /** The routine's id. */
  routine: string;
  /** For each argument: where it may point. */
  targets: Pointer[];
}

/** What one walk through a routine found. */
export interface RoutineModel {
  routine: Routine;
  semantics: Semantics;
  provenance?: Provenance;
  symbols: Symbols;
  trace: Trace;
  loops: LoopInstance[];
  calls: CallSite[];
  /** The time of the first label that a backward jump leads to. */
  firstReentry: number;
  /** What the exact tests on it have cost so far. */
  work: number;
  threadNumber?: Polynomial;
  threadCount?: Polynomial;
  /** For a static variable: a routine that this one does not call only reads it. */
  isReadOutside(base: Base): boolean;
  /** For a static variable: all its users are in view, and none needs what an earlier call left in it. */
  isDeadOutside(base: Base): boolean;
  /** Why the math functions that the loop calls are more than functions of their operands, if they are. */
  mathDoubtIn?(loop: Loop): string | undefined;
  /** The source text of a span. */
  textOf(span: Span): string;
}

/** The events of a time-ordered list from `start` to `end`. */
export function during<T extends { time: number }>(
  events: readonly T[],
  { start, end }: { start: number; end: number },
): T[] {
  return events.slice(firstFrom(events, start), firstFrom(events, end));
}

function firstFrom(events: readonly { time: number }[], time: number): number {
  let low = 0;
  for (let high = events.length; low < high;) {
    const middle = (low + high) >> 1;
    if (events[middle].time < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const NO_LOOPS: readonly LoopInstance[] = [];

/** The loop and those around it, outermost first. */
export function nestOf(loop: LoopInstance | null): readonly LoopInstance[] {
  return loop?.nest ?? NO_LOOPS;
}

export function commonLoops(first: Event, second: Event): LoopInstance[] {
  const other = nestOf(second.loop);
  return nestOf(first.loop).filter((loop, level) => loop === other[level]);
}
