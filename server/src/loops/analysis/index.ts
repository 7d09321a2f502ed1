import type { Explanation } from '../../protocol/explain';
import type { LoopFindings } from '../../protocol/loops';
import type { Instances, Loop, PlacedRoutine, Program, Routine, Span } from '../ir';
import { visit } from '../ir/traverse';
import { detached } from '../line-map';
import {
  areApartAtCalls,
  type CallFacts,
  callFactsOf,
  type CallSummary,
  NO_CALL_FACTS,
  summariseCalls,
} from './call-sites';
import { type AccessRelation, relationIn } from './dependences/aliases';
import { Findings } from './dependences/findings';
import { explain } from './explain';
import { mergeInstances } from './instances';
import { fileLinker, type Linker } from './linker';
import type { LoopInstance, RoutineModel } from './model/routine-model';
import { judgeRoutine } from './routine';
import { type ScopedFact, StatedFacts } from './stated-facts';
import { modelOf, outlineOf, type SharedArgument, type Surroundings } from './walk';

export { fileLinker, type Linker, type Users } from './linker';
export { type Fact, parseFact, type ScopedFact } from './stated-facts';

const UNREACHED = 'No path that could be followed reaches this loop.';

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
  callees: { id: string; from: Routine; found: Routine | string | undefined }[];
}

/** Results by routine, which outlive one version of a file. */
export class AnalysisCache {
  readonly loops = new WeakMap<Routine, Remembered<JudgedLoop[]>>();
  readonly calls = new WeakMap<Routine, Remembered<CallSummary[]>>();
}

/** The analysis of one version of a file. */
export class ProgramAnalysis {
  private readonly callers = new Map<string, PlacedRoutine[]>();
  private readonly callFacts = new Map<Routine, CallFacts>();
  private readonly retargeted = new Set<string>();
  private hasDirectives = false;

  constructor(
    private readonly program: Program,
    private readonly premises: Premises,
    private readonly cache: AnalysisCache,
    private readonly linker: Linker = fileLinker(program),
  ) {
    for (const placed of program.routines) {
      if (placed.origin === null) continue;
      this.hasDirectives ||= outlineOf(placed.routine).hasDirectives;
      outlineOf(placed.routine).retargeted.forEach((id) => this.retargeted.add(id));
      for (const callee of outlineOf(placed.routine).callees) {
        const known = this.callers.get(callee);
        if (known) known.push(placed);
        else this.callers.set(callee, [placed]);
      }
    }
  }

  /** The routine's loops, in the order of the text. */
  *loopsOf(placed: PlacedRoutine): Generator<void, JudgedLoop[]> {
    if (placed.instances) return yield* this.loopsOfTemplate(placed, placed.instances);
    const { routine } = placed;
    if (!outlineOf(routine).hasLoops) return [];
    const facts = this.premises.factsFor(placed);
    const calls = this.callFactsFor(routine);
    const shared = calls.shared.map(({ position, sameAs, offset }) => [position, sameAs, offset.key]);
    const key = JSON.stringify([facts, this.premises.assumeNoOverlap, { ...calls, shared }]);
    const known = this.recall(this.cache.loops, routine, key);
    if (known) return known;
    yield;
    const { walk, remember } = this.begin(this.cache.loops, placed, key);
    const judged = yield* judgeRoutine(walk, facts, calls, this.premises.assumeNoOverlap);
    return remember(everyLoop(routine, judged, UNREACHED));
  }

  private *loopsOfTemplate({ origin }: PlacedRoutine, { each, areOpen }: Instances): Generator<void, JudgedLoop[]> {
    const judged: JudgedLoop[][] = [];
    for (const { routine } of each) judged.push(yield* this.loopsOf({ routine, origin }));
    return judged[0].map((loop, at) => {
      const instances = each.map(({ label }, which) => ({ label, findings: judged[which][at].findings }));
      // `if constexpr` leaves a loop out of some instances.
      const reached = instances.filter(({ findings }) => findings.reason !== UNREACHED);
      return reached.length > 0 ? { ...loop, findings: mergeInstances(reached, areOpen) } : loop;
    });
  }

