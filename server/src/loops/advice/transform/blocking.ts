// Tiling in one dimension: a few iterations of a loop go through its inner loops side by side.
import type { Loop } from '../../ir';
import { visit } from '../../ir/traverse';
import { isRectangle } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { Distribution, groupsAround } from './distribution';
import { LEAST_TRIPS } from './interchange';
import { Nest } from './nest';
import { gridOf } from './picture';
import type { Rewriting, Transformation } from './transformation';

/** So many rows of a few arrays fit in a second-level cache, and leave enough blocks for the threads. */
const BLOCK = 16;
/** A smaller array is still in the cache when the next iteration wants it. */
const LEAST_REUSED_ELEMENTS = 100_000;
const LEAST_WORK = 1e8;
const LIKELY_GAIN = 2;
/** The blocks of the picture. */
const SHOWN_BLOCK = 3;

export function blocking(loop: SourceLoop): Transformation | undefined {
  const { cost, node, findings } = loop;
  if (cost.stepOf(node) !== 1) return undefined;
  const chosen = loop.children.filter(
    (inner) =>
      cost.tripsOf(inner.node) * cost.stepOf(inner.node) >= LEAST_TRIPS &&
      (rereadsMatrix(loop, inner) || isChain(loop, inner)) &&
      isRectangle(loop, inner),
  );
  if (chosen.length === 0) return undefined;
  const work = chosen.reduce((total, inner) => total + cost.entriesOf(inner.node) * cost.workOf(inner.node), 0);
  const pays = findings.verdict === 'parallel' && cost.tripsOf(node) >= 8 * BLOCK && work >= LEAST_WORK;
  const [outerName, innerName] = [loop, chosen[0]].map((each) => each.findings.index ?? '');
  return {
    name: 'blocking',
    loop,
    title: `Take the ${outerName} loop in blocks of ${BLOCK} through the ${innerName} loop`,
    speedUp: pays ? LIKELY_GAIN : 1,
    comesLast: true,
    build: () => build(new Nest(loop), chosen),
    reordering: () =>
      gridOf(loop, chosen[0], [outerName, innerName], (x, y) => {
        const block = Math.floor(x / SHOWN_BLOCK);
        return { x, y, group: block, time: [block, y, x] };
      }),
  };
}

/** As each row of a product of matrices reads all of `b[k][j]`. A block reads it once. */
function rereadsMatrix({ cost, node }: SourceLoop, inner: SourceLoop): boolean {
  const isReread = cost.usesIn(inner.node).some((use) => {
    if (cost.strideOf(use, node) !== 0 || cost.strideOf(use, inner.node) === 0) return false;
    const { elements, dimensions } = cost.reachOf(use, inner.node);
    return dimensions > 1 && elements >= LEAST_REUSED_ELEMENTS;
  });
  return isReread && cost.isLight(inner.node);
}

/** A recurrence that waits for a division or for a new cache line at each step. The chains of a block overlap. */
function isChain({ cost, node }: SourceLoop, { node: inner, findings, children }: SourceLoop): boolean {
  if (children.length > 0 || findings.verdict !== 'carried' || !findings.subscripted) return false;
  const crossesRows = cost.usesIn(inner).some((use) => cost.strideOf(use, node) === 1 && cost.isStrided(use, inner));
  return crossesRows || dividesReals(inner);
}

export function dividesReals({ body }: Loop): boolean {
  let divides = false;
  visit(body, {
    expression: (each) =>
      void (divides ||= each.kind === 'binary' && each.operator === '/' && each.type.kind === 'real'),
  });
  return divides;
}

function build(nest: Nest, chosen: SourceLoop[]): Rewriting {
  const { loop } = nest;
  const { edits, rounds } = new Distribution(nest, groupsAround(loop, chosen)).build(true, BLOCK);
  const [index, other] = [loop, chosen[0]].map(({ findings }) => findings.index);
  return {
    edits,
    rounds,
    needsParallelLoop: loop.findings.verdict === 'parallel',
    reason:
      `No dependence goes to a later \`${index}\` and an earlier \`${other}\` or part of the body, ` +
      `so ${BLOCK} iterations can take each step together.`,
  };
}
