import type { Program, Routine, Span, Variable } from '../ir';
import { detached } from '../line-map';
import {
  type CallSummary,
  type Doubt,
  mayShareArguments,
  sharedArguments,
  sharingKey,
  type Source,
  summariseCalls,
  type Team,
  teamAround,
} from './call-sites';
import type { Linker } from './linker';
import { type MathDoubts, MathLibrary } from './math-library';
import type { RoutineModel } from './model/routine-model';
import type { Grain, Summary } from './model/summary';
import { spelling } from './model/visible-variables';
import {
  areHeldApart,
  compareOrigins,
  hasDistinctRows,
  OriginCache,
  type Origins,
  originsOf,
  type Way,
} from './origins';
import { OutsideUses } from './outside-uses';
import { Inquiry, isCurrent, type Remembered } from './questions';
import { RecentWalks } from './recent-walks';
import { type CalleeRun, runForSummary, servesForSummary, summarise } from './summaries';
import { archived } from './summaries/archive';
import {
  type Environment,
  modelOf,
  OutOfBudget,
  outlineOf,
  RECURSIVE,
  type SharedArgument,
  type SizeLimit,
  TOO_LARGE,
} from './walk';

/** A routine with more callers than this learns nothing from them, for each must be walked. */
const MAX_CALLERS = 40;
/** A light routine's rough summary has a walk of its own, which needs no details of its callees. */
const MAX_WEIGHT_WALKED_TWICE = 1000;

interface SerialWalk {
  model: RoutineModel;
  /** If it may give the routine's summary too. */
  run?: CalleeRun;
}

export interface StatedCalls {
  pureFunctions: readonly string[];
  /** Functions that write only what the arguments at these positions, from 0, point to. */
  writingFunctions?: readonly { name: string; positions: readonly number[] }[];
}

/** What is known of routines from outside, which outlives one version of a file. */
export class RoutineCache {
  readonly summaries: Record<Grain, WeakMap<Routine, Remembered<Summary | string>>> = {
    rough: new WeakMap(),
    detailed: new WeakMap(),
  };
  readonly calls = new WeakMap<Routine, Remembered<CallSummary[] | undefined>>();
  readonly origins = new OriginCache();
}

/** All that one routine's analysis may ask about the rest of one version of a program. Ask through an `Inquiry`. */
export class WholeProgram {
  private readonly origins = new Map<Routine, number>();
  private readonly callersInFile = new Map<string, Routine[]>();
  private readonly retargeted = new Set<string>();
  private readonly summaries: Record<Grain, Map<Routine, Summary | string>> = { rough: new Map(), detailed: new Map() };
  private readonly summarising = new Set<Routine>();
  /** Walks that have served for one grain, and would for the other. */
  private readonly runs = new RecentWalks<CalleeRun>();
  private readonly calls = new Map<Routine, CallSummary[] | undefined>();
  private readonly teams = new Map<Routine, Team>();
  private readonly apart = new Map<string, boolean>();
  private readonly models = new RecentWalks<SerialWalk | undefined>();
  private pointsTo?: { solution: ReturnType<OriginCache['solve']> };
  private mathLibrary?: MathLibrary;
  private readonly outsideUses: OutsideUses;
  private readonly semanticsText: string;
  private readonly hasDirectives: boolean;

  constructor(
    private readonly program: Program,
    private readonly text: string,
    private readonly stated: StatedCalls,
    private readonly cache: RoutineCache,
    private readonly linker: Linker,
  ) {
    this.outsideUses = new OutsideUses(linker, (routine, grain) => this.summary(routine, grain));
    this.semanticsText = JSON.stringify(program.semantics);
    for (const { routine, origin, instances } of program.routines) {
      if (origin === null) continue;
      this.origins.set(routine, origin);
      for (const instance of instances?.each ?? []) this.origins.set(instance.routine, origin);
      const { retargeted, callees } = outlineOf(routine);
      for (const id of retargeted) this.retargeted.add(id);
      for (const id of callees) {
        if (!this.callersInFile.get(id)?.push(routine)) this.callersInFile.set(id, [routine]);
      }
    }
    this.hasDirectives = [...this.origins.keys()].some((routine) => outlineOf(routine).hasDirectives);
  }

  semanticsKey(): string {
    return this.semanticsText;
  }

  /** A callee that is not run in place is no part of the answer, so an edit inside it changes nothing. */
  definitionOf(id: string, from: Routine, limit: SizeLimit): Routine | string | undefined {
    const found = this.calleeOf(id, from);
    if (typeof found !== 'object') return found;
    const { size, hasLoops, hasDirectives } = outlineOf(found);
    if (size > limit.size || (hasLoops && limit.loops !== 'any' && (limit.loops === 'none' || hasDirectives)))
      return TOO_LARGE;
    return limit.withCallees && this.weightOf(found, limit.withCallees) > limit.withCallees ? TOO_LARGE : found;
  }

  /** With its callees. It stops counting past `most`. */
  private weightOf(routine: Routine, most: number): number {
    const { weight, calls } = outlineOf(routine);
    let total = weight;
    for (const { callee: id } of calls) {
      const callee = total > most ? undefined : this.linker.definitionOf(id, routine);
      if (callee && !('unclear' in callee)) total += this.weightOf(callee, most - total - 1);
    }
    return total;
  }