  explain(
    placed: PlacedRoutine,
    { node, findings }: JudgedLoop,
    sizes: Record<string, number>,
  ): Explanation<Span> | undefined {
    const { walk } = this.begin(this.cache.loops, placed, '');
    // The overlap at a call is drawn if it is what the verdict rests on.
    const model = walk(findings.verdict === 'carried' ? this.callFactsFor(placed.routine).shared : []);
    const loop = model.loops.find((instance) => instance.node === node && !instance.inCallee);
    return loop && explain(model, loop, findings, sizes);
  }

  modelOf(placed: PlacedRoutine): RoutineModel {
    return this.begin(this.cache.loops, placed, '').walk([]);
  }

  aliasesIn(placed: PlacedRoutine, model: RoutineModel, loop: LoopInstance): AccessRelation {
    const stated = new StatedFacts(model, this.premises.factsFor(placed), this.premises.assumeNoOverlap);
    return relationIn(new Findings(model, loop, stated));
  }

  private callsMadeBy(caller: PlacedRoutine): CallSummary[] {
    const known = this.recall(this.cache.calls, caller.routine, '');
    if (known) return known;
    const { walk, remember } = this.begin(this.cache.calls, caller, '');
    return remember(summariseCalls(walk([])));
  }

  callFactsFor(routine: Routine): CallFacts {
    const known = this.callFacts.get(routine);
    if (known) return known;
    // Set first, so that a recursive call learns nothing.
    this.callFacts.set(routine, NO_CALL_FACTS);
    const takesPointers = routine.parameters.some(
      ({ type, storage }) => type.kind === 'pointer' || type.kind === 'unknown' || storage === 'reference',
    );
    if (!takesPointers && !this.hasDirectives) return NO_CALL_FACTS;
    const calls = (this.callers.get(routine.id) ?? []).flatMap((caller) =>
      this.callsMadeBy(caller)
        .filter(({ callee }) => callee === routine.id)
        .map((summary) => ({ summary, callerFacts: () => this.callFactsFor(caller.routine) })),
    );
    const facts = callFactsOf(routine, calls);
    this.callFacts.set(routine, facts);
    return facts;
  }

  private definitionOf(id: string, from: Routine): Routine | string | undefined {
    const found = this.linker.definitionOf(id, from);
    return found && 'unclear' in found ? found.unclear : found;
  }

  private keyWith(ownKey: string): string {
    return [ownKey, ...this.premises.pureFunctions, ...this.retargeted].join();
  }

  private recall<T>(memory: WeakMap<Routine, Remembered<T>>, routine: Routine, key: string): T | undefined {
    const known = memory.get(routine);
    const isCurrent =
      known?.key === this.keyWith(key) &&
      known.callees.every(({ id, from, found }) => this.definitionOf(id, from) === found);
    return isCurrent ? known.value : undefined;
  }

  /** Gives a way to walk the routine that notes which callees the result will depend on. */
  private begin<T>(
    memory: WeakMap<Routine, Remembered<T>>,
    { routine, origin }: PlacedRoutine,
    key: string,
  ): { walk(shared: SharedArgument[]): RoutineModel; remember(value: T): T } {
    const { text, pureFunctions } = this.premises;
    const { semantics } = this.program;
    const callees: Remembered<T>['callees'] = [];
    const surroundings: Surroundings = {
      semantics,
      provenance: {
        separates: (first, second) =>
          areApartAtCalls(this.callFactsFor(routine), first, second)
            ? {
                rule: 'callers',
                grounds: `No call to \`${routine.name}\` lets its arrays overlap, and all are in view.`,
              }
            : undefined,
      },
      isRetargeted: ({ id }) => this.retargeted.has(id),
      definitionOf: (id, from) => {
        const known = callees.find((callee) => callee.id === id && callee.from === from);
        if (!known) callees.push({ id, from, found: this.definitionOf(id, from) });
        return (known ?? callees.at(-1)!).found;
      },
      isStatedPure: (name: string) =>
        pureFunctions.some((pure) =>
          semantics.caseInsensitive ? pure.toLowerCase() === name.toLowerCase() : pure === name,
        ),

      textOf: ({ start, end }: Span) => detached(text.slice(origin! + start, origin! + end).replace(/\s+/g, ' ')),
    };
    return {
      walk: (shared) => modelOf(routine, surroundings, shared),
      remember: (value) => memory.set(routine, { value, key: this.keyWith(key), callees }).get(routine)!.value,
    };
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
