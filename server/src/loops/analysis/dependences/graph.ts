// Every dependence of one loop, for those who reorder it. The report's list is capped, and holds only carried ones.
import type { Span, Statement } from '../../ir';
import { visit } from '../../ir/traverse';
import { and, atom, FALSE, type Formula, TRUE } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { type Base, locationKey, objectName } from '../model/locations';
import { type Access, commonLoops, during, type LoopInstance, type RoutineModel } from '../model/routine-model';
import type { AccessRelation } from './aliases';
import { exposure, outlivesView, readAfter } from './coverage';
import { writtenObjects } from './graph-aliases';
import { type Direction, directionFormula, isRefutedCheaply } from './graph-directions';
import { overlapOf } from './overlap';
import { PairSpace } from './pair-space';

export type { Direction } from './graph-directions';

export interface Endpoint {
  /** A position in the graph's `statements`. */
  statement: number;
  access: Access;
}

/** `source` may touch some memory before `sink` does, and one of them writes it. */
export interface Edge {
  kind: 'flow' | 'anti' | 'output';
  variable: string;
  source: Endpoint;
  sink: Endpoint;
  /**
   * The directions that it may take in the loop, and in the next loop in if that holds both ends. The first is `<` or
   * `=` alone; with `=` in both, it is a dependence within one iteration of the two.
   */
  directions: Direction[][];
  /** `temporary`: on a scalar that no iteration passes to another. `reduction`: between folds, in any order. */
  role: 'memory' | 'temporary' | 'reduction';
}

const MAX_PAIRS = 6000;
/** A minimum or maximum of reals depends on the order if there is a NaN, and `&&` may guard what follows it. */
const ANY_ORDER = ['+', '*', '&', '|', '^'];

export class DependenceGraph {
  /** The loop's header, and then each statement inside it in the order of the text. */
  readonly statements: Span[];
  readonly edges: Edge[] = [];
  /** Why some edges may be missing. Nothing is proved on such a graph. */
  readonly incomplete?: string;
  private readonly space: PairSpace;
  private readonly accesses: Access[];
  private readonly meetings = new Map<Edge, Formula>();

  constructor(
    private readonly model: RoutineModel,
    readonly loop: LoopInstance,
    relation: AccessRelation,
  ) {
    this.statements = [loop.node.headerSpan, ...spansOf(loop.node.body)];
    this.space = new PairSpace(model, loop.depth, undefined, loop.entryGuard);
    this.accesses = during(loop.trace.accesses, loop).filter(({ location }) => location.base !== loop.index?.base);
    this.incomplete = this.controlDoubt() ?? this.connect(relation);
  }

  /** Whether the edge may join two iterations whose distances, the sink's less the source's, meet a condition. */
  mayJoin(edge: Edge, condition: (distances: Polynomial[]) => Formula): boolean {
    const distances = this.loopsOf(edge.source.access, edge.sink.access).map(({ counter }) =>
      this.space.second(counter).minus(counter),
    );
    const directed = directionFormula(edge.directions[0][0], distances[0]);
    return !this.space.isImpossible(and(this.meetings.get(edge)!, directed, condition(distances)));
  }

  /** Whether anything may read the value that the loop leaves in the variable. */
  isLiveAfter(base: Base): boolean {
    const isOwn = base.madeAt > this.loop.start;
    return !isOwn && (outlivesView(this.model, base) || readAfter(this.model, base, this.loop, false) !== undefined);
  }

  /** Whether each of these reads sees only what one of these writes stored in the same iteration of `within`. */
  isSelfContained(accesses: Access[], within: LoopInstance): boolean {
    const writes = accesses.filter(({ isWrite }) => isWrite);
    return accesses.every((read) => {
      const when = read.isWrite ? FALSE : exposure(this.model, read, writes, within.depth);
      return when === FALSE || (when !== TRUE && this.space.isImpossible(and(this.space.reaches(read), when)));
    });
  }

  private controlDoubt(): string | undefined {
    const { loop } = this;
    const [obstacle] = [...during(loop.trace.obstacles, loop), ...during(loop.trace.unseenReads, loop)];
    if (obstacle) return obstacle.reason;
    const [guess] = [
      ...during(loop.trace.guesses, loop).map(({ text }) => text),
      ...this.accesses.flatMap(({ location }) => location.base.variable?.guess ?? []),
    ];
    if (guess) return `It rests on a guess: ${guess}`;
    if (loop.exits.length > 0) return 'A jump leaves the loop';
    return loop.counting === 'counted' && !loop.movingBound ? undefined : 'Its iterations cannot be counted';
  }