  summaryOf(id: string, from: Routine, grain: Grain): Summary | string | undefined {
    const found = this.calleeOf(id, from);
    return typeof found === 'object' ? this.summary(found, grain) : found;
  }

  /** A string says why the definition in view may not be the one that runs. */
  private calleeOf(id: string, from: Routine): Routine | string | undefined {
    const found = this.linker.definitionOf(id, from);
    if (!found || 'unclear' in found) return found?.unclear;
    return found.isWeak ? 'it is weak, so another file may replace it' : found;
  }

  private summary(routine: Routine, grain: Grain): Summary | string {
    if (this.summarising.has(routine)) return RECURSIVE;
    let summary = this.summaries[grain].get(routine);
    if (summary === undefined) {
      const made = (inquiry: Inquiry): Summary | string =>
        withinBudget(() => summarise(this.runOf(routine, grain, inquiry), grain)) ?? TOO_LARGE;
      const work = (inquiry: Inquiry): Summary | string =>
        archived(this.linker, routine, grain, inquiry, () => made(inquiry));
      this.summarising.add(routine);
      summary = this.recall(this.cache.summaries[grain], routine, work);
      this.summarising.delete(routine);
      this.summaries[grain].set(routine, summary);
    }
    return summary;
  }

  private runOf(routine: Routine, grain: Grain, inquiry: Inquiry): CalleeRun {
    const known = this.runs.take(routine);
    if (known) return inquiry.use(known);
    const serial = this.hasOneWalk(routine) ? this.serialWalk(routine, inquiry).run : undefined;
    if (serial && servesForSummary(serial)) return serial;
    const isWalkedOnce = outlineOf(routine).weight > MAX_WEIGHT_WALKED_TWICE;
    const run = runForSummary(routine, this.environment(inquiry), { summarises: isWalkedOnce ? 'detailed' : grain });
    if (isWalkedOnce || !run.walk.appliesSummaries) this.runs.set(routine, inquiry.remember(run));
    return run;
  }

  statedWrites(name: string): { key: string; positions: readonly number[] } | undefined {
    const fold = (text: string): string => spelling(this.program, text);
    const positions =
      this.stated.writingFunctions?.find((stated) => fold(stated.name) === fold(name))?.positions ??
      (this.stated.pureFunctions.some((pure) => fold(pure) === fold(name)) ? [] : undefined);
    return positions && { key: positions.join(), positions };
  }

  mathDoubtsIn(routine: Routine): MathDoubts {
    return (this.mathLibrary ??= new MathLibrary(this.linker)).doubtsIn(routine);
  }

  isRetargeted(id: string): boolean {
    return this.retargeted.has(id);
  }

  /** With a routine of this file, symbols are named by its text. */
  environment(inquiry: Inquiry, routine?: Routine): Environment {
    const origin = routine && this.origins.get(routine);
    inquiry.ask('semanticsKey');
    return {
      semantics: this.program.semantics,
      definitionOf: (id, from, limit) => inquiry.ask('definitionOf', id, from, limit),
      summaryOf: (id, from, grain) => inquiry.ask('summaryOf', id, from, grain),
      statedWrites: (name) => inquiry.ask('statedWrites', name)?.positions,
      isRetargeted: ({ id }) => inquiry.ask('isRetargeted', id),
      textOf: ({ start, end }: Span) =>
        origin === undefined ? '' : detached(this.text.slice(origin + start, origin + end).replace(/\s+/g, ' ')),
    };
  }

  walked(routine: Routine, asker: Inquiry): RoutineModel {
    return this.serialWalk(routine, asker).model;
  }

  private serialWalk(routine: Routine, asker: Inquiry): SerialWalk {
    let known = this.models.get(routine);
    if (!known) {
      const inquiry = new Inquiry(this);
      const [environment, manner] = [this.environment(inquiry, routine), { maySketch: true }];
      const walk = withinBudget((): SerialWalk => {
        const run = this.hasOneWalk(routine) ? runForSummary(routine, environment, manner) : undefined;
        return { model: run?.model ?? modelOf(routine, environment, manner), run };
      });
      this.models.set(routine, (known = inquiry.remember(walk)));
      this.cache.calls.set(routine, inquiry.remember(walk && summariseCalls(walk.model)));
    }
    const walk = asker.use(known);
    if (!walk) throw new OutOfBudget();
    return walk;
  }

  /** The walk that judges a routine follows only the calls in its loops. If it has no others, that gives its summary too. */
  private hasOneWalk(routine: Routine): boolean {
    const { hasLoops, callsOutsideLoops, callees } = outlineOf(routine);
    return this.origins.has(routine) && hasLoops && !callsOutsideLoops && !callees.has(routine.id);
  }

  private recall<T>(memory: WeakMap<Routine, Remembered<T>>, routine: Routine, work: (inquiry: Inquiry) => T): T {
    const known = memory.get(routine);
    if (isCurrent(known, this)) return known.value;
    const inquiry = new Inquiry(this);
    const value = work(inquiry);
    memory.set(routine, inquiry.remember(value));
    return value;
  }

