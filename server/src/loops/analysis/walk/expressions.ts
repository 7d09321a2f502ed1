import { assignElided } from './elision';
import {
  type Assignment,
  type BinaryOperator,
  BOOLEAN,
  type Expression,
  mayHoldPointer,
  type Span,
  type Type,
  UNKNOWN,
} from '../../ir';
import { and, atLeast, atMost, atom, equal, type Formula, less, not, or } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import { modulo } from '../model/arithmetic';
import { FIRST_ELEMENT, isPointer, locationIn, type Value } from '../model/locations';
import { UNNAMED } from '../model/stand-ins';
import { call } from './calls';
import { noteTurn } from './locks';
import { branch } from './paths';
import { addressOf, read, resolve, write } from './places';
import { advanceAll, identityOf, isNewObject, numberOf, pointerDifference, selectValue, targetsOf } from './pointers';
import { storePlainReal, storesPlainReal } from './reals';
import { obstruct, useResource, useRuntime } from './unseen';
import { type Update, updateIn } from './updates';
import { only, type Walk } from './walk';

const { ZERO, ONE } = Polynomial;
const COMPARISONS: readonly string[] = ['<', '<=', '==', '!=', '>', '>='];

/** The reads that belong to the update under way, with its operator. */
const accumulators = new Map<Expression, string>();

export const accumulatorOf = (read: Expression): string | undefined =>
  accumulators.size > 0 ? accumulators.get(read) : undefined;

export function withUpdate<T>(update: Update | undefined, run: () => T): T {
  if (!update?.read) return run();
  const reads = update.read.kind === 'sequence' ? update.read.expressions : [update.read];
  for (const expression of reads) accumulators.set(expression, update.operator);
  try {
    return run();
  } finally {
    for (const expression of reads) accumulators.delete(expression);
  }
}

export const evaluateNumber = (walk: Walk, expression: Expression): Polynomial =>
  numberOf(walk, evaluate(walk, expression));

/** Evaluates an expression whose value is not used. */
export function perform(walk: Walk, expression: Expression): void {
  if (expression.kind === 'sequence') expression.expressions.forEach((part) => perform(walk, part));
  else if (expression.kind === 'assign' && storesPlainReal(walk, expression)) storePlainReal(walk, expression);
  else if (expression.kind === 'assign') assign(walk, expression, updateIn(expression));
  else if (expression.kind === 'guess') {
    walk.noteGuess(expression.text);
    perform(walk, expression.operand);
  } else {
    if (expression.kind === 'call') walk.discarded = expression;
    evaluate(walk, expression);
  }
}

