import {
  address,
  assign,
  type Expression,
  ONE,
  POINTER,
  pure,
  read,
  sequence,
  type Span,
  unfollowed,
  ZERO,
} from '../../../ir';
import { Unsupported } from '../limits';
import { isDeferred, lineageOf, runsHiddenCode, type TypeSpec } from '../names/entities';
import type { SourceStatement } from '../source/statement';
import { Cursor } from '../syntax/cursor';
import {
  type Designator,
  type Node,
  parseArgument,
  parseDesignator,
  parseExpression,
  plainName,
} from '../syntax/expressions';
import { pointerTo } from './arguments';
import { changeShape } from './bounds';
import { countOf, irType } from './build';
import { callDefined, definedBy } from './calls';
import type { Context, Value } from './context';
import type { Data } from './data';
import { converted, lowerInteger, lowerTarget, lowerValue, valueIn } from './expressions';
import { inputTo } from './intrinsic-subroutines';

/** FORALL reads all its right sides before it writes any left side, so it is lowered once for each. */
export type Phase = 'both' | 'read' | 'write';

export function lowerAssignment(context: Context, statement: SourceStatement, phase: Phase = 'both'): void {
  const cursor = new Cursor(statement);
  const target = parseDesignator(cursor);
  const isPointer = cursor.match(/=>?/y)?.[0] === '=>';
  const source = parseExpression(cursor);
  cursor.expectEnd();
  const span = context.span(statement.spanOf(statement.start, cursor.at));
  if (isPointer) return context.emit(associatePointer(context, target, source, span), span);
  const value = lowerValue(context, source);
  if (phase === 'read') return context.emit(value.expression, span);
  const given =
    phase === 'write' ? { ...value, data: undefined, expression: unfollowed(irType(value.type), span) } : value;
  context.emit(assignValue(context, target, given, span), span);
}

/** Takes `f(x, y) = …` as a statement function, if that is what it is. */
export function defineStatementFunction(context: Context, statement: SourceStatement): boolean {
  if (!/^[\w$]+\([\w$,]*\)=/.test(statement.text.slice(statement.start))) return false;
  const cursor = new Cursor(statement);
  const [part] = parseDesignator(cursor).parts;
  const dummies = part.lists[0].map(({ node }) => plainName(node)?.name);
  const isData = context.scope.all(part.name).some(({ dimensions, doubt }) => dimensions ?? doubt);
  const isTypedHere = context.scope.entities.has(part.name) && !context.scope.entities.get(part.name)!.dimensions;
  if ((isData && !isTypedHere) || context.lookup(part.name)?.doubt || !dummies.every((name) => name !== undefined))
    return false;
  cursor.expect('=');
  const body = parseExpression(cursor);
  cursor.expectEnd();
  context.scope.declare(part).statementFunction = { dummies, body };
  return true;
}

function assignValue(context: Context, target: Designator, value: Value, span: Span): Expression {
  const { parts } = target;
  const { name } = parts.at(-1)!;
  if (parts.length > 1 && (name === 're' || name === 'im')) {
    const number = lowerTarget(context, { ...target, parts: parts.slice(0, -1) });
    const updated = pure(`with ${name}`, [read(number.place), value.expression], irType(number.type), span);
    if (number.type.base === 'complex') return assign(number.place, updated);
  }
  const data = lowerTarget(context, target);
  if (data.type.base === 'derived' || value.type.base === 'derived') {
    const operands = [valueIn(data), value];
    if (definedBy(context, 'assignment(=)', operands).length > 0)
      return callDefined(context, 'assignment(=)', operands).expression;
    checkPlain(data.type, 'an assignment');
  }
  const assignment = assign(data.place, converted(value, data.type));
  if (!data.holder || !data.entity.attributes.has('allocatable') || value.rank === 0) return assignment;
  context.shapes.reshape(data.entity, value.data !== undefined && startsAtOne(value.data), [], span);
  return sequence([assignment, ...changeShape(context, data)]);
}

function checkPlain(type: TypeSpec, what: string): void {
  if (type.base === 'derived' && type.name !== '*' && !lineageOf(type)) {
    throw new Unsupported(`${what} of the type ${type.name}, which is not in view`);
  }
  if (runsHiddenCode(type)) throw new Unsupported(`${what} of the type ${type.name}, which runs procedures of its own`);
}

