import type { Link } from '../../../protocol/explain';
import type { Dependence, LoopFindings, Race } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { isOwned } from '../alias';
import { ENDLESS } from '../model/endless';
import { objectName, shapeKey } from '../model/locations';
import { type Access, during, type LoopInstance, type RoutineModel } from '../model/routine-model';
import type { Touch } from './small-run';

/** The earlier and the later touch of one element. */
export type Collision = [Touch, Touch];

/** The loop to explain, and which of its accesses are worth drawing. */
export class Subject {
  /** Without indices, and scalars that are only read. */
  readonly accesses: Access[];
  /** The inner loop with the most shared accesses. */
  readonly inner: LoopInstance | undefined;
  /** The finding that the picture should show. */
  readonly chief: Dependence<Span> | Race<Span> | undefined;
  /** The variables that a clause gives each iteration its own copy of. */
  readonly freed: string[];
  private readonly reduced: string[];
  private readonly own: Set<Access>;

  constructor(
    readonly model: RoutineModel,
    readonly loop: LoopInstance,
    readonly findings: LoopFindings<Span>,
  ) {
    const { clauses, races, dependences } = findings;
    // Under a directive that lacks the clause, the collision is the very thing to show.
    const racing = races.filter(({ kind }) => kind === 'data-race');
    const isSafe = (name: string): boolean => !racing.some(({ variable }) => variable === name);
    const copied = new Set([...clauses.private, ...clauses.firstprivate, ...clauses.lastprivate, ...clauses.linear]);
    this.reduced = clauses.reduction.map(({ variable }) => variable).filter(isSafe);
    // After `nowait`, a race may be with code outside the loop.
    const isInside = ({ start }: Span): boolean => loop.node.span.start <= start && start < loop.node.span.end;
    const colliding = [
      ...racing.filter(({ source, sink }) => isInside(source) && isInside(sink)),
      ...dependences.filter(({ kind }) => kind !== 'control'),
    ];
    this.chief = colliding.find(({ certain }) => certain);

    const all = during(loop.trace.accesses, loop);
    const written = new Set(all.filter(({ isWrite }) => isWrite).map(({ location }) => location.base));
    const indices = new Set(model.loops.filter(({ nest }) => nest.includes(loop)).map(({ index }) => index?.base));
    const isNamed = (name: string): boolean => colliding.some(({ variable }) => variable === name);
    this.accesses = all.filter(
      ({ location: { base, path } }) =>
        !base.variable?.synthetic &&
        (!indices.has(base) || isNamed(base.name)) &&
        (path.length > 0 || written.has(base)),
    );
    const isFreed = ({ location: { base } }: Access): boolean =>
      base.variable !== undefined && copied.has(base.name) && isSafe(base.name);
    const isLocal = ({ location }: Access): boolean => location.base.madeAt > loop.start && isOwned(location, ENDLESS);
    this.freed = [...new Set(this.accesses.filter(isFreed).map(({ location }) => location.base.name))];
    this.own = new Set(this.accesses.filter((access) => isFreed(access) || isLocal(access)));
    this.inner = busiestInnerLoop(
      loop,
      this.accesses.filter((access) => this.isShared(access)),
    );
  }

  isShared(access: Access): boolean {
    return !this.own.has(access);
  }

  isReduction({ update, location, span }: Access): boolean {
    return (
      update !== undefined &&
      !this.findings.dependences.some(({ source, sink }) => source === span || sink === span) &&
      this.reduced.some((name) => [objectName(location), location.base.name].includes(name))
    );
  }

  /** Equal for touches of the same memory. */
  cellOf({ access, indices, subscripts }: Touch): string {
    // Where rows have a known length, a subscript that overruns one lands in the next.
    const position = subscripts.reduce(
      (at: string | bigint, { offset, extent }, level) =>
        level === 0 ? offset : extent && typeof at === 'bigint' ? at * extent + offset : `${at},${offset}`,
      0n,
    );
    const levels = Math.max(access.location.base.depth - this.loop.depth + 1, this.isShared(access) ? 0 : 1);
    return `${shapeKey(access.location)} ${position} ${indices.slice(0, levels)}`;
  }

  roleOf([source, sink]: Collision): Link['role'] {
    if (source.indices[0] === sink.indices[0]) return 'within';
    return this.isReduction(source.access) && this.isReduction(sink.access) ? 'reduction' : 'carried';
  }

  /** Each touch with the last write of its element before it, and each write with the reads since. */
  collisionsIn(touches: Touch[]): Collision[] {
    const history = new Map<string, { write?: Touch; reads: Touch[] }>();
    const collisions: Collision[] = [];
    for (const touch of touches) {
      const cell = this.cellOf(touch);
      const { write, reads } = history.get(cell) ?? { reads: [] };
      if (write) collisions.push([write, touch]);
      if (touch.access.isWrite) for (const read of reads) collisions.push([read, touch]);
      else reads.push(touch);
      history.set(cell, touch.access.isWrite ? { write: touch, reads: [] } : { write, reads });
    }
    return collisions;
  }
}

function busiestInnerLoop(loop: LoopInstance, accesses: Access[]): LoopInstance | undefined {
  const inner = accesses.flatMap((access) => access.loop!.nest[loop.depth] ?? []).filter(({ inCallee }) => !inCallee);
  const count = (candidate: LoopInstance): number => inner.filter((other) => other === candidate).length;
  return [...new Set(inner)].sort((a, b) => count(b) - count(a))[0];
}
