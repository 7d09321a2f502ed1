import { read, UNKNOWN, type Expression, type Place, type Span } from '../../../ir';
import type { Context } from '../model/context';
import { computed, repeatableValue, rootVariable, valueOf, type Operand } from '../model/operands';
import { decayed, irType, LONG } from '../model/types';
import { words } from '../syntax/dialect';
import { elementCount, pointerIn, section, targetOf } from '../model/sections';

export interface LibraryCall {
  context: Context;
  name: string;
  operands: Operand[];
  span: Span;
}

/** Gives `undefined` for a call that is not of the form that it knows. */
export type Handler = (call: LibraryCall) => Operand | undefined;

/** Names, the fewest operands that they take, and what they do. */
export type HandlerRow = [string, number, Handler];

export function handlerTable(rows: HandlerRow[]): Map<string, Handler> {
  const guarded =
    (fewest: number, handler: Handler): Handler =>
    (call) =>
      call.operands.length >= fewest ? handler(call) : undefined;
  return new Map(
    rows.flatMap(([names, fewest, handler]) =>
      [...words(names)].map((name): [string, Handler] => [name, guarded(fewest, handler)]),
    ),
  );
}

/** What a pointer operand points at: one element, or all to the end of its array. */
export function target({ context, operands }: LibraryCall, at: number, steps: Expression[], count?: Expression): Place {
  const operand = operands[at];
  return section(pointerIn(context, operand, steps), count, targetOf(operand), operand.span);
}

/** The operands' values, with the text or array that each pointer leads to. */
export const contents = (context: Context, operands: Operand[]): Expression[] =>
  operands.map((operand) => {
    const value = valueOf(context, operand);
    const isData =
      decayed(operand.type).kind === 'pointer' &&
      value.kind !== 'literal' &&
      value.kind !== 'integer' &&
      targetOf(operand).kind !== 'library';
    return isData ? read(section(value, undefined, targetOf(operand), operand.span)) : value;
  });

/** `bytes` bytes from where an operand points. They may be part of an object of any type, and run on past a row. */
export function block(
  { context, span }: LibraryCall,
  operand: Operand,
  pointer: Expression,
  bytes: Expression,
  steps: Expression[],
): Place {
  const type = targetOf(operand);
  const count = elementCount(bytes, type, span) ?? { ...computed('count', [bytes], LONG, span), nonNegative: true };
  const place = section(pointer, repeatableValue(context, count, LONG, span, steps), type, operand.span);
  // A variable that is named here is of its own type.
  return rootVariable(place) ||
    (pointer.kind === 'address' && rootVariable(pointer.place)) ||
    irType(type).kind === 'aggregate'
    ? place
    : { ...place, type: UNKNOWN };
}

export const withoutCast = (operand: Operand): Operand =>
  operand.beforeCast && decayed(operand.beforeCast.type).kind === 'pointer' ? withoutCast(operand.beforeCast) : operand;
