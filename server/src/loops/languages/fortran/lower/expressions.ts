import { someExpression } from '../../../ir/traverse';
import {
  assign,
  type BinaryOperator,
  BOOLEAN,
  type Expression,
  integer,
  NOWHERE,
  ONE,
  pure,
  read,
  select,
  unfollowed,
  variablePlace,
  ZERO,
} from '../../../ir';
import { LIMITS, Unreadable, Unsupported } from '../limits';
import { constantOf, kindOf, simpleTypeOf, valueOf } from '../names/constants';
import {
  ANY,
  CHARACTER,
  COMPLEX,
  type Entity,
  INTEGER,
  isProcedure,
  lineageOf,
  LOGICAL,
  REAL,
  type TypeSpec,
  typeOf,
} from '../names/entities';
import type { Control, Designator, Node, Part } from '../syntax/expressions';
import { folded, irType, WHOLE } from './build';
import { callBound, callDefined, callNamed } from './calls';
import type { Context, Value } from './context';
import { componentNamed, componentOf, type Data, variableData, withLists } from './data';
import { storageOf } from './variables';

const ARITHMETIC = new Set(['+', '-', '*', '/', '**']);
const TESTS = new Map<string, BinaryOperator>(
  Object.entries({
    ...{ '==': '==', '/=': '!=', '<': '<', '<=': '<=', '>': '>', '>=': '>=' },
    ...{ '.and.': '&&', '.or.': '||', '.eqv.': '^', '.neqv.': '^' },
  } as const),
);
const WIDTH: TypeSpec['base'][] = ['logical', 'integer', 'real', 'complex', 'character', 'unknown'];

export const scalar = (expression: Expression, type: TypeSpec): Value => ({ expression, type, rank: 0 });
export const valueIn = (data: Data): Value => ({
  expression: read(data.place),
  type: data.type,
  rank: data.bounds.length,
  data,
});

/** Evaluates the operands, and yields a value that is not followed. */
export const combined = (operands: Value[], type: TypeSpec, rank: number): Value => ({
  expression: unfollowed(
    irType(type),
    NOWHERE,
    operands.map(({ expression }) => expression),
  ),
  type,
  rank,
});

/** The type that an operation on both works in. */
export function widerOf(first: TypeSpec, second: TypeSpec): TypeSpec {
  const order = WIDTH.indexOf(first.base) - WIDTH.indexOf(second.base);
  const wider = order >= 0 ? first : second;
  const areFloating = [first, second].every(({ base }) => base === 'real' || base === 'complex');
  if (first.kind === second.kind || (order !== 0 && !areFloating)) return wider;
  return { ...wider, kind: Math.max(kindOf(first) ?? NaN, kindOf(second) ?? NaN) };
}

export function asInteger({ expression, type }: Value): Expression {
  if (type.base === 'integer' || (type.base === 'unknown' && expression.kind === 'read')) return expression;
  return pure('int', [expression], WHOLE, NOWHERE);
}

export const lowerInteger = (context: Context, node: Node): Expression => asInteger(lowerValue(context, node));

export function lowerValue(context: Context, node: Node): Value {
  switch (node.kind) {
    case 'integer':
      return scalar(node.value === 1n ? ONE : integer(node.value), simpleTypeOf(node, context.scope)!);
    case 'constant':
      return scalar({ kind: 'literal', text: node.text }, simpleTypeOf(node, context.scope)!);
    case 'logical':
      return scalar(node.value ? ONE : ZERO, LOGICAL);
    case 'designator':
      return lowerDesignator(context, node);
    case 'parentheses':
      return { ...lowerValue(context, node.inner), data: undefined };
    case 'conditional': {
      const test = lowerCondition(context, node.test);
      const [then, otherwise] = [node.then, node.otherwise].map((branch) => lowerValue(context, branch));
      return {
        ...then,
        data: undefined,
        expression: select(test, then.expression, otherwise.expression, irType(then.type)),
      };
    }
    case 'unary':
      return lowerUnary(context, node.operator, lowerValue(context, node.operand));
    case 'binary':
      return lowerBinary(context, node.operator, lowerValue(context, node.left), lowerValue(context, node.right));
    case 'complex': {
      const parts = node.items.map((item) => lowerValue(context, item));
      const type = { ...parts.map(({ type }) => type).reduce(widerOf, REAL), base: COMPLEX.base };
      return scalar(
        pure(
          'complex',
          parts.map(({ expression }) => expression),
          irType(type),
          NOWHERE,
        ),
        type,
      );
    }
    case 'array': {
      const items = node.items.map((item) => lowerValue(context, item));
      return combined(items, items[0]?.type ?? ANY, 1);
    }
    case 'implied-do':
      return lowerImpliedDo(context, node.items, node.control);
    default:
      throw new Unreadable('has `:` or `*` where an expression should be');
  }
}

function lowerImpliedDo(context: Context, items: Node[], control: Control): Value {
  let type = ANY;
  hiddenLoop(context, control, true, () => {
    for (const item of items) {
      const value = lowerValue(context, item);
      type = value.type;
      const span = context.span(control.index.parts[0].span);
      context.emit(unfollowed(irType(type), span, [value.expression]), span);
    }
  });
  return combined([], type, 1);
}

