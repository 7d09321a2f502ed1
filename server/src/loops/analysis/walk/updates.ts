import type { Assignment, BinaryOperator, Expression, Place, Statement, Type } from '../../ir';
import { someExpression } from '../../ir/traverse';

/** An assignment that folds a value into its place with an operator that is associative and commutative. */
export interface Update {
  operator: string;
  /** The read of the old value, unless the assignment is compound. */
  read?: Expression;
}

const FOLDING: readonly string[] = ['+', '*', '&', '|', '^', '&&', '||', 'min', 'max'];

const updates = new WeakMap<Assignment | Statement, Update | undefined>();

function cached(node: Assignment | Statement, find: () => Update | undefined): Update | undefined {
  if (!updates.has(node)) updates.set(node, find());
  return updates.get(node);
}

export function updateIn(assignment: Assignment): Update | undefined {
  return cached(assignment, () => {
    const { place, operator } = assignment;
    if (operator) {
      const folding = operator === '-' ? '+' : operator;
      return folds(folding, assignment.operationType ?? place.type, place.type) ? { operator: folding } : undefined;
    }
    const value = isLogical(stripped(assignment.value))
      ? stripped(assignment.value)
      : withoutWidening(assignment.value, place.type);
    if (value.kind === 'select') {
      const keepsOldIfFalse = isReadOf(value.otherwise, place);
      const [kept, candidate] = keepsOldIfFalse ? [value.otherwise, value.then] : [value.then, value.otherwise];
      const extreme = isReadOf(kept, place)
        ? extremeUpdate(value.condition, place, candidate, keepsOldIfFalse)
        : undefined;
      return (
        extreme && {
          operator: extreme.operator,
          read: { kind: 'sequence', expressions: [extreme.read!, stripped(kept)] },
        }
      );
    }
    if (value.kind !== 'binary') return undefined;
    const folding = value.operator === '-' ? '+' : value.operator;
    // What `&&` and `||` skip must not matter.
    if (isLogical(value) && hasEffects(value)) return undefined;
    const read = accumulatorIn(value, folding, place);
    return read && !recursIn(value, read) ? { operator: folding, read } : undefined;
  });
}

/** A front end may use one read several times, as for `s**2`. Only one of them could be the accumulator. */
function recursIn(value: Expression, read: Expression): boolean {
  let uses = 0;
  return someExpression(value, (part) => part === read && ++uses > 1);
}

/** `if (x > m) m = x`, and its kin. */
export function conditionalUpdateIn(statement: Statement & { kind: 'if' }): Update | undefined {
  return cached(statement, () => {
    const [only] = statement.then;
    if (statement.then.length !== 1 || statement.otherwise.length > 0 || only.kind !== 'evaluate') return undefined;
    const { expression } = only;
    if (expression.kind !== 'assign' || expression.operator) return undefined;
    const { place, value } = expression;
    return extremeUpdate(statement.condition, place, value, true) ?? flagUpdate(statement.condition, place, value);
  });
}

/** `if (!found && e) found = 1` is `found = found || e`, and `if (ok && e) ok = 0` is `ok = ok && !e`. */
function flagUpdate(test: Expression, place: Place, value: Expression): Update | undefined {
  const stored = stripped(value);
  const isFlag = place.kind === 'variable' && (place.type.kind === 'boolean' || place.type.kind === 'integer');
  if (!isFlag || stored.kind !== 'integer' || stored.value < 0n || stored.value > 1n || hasEffects(test))
    return undefined;
  const readIn = (expression: Expression, isSet: boolean): Expression | undefined => {
    const part = withoutTruthTest(expression);
    if (part.kind === 'unary' && part.operator === '!') return readIn(part.operand, !isSet);
    return isSet && isReadOf(part, place) ? stripped(part) : undefined;
  };
  const conjunctsOf = (expression: Expression): Expression[] => {
    const part = withoutTruthTest(expression);
    return part.kind === 'binary' && part.operator === '&&' ? [part.left, part.right].flatMap(conjunctsOf) : [part];
  };
  const [read] = conjunctsOf(test).flatMap((part) => readIn(part, stored.value === 0n) ?? []);
  return read && { operator: stored.value === 0n ? '&&' : '||', read };
}

