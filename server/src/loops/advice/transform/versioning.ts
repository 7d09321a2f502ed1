// Two copies of a `conditional` loop: one for when a run-time test finds its conditions true, and the old one.
import type { Condition } from '../../../protocol/loops';
import { inWords, parseFact } from '../../analysis';
import { indicesOf, objectName } from '../../analysis/model/locations';
import { type Access, nestOf } from '../../analysis/model/routine-model';
import { and, atLeast, atMost } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { PairSpace } from '../../analysis/dependences/pair-space';
import { payoffOf } from '../cost/payoff';
import { hasFixedBounds, hasHarmlessBounds, plus, rangeOf } from '../program/bounds';
import type { SourceLoop } from '../program/source-loop';
import { refuse } from '../refusal';
import type { ElementRun } from '../text/editor';
import { Nest } from './nest';
import type { Rewriting, Transformation } from './transformation';

/** A longer test is no longer something that a person would read. */
const MAX_CONDITIONS = 6;
const LIKELY_GAIN = 1.8;

export function versioning(loop: SourceLoop): Transformation | undefined {
  const { verdict, conditions, race } = loop.findings;
  if (verdict !== 'conditional' || race !== null) return undefined;
  const isInParallel = loop.around.some(({ findings }) => findings.verdict === 'parallel' || findings.race !== null);
  return {
    name: 'versioning',
    loop,
    title: `Test at run time that ${inWords(conditions)}`,
    speedUp: !isInParallel && payoffOf(loop).pays ? LIKELY_GAIN : 1,
    build: () => build(new Nest(loop)),
  };
}

function build(nest: Nest): Rewriting {
  const { loop, writer } = nest;
  const { conditions } = loop.findings;
  if (conditions.length > MAX_CONDITIONS) refuse('It has too many conditions to test.');
  if (loop.statements.some(({ kind }) => kind === 'goto') && /\bgo\s*to\b/i.test(loop.text))
    refuse('A copy would repeat its labels.');
  const tests = conditions.flatMap((condition) => testsOf(nest, condition));
  const assumed = conditions.flatMap(({ fact }) => writer.comment(`tokenloop: assume ${fact}`));
  const stated = nest.stated;
  const code = writer.branch(
    writer.all(tests),
    [...stated, ...assumed, ...writer.copy()],
    [...writer.comment('tokenloop: ignore'), ...writer.copy()],
  );
  return {
    edits: nest.finish(code, true),
    reason: 'Both copies are the loop as it was. The first runs only when the conditions hold, so it is parallel.',
    needsParallelLoop: true,
  };
}

function testsOf({ loop, writer }: Nest, { fact: written, text }: Condition): string[] {
  const fact = written === undefined ? undefined : parseFact(written);
  const cannot = (): never => refuse(`No quick test shows that ${text}.`);
  if (fact?.kind === 'no-overlap' && fact.names.length === 2) {
    const [first, second] = fact.names.map((name) => runOf(loop, name) ?? cannot());
    return [writer.apart(first, second)];
  }
  if (fact?.kind !== 'range') return cannot();
  const names = fact.sides.flatMap((side) => side.match(/[^-+*]+/g) ?? []).filter((factor) => !/^\d+$/.test(factor));
  const isAgainstZero = fact.sides.length === 2 && fact.sides[1] === '0' && fact.sides[0] === names[0];
  // Unsigned arithmetic would not be that of the condition.
  const isPlain = (name: string): boolean => {
    const { base, uses } = loop.variableNamed(name);
    const { type, clauseObstacle } = base.variable!;
    return (
      type.kind === 'integer' &&
      (type.signed || isAgainstZero) &&
      !clauseObstacle &&
      !uses.some(({ isWrite }) => isWrite)
    );
  };
  if (!names.every((name) => /^\w+$/.test(name) && isPlain(name))) cannot();
  const spaced = fact.sides.map((side) =>
    side
      .replace(/(?<=\w)[-+*]/g, ' $& ')
      .replace(/(?:\d+ \* )?[a-z_]\w*(?: \* \w+)+/gi, (product) => writer.widened(product)),
  );
  return fact.operators.map((operator, at) =>
    writer.comparison(spaced[at], operator.replace('/=', '!='), spaced[at + 1]),
  );
}

/** The first and the last element of an array that the loop may touch, if its subscripts show them. */
function runOf(loop: SourceLoop, name: string): ElementRun | undefined {
  const uses = loop.accesses.filter(({ location }) => objectName(location) === name);
  // Reads of the pointer itself are to the variable, not to what it points at.
  const elements = uses.filter(({ location }) => location.path.length > 0);
  if (elements.length === 0)
    return uses.length > 0 && uses.every(({ type, callee }) => type.kind !== 'pointer' && !callee)
      ? { first: name, last: name }
      : undefined;
  if (uses.some(({ location, isWrite }) => location.path.length === 0 && isWrite)) return undefined;
  const gaps = elements.map((element) => gapBetween(element, elements[0]));
  if (!gaps.every((gap) => gap !== undefined) || !elements.every((element) => isPlainElement(loop, element, name)))
    return undefined;
  const order = (first: bigint[], second: bigint[]): number =>
    Number(first.map((each, at) => each - second[at]).find((each) => each !== 0n) ?? 0n);
  const sorted = elements
    .map((element, at) => ({ element, gap: gaps[at] }))
    .sort((first, second) => order(first.gap, second.gap));
  const [first, last] = [
    corner(loop, sorted[0].element, name, 'lowest'),
    corner(loop, sorted.at(-1)!.element, name, 'highest'),
  ];
  return first && last ? { first, last } : undefined;
}