/** A loop that is written inside a statement. In a constructor or FORALL its index `isOwn`; in I/O it is the variable. */
export function hiddenLoop(context: Context, control: Control, isOwn: boolean, lowerBody: () => void): void {
  const [first, limit] = [control.first, control.last].map((end) => lowerInteger(context, end));
  const step = control.step ? lowerInteger(context, control.step) : ONE;
  const [part] = control.index.parts;
  const span = context.span(part.span);
  const index = context.temporary(WHOLE, part.spelling);
  const place = isOwn ? undefined : lowerTarget(context, control.index, true).place;
  if (place?.kind === 'variable') {
    // It is set as the index of a loop is, since that makes it private under a directive.
    const header = {
      kind: 'range',
      index: place.variable,
      first: unfollowed(WHOLE, span),
      limit: ONE,
      step: ONE,
    } as const;
    context.out.push({ kind: 'loop', header, body: [], span, keyword: span, headerSpan: span, hidden: true });
  } else if (place) context.emit(assign(place, unfollowed(WHOLE, span)), span);
  const scope = context.scope.construct(context.fresh());
  Object.assign(scope.declare(part), { type: INTEGER, variable: index });
  const body = context.collect(() => context.within(scope, context.pinned, lowerBody));
  const header = { kind: 'range', index, first, limit, step } as const;
  context.out.push({ kind: 'loop', header, body, span, keyword: span, headerSpan: span, hidden: true });
}

const isIntrinsicOperation = (operator: string, operands: Value[]): boolean =>
  (ARITHMETIC.has(operator) || TESTS.has(operator) || operator === '//' || operator === '.not.') &&
  operands.every(({ type }) => type.base !== 'derived') &&
  (operator[0] === '.' || !ARITHMETIC.has(operator) || operands.every(({ type }) => type.base !== 'character'));

function lowerUnary(context: Context, operator: string, operand: Value): Value {
  if (!isIntrinsicOperation(operator, [operand])) return callDefined(context, `operator(${operator})`, [operand]);
  const { expression, type, rank } = operand;
  if (operator === '+') return { expression, type, rank };
  if (operator === '-' && expression.kind === 'integer') return scalar(integer(-expression.value), type);
  const isLogical = operator === '.not.' && type.base !== 'integer';
  const sign = isLogical ? '!' : operator === '-' ? '-' : '~';
  return { expression: { kind: 'unary', operator: sign, operand: expression, type: irType(type) }, type, rank };
}

function lowerBinary(context: Context, operator: string, left: Value, right: Value): Value {
  if (!isIntrinsicOperation(operator, [left, right]))
    return callDefined(context, `operator(${operator})`, [left, right]);
  const rank = Math.max(left.rank, right.rank);
  const operands = [left.expression, right.expression] as const;
  const type = operator === '//' ? CHARACTER : widerOf(left.type, right.type);
  const test = TESTS.get(operator);
  // Old programs use `.and.` on integers for its bits.
  const isBitwise = operator[0] === '.' && type.base === 'integer';
  if (operator === '.eqv.' && !isBitwise) {
    // As `a .neqv. .not. b` it is seen to be a reduction.
    return lowerBinary(context, '.neqv.', left, lowerUnary(context, '.not.', right));
  }
  if (test && !isBitwise) {
    const isExact = type.base === 'integer' || type.base === 'logical';
    return { expression: folded(test, ...operands, irType(isExact ? type : REAL)), type: LOGICAL, rank };
  }
  const isFollowed = ARITHMETIC.has(operator) && operator !== '**';
  const expression = isFollowed
    ? folded(operator as BinaryOperator, ...operands, irType(type))
    : (operator === '**' && type.base === 'integer' && power(...operands)) ||
      pure(operator, [...operands], irType(type), NOWHERE);
  return { expression, type, rank };
}

function power(base: Expression, exponent: Expression): Expression | undefined {
  if (exponent.kind !== 'integer') return undefined;
  if (
    base.kind === 'integer' &&
    exponent.value >= 0n &&
    exponent.value < 64n &&
    base.value < 1024n &&
    base.value > -1024n
  ) {
    return integer(base.value ** exponent.value);
  }
  // The base is evaluated once for each factor, so it must do nothing but read.
  const mayAct = ({ kind }: Expression): boolean => !/^(?:integer|read|unary|binary)$/.test(kind);
  if (exponent.value < 2n || exponent.value > 4n || someExpression(base, mayAct)) return undefined;
  return Array.from({ length: Number(exponent.value) }, () => base).reduce((left, right) => folded('*', left, right));
}

export function lowerCondition(context: Context, node: Node): Expression {
  const { expression, type } = lowerValue(context, node);
  return type.base === 'logical' ? expression : pure('logical', [expression], BOOLEAN, NOWHERE);
}

/** Whether `name(…)` is a function reference. A scalar CHARACTER with a range after it is a substring. */
function isCall(context: Context, entity: Entity | undefined, { lists }: Part): boolean {
  if (lists.length === 0) return false;
  if (!entity || isProcedure(entity) || entity.definition) return true;
  return !entity.dimensions && !context.aliases.has(entity) && !lists[0].some(({ node }) => node.kind === 'range');
}

