import {
  assign,
  BOOLEAN,
  type Expression,
  input,
  integer,
  read,
  type Span,
  variablePlace,
  when,
  ZERO,
} from '../../../ir';
import { Unreadable, Unsupported } from '../limits';
import { REAL } from '../names/entities';
import type { SourceStatement } from '../source/statement';
import { Cursor } from '../syntax/cursor';
import { parseCondition, parseDesignator, parseExpression } from '../syntax/expressions';
import { lowerAllocation, lowerAssignment } from './assignments';
import { folded, irType, WHOLE } from './build';
import { callBound, callNamed } from './calls';
import type { Context, Value } from './context';
import { lowerInteger, lowerTarget, lowerValue } from './expressions';
import type { Flow } from './flow';
import { lowerTransfer } from './transfers';

/** A statement that opens no construct. */
export function lowerAction(flow: Flow, statement: SourceStatement): void {
  const { context } = flow;
  const cursor = new Cursor(statement);
  const span = context.span(statement.spanOf(statement.start, statement.text.length));
  switch (statement.kind) {
    case 'assignment':
      return lowerAssignment(context, statement);
    case 'call':
      return mayJumpTo(flow, lowerCall(context, cursor, span), span);
    case 'continue':
      return;
    case 'goto':
      return lowerGoto(flow, cursor, span);
    case 'cycle':
    case 'exit':
      return leave(flow, statement.kind, cursor.rest, span);
    case 'return':
      if (!cursor.isAtEnd) context.emit(lowerValue(context, parseExpression(cursor)).expression, span);
      return void context.out.push({ kind: 'return', span });
    case 'stop':
      return void context.out.push({ kind: 'stop', span });
    case 'io':
      return mayJumpTo(flow, lowerTransfer(context, statement), span);
    case 'allocate':
    case 'release':
      return lowerAllocation(context, statement);
    case 'assign': {
      const label = integer(Number(cursor.label()));
      cursor.expect('to');
      return context.emit(assign(lowerTarget(context, parseDesignator(cursor)).place, label), span);
    }
    case 'coarray':
      throw new Unsupported('a statement that synchronises images');
    default:
      throw new Unreadable('is of no kind that is known here');
  }
}

function mayJumpTo(flow: Flow, labels: string[], span: Span): void {
  for (const label of labels) flow.context.out.push(when(input(BOOLEAN, span), [flow.jumpTo(label, span)], span));
}

/** Gives the labels of its alternate returns. */
function lowerCall(context: Context, cursor: Cursor, span: Span): string[] {
  if (cursor.rest.includes('<<<')) throw new Unsupported('the launch of a kernel');
  const { parts } = parseDesignator(cursor);
  cursor.expectEnd();
  const last = parts.at(-1)!;
  const object = parts.length > 1 && lowerTarget(context, { kind: 'designator', parts: parts.slice(0, -1) });
  context.emit((object ? callBound(context, object, last, false) : callNamed(context, last, false)).expression, span);
  return (last.lists[0] ?? []).flatMap(({ node }) => (node.kind === 'star' ? (node.label ?? []) : []));
}

function lowerGoto(flow: Flow, cursor: Cursor, span: Span): void {
  const { context } = flow;
  if (/^\d+$/.test(cursor.rest)) return void context.out.push(flow.jumpTo(cursor.label(), span));
  const isComputed = cursor.sees('(');
  const labels = isComputed ? cursor.parenthesised(() => cursor.label()) : assignedLabels(flow);
  cursor.accept(',');
  const node = isComputed ? parseExpression(cursor) : parseDesignator(cursor);
  // An assigned GOTO may be followed by its list, which looks like subscripts.
  if (!isComputed && node.kind === 'designator') node.parts[0].lists = [];
  const selector = once(context, { expression: lowerInteger(context, node), type: { base: 'integer' }, rank: 0 }, span);
  for (const [at, label] of labels.entries()) {
    const test = folded('==', selector, integer(isComputed ? at + 1 : Number(label)));
    context.out.push(when(test, [flow.jumpTo(label, span)], span));
  }
}

const assignedLabels = ({ statements }: Flow): string[] => [
  ...new Set(statements.flatMap(({ text }) => /assign0*(\d+)to/.exec(text)?.[1] ?? [])),
];

/** An expression for a value that is evaluated here, once. */
export function once(context: Context, { expression, type }: Value, span: Span): Expression {
  if (expression.kind === 'integer') return expression;
  const place = variablePlace(context.temporary(irType(type)), span);
  context.emit(assign(place, expression), span);
  return read(place);
}

/** `IF (x) 10, 20, 30` jumps by the sign of `x`. */
export function lowerArithmeticIf(flow: Flow, statement: SourceStatement): void {
  const { context } = flow;
  const cursor = new Cursor(statement);
  const span = context.span(statement.span);
  const value = lowerValue(context, parseCondition(cursor));
  const [negative, zero, positive = zero] = cursor.list(() => flow.jumpTo(cursor.label(), span));
  if (!zero) cursor.fail('`,`');
  const number = once(context, value, span);
  const type = value.type.base === 'integer' ? WHOLE : irType(REAL);
  context.out.push(
    when(folded('<', number, ZERO, type), [negative], span),
    when(folded('==', number, ZERO, type), [zero], span),
    positive,
  );
}

function leave(flow: Flow, jump: 'cycle' | 'exit', name: string, span: Span): void {
  const construct = flow.open.findLast(({ opener }) => (name ? opener.name === name : opener.kind === 'do'));
  if (!construct || (jump === 'cycle' && construct.opener.kind !== 'do'))
    throw new Unreadable(`is in no loop ${name}`.trim());
  flow.context.out.push({ kind: 'goto', label: flow.labelOf(construct, jump), span });
}
