import {
  allocate,
  assign,
  copy,
  escaping,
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
import { holdsPointers, lineageOf, runsHiddenCode, typeOf, type TypeSpec } from '../names/entities';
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
import { changeShape, lowersOf, reshape, shapeOf } from './bounds';
import { countOf, irType } from './build';
import { callDefined, definedBy } from './calls';
import type { Context, Value } from './context';
import { converted, lowerInteger, lowerTarget, lowerValue, valueIn } from './expressions';
import { inputTo } from './intrinsic-subroutines';
import { associatePointer } from './pointers';
import { aliasPointer } from './selectors';

/** FORALL reads all its right sides before it writes any left side, so it is lowered once for each. */
export type Phase = 'both' | 'read' | 'write';

export function lowerAssignment(context: Context, statement: SourceStatement, phase: Phase = 'both'): void {
  const cursor = new Cursor(statement);
  const target = parseDesignator(cursor);
  const isPointer = cursor.match(/=>?/y)?.[0] === '=>';
  const source = parseExpression(cursor);
  cursor.expectEnd();
  const span = context.span(statement.spanOf(statement.start, cursor.at));
  if (isPointer && phase !== 'both') throw new Unsupported('`=>` in FORALL');
  if (isPointer) {
    context.emit(associatePointer(context, target, source, span), span);
    return aliasPointer(context, statement, target, source);
  }
  const value = lowerValue(context, source);
  if (phase === 'read') return context.emit(unfollowed(irType(value.type), span, [value.expression]), span);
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
    const place = { ...number.place, span: context.span({ start: parts[0].span.start, end: parts.at(-1)!.span.end }) };
    const updated = pure(`with ${name}`, [read(place), value.expression], irType(number.type), span);
    if (number.type.base === 'complex') return assign(place, updated);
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
  context.shapes.reshape(data.entity, value.data && lowersOf(value), [], span);
  return sequence([assignment, ...changeShape(context, data)]);
}

function checkPlain(type: TypeSpec, what: string): void {
  if (type.base === 'derived' && type.name !== '*' && !lineageOf(type)) {
    throw new Unsupported(`${what} of the type ${type.name}, which is not in view`);
  }
  if (runsHiddenCode(type)) throw new Unsupported(`${what} of the type ${type.name}, which runs procedures of its own`);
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
    if (keyword === 'source') context.emit(escaping(lowerValue(context, node).expression), span);
    else if (keyword === 'mold') context.emit(shapeOf(context, lowerValue(context, node), span), span);
    else if (node.kind !== 'designator') cursor.fail('a variable');
    else if (keyword) context.emit(inputTo(lowerTarget(context, node), span), span);
    else context.emit(allocation(context, node, statement.kind === 'allocate', hasModel, span), span);
  }
  const [object, source, ...others] = list;
  if (source?.keyword === 'source' && others.length === 0) copyRecord(context, object.node, source.node, span);
}

/** So that the pointers in `b` are followed after `allocate(b, source=a)`. */
function copyRecord(context: Context, object: Node, source: Node, span: Span): void {
  const entity = context.lookup(plainName(source)?.name ?? '');
  if (
    !entity ||
    entity.dimensions ||
    !holdsPointers(typeOf(entity)) ||
    object.kind !== 'designator' ||
    !plainName(object)
  )
    return;
  const [to, from] = [lowerTarget(context, object), lowerValue(context, source).data];
  if (from?.bounds.length === 0 && to.bounds.length === 0) context.emit(copy(to.place, from.place), span);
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
  const lowers = ends.map(([first]) => first);
  const extents = ends.map(([first, upper]) => countOf(first, upper));
  const kept = isNew ? reshape(context, data, lowers, extents, span) : [];
  const operands = ends.flat();
  // What SOURCE copies may hold pointers.
  const pointer = isNew ? allocate(hasModel ? [...operands, unfollowed(POINTER, span)] : operands, span) : ZERO;
  const value = holder.type.kind === 'pointer' ? pointer : unfollowed(holder.type, span, operands);
  return sequence([...kept, assign(holder, value), ...changeShape(context, data)]);
}