function lowerDesignator(context: Context, { parts }: Designator): Value {
  const [head] = parts;
  const known = context.lookup(head.name);
  if (parts.length === 1 && isCall(context, known, head)) {
    return known?.statementFunction ? expand(context, known, head) : callNamed(context, head, true);
  }
  const entity = known ?? context.entityOf(head);
  const isPlain = parts.length === 1 && head.lists.length === 0;
  const constant = isPlain ? constantIn(context, entity) : undefined;
  if (constant) return constant;
  if (isPlain && entity.doubt && !entity.attributes.has('dummy')) {
    return scalar(read(variablePlace(storageOf(context, entity), context.span(head.span))), typeOf(entity));
  }
  let data = startData(context, entity, head);
  for (const [at, part] of parts.entries()) {
    const isLast = at === parts.length - 1;
    if (at > 0 && isLast && data.type.base !== 'derived' && /^(?:re|im|len|kind)$/.test(part.name)) {
      const type = part.name.length === 2 ? { ...data.type, base: REAL.base } : INTEGER;
      const place = { ...data.place, span: context.span({ start: head.span.start, end: part.span.end }) };
      return { expression: pure(part.name, [read(place)], irType(type), NOWHERE), type, rank: data.bounds.length };
    }
    if (at > 0 && isLast && part.lists.length > 0 && isBinding(data, part)) return callBound(context, data, part, true);
    if (at > 0) data = componentOf(context, data, part);
  }
  return valueIn(data);
}

function isBinding({ type }: Data, { name }: Part): boolean {
  const component = componentNamed(type, name);
  return component ? isProcedure(component) : type.base === 'derived' && lineageOf(type) !== undefined;
}

/** The value of a name that stands for no storage. */
function constantIn(context: Context, entity: Entity): Value | undefined {
  const alias = context.aliases.get(entity);
  if (alias) return alias.data ? undefined : alias;
  const type = typeOf(entity);
  const literal: Expression = { kind: 'literal', text: `${entity.scope.id}.${entity.name}` };
  if (isProcedure(entity)) context.notes.unfollowed.add(entity.name);
  if (isProcedure(entity)) return scalar(literal, ANY);
  const value = valueOf(entity);
  if (value !== undefined) return scalar(integer(value), type);
  const isNumber = entity.attributes.has('parameter') && !entity.dimensions && /real|complex|character/.test(type.base);
  return isNumber ? scalar(literal, type) : undefined;
}

function startData(context: Context, entity: Entity, part: Part): Data {
  if (entity.doubt) throw new Unsupported(`\`${part.spelling}\`, which ${entity.doubt}`);
  const span = context.span(part.nameSpan);
  const alias = context.aliases.get(entity);
  if (alias && !alias.data) throw new Unsupported(`\`${part.spelling}\`, which stands for no variable`);
  const data = alias?.data
    ? { ...alias.data, place: { ...alias.data.place, span } }
    : variableData(context, entity, span);
  return withLists(context, data, part);
}

/** What is assigned to, or in some other way must be a variable. */
export function lowerTarget(context: Context, { parts }: Designator, isIndex = false): Data {
  const start = startData(context, context.entityOf(parts[0], isIndex), parts[0]);
  return parts.slice(1).reduce((data, part) => componentOf(context, data, part), start);
}

/** A statement function is its expression, with the arguments in place of the dummies. */
function expand(context: Context, entity: Entity, { lists: [list], span: written, spelling }: Part): Value {
  const { dummies, body } = entity.statementFunction!;
  if (list.length !== dummies.length)
    throw new Unsupported(`\`${spelling}\`, whose arguments do not fit its definition`);
  if (++context.expansions > LIMITS.expansions)
    throw new Unreadable(`uses over ${LIMITS.expansions} statement functions`, 'limit');
  const span = context.span(written);
  const scope = entity.scope.construct(context.fresh());
  for (const [at, name] of dummies.entries()) {
    const { expression, type } = lowerValue(context, list[at].node);
    const variable = context.temporary(irType(type), name);
    context.emit(assign(variablePlace(variable, span), expression), span);
    Object.assign(scope.declare({ name, spelling: name }), { type, variable });
  }
  // While it is being expanded it is out of view, so that one that uses itself comes to an end.
  scope.declare(entity).attributes.add('external');
  const result = context.within(scope, span, () => lowerValue(context, body));
  return scalar(converted(result, typeOf(entity)), typeOf(entity));
}

export function converted(value: Value, type: TypeSpec): Expression {
  if (value.type.base === type.base || type.base === 'unknown') return value.expression;
  if (type.base === 'integer')
    return value.type.base === 'unknown' ? pure('int', [value.expression], WHOLE, NOWHERE) : asInteger(value);
  return pure(type.base, [value.expression], irType(type), NOWHERE);
}

export const constantIntegerOf = (context: Context, node: Node | undefined): number | undefined => {
  const value = constantOf(node, context.scope);
  return value === undefined ? undefined : Number(value);
};
