// The order that `ordered` puts on the iterations of a loop.
import { and, atLeast, equal, FALSE, type Formula, not, or, TRUE } from '../../../math/formula';
import { Polynomial } from '../../../math/polynomial';
import { commonAncestor, encloses, formulaBelow } from '../../model/guards';
import { type Access, nestOf } from '../../model/routine-model';
import { clausesNamed } from '../directives';
import { dealtCountOf } from '../run';
import { type Construct, constructsAround, contains, hasClause, isDeferred, isTask } from '../run/constructs';
import { type ExecutionPair, iterationOf } from './pair';
import { ALWAYS_UNORDERED, type Concurrency, exactly, type Parting, type Unordered, unsure } from './parting';

/** What an iteration does up to the end of its `ordered` block comes before what a later one does from the start of its own (15.10.2). */
export function notInOrder(
  context: Concurrency,
  { pair, runners }: Parting,
  work: Construct,
  earlier: Access,
  later: Access,
): Unordered {
  const ordersThese = (ordered: Construct): boolean =>
    runners === 'lanes' ? hasClause(ordered, 'simd') : !hasClause(ordered, 'simd') || hasClause(ordered, 'threads');
  const own = context.trace.constructs.filter(
    (each) =>
      each.name === 'ordered' &&
      contains(work, each.start) &&
      ordersThese(each) &&
      constructsAround({ region: each }).find(({ loops }) => loops.length > 0)?.directive === work.directive,
  );
  // A task may outlast the block, but starts no sooner than it is made.
  if (own.length === 0 || constructsAround(earlier, work).some((each) => isTask(each) && isDeferred(each)))
    return ALWAYS_UNORDERED;
  const passes = ({ guard, loop }: Construct, access: Access): Formula => {
    if (loop && !nestOf(access.loop).includes(loop)) return FALSE;
    // An iteration that does not run to its end stops the program.
    const isSure = encloses(guard, access.guard) || (loop === work.loops.at(-1) && encloses(guard, loop!.endGuard));
    return isSure ? TRUE : formulaBelow(commonAncestor(guard, access.guard), guard);
  };
  const blocks = own.filter(({ body }) => body.length > 0);
  const ends = or(...blocks.filter(({ end }) => earlier.time < end).map((block) => passes(block, earlier)));
  const starts = or(...blocks.filter(({ start }) => later.time > start).map((block) => passes(block, later)));
  if (blocks.length > 0) {
    const may = not(and(ends, pair.secondFormula(starts)));
    // If the earlier one's thread has the next iteration too, the block of that one passes on all that came before it.
    const chunk = clausesNamed(work, 'schedule')[0]?.value;
    const keepsThread = (chunk && !chunk.equals(Polynomial.ONE)) || pair.fork.size?.isConstant;
    if (!keepsThread || starts === FALSE) return exactly(may);
    return unsure('doacross', may, and(may, equal(pair.gap(iterationOf(work.loops[0])), 1n)));
  }
  return notAcross(pair, work, own, earlier, later, passes);
}

/** A chain of waits that skip iterations is followed this far. */
const FEW_LINKS = [0n, 1n, 2n, 3n];

/** An iteration waits at `sink` until the one that it names has passed `source` (15.9.6). */
function notAcross(
  pair: ExecutionPair,
  work: Construct,
  points: Construct[],
  earlier: Access,
  later: Access,
  passes: (point: Construct, access: Access) => Formula,
): Unordered {
  const clausesOf = (point: Construct, type: string): Construct['clauses'] =>
    clausesNamed(point, 'depend', 'doacross').filter(
      ({ clause }) => (clause.modifier ?? clause.words[0])?.toLowerCase() === type,
    );
  const posts = points.filter((point) => clausesOf(point, 'source').length > 0 && point.start > earlier.time);
  const waits = points.filter((point) => clausesOf(point, 'sink').length > 0 && point.start < later.time);
  if (posts.length === 0 || waits.length === 0) return ALWAYS_UNORDERED;
  const { loops } = work;
  const indices = loops.map(({ index }) => index?.value);
  const isInNest = [earlier, later].every(({ loop }) => nestOf(loop).includes(loops.at(-1)!));
  const steps = indices.map((index, level) => index?.coefficientOf(loops[level].counter.asUnknown!));
  if (!isInNest || !steps.every((step) => step?.isConstant && !step.isZero)) return unsure('doacross');
  const gaps = indices.map((index, level) => pair.gap(index!).times(steps[level]!.constant < 0n ? -1n : 1n));
  const sizes = steps.map((step) => (step!.constant < 0n ? -step!.constant : step!.constant));
  const sinks = waits.flatMap((wait) =>
    clausesOf(wait, 'sink').map(({ clause }) => ({
      when: pair.secondFormula(passes(wait, later)),
      distance: distanceOf(
        clause.words,
        steps.map((step) => step!.constant),
      ),
    })),
  );
  if (sinks.some(({ distance }) => distance?.length !== loops.length)) return unsure('doacross');

  // Waits that always come before the post pass the order on, from iteration to iteration.
  const isPosted = or(...posts.map((post) => passes(post, earlier)));
  const chains =
    isPosted === TRUE && waits.every(({ start }) => start < posts[0].start)
      ? sinks.filter(({ when }) => when === TRUE)
      : [];
  const axisOf = (distance: bigint[]): number =>
    distance.filter((part) => part !== 0n).length === 1 ? distance.findIndex((part) => part > 0n) : -1;
  const strides = loops.map((_, level) => {
    const along = chains.filter(({ distance }) => axisOf(distance!) === level).map(({ distance }) => distance![level]);
    // One thread runs the loops that are not dealt out, in order.
    return level >= dealtCountOf(work) ? sizes[level] : along.sort((one, other) => Number(one - other))[0];
  });
  const isBeyond = (distance: bigint[], mayGoOn: boolean): Formula =>
    and(
      ...gaps.map((gap, level) => {
        const rest = gap.minus(distance[level]);
        const stride = mayGoOn ? strides[level] : undefined;
        if (stride === undefined) return equal(rest, 0n);
        return stride === sizes[level]
          ? atLeast(rest, 0n)
          : or(...FEW_LINKS.map((links) => equal(rest, links * stride)));
      }),
    );
  const may = not(
    and(isPosted, or(...sinks.map((sink) => and(sink.when, isBeyond(sink.distance!, chains.includes(sink)))))),
  );
  // Any chain covers at least the distance of one wait, and a chain of waits along the axes was counted.
  const isExact = sinks.every(
    (sink) =>
      chains.includes(sink) &&
      axisOf(sink.distance!) >= 0 &&
      strides[axisOf(sink.distance!)] === sizes[axisOf(sink.distance!)],
  );
  const shortest = sinks.map(({ distance }) => distance![0]).reduce((one, other) => (one < other ? one : other));
  return isExact
    ? exactly(may)
    : unsure('doacross', may, shortest > 0n ? and(may, not(atLeast(gaps[0], 2n * shortest))) : FALSE);
}

/** How far back `i - 1, j + 2` looks, in the direction of each loop. */
function distanceOf(words: string[], steps: bigint[]): bigint[] | undefined {
  if (/^omp_cur_iteration-1$/i.test(words[0]))
    return steps.map((step, level) => (level === steps.length - 1 ? (step < 0n ? -step : step) : 0n));
  const offsets = words.map((word) => /^[\w$]+([-+]\d+)?$/.exec(word));
  if (!offsets.every((offset) => offset !== null)) return undefined;
  return offsets.map(([, offset = '0'], level) => -BigInt(offset) * (steps[level] < 0n ? -1n : 1n));
}