/** By how much each subscript differs, if both accesses move alike over the same ranges. */
function gapBetween(one: Access, other: Access): bigint[] | undefined {
  const [loops, otherLoops] = [nestOf(one.loop), nestOf(other.loop)];
  const twinOf = (unknown: number): Polynomial | undefined => {
    const own = loops.find(({ counter }) => counter.asUnknown === unknown);
    const isAlike = ({ first, last }: (typeof loops)[number]): boolean =>
      !!own?.last && !!last && own.first.equals(first) && own.last.equals(last);
    if (!own || otherLoops.includes(own)) return undefined;
    return otherLoops.find(
      (each) =>
        !loops.includes(each) &&
        isAlike(each) &&
        indicesOf(other.location).some((index) => index.unknowns().has(each.counter.asUnknown!)),
    )?.counter;
  };
  const [indices, otherIndices] = [indicesOf(one.location), indicesOf(other.location)];
  if (one.location.base !== other.location.base || indices.length !== otherIndices.length) return undefined;
  const gaps = indices.map((index, at) => index.substitute(twinOf).minus(otherIndices[at]));
  return gaps.every(({ isConstant }) => isConstant) ? gaps.map(({ constant }) => constant) : undefined;
}

const SUBSCRIPTS = /^(?:\[[\w \t+*()-]+\])+$/;

function isPlainElement({ routine }: SourceLoop, { span, callee, sections, location }: Access, name: string): boolean {
  const text = routine.textOf(span);
  const isWritten = text === `*${name}` || (text.startsWith(name) && SUBSCRIPTS.test(text.slice(name.length)));
  return (
    isWritten && !callee && sections.length === 0 && location.path.every((step) => step.kind === 'index' && !step.word)
  );
}

/** The access, with each index replaced by the end of its range that makes the subscript lowest, or highest. */
function corner(loop: SourceLoop, access: Access, name: string, end: 'lowest' | 'highest'): string | undefined {
  const { routine, source, instance } = loop;
  const text = routine.textOf(access.span);
  if (text === `*${name}`) return `${name}[0]`;
  const loops = nestOf(access.loop)
    .slice(instance.depth - 1)
    .map(({ node }) => routine.loops.find((each) => each.node === node));
  if (!loops.every((each) => each !== undefined)) return undefined;
  const isIndex = (read: Access): boolean =>
    routine.textOf(read.span) === read.location.base.name &&
    loops.some((each) => each.instance.index?.base === read.location.base);
  const isOwn = (read: Access): boolean =>
    read.span === access.span || objectName(read.location) === name || isIndex(read);
  const space = new PairSpace(routine.model, instance.depth);
  const subscripts = text.slice(name.length + 1, -1).split('][');
  const indices = indicesOf(access.location);
  if (subscripts.length !== indices.length) return undefined;
  const names = loops.map((each) => rangeOf(each).index);
  const replaced = subscripts.map((subscript, position) => {
    const others = names.reduce(
      (rest, index) => rest.replace(new RegExp(source.word(index).source, 'gu'), '0'),
      subscript,
    );
    const isCounter = (unknown: number): boolean => loops.some((each) => each.instance.counter.asUnknown === unknown);
    if (
      !loop.isInvariant(others, access.span, isOwn) ||
      indices[position].mentions((unknown) => space.varies(unknown) && !isCounter(unknown))
    )
      refuse(`The range of \`${text}\` cannot be worked out before the loop.`);
    return loops.reduce((written, each) => {
      const range = rangeOf(each);
      if (!source.word(range.index).test(written)) return written;
      const slope = indices[position].coefficientOf(each.instance.counter.asUnknown!);
      const rises = space.isImpossible(and(space.reaches(access), atMost(slope, -1n)));
      const isMonotonic =
        !slope.mentions(space.varies) && (rises || space.isImpossible(and(space.reaches(access), atLeast(slope, 1n))));
      if (
        !isMonotonic ||
        !/^-?\d+$/.test(range.step) ||
        (each !== loop && !(hasFixedBounds(each, loop) && hasHarmlessBounds(each, loop)))
      )
        refuse(`The range of \`${text}\` cannot be worked out before the loop.`);
      const last = plus(each, range.bound, range.isInclusive ? 0 : -Math.sign(Number(range.step)));
      const value = rises === (end === 'lowest') ? range.first : last;
      const isBare = written.trim() === range.index || /^\d+$/.test(value);
      return written.replace(new RegExp(source.word(range.index).source, 'gu'), () => (isBare ? value : `(${value})`));
    }, subscript);
  });
  return `${name}[${replaced.map(withoutZeros).join('][')}]`;
}

/** `0 * n + 0` is `0`. */
const withoutZeros = (subscript: string): string =>
  subscript.replace(/^0\s*\*\s*\w+(?=\s*(?:\+|$))/, '0').replace(/^0\s*\+\s*/, '');
