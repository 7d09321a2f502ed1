// A symbol keeps the name of the variable that first held it. A condition must use the names as they stand at the loop:
// after `w = n; n = 3;`, the old `n` is `w`.
import { POINTER } from '../../ir';
import { floorDivide, gcd } from '../../math/integers';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { quotient } from '../../math/product-lemmas';
import { isPointer, isSameLocation, type Location, prefixOf, type Value } from '../model/locations';
import { during, type LoopInstance, type RoutineModel } from '../model/routine-model';
import type { SymbolInfo } from '../model/symbols';
import { type Meaning, spelling, variablesAt } from '../model/visible-variables';
import { accessesTo } from './coverage';

const numberIn = (value: Value | undefined): Polynomial | undefined => (value && !isPointer(value) ? value : undefined);

const PLAIN_NAME = /^[\p{L}\p{N}_$]+$/u;
/** A word that names no member. */
const WORD = /(?<![\p{L}\p{N}_$.%]|->)[\p{L}_$][\p{L}\p{N}_$]*/gu;

function nameAt(model: RoutineModel, loop: LoopInstance, unknown: Unknown): string | undefined {
  const variables = variablesAt(model, loop);
  const { name, loadedAs } = model.symbols.info(unknown);
  if (name === undefined || name.startsWith('#')) return undefined;
  // A parallel region that stands in for a loop has kept no values.
  if (!loop.isCurrent) return loadedAs ?? name;
  const holds = (meaning: Meaning | undefined): boolean => numberIn(meaning?.value)?.asUnknown === unknown;
  if (holds(variables.get(spelling(model, name)))) return name;
  const first = loadedAs ?? name;
  return stillReads(model, loop, first, unknown) ? first : [...variables.values()].find(holds)?.variable.name;
}

/** Whether the text that first gave the symbol, such as `s->size[k]`, would give it again at the loop. */
function stillReads(model: RoutineModel, loop: LoopInstance, text: string, unknown: Unknown): boolean {
  const { symbols } = model;
  const location = symbols.info(unknown).loadedFrom?.location;
  if (/\+\+|--|=/.test(text) || (PLAIN_NAME.test(text) && !namesPlace(model, loop, text, location))) return false;
  const words: string[] = text.match(WORD) ?? [];
  if (!location && mayBeOldLength(model, loop, words, unknown)) return false;
  const loads = [...symbols.behind([Polynomial.unknown(unknown)])].flatMap((each) => {
    const from = symbols.info(each).loadedFrom;
    return from && (each === unknown || from.location.path.length > 0) ? [from] : [];
  });
  return (
    loads.every((from) => isCurrent(loop, from)) && words.every((word) => meansTheSame(model, loop, word, unknown))
  );
}

/** A bare name is that of a variable which has its first value, of a member of `this`, or of a reference. */
function namesPlace(model: RoutineModel, loop: LoopInstance, name: string, location: Location | undefined): boolean {
  const meaning = variablesAt(model, loop).get(spelling(model, name));
  if (!location) return false;
  if (location.path.length > 0) return !meaning || meaning.variable.type.kind === 'pointer';
  return !!meaning && !meaning.value && meaning.variable.id === location.base.variable?.id;
}

/** As in `w = strlen(s) + 1; s[0] = 0;`, where `w` is the safer name. */
function mayBeOldLength(model: RoutineModel, loop: LoopInstance, words: string[], unknown: Unknown): boolean {
  if (![...variablesAt(model, loop).values()].some((meaning) => numberIn(meaning?.value)?.unknowns().has(unknown)))
    return false;
  const before = { start: 0, end: loop.start };
  const changed = [
    ...during(loop.trace.accesses, before).flatMap(({ isWrite, location }) =>
      isWrite && location.path.length > 0 ? location.base : [],
    ),
    ...during(loop.trace.obstacles, before).flatMap(({ touches }) => touches),
  ];
  return changed.some(({ name }) => words.includes(name));
}

/** Neither the place nor a pointer on the way to it has been stored to since. */
const isCurrent = (loop: LoopInstance, from: NonNullable<SymbolInfo['loadedFrom']>): boolean =>
  loop.isCurrent!(from, from.version) && keepsItsPointers(loop, from.location);

export const keepsItsPointers = ({ isCurrent }: LoopInstance, location: Location): boolean =>
  !isCurrent ||
  location.path.every(
    (step, at) =>
      step.kind !== 'follow' || isCurrent({ location: prefixOf(location, at), type: POINTER }, step.version),
  );