export function evaluate(walk: Walk, expression: Expression): Value {
  walk.spend(1);
  switch (expression.kind) {
    case 'integer':
      return Polynomial.of(expression.value);
    case 'literal':
      return walk.symbols.intern(`literal:${expression.text}`, 'data', {});
    case 'read': {
      const update = accumulatorOf(expression);
      if (walk.stencil && !update) return walk.stencil.read(walk, expression.place);
      return read(walk, resolve(walk, expression.place), update);
    }
    case 'address':
      return addressOf(resolve(walk, expression.place));
    case 'unary':
      return expression.operator === '!' ? truthValue(walk, expression) : unary(walk, expression);
    case 'binary': {
      const { operator, type } = expression;
      if (COMPARISONS.includes(operator) || operator === '&&' || operator === '||') return truthValue(walk, expression);
      return operate(walk, operator, evaluate(walk, expression.left), evaluate(walk, expression.right), type);
    }
    case 'select': {
      const condition = evaluateCondition(walk, expression.condition);
      const values: Value[] = [];
      const side = (part: Expression) => (): void => {
        if (walk.state.live) values.push(evaluate(walk, part));
      };
      branch(walk, condition, undefined, side(expression.then), side(expression.otherwise));
      return values.length < 2
        ? (values[0] ?? ZERO)
        : selectValue(walk, condition, values[0], values[1], expression.type.kind === 'pointer');
    }
    case 'convert': {
      const { clock } = walk;
      const value = evaluate(walk, expression.operand);
      const isCast = expression.type.kind === 'pointer' && !isNewObject(walk, value, clock);
      return isCast ? reinterpret(walk, value, expression.layout) : convert(walk, value, expression.type);
    }
    case 'pure':
      return pure(walk, expression);
    case 'assign':
      return assign(walk, expression, undefined, true);
    case 'sequence':
      expression.expressions.slice(0, -1).forEach((part) => perform(walk, part));
      return expression.expressions.length > 0 ? evaluate(walk, expression.expressions.at(-1)!) : ZERO;
    case 'allocate': {
      const operands = expression.operands.map((operand) => evaluate(walk, operand));
      const base = walk.newBase('allocation', UNNAMED.allocation, { hasFreshRows: expression.deep });
      if (!walk.frame.caller) base.madeBy = expression;
      if (!expression.deep && operands.some((operand) => isPointer(operand) || !walk.arithmetic.isIntegral(operand))) {
        base.rowsSharedAt = [0];
      }
      operands.forEach((operand) => walk.escape(operand));
      return only(locationIn(base, [FIRST_ELEMENT]));
    }
    case 'call':
      return call(walk, expression);
    case 'effect':
      return useResource(walk, expression);
    case 'input': {
      const value = walk.anyValue('input', expression.type, undefined, false);
      if (expression.isFirstUse) walk.symbols.infoOf(value)!.test = 'first use';
      return value;
    }
    case 'unfollowed': {
      const operands = expression.operands.map((operand) => evaluate(walk, operand));
      if (mayHoldPointer(expression.type)) operands.forEach((operand) => walk.escape(operand));
      return walk.anyValue('lost', expression.type);
    }
    case 'escape': {
      const value = evaluate(walk, expression.operand);
      walk.escape(value);
      return value;
    }
    case 'guess':
      walk.noteGuess(expression.text);
      return evaluate(walk, expression.operand);
    case 'assume': {
      const formula = evaluateCondition(walk, expression.operand);
      if (walk.recording) walk.trace.assertions.push({ ...walk.event(expression.span), formula });
      return ZERO;
    }
    case 'runtime':
      walk.upheavals++;
      return walk.threading?.callRuntime(walk, expression) ?? useRuntime(walk, expression);
    case 'opaque': {
      const handed = expression.operands.map((operand) => evaluate(walk, operand));
      obstruct(
        walk,
        `Cannot see through ${expression.reason}`,
        [...handed, ...expression.variables.map((variable) => only(walk.locate(variable)))],
        expression.span,
        expression.catches,
      );
      return walk.anyValue('lost', UNKNOWN);
    }
  }
}

function pure(
  walk: Walk,
  { name, type, nonNegative, span, operands: parts }: Expression & { kind: 'pure' },
): Polynomial {
  const values = parts.map((part) => evaluate(walk, part));
  if (mayHoldPointer(type)) values.forEach((value) => walk.escape(value));
  const operands = values.map((value) => identityOf(walk, value));
  if (!nonNegative) return walk.arithmetic.apply(`pure:${name}`, operands, type);
  const text = walk.frame.caller ? undefined : walk.environment.textOf(span);
  const details = { operands, name: text?.includes(name) ? text : undefined, range: { min: 0n, max: null } };
  return walk.symbols.apply(`size:${name}`, 'computed', details);
}

function unary(walk: Walk, { operator, operand, type }: Expression & { kind: 'unary' }): Polynomial {
  const value = evaluateNumber(walk, operand);
  const { arithmetic } = walk;
  if (type.kind === 'real' || (operator !== '-' && !arithmetic.isIntegral(value)))
    return arithmetic.apply(operator, [value], type);
  const negated = value.times(-1n);
  return arithmetic.wrap(
    operator === '-'
      ? negated
      : operator === '~'
        ? negated.minus(1n)
        : arithmetic.select(atLeast(value, 0n), value, negated),
    type,
  );
}

function operate(walk: Walk, operator: BinaryOperator, left: Value, right: Value, type: Type): Value {
  const { arithmetic } = walk;
  if (type.kind === 'pointer' && operator === '-') return pointerDifference(walk, left, right);
  if (operator === '&&' || operator === '||') {
    const [first, second] = [isTrue(walk, left), isTrue(walk, right)];
    return arithmetic.select(operator === '&&' ? and(first, second) : or(first, second), ONE, ZERO);
  }
  const operands = [numberOf(walk, left), numberOf(walk, right)];
  const isRing = operator === '+' || operator === '-' || operator === '*';
  const isInteger = type.kind === 'integer' || type.kind === 'boolean';
  const actsAsInteger =
    type.kind === 'unknown' &&
    (isRing || (operator !== '/' && operands.every((operand) => arithmetic.isIntegral(operand))));
  if (!isInteger && !actsAsInteger) return arithmetic.apply(operator, operands, type);
  const exact = isRing || operator === '&' ? operands : operands.map((operand) => unsignedExactly(walk, operand, type));
  return arithmetic.wrap(arithmetic.operate(operator, exact[0], exact[1], type), type);
}

