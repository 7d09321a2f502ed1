// Unroll and jam: four iterations of a loop share one pass of the loop inside it.
import type { Expression } from '../../ir';
import { someExpression } from '../../ir/traverse';
import { isLiteral, isRectangle, lengthOf, operand, plus } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { refuse } from '../refusal';
import { LEAST_TRIPS } from './interchange';
import { linesOfAll, Nest } from './nest';
import { gridOf } from './picture';
import type { Rewriting, Transformation } from './transformation';

const COPIES = 4;
/** A longer body runs out of registers, and its copies would be hard to read. */
const MAX_USES = 8;
/** The copies are a burden to the reader, so only the heart of a program gets them. */
const LEAST_WORK = 2e8;
const LIKELY_GAIN = 1.6;

/**
 * It pays where an element accumulates. If the inner loop moves along the sums, each is loaded and stored a quarter as
 * often. If it stays on one, four sums grow at once, where one would wait for each addition.
 */
export function unrolling(loop: SourceLoop): Transformation | undefined {
  const { cost, node, onlyChild: inner } = loop;
  if (!inner || cost.stepOf(node) !== 1 || inner.node.body.some(({ kind }) => kind !== 'evaluate')) return undefined;
  const uses = cost.usesIn(inner.node);
  const accumulates = uses.some((use) => {
    const [across, along] = [node, inner.node].map((each) => cost.strideOf(use, each));
    return use.isWrite && (across === 0 ? along === 1 : along === 0);
  });
  if (!accumulates || uses.length > MAX_USES || !isRectangle(loop, inner)) return undefined;
  const pays =
    loop.around.length > 0 &&
    cost.isLight(node) &&
    [node, inner.node].every((each) => cost.tripsOf(each) >= LEAST_TRIPS) &&
    uses.every((use) => cost.strideOf(use, inner.node) <= 1 && (!use.isWrite || use.place.type.kind === 'real')) &&
    cost.entriesOf(node) * cost.workOf(node) >= LEAST_WORK;
  const [outerName, innerName] = [loop, inner].map(({ findings }) => findings.index ?? '');
  return {
    name: 'unrolling',
    loop,
    title: `Unroll the ${outerName} loop ${COPIES} times into the ${innerName} loop`,
    speedUp: pays ? LIKELY_GAIN : 1,
    build: () => build(new Nest(loop), inner),
    reordering: () =>
      gridOf(loop, inner, [outerName, innerName], (x, y) => {
        const pass = Math.floor(x / COPIES);
        return { x, y, group: pass, time: [pass, y, x] };
      }),
  };
}

function build(nest: Nest, inner: SourceLoop): Rewriting {
  const { loop } = nest;
  nest.checkPair(inner);
  nest.checkTemporaries(inner);
  nest.checkInterchange(inner);
  const range = nest.unitRange(loop);
  const { index, first, bound, isInclusive, declaredAs, type } = range;
  checkIndex(loop, inner, index);
  const { writer } = nest;
  const statements = inner.body.flatMap(({ code }) => code);
  const copies = Array.from({ length: COPIES - 1 }, (_, at) => writer.advance(statements, index, at + 1));
  const innerControl = loop.source.slice(inner.control.span);
  const over = (changes: Partial<typeof range>): string =>
    writer.control({ ...range, ...changes }, declaredAs ? type : undefined);
  // With no iterations the remainder is 0 or less, so the second loop starts at or past its bound.
  const end = plus(loop, bound, Number(isInclusive));
  const rest =
    isLiteral(first) && isLiteral(bound)
      ? `${Number(end) - (Number(lengthOf(loop)) % COPIES)}`
      : `${isInclusive ? end : operand(loop, end)} - ${writer.remainder(operand(loop, lengthOf(loop)), COPIES)}`;
  const jammed = writer.loop(innerControl, [...linesOfAll(inner.body), ...copies.flat()]);
  const code = [
    ...writer.loop(
      over({ bound: plus(loop, bound, 1 - COPIES), step: `${COPIES}` }),
      [...loop.body[0].above, ...jammed],
      true,
    ),
    ...writer.loop(over({ first: rest }), writer.loop(innerControl, statements, inner.body.length === 1), true),
  ];
  return {
    edits: nest.finish(code, false),
    reason:
      `No dependence goes to a later \`${index}\` and an earlier \`${inner.findings.index}\`, so ${COPIES} iterations ` +
      'can share a pass. A second loop does those that are left over.',
    rounds: nest.hasRealSum,
  };
}

/** Refuses unless `index + 1` can stand wherever the body uses the index, and `bound - 3` cannot wrap round. */
function checkIndex(loop: SourceLoop, inner: SourceLoop, index: string): void {
  const { base } = loop.instance.index!;
  const { type, id } = base.variable!;
  const { header } = loop.node;
  const types = [
    type,
    ...(header.kind === 'test' && header.condition?.kind === 'binary' ? [header.condition.type] : []),
  ];
  if (types.some((each) => each.kind === 'integer' && !each.signed)) refuse(`\`${index}\` or its bound is unsigned.`);
  const isNamed = inner.accesses.every(
    ({ location, span, callee }) =>
      location.base !== base || (!callee && loop.source.isSameName(loop.routine.textOf(span), index)),
  );
  const isAddress = (each: Expression): boolean =>
    each.kind === 'address' && each.place.kind === 'variable' && each.place.variable.id === id;
  if (
    !isNamed ||
    inner.node.body.some((each) => each.kind === 'evaluate' && someExpression(each.expression, isAddress))
  )
    refuse(`The body reaches \`${index}\` through a macro, a call or its address.`);
}