function extremeUpdate(
  test: Expression,
  place: Place,
  candidate: Expression,
  takenIfTrue: boolean,
): Update | undefined {
  const condition = stripped(test);
  if (condition.kind !== 'binary' || !['<', '<=', '>', '>='].includes(condition.operator) || hasEffects(candidate))
    return undefined;
  const oldIsLeft = isReadOf(condition.left, place);
  const [old, other] = oldIsLeft ? [condition.left, condition.right] : [condition.right, condition.left];
  if (!isReadOf(old, place) || !isAlike(withoutWidening(other, place.type), withoutWidening(candidate, place.type)))
    return undefined;
  const operator = (condition.operator.startsWith('<') === oldIsLeft) === takenIfTrue ? 'max' : 'min';
  return folds(operator, condition.type, place.type) ? { operator, read: stripped(old) } : undefined;
}

/** The read of the place among the terms that `operator` joins; never one that is subtracted. */
function accumulatorIn(expression: Expression, operator: BinaryOperator, place: Place): Expression | undefined {
  const value = withoutWidening(
    operator === '&&' || operator === '||' ? withoutTruthTest(expression) : expression,
    place.type,
  );
  if (isReadOf(value, place)) return stripped(value);
  if (value.kind !== 'binary' || !folds(operator, value.type, place.type)) return undefined;
  if (value.operator === '-' && operator === '+') return accumulatorIn(value.left, operator, place);
  if (value.operator !== operator) return undefined;
  return accumulatorIn(value.left, operator, place) ?? accumulatorIn(value.right, operator, place);
}

/** Whether storing each partial result keeps the operator associative: it does not if the store rounds or cuts. */
function folds(operator: string, operation: Type, stored: Type): boolean {
  if (!FOLDING.includes(operator) || stored.kind === 'pointer' || stored.kind === 'aggregate') return false;
  if (operator === '&&' || operator === '||') return true;
  if (stored.kind === 'boolean') return operator === '&' || operator === '|' || operation.kind === 'boolean';
  if (stored.kind !== 'integer') return true;
  if (operation.kind !== 'integer') return operation.kind === 'boolean' || stored.bits === null;
  const isOrdered = operator === 'min' || operator === 'max';
  return !isOrdered || stored.bits === null || (operation.bits === stored.bits && operation.signed === stored.signed);
}

function withoutWidening(expression: Expression, stored: Type): Expression {
  if (expression.kind !== 'convert') return expression;
  const { type } = expression;
  const isNarrower =
    type.kind === 'integer' && stored.kind === 'integer' && (type.bits ?? Infinity) < (stored.bits ?? Infinity);
  return type.kind === stored.kind && !isNarrower ? withoutWidening(expression.operand, stored) : expression;
}

const stripped = (expression: Expression): Expression =>
  expression.kind === 'convert' ? stripped(expression.operand) : expression;

function withoutTruthTest(expression: Expression): Expression {
  if (expression.kind === 'convert' && expression.type.kind === 'boolean') return expression.operand;
  const isTest =
    expression.kind === 'binary' &&
    expression.operator === '!=' &&
    expression.right.kind === 'integer' &&
    expression.right.value === 0n;
  return isTest ? expression.left : expression;
}

const isLogical = (expression: Expression): boolean =>
  expression.kind === 'binary' && (expression.operator === '&&' || expression.operator === '||');

function isReadOf(expression: Expression, place: Place): boolean {
  const value = place.type.kind === 'boolean' ? stripped(expression) : withoutWidening(expression, place.type);
  return value.kind === 'read' && isAlike(value.place, place) && !hasEffects(value);
}

function hasEffects(expression: Expression): boolean {
  return someExpression(expression, ({ kind }) =>
    ['assign', 'call', 'effect', 'opaque', 'input', 'unfollowed', 'allocate'].includes(kind),
  );
}

/** Whether two pieces of IR are the same but for where they stand. */
function isAlike(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  if (typeof first !== 'object' || typeof second !== 'object' || !first || !second) return false;
  const [one, other] = [first, second] as Record<string, unknown>[];
  for (const key in one) if (key !== 'span' && !isAlike(one[key], other[key])) return false;
  for (const key in other) if (key !== 'span' && other[key] !== undefined && !(key in one)) return false;
  return true;
}