/** An unsigned value whose size matters, and not only its remainder. */
function unsignedExactly(walk: Walk, value: Polynomial, type: Type): Polynomial {
  return type.kind === 'integer' && !type.signed && type.bits === 64 ? walk.arithmetic.wrap(value, type, true) : value;
}

/** The value as a place of this type holds it. */
export function convert(walk: Walk, value: Value, type: Type): Value {
  const { arithmetic } = walk;
  switch (type.kind) {
    case 'boolean':
      return arithmetic.select(isTrue(walk, value), ONE, ZERO);
    case 'real': {
      const number = numberOf(walk, value);
      return walk.symbols.infoOf(number)?.origin === 'data'
        ? arithmetic.apply(type.name, [number], type)
        : arithmetic.apply('real', [number], type);
    }
    case 'integer': {
      const number = numberOf(walk, value);
      const isReal = number.mentions((unknown) => walk.symbols.info(unknown).origin === 'data');
      return isReal ? arithmetic.apply('truncate', [number], type) : arithmetic.wrap(number, type);
    }
    default:
      return value;
  }
}

/** A pointer whose elements have another size: an object of its own, which may overlap the first. */
function reinterpret(walk: Walk, value: Value, layout = ''): Value {
  const operand = numberOf(walk, value);
  if (operand.isConstant && operand.isZero) return operand;
  const name = isPointer(value) ? value[0]?.location.base.name : walk.symbols.infoOf(operand)?.name;
  walk.escape(value);
  const cast = walk.symbols.intern(`cast ${layout}`, 'computed', { operands: [operand], name, integral: false });
  if (isPointer(value) || !walk.arithmetic.isIntegral(value)) {
    const sources = targetsOf(walk, value).flatMap(({ location }) => [location, ...(location.base.castOf ?? [])]);
    Object.assign(targetsOf(walk, cast)[0].location.base, { castOf: sources, castFrom: sources.at(-1)?.base });
  }
  return cast;
}

export function assign(walk: Walk, assignment: Assignment, update: Update | undefined, isUsed = false): Value {
  if (assignment.isElided) return assignElided(walk, assignment);
  const { place, operator, moves } = assignment;
  if (place.type.kind === 'aggregate' && assignment.value.kind === 'sequence' && !operator) {
    // A record that is put together in a temporary is still copied from there.
    const { expressions } = assignment.value;
    if (expressions.at(-1)?.kind === 'read') {
      expressions.slice(0, -1).forEach((part) => perform(walk, part));
      return assign(walk, { ...assignment, value: expressions.at(-1)! }, update, isUsed);
    }
  }
  if (place.type.kind === 'aggregate' && assignment.value.kind === 'read' && !operator) {
    const source = resolve(walk, assignment.value.place);
    const contents = read(walk, source);
    write(walk, resolve(walk, place), contents, { copied: source, moves });
    return contents;
  }
  const { clock } = walk;
  const operand = withUpdate(update, () => evaluate(walk, assignment.value));
  const resolved = resolve(walk, place);
  let value = operand;
  let old: Value | undefined;
  if (operator) {
    old = read(walk, resolved, update?.operator);
    const type = assignment.operationType ?? place.type;
    const moves = place.type.kind === 'pointer' && (operator === '+' || operator === '-');
    value = moves
      ? advanceAll(walk, old, numberOf(walk, operand).times(operator === '+' ? 1n : -1n))
      : operate(
          walk,
          operator,
          convert(walk, old, type),
          operator === '<<' || operator === '>>' ? operand : convert(walk, operand, type),
          type,
        );
  }
  value = convert(walk, value, place.type);
  noteTurn(walk, value);
  const isNew = !operator && isNewObject(walk, value, clock);
  const object = isPointer(value) ? value[0]?.location.base : undefined;
  if (object && (isNew || (object.kind === 'allocation' && !object.name)) && !walk.frame.caller && !walk.summarises)
    object.name = walk.environment.textOf(place.span);
  write(walk, resolved, value, { update: update?.operator, isNew: isNew && update === undefined && !isUsed, moves });
  return assignment.yieldsOld && old ? old : value;
}

