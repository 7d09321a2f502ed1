import type { Explanation } from '../../protocol/explain';
import type { LoopFindings } from '../../protocol/loops';
import type { Instances, Loop, PlacedRoutine, Program, Routine, Span, Statement } from '../ir';
import { visit } from '../ir/traverse';
import { type CallFacts, sharingKey } from './call-sites';
import { findRaces, type RaceQuestion, type RoutineRaces } from './concurrency';
import { type AccessRelation, relationIn } from './dependences/aliases';
import { Findings } from './dependences/findings';
import { explain } from './explain';
import { mergeInstances } from './instances';
import { fileLinker, type Linker } from './linker';
import type { LoopInstance, RoutineModel } from './model/routine-model';
import { provenanceIn } from './provenance';
import { Inquiry, isCurrent, type Remembered } from './questions';
import { judgeRoutine, type OutsideLoops } from './routine';
import { type ScopedFact, StatedFacts } from './stated-facts';
import { type ModelManner, modelOf, OutOfBudget, outlineOf, type SharedArgument, type Threading } from './walk';
import { RoutineCache, type StatedCalls, WholeProgram } from './whole-program';

export { type Archive, fileLinker, type Linker, mayRunMissingCode, type Scope, type Users } from './linker';
export { type Fact, parseFact, type ScopedFact } from './stated-facts';
export { inWords } from './dependences/grouping';
export type { OutsideLoops } from './routine';
export { outlineOf } from './walk';

const UNREACHED = 'No path that could be followed reaches this loop.';
const OUT_OF_BUDGET = 'This function needs more work than the analysis allows for one. Splitting it would settle this.';

export interface JudgedLoop {
  node: Loop;
  findings: LoopFindings<Span>;
}

interface JudgedRoutine extends OutsideLoops {
  loops: JudgedLoop[];
}

export interface Premises extends StatedCalls {
  text: string;
  assumeNoOverlap: boolean;
  factsFor(placed: PlacedRoutine): ScopedFact[];
}

interface RaceTerms extends Pick<RaceQuestion, 'setting' | 'factsIn'> {
  shared: SharedArgument[];
  premises: string;
}

type Results<T> = WeakMap<Routine, Remembered<T> & { premises: string }>;

/** Results by routine, which outlive one version of a file. */
export class AnalysisCache extends RoutineCache {
  readonly judged: Results<JudgedRoutine> = new WeakMap();
  readonly races: Results<RoutineRaces> = new WeakMap();
  /** For a call whose arguments overlap. */
  readonly racesIfShared: Results<RoutineRaces> = new WeakMap();
}

const hasWork = (routine: Routine): boolean => outlineOf(routine).hasLoops || outlineOf(routine).hasDirectives;

export const needsJudging = ({ routine, instances }: PlacedRoutine): boolean =>
  (instances?.each ?? [{ routine }]).some((each) => hasWork(each.routine));

/** The analysis of one version of a file. */
export class ProgramAnalysis {
  private readonly program: WholeProgram;
  /** The results that are known to hold for this version. */
  private readonly current = new Set<Remembered<JudgedRoutine>>();

  constructor(
    program: Program,
    private readonly premises: Premises,
    private readonly cache: AnalysisCache,
    linker: Linker = fileLinker(program),
  ) {
    this.program = new WholeProgram(program, premises.text, premises, cache, linker);
  }

  /** The routine's loops, in the order of the text. It yields only if there is work to do. */
  *loopsOf(placed: PlacedRoutine): Generator<void, JudgedLoop[]> {
    if (placed.instances) return yield* this.loopsOfTemplate(placed, placed.instances);
    return (yield* this.judge(placed)).loops;
  }

  *outsideLoopsOf(placed: PlacedRoutine): Generator<void, OutsideLoops> {
    const judged: OutsideLoops[] = [];
    for (const { routine } of placed.instances?.each ?? [placed])
      judged.push(yield* this.judge({ routine, origin: placed.origin }));
    // The instances of a template mostly find the same.
    const distinct = <T>(all: T[], keyOf: (each: T) => string): T[] => [
      ...new Map(all.map((each) => [keyOf(each), each])).values(),
    ];
    return {
      races: distinct(
        judged.flatMap(({ races }) => races),
        ({ source, sink, variable }) => `${source.start} ${sink.start} ${variable}`,
      ),
      unknownRegions: distinct(
        judged.flatMap(({ unknownRegions }) => unknownRegions),
        ({ directive }) => `${directive.start}`,
      ),
    };
  }

