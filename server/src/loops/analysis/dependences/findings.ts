import {
  type Clauses,
  type Condition,
  type Dependence,
  type DependenceKind,
  type Independence,
  MAX_DEPENDENCES,
  type Working,
} from '../../../protocol/loops';
import type { Span } from '../../ir';
import type { Polynomial } from '../../math/polynomial';
import { isExposed, isOwned, type Viewpoint } from '../alias';
import { ENDLESS } from '../model/endless';
import { ALWAYS } from '../model/guards';
import { type Location, locationIn, objectName } from '../model/locations';
import {
  type Access,
  during,
  type Event,
  type LoopInstance,
  nestOf,
  type Obstacle,
  type RoutineModel,
} from '../model/routine-model';
import { isStandIn, quoted } from '../model/stand-ins';
import type { StatedFacts } from '../stated-facts';
import type { Refutation } from './cheap-tests';
import { needlessAmong } from './conditions';
import { PairSpace, type Runners } from './pair-space';
import type { Example } from './witness';

/** Nobody reads through the pairs of a long loop, and it has thousands. */
const MAX_INDEPENDENCES = { ofShortLoop: 40, ofLongLoop: 12 };
const MOST_ACCESSES_IF_SHORT = 80;
const MAX_WORK_FOR_DETAIL = 12_000;
/** For the search for a certain dependence, once a possible one is known. */
const MAX_WORK_IN_DOUBT = 60_000;

const TITLES = {
  flow: 'Flow dependence',
  anti: 'Anti dependence',
  output: 'Output dependence',
  control: 'Control dependence',
};
const VERBS = { flow: ['reads', 'wrote'], anti: ['overwrites', 'read'], output: ['overwrites', 'wrote'] };

export const kindOf = (source: Access, sink: Access): keyof typeof VERBS =>
  source.isWrite ? (sink.isWrite ? 'output' : 'flow') : 'anti';

export interface Explained {
  dependence: Dependence<Span>;
  /** What the verdict says if it rests on this dependence. */
  reason: string;
}

/** The question of one loop, and the answers so far. */
export class Findings {
  readonly space: PairSpace;
  readonly view: Viewpoint;
  readonly accesses: Access[];
  readonly obstacles: Obstacle[];
  readonly dependences = new Map<string, Explained>();
  readonly independent: Independence<Span>[] = [];
  readonly conditions = new Map<string, Condition>();
  readonly assumptions = new Set<string>();
  /** Sentences that cite what other functions contribute. */
  readonly grounds = new Set<string>();
  /** What the clauses take for granted, worded as a `guess` expression's text. */
  readonly guesses = new Set<string>();
  /** Why the verdict cannot be better than `unknown`. */
  readonly doubts: string[] = [];
  readonly clauses: Clauses = {
    private: [],
    firstprivate: [],
    lastprivate: [],
    linear: [],
    reduction: [],
    linearSteps: {},
  };
  /** Some accesses were not examined, as they could not change the verdict. */
  isListCut = false;
  /** Where the calls start that are known to carry a value from one iteration to another. */
  private readonly markedCalls = new Set<number>();
  /** Each time that one was asked for. */
  private readonly comparisons: Condition[] = [];
  private readonly certainPairs = new Set<string>();
  private readonly dependentPairs = new Set<string>();

  constructor(
    readonly model: RoutineModel,
    readonly loop: LoopInstance,
    readonly facts: StatedFacts,
    runners?: Runners,
  ) {
    this.space = new PairSpace(model, loop.depth, runners, runners ? ALWAYS : loop.entryGuard);
    const horizon = model.firstReentry < loop.end ? ENDLESS : nestOf(loop)[0].end;
    this.view = { semantics: model.semantics, depth: loop.depth, horizon, provenance: model.provenance };
    this.accesses = during(loop.trace.accesses, loop);
    this.obstacles = during(loop.trace.obstacles, loop);
    const unseenReads = during(loop.trace.unseenReads, loop);
    if (unseenReads.length > 0 && this.writesWhatOthersSee()) this.obstacles.push(...unseenReads);
  }