  private connect(relation: AccessRelation): string | undefined {
    const { loop } = this;
    // A transformation may evaluate the header again, so no store may reach what it reads on entry either.
    const { start, end } = loop.node.headerSpan;
    const onEntry = during(loop.trace.accesses, { start: 0, end: loop.start }).filter(
      ({ span, isWrite }) => !isWrite && start <= span.start && span.end <= end,
    );
    const objects = writtenObjects([...onEntry, ...during(loop.trace.accesses, loop)], relation);
    if (typeof objects === 'string') return objects;
    let pairs = 0;
    for (const all of objects) {
      const object = all.filter(({ time, location }) => time > loop.start && location.base !== loop.index?.base);
      if (object.length === 0) continue;
      const role = this.roleOf(object);
      const accesses = this.withoutRepeats(object);
      for (const source of accesses) {
        for (const sink of accesses.filter(({ isWrite }) => isWrite || source.isWrite)) {
          if ((role === 'memory' && ++pairs > MAX_PAIRS) || this.space.isExhausted)
            return `There are too many accesses to \`${objectName(source.location)}\` to compare them all`;
          this.compare(source, sink, role);
        }
      }
    }
    return undefined;
  }

  private roleOf(accesses: Access[]): Edge['role'] {
    const { base } = accesses[0].location;
    const isScalar = accesses.every(({ location }) => location.path.length === 0 && !location.approximate);
    if (!isScalar || !base.variable || base.effect || base.variable.type.kind === 'aggregate') return 'memory';
    const [{ update, type }] = accesses;
    const isFold =
      ANY_ORDER.includes(update ?? '') || (type.kind === 'integer' && (update === 'min' || update === 'max'));
    if (base.madeAt > this.loop.start) return 'temporary';
    if (isFold && accesses.every((access) => access.update === update)) return 'reduction';
    return this.isSelfContained(accesses, this.loop) && !this.isLiveAfter(base) ? 'temporary' : 'memory';
  }

  private statementOf({ span }: Access): number {
    const at = this.statements.findLastIndex(({ start, end }) => start <= span.start && span.end <= end);
    return at >= 0 ? at : this.statements.push(span) - 1;
  }

  /** The same access, made twice by one statement, has the same edges. */
  private withoutRepeats(accesses: Access[]): Access[] {
    const seen = new Map<string, Access>();
    return accesses.filter((access) => {
      const { isWrite, location, sections, guard, constraint } = access;
      const key = `${this.statementOf(access)} ${isWrite} ${location.approximate} ${locationKey(location)}`;
      const earlier = seen.get(key);
      seen.set(key, access);
      return (
        sections.length > 0 ||
        earlier?.guard !== guard ||
        earlier.constraint !== constraint ||
        earlier.type !== access.type
      );
    });
  }

  /** The loop, and the next one in that holds both accesses. */
  private loopsOf(source: Access, sink: Access): LoopInstance[] {
    return commonLoops(source, sink).slice(this.loop.depth - 1, this.loop.depth + 1);
  }

  /** Refines the direction vector from the outside in: by Banerjee's test if that is enough, else by the exact one. */
  private compare(source: Access, sink: Access, role: Edge['role']): void {
    const { space, loop } = this;
    const overlap = overlapOf(space, source, sink);
    if (!overlap) return;
    const loops = this.loopsOf(source, sink);
    const differences = overlap.subscripts.map(([own, other]) => own.minus(space.second(other)));
    const meeting = and(
      ...differences.map((difference) => atom('zero', difference)),
      space.reachBoth(source, sink, loop.entryGuard),
    );
    const { base, path } = source.location;
    const isDeeper = commonLoops(source, sink).length > loop.depth + 1;
    const isPossible = (vector: Direction[]): boolean => {
      const carrier = vector.findIndex((direction) => direction !== '=');
      if (carrier < 0) {
        if (vector.length === loops.length && !isDeeper && source.time >= sink.time) return false;
      } else if (
        base.madeAt > loops[carrier].start &&
        base.kind === 'variable' &&
        path.every(({ kind }) => kind !== 'follow')
      )
        return false;
      // The solver would rule out next to nothing for a scalar.
      if (role !== 'memory') return true;
      if (isRefutedCheaply(space, differences, loops, vector)) return false;
      const order = vector.map((direction, at) =>
        directionFormula(direction, space.second(loops[at].counter).minus(loops[at].counter)),
      );
      return !space.isImpossible(and(meeting, ...order));
    };
    for (const outer of ['<', '='] as const) {
      if (!isPossible([outer])) continue;
      const candidates: Direction[] = outer === '<' ? ['<', '=', '>'] : ['<', '='];
      const inner = loops.length > 1 ? [candidates.filter((direction) => isPossible([outer, direction]))] : [];
      if (inner[0]?.length === 0) continue;
      const edge: Edge = {
        kind: source.isWrite ? (sink.isWrite ? 'output' : 'flow') : 'anti',
        variable: objectName(source.location),
        source: { statement: this.statementOf(source), access: source },
        sink: { statement: this.statementOf(sink), access: sink },
        directions: [[outer], ...inner],
        role,
      };
      this.edges.push(edge);
      this.meetings.set(edge, meeting);
    }
  }
}

function spansOf(body: Statement[]): Span[] {
  const spans: Span[] = [];
  visit(body, {
    statement(each) {
      if (each.kind === 'loop') spans.push(each.headerSpan);
      else if ('span' in each) spans.push(each.span);
    },
  });
  return spans;
}
