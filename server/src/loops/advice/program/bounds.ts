// A loop's bounds, as text that can be written somewhere else.
import { shapeKey } from '../../analysis/model/locations';
import type { Access } from '../../analysis/model/routine-model';
import type { Expression, Place } from '../../ir';
import { someExpression, subexpressions } from '../../ir/traverse';
import { countingOf, variableRead } from '../cost/counting';
import { refuse, unlessRefused } from '../refusal';
import type { LoopRange } from '../text/editor';
import { isWithin } from '../text/edits';
import type { SourceLoop } from './source-loop';

export function rangeOf(loop: SourceLoop): LoopRange {
  return loop.control.range ?? refuse(`The header on line ${loop.line} does not count from one bound to another.`);
}

function partsOf({ node }: SourceLoop): Expression[] {
  const counting = countingOf(node);
  return counting?.first ? [counting.first, counting.limit, counting.step] : [];
}

/** Whether the header of `inner` reads nothing that `outer` changes or declares, other than perhaps its index. */
export function hasFixedBounds(inner: SourceLoop, outer: SourceLoop, mayReadIndex = false): boolean {
  const { accesses, instance } = outer;
  const written = new Set(accesses.filter(({ isWrite }) => isWrite).map(({ location }) => shapeKey(location)));
  const isFixed = ({ location, isWrite }: Access): boolean => {
    const { base } = location;
    if (base === inner.instance.index?.base) return true;
    if (base === instance.index?.base) return mayReadIndex;
    return !isWrite && base.madeAt < instance.start && !written.has(shapeKey(location));
  };
  // A constant that the body declares leaves no access behind.
  const above = outer.routine.textOf({ start: outer.node.headerSpan.end, end: inner.node.span.start });
  const { first, bound, step } = rangeOf(inner);
  const isSetAbove = (name: string): boolean => outer.source.word(name, '\\s*[={](?!=)').test(above);
  return (
    accesses.every((access) => !isWithin(access.span, inner.node.headerSpan) || isFixed(access)) &&
    !`${first} ${bound} ${step}`.match(/[a-z_]\w*/gi)?.some(isSetAbove)
  );
}

export const isRectangle = (outer: SourceLoop, inner: SourceLoop): boolean =>
  unlessRefused(() => hasFixedBounds(inner, outer)) ?? false;

/** Whether the header of `inner` can be evaluated even where `outer` has no iterations: it cannot fail. */
export function hasHarmlessBounds(inner: SourceLoop, outer: SourceLoop): boolean {
  const followed = new Set<string | undefined>();
  for (const part of partsOf(outer))
    someExpression(part, (each) => {
      if (each.kind === 'read' || each.kind === 'address') followed.add(pointerUnder(each.place));
      return false;
    });
  const isSafe = (place: Place): boolean => {
    if (place.kind === 'variable') return !place.variable.clauseObstacle;
    if (place.kind === 'field') return isSafe(place.record);
    if (place.index.kind !== 'integer') return false;
    if (place.kind === 'element') return place.extent?.kind === 'integer' && isSafe(place.array);
    return place.index.value === 0n && pointerUnder(place) !== undefined && followed.has(pointerUnder(place));
  };
  const isHarmless = (part: Expression): boolean => {
    if (part.kind === 'read') return isSafe(part.place);
    if (part.kind === 'binary' && /^[/%]$/.test(part.operator) && part.right.kind !== 'integer') return false;
    return /^(?:integer|convert|unary|binary|select|pure)$/.test(part.kind) && subexpressions(part).every(isHarmless);
  };
  const parts = partsOf(inner);
  return parts.length > 0 && parts.every(isHarmless);
}

function pointerUnder(place: Place): string | undefined {
  if (place.kind === 'field') return pointerUnder(place.record);
  return place.kind === 'pointee' ? variableRead(place.pointer)?.id : undefined;
}

export const isLiteral = (text: string): boolean => /^-?(?:0|[1-9]\d*)$/.test(text);

/** Part of the loop's header, in brackets unless it is a number, a variable or an element: a macro may hide a `+`. */
export function operand(loop: SourceLoop, text: string): string {
  const name = /^(\w+)(?:(?:\.|->|%)\w+|\[[\w +-]+\]|\([\w +,-]*\))*$/.exec(text)?.[1];
  const isVariable = (part: Expression): boolean => loop.source.isSameName(rootNameOf(part) ?? '', name!);
  const isPlain = name !== undefined && partsOf(loop).some((part) => someExpression(part, isVariable));
  return /^\d+$/.test(text) || isPlain || (/^\w+$/.test(text) && loop.source.isAtom(text)) ? text : `(${text})`;
}

function rootNameOf(part: Expression): string | undefined {
  if (part.kind !== 'read' && part.kind !== 'address') return undefined;
  let { place } = part;
  while (place.kind === 'field' || place.kind === 'element')
    place = place.kind === 'field' ? place.record : place.array;
  return place.kind === 'variable' ? place.variable.name : undefined;
}

/** `text + amount`, for part of the loop's header. */
export function plus(loop: SourceLoop, text: string, amount: number): string {
  if (isLiteral(text)) return `${Number(text) + amount}`;
  const [, name, offset] = /^(\w+)\s*([-+]\s*[1-9]\d{0,3})$/.exec(text) ?? [];
  if (name && amount !== 0 && operand(loop, name) === name)
    return plus(loop, name, Number(offset.replace(/\s/g, '')) + amount);
  return amount === 0 ? text : `${operand(loop, text)} ${amount < 0 ? '-' : '+'} ${Math.abs(amount)}`;
}

/** How far the index moves: the number of iterations, if its step is 1 or -1. */
export function lengthOf(loop: SourceLoop, { first, bound, isInclusive, step } = rangeOf(loop)): string {
  const [low, high] = step.startsWith('-') ? [bound, first] : [first, bound];
  if (isLiteral(low)) return plus(loop, high, Number(isInclusive) - Number(low));
  return `${operand(loop, high)} - ${operand(loop, low)}${isInclusive ? ' + 1' : ''}`;
}
