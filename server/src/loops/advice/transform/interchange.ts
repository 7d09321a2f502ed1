import type { Edge } from '../../analysis/dependences/graph';
import { takesThreads } from '../cost/payoff';
import { isRectangle, rangeOf } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { refuse, unlessRefused } from '../refusal';
import { Distribution, groupsAround, STRIP } from './distribution';
import { Nest } from './nest';
import { gridOf } from './picture';
import type { Rewriting, Transformation } from './transformation';

/** Shorter loops stay in the cache in any order. */
export const LEAST_TRIPS = 32;
const LEAST_WORK = 1e6;
const LEAST_GAIN = 1.3;

/** How many times cheaper the accesses of `inner` would be if `outer` ran fastest; 1 if they would be much the same. */
function gainInStrides({ cost, node }: SourceLoop, inner: SourceLoop): number {
  // It must beat `inner` too, or the two would keep changing places.
  const now = Math.min(cost.trafficOf(inner.node), cost.trafficOf(inner.node, inner.node));
  const gain = now / cost.trafficOf(inner.node, node);
  return gain >= LEAST_GAIN && Number.isFinite(gain) ? gain : 1;
}

/** As `gainInStrides`, if the loops are long enough for it to matter. */
export function gainOfInterchange(outer: SourceLoop, inner: SourceLoop): number {
  const { cost } = outer;
  const isLong = [outer, inner].every(({ node }) => cost.tripsOf(node) >= LEAST_TRIPS);
  return isLong && cost.entriesOf(inner.node) * cost.workOf(inner.node) >= LEAST_WORK ? gainInStrides(outer, inner) : 1;
}

/** Moves the loop inside the loops in its body, which first takes fission if there is more in the body than one loop. */
export function interchange(loop: SourceLoop): Transformation | undefined {
  const { cost, node, onlyChild } = loop;
  const better = loop.children.filter((inner) => gainInStrides(loop, inner) > 1 && isRectangle(loop, inner));
  const paying = better.filter((inner) => gainOfInterchange(loop, inner) > 1);
  const chosen = onlyChild ? [onlyChild] : paying.length > 0 ? paying : better;
  if (chosen.length === 0) return undefined;
  const saved = paying.reduce(
    (total, inner) => total + cost.workOf(inner.node) * (1 - 1 / gainOfInterchange(loop, inner)),
    0,
  );
  const liftsThreads = paying.length === 0 && onlyChild !== undefined && wouldLiftThreads(loop, onlyChild);
  const [outerName, ...innerNames] = [loop, ...chosen].map(({ findings }) => findings.index);
  const others = [...new Set(innerNames)].join(' and ');
  const title = onlyChild
    ? `Interchange the ${outerName} and ${others} loops`
    : `Split the ${outerName} loop, and move it inside the ${others} loop`;
  return {
    name: 'interchange',
    loop,
    title: wouldLoseThreads(loop, chosen) ? `${title}, in strips for threads` : title,
    speedUp: paying.length > 0 ? 1 / (1 - saved / cost.workIn(node.body)) : liftsThreads ? LEAST_GAIN : 1,
    comesLast: liftsThreads,
    build: () => build(new Nest(loop), chosen),
    reordering: () =>
      gridOf(loop, chosen[0], [chosen[0].findings.index ?? '', outerName ?? ''], (x, y) => ({
        x: y,
        y: x,
        group: y,
        time: [y, x],
      })),
  };
}

function build(nest: Nest, chosen: SourceLoop[]): Rewriting {
  const { loop } = nest;
  const [{ index }, { index: other }] = [rangeOf(loop), rangeOf(chosen[0])];
  const reason = `No dependence goes to a later \`${index}\` and an earlier \`${other}\`, so each is still met in order.`;
  const wantsStrips = wouldLoseThreads(loop, chosen);
  if (loop.onlyChild && !wantsStrips) return { ...swap(nest, loop.onlyChild), reason };
  const groups = groupsAround(loop, chosen);
  const { expanded, hasStrips, ...rewriting } = new Distribution(nest, groups).build(wantsStrips);
  const sentences = [
    ...(groups.length > 1 ? ['No dependence goes back to an earlier part of the body, so it can be split.'] : []),
    reason,
    ...(hasStrips ? [`\`${index}\` runs in strips of ${STRIP}${wantsStrips ? ', which threads can share' : ''}.`] : []),
    ...expanded.map((name) => `\`${name}\` becomes an array, with one element for each \`${index}\` of a strip.`),
  ];
  return { ...rewriting, reason: sentences.join(' ') };
}

/** Whether the threads belong on this loop, and would be left with too short a one after the interchange. */
function wouldLoseThreads(loop: SourceLoop, chosen: SourceLoop[]): boolean {
  return (
    takesThreads(loop) &&
    !loop.instance.region &&
    !loop.around.some(takesThreads) &&
    rangeOf(loop).step === '1' &&
    loop.cost.tripsOf(loop.node) >= 2 * STRIP &&
    chosen.some(({ findings }) => findings.verdict !== 'parallel' || findings.clauses.reduction.length > 0)
  );
}

/** Whether `inner` would stay parallel outside, where one team does for the whole nest and each thread keeps its data. */
function wouldLiftThreads(loop: SourceLoop, inner: SourceLoop): boolean {
  const staysInColumn = ({ directions }: Edge): boolean => directions[1]?.join() === '=';
  return (
    loop.findings.verdict === 'carried' &&
    inner.children.length > 0 &&
    takesThreads(inner) &&
    !loop.around.some(takesThreads) &&
    inner.children.every((each) => gainInStrides(inner, each) === 1) &&
    (unlessRefused(() => new Nest(loop).carried.every(staysInColumn)) ?? false)
  );
}

/** Only the two headers change, so the layout stays as it is. */
function swap(nest: Nest, inner: SourceLoop): Omit<Rewriting, 'reason'> {
  const { loop } = nest;
  const { source, editor } = loop;
  nest.checkPair(inner);
  nest.checkTemporaries(inner);
  nest.checkInterchange(inner);
  const spans = [loop.control.span, inner.control.span];
  const edits = spans.map((span, at) => ({ ...span, text: source.slice(spans[1 - at]) }));
  const isTooLong = ({ start, end, text }: (typeof edits)[number]): boolean =>
    source.slice(source.lineAround(start)).trimEnd().length + Math.max(0, text.length - (end - start)) >
    editor.directives.lineLimit;
  if (edits.some(isTooLong)) refuse('A line would become too long.');
  return { edits, rounds: nest.hasRealSum };
}
