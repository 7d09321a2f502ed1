import type { LoopFindings } from '../../protocol/loops';
import type { Loop, PlacedRoutine, Program, Routine, Span } from '../ir';
import { visit } from '../ir/traverse';
import { type CallFacts, callFactsOf, type CallSummary, NO_CALL_FACTS, summariseCalls } from './call-sites';

import type { RoutineModel } from './model/routine-model';
import { judgeRoutine } from './routine';
import type { ScopedFact } from './stated-facts';
import { modelOf, outlineOf, type SharedArgument } from './walk';

export { type Fact, parseFact, type ScopedFact } from './stated-facts';

export interface JudgedLoop {
  node: Loop;
  findings: LoopFindings<Span>;
}

export interface Premises {
  text: string;
  assumeNoOverlap: boolean;
  pureFunctions: readonly string[];
  factsFor(placed: PlacedRoutine): ScopedFact[];
}

/** A result, with the callees that it was worked out from. */
interface Remembered<T> {
  value: T;
  key: string;
  callees: Map<string, Routine | undefined>;
}

/** Results by routine, which outlive one version of a file. */
export class AnalysisCache {
  readonly loops = new WeakMap<Routine, Remembered<JudgedLoop[]>>();
  readonly calls = new WeakMap<Routine, Remembered<CallSummary[]>>();
}

/** The analysis of one version of a file. */
export class ProgramAnalysis {
  private readonly routines = new Map<string, Routine>();
  private readonly callers = new Map<string, PlacedRoutine[]>();
  private readonly callFacts = new Map<Routine, CallFacts>();
  private hasDirectives = false;

  constructor(
    private readonly program: Program,
    private readonly premises: Premises,
    private readonly cache: AnalysisCache,
  ) {
    for (const placed of program.routines) {
      this.routines.set(placed.routine.id, placed.routine);
      if (placed.origin === null) continue;
      this.hasDirectives ||= outlineOf(placed.routine).hasDirectives;
      for (const callee of outlineOf(placed.routine).callees) {
        const known = this.callers.get(callee);
        if (known) known.push(placed);
        else this.callers.set(callee, [placed]);
      }
    }
  }

  /** The routine's loops, in the order of the text. */
  loopsOf(placed: PlacedRoutine): JudgedLoop[] {
    const { routine } = placed;
    if (!outlineOf(routine).hasLoops) return [];
    const facts = this.premises.factsFor(placed);
    const calls = this.callFactsFor(routine);
    const shared = calls.shared.map(({ position, sameAs, offset }) => [position, sameAs, offset.key]);
    const key = JSON.stringify([facts, this.premises.assumeNoOverlap, { ...calls, shared }]);
    return this.remember(this.cache.loops, placed, key, (walk) => {
      const judged = judgeRoutine(walk, facts, calls, this.premises.assumeNoOverlap);
      return everyLoop(routine, judged, 'No path that could be followed reaches this loop.');
    });
  }

  private callFactsFor(routine: Routine): CallFacts {
    const known = this.callFacts.get(routine);
    if (known) return known;
    // Set first, so that a recursive call learns nothing.
    this.callFacts.set(routine, NO_CALL_FACTS);
    const takesPointers = routine.parameters.some(
      ({ type, storage }) => type.kind === 'pointer' || type.kind === 'unknown' || storage === 'reference',
    );
    if (!takesPointers && !this.hasDirectives) return NO_CALL_FACTS;
    const calls = (this.callers.get(routine.id) ?? []).flatMap((caller) =>
      this.remember(this.cache.calls, caller, '', (walk) => summariseCalls(walk([])))
        .filter(({ callee }) => callee === routine.id)
        .map((summary) => ({ summary, callerFacts: () => this.callFactsFor(caller.routine) })),
    );
    const facts = callFactsOf(routine, calls);
    this.callFacts.set(routine, facts);
    return facts;
  }

  private remember<T>(
    memory: WeakMap<Routine, Remembered<T>>,
    { routine, origin }: PlacedRoutine,
    ownKey: string,
    work: (walk: (shared: SharedArgument[]) => RoutineModel) => T,
  ): T {
    const { text, pureFunctions } = this.premises;
    const key = ownKey + pureFunctions.join();
    const known = memory.get(routine);
    if (known?.key === key && [...known.callees].every(([id, callee]) => this.routines.get(id) === callee))
      return known.value;
    const { semantics } = this.program;
    const callees = new Map<string, Routine | undefined>();
    const surroundings = {
      semantics,
      routineWithId: (id: string) => callees.set(id, this.routines.get(id)).get(id),
      isStatedPure: (name: string) =>
        pureFunctions.some((pure) =>
          semantics.caseInsensitive ? pure.toLowerCase() === name.toLowerCase() : pure === name,
        ),
      // A slice would keep this version of the whole file alive in the cache.
      textOf: ({ start, end }: Span) =>
        text
          .slice(origin! + start, origin! + end)
          .split(/\s+/)
          .join(' '),
    };
    const value = work((shared) => modelOf(routine, surroundings, shared));
    memory.set(routine, { value, key, callees });
    return value;
  }
}

/** Each loop written in the routine, with its findings or as `unknown` for this reason. */
export function everyLoop(routine: Routine, judged: Map<Loop, LoopFindings<Span>>, reason: string): JudgedLoop[] {
  const loops: JudgedLoop[] = [];
  const open: Loop[] = [];
  visit(routine.body, {
    statement(node) {
      if (node.kind !== 'loop' || node.hidden) return;
      while (open.length > 0 && open.at(-1)!.span.end < node.span.end) open.pop();
      open.push(node);
      loops.push({ node, findings: judged.get(node) ?? unknownLoop(node, open.length, reason) });
    },
  });
  return loops;
}

function unknownLoop(node: Loop, depth: number, reason: string): LoopFindings<Span> {
  return {
    depth,
    index: null,
    header: node.headerSpan,
    verdict: 'unknown',
    reason,
    conditions: [],
    assumptions: [],
    clauses: { private: [], firstprivate: [], lastprivate: [], linear: [], reduction: [], linearSteps: {} },
    dependences: [],
    independent: [],
    race: null,
    races: [],
    subscripted: false,
  };
}