/** Extents are kept only outside loops and regions, where keeping them would look like a dependence. */
function reshape(
  context: Context,
  { entity }: Data,
  isFromOne: boolean,
  extents: (Expression | undefined)[],
  span: Span,
): Expression[] {
  return context.shapes.reshape(entity, isFromOne, context.repetitions === 0 ? extents : [], span);
}

const startsAtOne = ({ bounds }: Data): boolean => bounds.every(({ lower }) => lower === ONE);

function associatePointer(context: Context, { parts }: Designator, source: Node, span: Span): Expression {
  const last = parts.at(-1)!;
  const pointer = lowerTarget(context, { kind: 'designator', parts: parts.with(-1, { ...last, lists: [] }) });
  if (pointer.holder?.type.kind !== 'pointer')
    throw new Unsupported(`\`${last.spelling} =>\`, as that is no pointer in view`);
  const { data, expression } = lowerValue(context, source);
  changeShape(context, pointer);
  const target = last.lists.length === 0 ? data : undefined;
  const extents = target?.bounds.map(({ extent }) => extent) ?? [];
  const kept =
    expression === ZERO ? [] : reshape(context, pointer, target !== undefined && startsAtOne(target), extents, span);
  const point = (value: Expression): Expression => sequence([assign(pointer.holder!, value), ...kept]);
  if (expression.kind === 'read' && !data && expression.place.kind === 'pointee')
    return point(expression.place.pointer);
  if (!data) return point(expression === ZERO ? ZERO : sequence([expression, unfollowed(POINTER, span)]));
  // One that starts where another array does, but counts otherwise, must not be taken to have that array's bounds.
  if (!target) return point(address(data.place));
  const isRecounted = !data.holder && data.first !== undefined && isDeferred(data.entity);
  return point(
    isRecounted ? context.shapes.ifFromOne(pointer.entity, pointerTo(data), address(data.place)) : pointerTo(data),
  );
}

/** ALLOCATE, DEALLOCATE and NULLIFY, each of which writes the whole of what it names. */
export function lowerAllocation(context: Context, statement: SourceStatement): void {
  const cursor = new Cursor(statement);
  const span = context.span(statement.span);
  cursor.match(/\((?:[\w$*]+(?:\([^:]*\))?::)?/y);
  const list = cursor.list(() => parseArgument(cursor));
  cursor.expect(')');
  cursor.expectEnd();
  const hasModel = list.some(({ keyword }) => keyword === 'source' || keyword === 'mold');
  for (const { keyword, node } of list) {
    if (keyword === 'source') context.emit(lowerValue(context, node).expression, span);
    else if (keyword === 'mold') continue;
    else if (node.kind !== 'designator') cursor.fail('a variable');
    else if (keyword) context.emit(inputTo(lowerTarget(context, node), span), span);
    else context.emit(allocation(context, node, statement.kind === 'allocate', hasModel, span), span);
  }
}

function allocation(
  context: Context,
  { parts }: Designator,
  isNew: boolean,
  hasModel: boolean,
  span: Span,
): Expression {
  const last = parts.at(-1)!;
  const data = lowerTarget(context, {
    kind: 'designator',
    parts: parts.with(-1, { ...last, lists: [], isCoindexed: false }),
  });
  const { holder } = data;
  if (!holder)
    throw new Unsupported(`the allocation of \`${last.spelling}\`, which is neither a pointer nor allocatable`);
  if (!isNew && runsHiddenCode(data.type)) checkPlain(data.type, 'the release');
  const dimensions = (last.lists[0] ?? []).map(({ node }) =>
    node.kind === 'range' ? [node.first, node.last] : [undefined, node],
  );
  const ends = dimensions.map((pair) => pair.map((end) => (end ? lowerInteger(context, end) : ONE)));
  const isFromOne = !hasModel && ends.every(([first]) => first === ONE);
  const kept = isNew
    ? reshape(
        context,
        data,
        isFromOne,
        ends.map(([first, upper]) => countOf(first, upper)),
        span,
      )
    : [];
  const operands = ends.flat();
  const pointer: Expression = isNew ? { kind: 'allocate', operands, span } : ZERO;
  const value = holder.type.kind === 'pointer' ? pointer : sequence([...operands, unfollowed(holder.type, span)]);
  return sequence([...kept, assign(holder, value), ...changeShape(context, data)]);
}
