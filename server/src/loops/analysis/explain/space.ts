import type { Axis, Element, Explanation, Link, Point } from '../../../protocol/explain';
import type { Span } from '../../ir';
import { kindOf } from '../dependences/findings';
import type { LoopInstance } from '../model/routine-model';
import { elementName } from './element-name';
import { Numbering } from './numbering';
import type { SizedRun } from './sizes';
import type { SmallRun, Touch, Visit } from './small-run';
import type { Collision, Subject } from './subject';

export const MAX_ARROWS = 1500;

type Space = Pick<Explanation, 'axes' | 'points' | 'arrows' | 'witness'>;

/** The iteration space: a point for each iteration, with its sets, and an arrow for each collision between two. */
export function spaceOf(subject: Subject, { run, collisions }: SizedRun, numberOf: (access: Span) => number): Space {
  const touches = run.touches.filter(({ access }) => subject.isShared(access));
  const grid = new Grid(subject, run, touches);
  const nameOf = (touch: Touch): string => elementName(subject.model, touch);

  const cells = new Numbering<null>();
  const listed = new Set<string>();
  for (const touch of touches) {
    const { access } = touch;
    const [point, cell] = [grid.pointOf(touch), cells.numberOf(subject.cellOf(touch), null)];
    if (listed.size === listed.add(`${point} ${cell} ${access.isWrite}`).size) continue;
    const isReduction = subject.isReduction(access);
    const element: Element = { name: nameOf(touch), cell, access: numberOf(access.span), isReduction };
    grid.points[point][access.isWrite ? 'writes' : 'reads'].push(element);
  }

  const shared = collisions.filter(([source]) => subject.isShared(source.access));
  const carried = shared.filter((collision) => subject.roleOf(collision) !== 'within');
  const arrows = new Numbering<Link>();
  // If there are too many, those that matter most are kept.
  for (const collision of new Set([...carried, ...shared])) {
    if (arrows.items.length >= MAX_ARROWS) break;
    const [from, to] = collision.map((touch) => grid.pointOf(touch));
    if (from === to) continue;
    const [source, sink] = collision.map(({ access }) => numberOf(access.span));
    const [kind, role] = [kindOf(collision[0].access, collision[1].access), subject.roleOf(collision)];
    arrows.numberOf(`${from} ${to} ${kind} ${role}`, {
      from,
      to,
      kind,
      role,
      name: nameOf(collision[0]),
      source,
      sink,
    });
  }

  const [witness] = carried.map((pair) => ({ pair, fit: fitOf(subject, pair) })).sort((a, b) => b.fit - a.fit);
  return {
    axes: grid.axes,
    points: grid.points,
    arrows: arrows.items,
    witness: witness ? [grid.pointOf(witness.pair[0]), grid.pointOf(witness.pair[1])] : null,
  };
}

/** How like the verdict's witness a collision is. */
function fitOf(subject: Subject, collision: Collision): number {
  const { chief, loop, inner } = subject;
  const matches = (['source', 'sink'] as const).flatMap((end, at) => {
    const { access, indices } = collision[at];
    const isAt = (around: LoopInstance | undefined, level: number): boolean =>
      chief?.witness?.[end][around?.index?.base.name ?? ''] === `${indices[level]}`;
    return [4 * Number(chief?.[end].start === access.span.start), 2 * Number(isAt(loop, 0)), Number(isAt(inner, 1))];
  });
  return subject.roleOf(collision) === 'carried' ? matches.reduce((sum, match) => sum + match) : -1;
}

/** Columns in the order in which they run, and rows by the inner index. */
class Grid {
  readonly axes: Axis[];
  readonly points: Point[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly subject: Subject,
    run: SmallRun,
    touches: Touch[],
  ) {
    const { loop, inner } = subject;
    const [outerVisits, innerVisits] = [loop, inner].map((wanted) => run.visits.filter((at) => at.loop === wanted));
    const columns = outerVisits.map(({ indices, followsGap }) => ({ label: `${indices[0]}`, followsGap }));
    const outside = (label: string): Axis['ticks'] =>
      touches.some((touch) => this.rowOf(touch) === label) ? [{ label, followsGap: false }] : [];
    const rows = [...outside('before'), ...rowsOf(innerVisits), ...outside('after')];
    this.axes = [
      { name: indexName(loop), ticks: columns },
      ...(inner ? [{ name: indexName(inner), ticks: rows }] : []),
    ];

    const busy = new Set(touches.map((touch) => this.keyOf(touch)));
    const heights = new Map(rows.map(({ label }, y) => [label, y]));
    columns.forEach(({ label: column }, x) => {
      const ifBusy = (row: string): string[] => (busy.has(`${column} ${row}`) ? [row] : []);
      const inside = innerVisits.filter(({ indices }) => `${indices[0]}` === column).map(({ indices }) => indices[1]);
      for (const row of inner ? [...ifBusy('before'), ...inside.map(String), ...ifBusy('after')] : [''])
        this.numbers.set(
          `${column} ${row}`,
          this.points.push({ x, y: heights.get(row) ?? 0, reads: [], writes: [] }) - 1,
        );
    });
  }

  pointOf(touch: Touch): number {
    return this.numbers.get(this.keyOf(touch))!;
  }

  private keyOf(touch: Touch): string {
    return `${touch.indices[0]} ${this.rowOf(touch)}`;
  }

  private rowOf({ access, indices }: Touch): string {
    const { inner } = this.subject;
    if (!inner) return '';
    return access.loop!.nest.includes(inner) ? `${indices[1]}` : access.time < inner.start ? 'before' : 'after';
  }
}

/** Each iteration of the outer loop may have other values, so a gap is a step longer than the shortest. */
function rowsOf(visits: Visit[]): Axis['ticks'] {
  const values = [...new Set(visits.map(({ indices }) => indices[1]))].sort((a, b) => Number(a - b));
  const steps = values.map((value, at) => (at > 0 ? Number(value - values[at - 1]) : 0));
  const shortest = Math.min(...steps.slice(1));
  return values.map((value, at) => ({ label: `${value}`, followsGap: steps[at] > shortest }));
}

function indexName({ index }: LoopInstance): string {
  return index?.value && !index.base.variable?.synthetic ? index.base.name : 'iteration';
}