  private writesWhatOthersSee(): boolean {
    const { loop, accesses, view } = this;
    const written: Location[] = accesses.filter(({ isWrite }) => isWrite).map(({ location }) => location);
    if (loop.index) written.push(locationIn(loop.index.base));
    return written.some((location) => {
      const { base } = location;
      const isShared = isExposed(base, view.horizon) && !base.effect && !base.variable?.unshared;
      return isShared || !isOwned(location, view.horizon);
    });
  }

  get isCarried(): boolean {
    return this.certainPairs.size > 0;
  }

  /** Whether the loop cannot be parallel, and more dependences are not worth finding. */
  get isSettled(): boolean {
    const isInDoubt = this.dependences.size > 0 || this.doubts.length > 0;
    const allowed =
      this.isCarried || this.obstacles.length > 0 ? MAX_WORK_FOR_DETAIL : isInDoubt ? MAX_WORK_IN_DOUBT : Infinity;
    return this.certainPairs.size >= MAX_DEPENDENCES || this.space.work > allowed;
  }

  /** Whether there is room to list more pairs that the tests rule out. */
  get listsIndependences(): boolean {
    const isShort = this.accesses.length <= MOST_ACCESSES_IF_SHORT;
    return this.independent.length < MAX_INDEPENDENCES[isShort ? 'ofShortLoop' : 'ofLongLoop'];
  }

  /** Once the loop is carried, a pair that is listed as possible is not tried again for a witness. */
  isKnownDependent(source: Access, sink: Access): boolean {
    return this.isCarried && this.dependences.has(pairKey(kindOf(source, sink), source.span, sink.span));
  }

  /** Whether all the accesses are in calls that have a flow dependence already. One mark on a call says enough. */
  marksCallsOf(accesses: Access[]): boolean {
    return (
      this.markedCalls.size > 0 && accesses.every(({ callee, span }) => callee && this.markedCalls.has(span.start))
    );
  }