/** Whether a word of the symbol's text, if it names a variable, stands for what it did when the symbol was read. */
function meansTheSame(model: RoutineModel, loop: LoopInstance, word: string, unknown: Unknown): boolean {
  const variables = variablesAt(model, loop);
  const meaning = variables.get(spelling(model, word));
  if (!meaning) return !variables.has(spelling(model, word));
  const { base, value } = meaning;
  if (!base || !value) return true;
  const { loadedFrom, depth } = model.symbols.info(unknown);
  if (!isPointer(value) && model.symbols.depthOf(value) > depth) return false;
  if (!loadedFrom) return true;
  const { location } = loadedFrom;
  if (location.base.pointer && word === location.base.name && !leadsTo(value, location)) return false;
  const read = accessesTo(loop.trace, location.base).find(
    (access) => !access.isWrite && isSameLocation(access.location, location),
  );
  const since = during(accessesTo(loop.trace, base), { start: read?.time ?? loop.start, end: loop.start });
  return !since.some((access) => access.isWrite && access.location.path.length === 0);
}

const leadsTo = (value: Value, { base }: Location): boolean =>
  isPointer(value) ? value.every(({ location }) => location.base === base) : value.equals(base.pointer!);

/** The value as a person would write it just before the loop, if it can be written there. */
export function describeAt(model: RoutineModel, loop: LoopInstance, value: Polynomial): string | undefined {
  const names = new Map([...value.unknowns()].map((unknown) => [unknown, nameAt(model, loop, unknown)]));
  const isNameless = (unknown: Unknown): boolean => names.get(unknown) === undefined;
  let rest = value;
  // After `n = 2 * n + 1`, twice the old `n` is `n - 1`.
  for (const meaning of value.mentions(isNameless) ? variablesAt(model, loop).values() : []) {
    const held = numberIn(meaning?.value);
    if (!meaning || !held?.mentions((unknown) => names.has(unknown) && isNameless(unknown))) continue;
    const standIn = 2 * (model.symbols.count + names.size);
    const times = quotient(rest, held);
    const restated = rest.plus(times.times(Polynomial.unknown(standIn).minus(held)));
    names.set(standIn, meaning.variable.name);
    if (![...held.unknowns()].some((unknown) => isNameless(unknown) && restated.unknowns().has(unknown)))
      rest = restated;
  }
  return rest.mentions(isNameless) ? undefined : rest.format((unknown) => names.get(unknown)!);
}

/** `left >= right` at its simplest. If `right` is a number of `unit`s, that shows: `plane >= row*(last - first + 1)`. */
export function comparisonAt(
  model: RoutineModel,
  loop: LoopInstance,
  left: Polynomial,
  right: Polynomial,
  unit: Polynomial,
): string | undefined {
  const sides = withoutLikeTerms(left, right);
  const [greater, lesser] = sides.map((side) => describeAt(model, loop, side));
  if (!greater || !lesser) return undefined;
  const count = unit.isConstant ? unit : quotient(sides[1], unit);
  const isProduct = !count.isConstant && unit.times(count).equals(sides[1]);
  const factors = isProduct ? [unit, count].map((factor) => describeAt(model, loop, factor)) : [];
  if (factors.includes(undefined) || !factors.some(isSum)) return `${greater} >= ${lesser}`;
  return `${greater} >= ${factors.map((factor) => (isSum(factor) ? `(${factor})` : factor)).join('*')}`;
}

const isSum = (text: string | undefined): boolean => / [-+] |^-/.test(text ?? '');

/** The sides of `left >= right` without what they share: `n + 5 >= n - k + 1` is `k >= -4`, `3*n + 3 >= 3*k + 1` is `n >= k`. */
function withoutLikeTerms(left: Polynomial, right: Polynomial): [Polynomial, Polynomial] {
  const whole = left.minus(right);
  const divisor = whole.terms.reduce((common, { coefficient }) => gcd(common, coefficient), 0n);
  const reduced = (side: Polynomial): Polynomial => side.minus(side.constant).dividedExactly(divisor)!;
  const slack = reduced(whole).plus(floorDivide(whole.constant, divisor));
  if (right.isConstant || whole.terms.length < left.terms.length + right.terms.length) {
    const positive = slack.filter(({ coefficient }) => coefficient > 0n);
    const greater = positive.isConstant ? positive : positive.minus(positive.constant);
    return [greater, greater.minus(slack)];
  }
  const greater = reduced(left).plus(left.constant !== 0n && slack.constant > 0n ? slack.constant : 0n);
  return [greater, greater.minus(slack)];
}
