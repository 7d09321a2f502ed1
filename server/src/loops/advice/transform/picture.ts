// A few iterations, drawn before and after a transformation, with the nearest dependences between them.
import type { ReorderedSpace } from '../../../protocol/advice';
import type { Edge } from '../../analysis/dependences/graph';
import { and, equal } from '../../math/formula';
import type { SourceLoop } from '../program/source-loop';
import type { BodyStatement } from '../text/editor';
import { isWithin } from '../text/edits';

const SIDE = 6;
const MAX_EDGES = 24;
const MAX_STEPS = 5;
const MAX_PARTS = 6;

/** Where an iteration goes. Iterations run in the lexical order of their `time`. */
interface Move {
  x: number;
  y: number;
  group: number;
  time: number[];
}

/** A dependence from `(x, y)` to `(x + dx, y + dy)`; with `from`, only for that `y`. */
interface Step {
  edge: Edge;
  dx: number;
  dy: number;
  from?: number;
}

export interface Reordering {
  axes: ReorderedSpace['axes'];
  height: number;
  steps: Step[];
  move(x: number, y: number): Move;
}

const NEAREST_FIRST = [0, 1, 2, 3]
  .flatMap((dx) => [0, -1, 1, -2, 2, -3, 3].map((dy) => [dx, dy]))
  .filter(([dx, dy]) => dx > 0 || dy > 0);

/** The iterations of two nested loops. */
export function gridOf(
  loop: SourceLoop,
  inner: SourceLoop,
  after: [string, string],
  move: Reordering['move'],
): Reordering {
  const { graph } = loop;
  const isInside = ({ role, directions, source }: Edge): boolean =>
    role === 'memory' && directions.length > 1 && isWithin(source.access.span, inner.node.span);
  const steps = graph.edges
    .filter(isInside)
    .slice(0, MAX_EDGES)
    .flatMap((edge) =>
      edge.directions[1].flatMap((direction) => {
        const fits = ([dx, dy]: number[]): boolean =>
          dx > 0 === (edge.directions[0][0] === '<') &&
          '>=<'[Math.sign(dy) + 1] === direction &&
          graph.mayJoin(edge, ([x, y]) => and(equal(x, BigInt(dx)), equal(y, BigInt(dy))));
        const found = NEAREST_FIRST.find(fits);
        return found ? { edge, dx: found[0], dy: found[1] } : [];
      }),
    );
  return {
    axes: { before: [loop.findings.index ?? '', inner.findings.index ?? ''], after },
    height: SIDE,
    steps,
    move,
  };
}

/** The iterations of one loop, by the parts of its body, each of which becomes a loop. */
export function partsOf(loop: SourceLoop, parts: BodyStatement[][]): Reordering {
  const { graph, routine, findings } = loop;
  const partOf = ({ access }: Edge['source']): number =>
    parts.findIndex((part) => part.some(({ span }) => isWithin(routine.inFile(access.span), span)));
  const steps = graph.edges
    .filter(({ role, directions }) => role === 'memory' || (role === 'temporary' && directions[0][0] === '='))
    .slice(0, MAX_EDGES)
    .flatMap((edge) => {
      const [from, to] = [partOf(edge.source), partOf(edge.sink)];
      const dx = [0, 1, 2, 3].find((each) => graph.mayJoin(edge, ([x]) => equal(x, BigInt(each))));
      return dx === undefined || from < 0 || to < 0 || (dx === 0 && from >= to)
        ? []
        : { edge, dx, dy: to - from, from };
    });
  const index = findings.index ?? '';
  return {
    axes: { before: [index, 'part of the body'], after: [index, 'loop'] },
    height: Math.min(parts.length, MAX_PARTS),
    steps,
    move: (x, y) => ({ x, y, group: y, time: [y, x] }),
  };
}

export function draw({ axes, height, steps, move }: Reordering): ReorderedSpace {
  const moves = Array.from({ length: SIDE * height }, (_, at) => move(Math.floor(at / height), at % height));
  const inOrder = moves.toSorted(
    (first, second) => first.time.map((each, at) => each - second.time[at]).find(Boolean) ?? 0,
  );
  const points = moves.map((moved, at) => ({
    before: { x: Math.floor(at / height), y: at % height, order: at, group: Math.floor(at / height) },
    after: { x: moved.x, y: moved.y, group: moved.group, order: inOrder.indexOf(moved) },
  }));
  const distinct = [
    ...new Map(steps.toReversed().map((step) => [`${step.dx} ${step.dy} ${step.from}`, step])).values(),
  ];
  const arrows = distinct
    .sort((first, second) => first.dy - second.dy)
    .slice(0, MAX_STEPS)
    .flatMap(({ edge: { kind, variable }, dx, dy, from: row }) =>
      points.flatMap(({ before: { x, y }, after }, from) => {
        const to = (x + dx) * height + y + dy;
        if (x + dx >= SIDE || y + dy < 0 || y + dy >= height || (row ?? y) !== y) return [];
        return { from, to, kind, variable, isBroken: points[to].after.order < after.order };
      }),
    );
  return { axes, points, arrows };
}