  /** The array's name as the access has it, which for a pointer need not be that of the object. */
  nameOf({ span, callee, location }: Access): string {
    const written =
      callee || location.path.length === 0
        ? undefined
        : /^[\p{L}_$][\p{L}\p{N}_$]*((\.|->|%|::)[\p{L}\p{N}_$]+)*(?=\s*([[(]|$))/u.exec(this.model.textOf(span));
    return written?.[0] ?? objectName(location);
  }

  require(condition: Condition, names?: string[]): void {
    const stated = this.facts.stating(condition, this.loop, names);
    if (stated) this.assumptions.add(stated);
    else this.conditions.set(condition.text, condition);
    if (!stated && condition.kind === 'value') this.comparisons.push(condition);
  }

  dropNeedlessConditions(): void {
    for (const text of needlessAmong(this.comparisons)) this.conditions.delete(text);
  }

  addIndependence(
    source: Access,
    sink: Access,
    { test, constant, bounds, gcd }: Refutation,
    working?: Working[],
  ): void {
    if (!this.listsIndependences || source.callee || sink.callee) return;
    const variable = this.nameOf(source.isWrite ? source : sink);
    this.independent.push({
      kind: kindOf(source, sink),
      variable,
      test,
      constant,
      bounds,
      gcd,
      working,
      source: source.span,
      sink: sink.span,
    });
  }

  /** Two places in the text are independent only if all the accesses that they stand for are. */
  get independences(): Independence<Span>[] {
    const seen = new Set(this.dependentPairs);
    return this.independent.filter(({ kind, source, sink }) => seen.size < seen.add(pairKey(kind, source, sink)).size);
  }

  noteConditional(source: Access, sink: Access): void {
    this.dependentPairs.add(pairKey(kindOf(source, sink), source.span, sink.span));
  }

  addCollision(source: Access, sink: Access, example: Example, differences: Polynomial[], working?: Working[]): void {
    const kind = kindOf(source, sink);
    const { location } = source.isWrite ? source : sink;
    const variable = this.nameOf(source.isWrite ? source : sink);
    const [first, second] = [false, true].map((inSink) => example.iteration(this.loop, inSink));
    const vectors = example.vectors(differences);
    const distance = vectors.distance[this.loop.depth - 1];
    const [does, did] = VERBS[kind];
    const title = `${TITLES[kind]} on \`${variable}\`${distance === '*' ? '' : `, distance ${distance}`}`;
    const [, member] = location.path;
    const object = objectName(location) === 'this' && member?.kind === 'field' ? member.name : objectName(location);
    const element = example.element(variable.startsWith(object) ? variable : object, location, !source.isWrite);
    const isElement = element !== variable && element !== object;
    const call = sink.callee ?? source.callee;
    for (const { callee, span } of kind === 'flow' ? [source, sink] : []) if (callee) this.markedCalls.add(span.start);
    const where = call ? ` (in \`${call}\`)` : '';
    let message = `${title}: iteration ${second} ${does} the ${isElement ? 'element' : 'value'} that iteration ${first} ${did}${where}`;
    let reason = `Iteration ${second} ${does} ${element}, which iteration ${first} ${did}${where}.`;
    if (location.base.effect) {
      message = `Iterations ${first} and ${second} both use ${variable}, so their order matters`;
      reason = `${message}.`;
    }
    const tests: Dependence['tests'] = [{ name: 'exact', result: 'dependent' }];
    if (working) tests.unshift({ name: 'gcd', result: 'maybe' }, { name: 'banerjee', result: 'maybe' });
    const evidence = { ...vectors, tests, witness: example.witness(), guards: example.dataGuards(this.loop), working };
    this.add({ kind, variable, certain: true, message, source: source.span, sink: sink.span, ...evidence }, reason);
  }

  addPossibleCollision(source: Access, sink: Access, cause: string, working?: Working[]): void {
    const kind = kindOf(source, sink);
    const variable = this.nameOf(source.isWrite ? source : sink);
    const { effect } = source.location.base;
    const object = effect ? variable : isStandIn(variable) ? `the memory behind ${quoted(variable)}` : quoted(variable);
    const message = `Possible ${TITLES[kind].toLowerCase()} on ${object}: two iterations may collide, as ${cause}`;
    const tests = (working ? (['gcd', 'banerjee', 'exact'] as const) : (['exact'] as const)).map((name) => ({
      name,
      result: 'maybe' as const,
    }));
    const reason = `Cannot tell whether two iterations ${effect ? 'use' : 'touch the same part of'} ${object}: ${cause}.`;
    this.add(
      {
        ...this.unmeasured(),
        kind,
        variable,
        certain: false,
        message,
        source: source.span,
        sink: sink.span,
        tests,
        working,
      },
      reason,
    );
  }

  addControl(source: Pick<Event, 'span'>, sentence: string, example?: Example): void {
    const variable = this.loop.index?.base.name ?? '';
    const evidence = example && { witness: example.witness(), guards: example.dataGuards(this.loop) };
    const message = `${TITLES.control}: ${sentence}`;
    const dependence = {
      ...this.unmeasured(),
      ...evidence,
      variable,
      certain: true,
      message,
      source: source.span,
      sink: this.loop.node.headerSpan,
    };
    this.add({ kind: 'control', ...dependence }, `${sentence[0].toUpperCase()}${sentence.slice(1)}.`);
  }

  private unmeasured(): Pick<Dependence<Span>, 'direction' | 'distance' | 'tests' | 'witness' | 'guards'> {
    const outer = nestOf(this.loop.parent);
    return {
      direction: [...outer.map(() => '='), '<'],
      distance: [...outer.map(() => '0'), '*'],
      tests: [],
      witness: null,
      guards: [],
    };
  }

  private add(dependence: Dependence<Span>, reason: string): void {
    const key = pairKey(dependence.kind, dependence.source, dependence.sink);
    this.dependentPairs.add(key);
    if (this.certainPairs.has(key) || (!dependence.certain && this.dependences.size >= MAX_DEPENDENCES)) return;
    if (dependence.certain) this.certainPairs.add(key);
    this.dependences.set(key, { dependence, reason });
  }
}

const pairKey = (kind: DependenceKind, source: Span, sink: Span): string =>
  `${kind} ${source.start}-${source.end} ${sink.start}-${sink.end}`;