const truthValue = (walk: Walk, expression: Expression): Polynomial =>
  walk.arithmetic.select(evaluateCondition(walk, expression), ONE, ZERO);

function isTrue(walk: Walk, value: Value): Formula {
  const number = identityOf(walk, value);
  return !isPointer(value) && walk.arithmetic.isIntegral(number)
    ? walk.arithmetic.expandChoices(atom('non-zero', number))
    : dataTest(walk, 'true', [number]);
}

function dataTest(walk: Walk, name: string, operands: Polynomial[]): Formula {
  return atLeast(walk.symbols.intern(`test:${name}`, 'data', { operands, type: BOOLEAN, test: name }), 1n);
}

/** In a loop's own test (`isLoopTest`), a wide unsigned bound below zero is taken as no valid input. */
export function evaluateCondition(walk: Walk, expression: Expression, isLoopTest = false, span?: Span): Formula {
  if (expression.kind === 'unary' && expression.operator === '!')
    return not(evaluateCondition(walk, expression.operand, isLoopTest, span));
  if (expression.kind === 'convert' && expression.type.kind === 'boolean')
    return evaluateCondition(walk, expression.operand, isLoopTest, span);
  if (expression.kind === 'guess') {
    walk.noteGuess(expression.text);
    return evaluateCondition(walk, expression.operand, isLoopTest, span);
  }
  if (expression.kind !== 'binary') return isTrue(walk, evaluate(walk, expression));
  const { operator, type } = expression;
  if (operator === '&&' || operator === '||') {
    const left = evaluateCondition(walk, expression.left, isLoopTest, span);
    let right = left;
    const evaluateRight = (): void => {
      if (walk.state.live) right = evaluateCondition(walk, expression.right, isLoopTest, span);
    };
    branch(walk, operator === '&&' ? left : not(left), span, evaluateRight, () => {});
    return operator === '&&' ? and(left, right) : or(left, right);
  }
  if (operator === '^' && type.kind === 'boolean') {
    const [left, right] = [expression.left, expression.right].map((side) => evaluateCondition(walk, side, false, span));
    return or(and(left, not(right)), and(not(left), right));
  }
  if (!COMPARISONS.includes(operator)) return isTrue(walk, evaluate(walk, expression));
  const [left, right] = [evaluate(walk, expression.left), evaluate(walk, expression.right)];
  return walk.arithmetic.expandChoices(compare(walk, operator, left, right, type, isLoopTest));
}

/** Counting up to a bound of unknown type gives the iterations that some integer bound would. */
function comparesAsInteger(walk: Walk, side: Polynomial, isBound: boolean): boolean {
  return isBound
    ? !side.mentions((unknown) => walk.symbols.info(unknown).origin === 'data')
    : walk.arithmetic.isIntegral(side);
}

function compare(walk: Walk, operator: string, left: Value, right: Value, type: Type, isLoopTest: boolean): Formula {
  const isEquality = operator === '==' || operator === '!=';
  let [first, second] = [identityOf(walk, left), identityOf(walk, right)];
  if (
    type.kind === 'pointer' &&
    !first.isConstant &&
    !second.isConstant &&
    !walk.environment.semantics.noInteriorPointers
  ) {
    [first, second] = [pointerDifference(walk, left, right), ZERO];
  } else if (type.kind === 'integer') {
    if (isEquality && type.bits === 64) [first, second] = [modulo(first.minus(second), 64), ZERO];
    else if (!isLoopTest) [first, second] = [unsignedExactly(walk, first, type), unsignedExactly(walk, second, type)];
  } else if (
    type.kind === 'real' ||
    ![first, second].every((side) => comparesAsInteger(walk, side, isLoopTest && type.kind === 'unknown'))
  ) {
    // With NaN, `a >= b` is not the opposite of `a < b`.
    if (isEquality)
      return (operator === '==' ? (test: Formula): Formula => test : not)(dataTest(walk, '==', [first, second]));
    return operator.startsWith('<')
      ? dataTest(walk, operator, [first, second])
      : dataTest(walk, operator.replace('>', '<'), [second, first]);
  }
  switch (operator) {
    case '<':
      return less(first, second);
    case '<=':
      return atMost(first, second);
    case '>':
      return less(second, first);
    case '>=':
      return atLeast(first, second);
    default:
      return operator === '==' ? equal(first, second) : atom('non-zero', first.minus(second));
  }
}