  private *judge(placed: PlacedRoutine): Generator<void, JudgedRoutine> {
    const { routine } = placed;
    if (!hasWork(routine)) return { loops: [], races: [], unknownRegions: [] };
    const { assumeNoOverlap } = this.premises;
    const facts = this.premises.factsFor(placed);
    const premises = JSON.stringify([facts, assumeNoOverlap]);
    const known = this.cache.judged.get(routine);
    if (known?.premises === premises && (this.current.has(known) || isCurrent(known, this.program))) {
      this.current.add(known);
      return known.value;
    }
    yield;
    const inquiry = new Inquiry(this.program);
    let judged: JudgedRoutine;
    try {
      const factsIn = (model: RoutineModel): StatedFacts => new StatedFacts(model, facts, assumeNoOverlap);
      const { loops, ...outside } = yield* judgeRoutine({
        routine,
        factsIn,
        calls: callFacts(inquiry, routine),
        walk: (manner) => this.walk(inquiry, routine, manner),
        racesIn: (setting, shared) => this.races(inquiry, routine, { setting, shared, factsIn, premises }),
      });
      judged = { loops: everyLoop(routine, loops, UNREACHED), ...outside };
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      judged = { loops: everyLoop(routine, new Map(), OUT_OF_BUDGET), ...everyRegion(routine, OUT_OF_BUDGET) };
    }
    const result = { ...inquiry.remember(judged), premises };
    this.cache.judged.set(routine, result);
    this.current.add(result);
    return judged;
  }

  /** Most edits to a callee leave its callers' races as they were, so those are kept by themselves. */
  private *races(
    asker: Inquiry,
    routine: Routine,
    { setting, shared, factsIn, premises }: RaceTerms,
  ): Generator<void, RoutineRaces> {
    const memory = shared.length > 0 ? this.cache.racesIfShared : this.cache.races;
    const known = memory.get(routine);
    const key = `${premises} ${sharingKey(shared)} ${setting.key}`;
    if (known?.premises === key && isCurrent(known, this.program)) return asker.use(known);
    const inquiry = new Inquiry(this.program);
    try {
      const walk = (threading: Threading): RoutineModel => this.walk(inquiry, routine, { shared, threading });
      const races = yield* findRaces({ setting, factsIn, walk, calls: callFacts(inquiry, routine) });
      memory.set(routine, { ...inquiry.remember(races), premises: key });
      return races;
    } finally {
      // To run out of budget also rests on what was asked.
      asker.use(inquiry.remember(undefined));
    }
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
    if (findings.reason === OUT_OF_BUDGET) return undefined;
    // The overlap at a call is drawn if it is what the verdict rests on.
    const shared = findings.verdict === 'carried' ? this.callFactsFor(placed.routine).shared : [];
    const model = this.walk(new Inquiry(this.program), placed.routine, { shared });
    const loop = model.loops.find((instance) => instance.node === node && !instance.inCallee);
    return loop && explain(model, loop, findings, sizes);
  }

  modelOf({ routine }: PlacedRoutine): RoutineModel {
    return this.walk(new Inquiry(this.program), routine, {});
  }

  aliasesIn(placed: PlacedRoutine, model: RoutineModel, loop: LoopInstance): AccessRelation {
    const stated = new StatedFacts(model, this.premises.factsFor(placed), this.premises.assumeNoOverlap);
    return relationIn(new Findings(model, loop, stated));
  }

  callFactsFor(routine: Routine): CallFacts {
    return callFacts(new Inquiry(this.program), routine);
  }

  /** A model that can ask about the rest of the program. */
  private walk(inquiry: Inquiry, routine: Routine, manner: ModelManner): RoutineModel {
    const model =
      manner.maySketch && !manner.shared?.length
        ? this.program.walked(routine, inquiry)
        : modelOf(routine, this.program.environment(inquiry, routine), manner);
    return {
      ...model,
      provenance: provenanceIn(model, inquiry),
      isReadOutside: ({ variable }) => variable !== undefined && inquiry.ask('isReadOutside', routine, variable),
      isDeadOutside: ({ variable }) => variable !== undefined && inquiry.ask('isDeadOutside', routine, variable),
      mathDoubtIn: ({ keyword }) => inquiry.ask('mathDoubtsIn', routine).reasons.get(keyword.start),
      work: 0,
    };
  }
}

/** Each fact is worked out, and depended on, only if it is used. */
function callFacts(inquiry: Inquiry, routine: Routine): CallFacts {
  return {
    get shared() {
      return inquiry.ask('sharedAtCalls', routine).shared;
    },
    get inParallel() {
      return inquiry.ask('teamOf', routine).inParallel;
    },
    get sharedByThreads() {
      return inquiry.ask('teamOf', routine).sharedByThreads;
    },
  };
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

/** Each directive written in the routine that is in no other, as `unknown` for this reason. */
export function everyRegion(routine: Routine, raceReason: string): OutsideLoops {
  const outermost = (statements: Statement[]): Span[] =>
    statements.flatMap((statement) => {
      if (statement.kind === 'region') return [statement.directive.span];
      if (statement.kind === 'if') return outermost([...statement.then, ...statement.otherwise]);
      return statement.kind === 'loop' ? outermost(statement.body) : [];
    });
  const directives = outlineOf(routine).hasDirectives ? outermost(routine.body) : [];
  return { races: [], unknownRegions: directives.map((directive) => ({ directive, raceReason })) };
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
