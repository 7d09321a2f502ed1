// Skewing: iteration (row, column) runs in wave `column + factor * row`, and the iterations of one wave are parallel.
import type { Edge } from '../../analysis/dependences/graph';
import { atMost } from '../../math/formula';
import { takesThreads, TEAM_WORK } from '../cost/payoff';
import { hasFixedBounds, isLiteral, lengthOf, operand, plus } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { refuse, unlessRefused } from '../refusal';
import type { Code, LoopRange } from '../text/editor';
import { isWithin } from '../text/edits';
import { dividesReals } from './blocking';
import { linesOfAll, Nest } from './nest';
import { gridOf } from './picture';
import type { Rewriting, Transformation } from './transformation';

const FACTORS = [1, 2, 3];
/** A wave crosses the rows of its arrays, so an iteration must hold enough work to hide a miss in the cache. */
const LEAST_WORK_OF_ITERATION = 20;
const LIKELY_GAIN = 1.5;

export function wavefront(loop: SourceLoop): Transformation | undefined {
  const { cost, onlyChild: inner } = loop;
  if (!inner || [loop, inner].some(({ findings }) => findings.verdict !== 'carried' || !findings.subscripted))
    return undefined;
  const work = cost.workIn(inner.node.body);
  const width = Math.min(cost.tripsOf(loop.node), cost.tripsOf(inner.node));
  const pays =
    work >= LEAST_WORK_OF_ITERATION &&
    work * width >= 2 * TEAM_WORK &&
    ![...loop.around, ...inner.children].some(takesThreads);
  const [outerName, innerName] = [loop, inner].map(({ findings }) => findings.index ?? '');
  return {
    name: 'wavefront',
    loop,
    title: `Skew the ${outerName} and ${innerName} loops into a wavefront`,
    speedUp: pays ? LIKELY_GAIN : 1,
    // Waves cross the rows. On one thread that pays only where each iteration would wait for the last one's division.
    needsThreads: !dividesReals(inner.node) || inner.children.length > 0,
    build: () => build(new Nest(loop), inner),
    reordering() {
      const factor = unlessRefused(() => factorOf(new Nest(loop))) ?? 1;
      return gridOf(loop, inner, ['wave', outerName], (x, y) => ({
        x: y + factor * x,
        y: x,
        group: y + factor * x,
        time: [y + factor * x, x],
      }));
    },
  };
}

/** The least factor that takes every dependence to a later wave. */
function factorOf(nest: Nest): number {
  const stays = (edge: Edge, factor: number): boolean =>
    nest.graph.mayJoin(edge, ([rows, columns]) =>
      atMost(columns ? columns.plus(rows.times(BigInt(factor))) : rows.times(0n), 0n),
    );
  const factor = FACTORS.find((each) => !nest.carried.some((edge) => stays(edge, each)));
  if (factor === undefined) nest.forbid(nest.carried.find((edge) => stays(edge, FACTORS.at(-1)!)));
  return factor!;
}

/** Where the first row starts, and by how much each row starts later than the one before. */
function startOfRows(
  loop: SourceLoop,
  inner: SourceLoop,
  rows: LoopRange,
  columns: LoopRange,
): { first: string; shift: number } {
  if (hasFixedBounds(inner, loop)) return { first: columns.first, shift: 0 };
  const [, index, offset = '0'] = /^(\w+)([-+]\d+)?$/.exec(columns.first.replace(/\s/g, '')) ?? [];
  const indexReads = loop.accesses.filter(
    (access) =>
      access.location.base === loop.instance.index!.base &&
      access.time > inner.instance.start &&
      isWithin(access.span, inner.node.headerSpan),
  );
  if (
    index !== rows.index ||
    columns.step !== '1' ||
    indexReads.length > 0 ||
    loop.source.word(index).test(columns.bound)
  )
    refuse(`The bounds of the \`${columns.index}\` loop change from one \`${rows.index}\` to the next.`);
  return { first: plus(loop, rows.first, Number(offset)), shift: Number(rows.step) };
}

function build(nest: Nest, inner: SourceLoop): Rewriting {
  const { loop } = nest;
  nest.checkPair(inner, true);
  nest.checkTemporaries(inner);
  const [outerRange, innerRange] = [loop, inner].map((each) => nest.unitRange(each, ['1', '-1']));
  const [type, otherType] = [loop, inner].map(({ instance }) => instance.index!.base.variable!.type);
  if (type.kind !== 'integer' || !type.signed || JSON.stringify(type) !== JSON.stringify(otherType))
    refuse('The two indices must be of one signed type.');
  const { first, shift } = startOfRows(loop, inner, outerRange, innerRange);
  const factor = factorOf(nest);
  const { writer } = nest;
  const [rows, columns, wave, top, bottom, row] = ['rows', 'columns', 'wave', 'first_row', 'last_row', 'row'].map(
    (name) => writer.freshName(name),
  );
  const constant = (name: string, value: string): Code => writer.constant(name, outerRange.type, value);
  const times = (text: string): string => (factor === 1 ? text : `${factor} * ${text}`);
  const over = (text: string, divisor: number): string =>
    divisor === 1 ? text : `${text.includes(' ') ? `(${text})` : text} / ${divisor}`;
  const from = (owner: SourceLoop, start: string, sign: string, text: string): string =>
    start === '0' && sign === '+' ? text : `${isLiteral(start) ? start : operand(owner, start)} ${sign} ${text}`;
  const column = `${wave} - ${times(row)}`;
  const point = [
    ...writer.setIndex(outerRange, from(loop, outerRange.first, outerRange.step === '1' ? '+' : '-', row)),
    ...writer.setIndex(
      innerRange,
      innerRange.step === '1' ? from(inner, first, '+', column) : from(inner, first, '-', `(${column})`),
    ),
    ...linesOfAll(inner.body),
  ];
  const counting = (index: string, start: string, bound: string, isInclusive: boolean): string =>
    writer.control({ index, first: start, bound, isInclusive, step: '1' }, outerRange.type);
  // A row's columns run from `shift * row` to `columns - 1`, and its column in this wave is `wave - factor * row`.
  const waveBody = [
    ...constant(top, writer.maximum(over(`${wave} - ${columns} + ${factor}`, factor), '0')),
    ...constant(
      bottom,
      factor + shift === 0 ? `${rows} - 1` : writer.minimum(over(wave, factor + shift), `${rows} - 1`),
    ),
    ...loop.body[0].above,
    ...writer.loop(counting(row, top, bottom, true), point),
  ];
  const code = [
    ...constant(rows, lengthOf(loop)),
    ...constant(columns, lengthOf(inner, { ...innerRange, first })),
    ...writer.comment('Each wave needs only the waves before it.'),
    ...writer.loop(counting(wave, '0', `${columns} + ${times(`(${rows} - 1)`)}`, false), waveBody),
  ];
  const [i, j] = [outerRange.index, innerRange.index];
  return {
    edits: nest.finish(code, false),
    reason: `Counting steps of \`${i}\` and \`${j}\`, every dependence goes to a larger \`${j} + ${times(i)}\`. That is the wave, so the iterations of one wave are independent.`,
    needsParallelLoop: true,
    rounds: nest.hasRealSum,
  };
}