  /** `undefined` if the caller could not be walked. */
  private callsBetween(caller: Routine, { id }: Routine): CallSummary[] | undefined {
    if (!this.calls.has(caller)) {
      const work = (inquiry: Inquiry): CallSummary[] | undefined =>
        withinBudget(() => summariseCalls(this.walked(caller, inquiry)));
      this.calls.set(caller, this.recall(this.cache.calls, caller, work));
    }
    return this.calls.get(caller)?.filter(({ callee }) => callee === id);
  }

  /** The parameters that a call in this file points into one array. */
  sharedAtCalls(routine: Routine): { key: string; shared: SharedArgument[] } {
    const pointers = routine.parameters.filter(
      ({ type, storage }) => type.kind === 'pointer' || type.kind === 'unknown' || storage === 'reference',
    );
    const callers = pointers.length > 1 ? (this.callersInFile.get(routine.id) ?? []) : [];
    const shared = sharedArguments(
      routine,
      callers.flatMap((caller) => (mayShareArguments(caller, routine) && this.callsBetween(caller, routine)) || []),
    );
    return { key: sharingKey(shared), shared };
  }

  teamOf(routine: Routine): Team {
    if (!this.teams.has(routine)) {
      // Set first, so that a recursive call learns nothing.
      this.teams.set(routine, teamAround(routine, undefined));
      const callers = this.hasDirectives ? (this.callersInFile.get(routine.id) ?? []) : [];
      const calls = callers.map((caller) => ({
        calls: outlineOf(caller).calledInRegions.has(routine.id) ? this.callsBetween(caller, routine) : [{}],
        team: this.teamOf(caller),
      }));
      const areAll = calls.length > 0 && routine.allCallsInView && this.linker.callersOf(routine).isComplete;
      this.teams.set(routine, teamAround(routine, calls, areAll));
    }
    return this.teams.get(routine)!;
  }

  /**
   * Whether all calls are in view, and each keeps the parameter's target apart from another's, or from a static variable.
   * If they `areTables` of rows they are only read, so `restrict` promises nothing of them.
   */
  isApartAtCalls(routine: Routine, position: number, other: number | string, areTables: boolean): boolean {
    const key = `${routine.id} ${position} ${other} ${areTables}`;
    if (!this.apart.has(key)) {
      this.apart.set(key, false);
      const { routines, isComplete } = this.linker.callersOf(routine);
      const isKnown = isComplete && routines.length > 0 && routines.length <= MAX_CALLERS;
      const keepsApart = (caller: Routine, { relations, sources }: CallSummary): boolean => {
        if (typeof other === 'number') {
          const doubts = relations[Math.max(position, other)]?.[Math.min(position, other)]?.doubts;
          return doubts?.every((doubt) => this.dispels(caller, doubt, areTables)) ?? false;
        }
        const isApart = ({ parameter, isOwned, static: id }: Source): boolean =>
          parameter === undefined ? isOwned && id !== other : this.isApartAtCalls(caller, parameter, other, areTables);
        return sources[position]?.length > 0 && sources[position].every(isApart);
      };
      const isCareful = (caller: Routine): boolean =>
        this.callsBetween(caller, routine)?.every((call) => keepsApart(caller, call)) ?? false;
      this.apart.set(key, isKnown && routines.every(isCareful));
    }
    return this.apart.get(key)!;
  }

  private dispels(
    caller: Routine,
    { sources, ways, holders, isRestricted, rowDepth }: Doubt,
    areTables: boolean,
  ): boolean {
    if (isRestricted && !areTables) return true;
    const originsOf = (way: Way | undefined): Origins | undefined =>
      way && this.originsOf(way.start, way.owner, way.route, caller);
    const [one, other] = ways.map(originsOf);
    if (areHeldApart(holders, originsOf)) return true;
    if (one && other && compareOrigins(one, other, false) === 'apart') return true;
    if (rowDepth) return [one, other].every((origins) => origins && hasDistinctRows(origins, rowDepth));
    const [passed, rest] = sources[0].parameter === undefined ? sources.toReversed() : sources;
    const partner = rest.parameter ?? rest.static;
    if (passed.parameter === undefined || partner === undefined || partner === passed.parameter) return false;
    return this.isApartAtCalls(caller, passed.parameter, partner, areTables);
  }

  /** The operands are those of a `Way`. */
  originsOf(start: Way['start'], owner: Routine, route: string, routine: Routine): Origins | undefined {
    const { solution } = (this.pointsTo ??= { solution: this.cache.origins.solve(this.linker.scope()) });
    return solution && originsOf(solution, routine, { start, owner, route });
  }

  isReadOutside(routine: Routine, variable: Variable): boolean {
    return this.outsideUses.isRead(routine, variable);
  }

  isDeadOutside(routine: Routine, variable: Variable): boolean {
    return this.outsideUses.isDead(routine, variable);
  }
}

function withinBudget<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof OutOfBudget) return undefined;
    throw error;
  }
}
