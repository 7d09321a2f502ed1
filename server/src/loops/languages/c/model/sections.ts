import { binary, ONE, POINTER, ZERO, type Expression, type Place, type Span } from '../../../ir';
import { operate, sizeExpression } from './arithmetic';
import type { Context } from './context';
import { EVERY_INDEX, pointee, repeatableValue, valueOf, type Operand } from './operands';
import { CHAR, decayed, LONG, sizeOf, type CType } from './types';

export function targetOf({ type }: Operand): CType {
  const pointer = decayed(type);
  return pointer.kind === 'pointer' && pointer.target.kind !== 'void' ? pointer.target : CHAR;
}

/** A pointer that is used on the spot, and perhaps several times, after `steps`. */
export function pointerIn(context: Context, operand: Operand, steps: Expression[]): Expression {
  return repeatableValue(context, valueOf(context, operand), decayed(operand.type), operand.span, steps);
}

/** `count` elements from where `pointer` points; without a count, up to the end of their array. */
export function section(pointer: Expression, count: Expression | undefined, type: CType, span: Span): Place {
  if (count?.kind === 'integer' && count.value === 1n) return pointee(pointer, ZERO, type, span);
  const start = pointer.kind === 'address' ? pointer.place : undefined;
  if (start && !count && (start.kind === 'variable' || start.kind === 'field')) return { ...start, span };
  if (start?.kind === 'element' && start.index.kind !== 'section' && (start.checked || !count)) {
    const end = count ? operate('+', start.index, count, LONG) : start.extent;
    return {
      ...start,
      index: { kind: 'section', first: start.index, last: end && operate('-', end, ONE, LONG) },
      span,
    };
  }
  return pointee(
    pointer,
    count ? { kind: 'section', first: ZERO, last: operate('-', count, ONE, LONG) } : EVERY_INDEX,
    type,
    span,
  );
}

/** How many elements of `type` fill `bytes`, where that can be read off the expression. */
export function elementCount(bytes: Expression, type: CType, span: Span): Expression | undefined {
  return dividedBy(bytes, sizeExpression(type, span));
}

/** Whether that count is rounded up, so that the last element keeps some of its bytes. */
export function endsInsideElement(bytes: Expression, type: CType): boolean {
  if (bytes.kind === 'convert') return endsInsideElement(bytes.operand, type);
  const size = sizeOf(type);
  return bytes.kind === 'integer' && Boolean(size && bytes.value % size);
}

function dividedBy(product: Expression, factor: Expression): Expression | undefined {
  if (product.kind === 'convert') return dividedBy(product.operand, factor);
  if (factor.kind === 'integer' && factor.value === 1n) return product;
  if (product.kind === 'integer' && factor.kind === 'integer' && factor.value > 0n) {
    return { kind: 'integer', value: (product.value + factor.value - 1n) / factor.value };
  }
  if (product.kind === 'pure' && factor.kind === 'pure' && product.name === factor.name) return ONE;
  if (product.kind !== 'binary' || product.operator !== '*') return undefined;
  const isMultiple = (part: Expression): boolean =>
    part.kind !== 'integer' || factor.kind !== 'integer' || (factor.value > 0n && part.value % factor.value === 0n);
  for (const [part, other] of [
    [product.right, product.left],
    [product.left, product.right],
  ]) {
    const quotient = isMultiple(part) ? dividedBy(part, factor) : undefined;
    // A size that wraps round is no valid input, so the count is the plain product.
    if (quotient)
      return quotient === ONE || (quotient.kind === 'integer' && quotient.value === 1n)
        ? signed(other)
        : operate('*', signed(other), signed(quotient), LONG);
  }
  return undefined;
}

export const signed = (count: Expression): Expression =>
  count.kind === 'convert' && count.type.kind === 'integer' && count.type.bits === 64 ? count.operand : count;

/** How many elements lie between two iterators. */
export function distance(start: Expression, end: Expression): Expression {
  const [from, to] = [start, end].map((each) =>
    each.kind === 'address' && each.place.kind === 'element' && each.place.checked ? each.place.index : undefined,
  );
  if (from && to && from.kind !== 'section' && to.kind !== 'section') return operate('-', to, from, LONG);
  return binary('-', end, start, POINTER);
}
