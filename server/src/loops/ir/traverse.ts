import type { Expression, Place } from './expressions';
import type { Statement } from './statements';

type Act = (part: Expression) => void;

/** Calls `act` on each expression directly within this one, in the order in which they run. */
export function eachSubexpression(expression: Expression, act: Act): void {
  switch (expression.kind) {
    case 'integer':
    case 'literal':
    case 'input':
      return;
    case 'read':
    case 'address':
      return eachInPlace(expression.place, act);
    case 'assign':
      eachInPlace(expression.place, act);
      return act(expression.value);
    case 'binary':
      act(expression.left);
      return act(expression.right);
    case 'unary':
    case 'convert':
    case 'escape':
    case 'guess':
    case 'assume':
    case 'runtime':
      return expression.operand && act(expression.operand);
    case 'select':
      return eachOf([expression.condition, expression.then, expression.otherwise], act);
    case 'sequence':
      return eachOf(expression.expressions, act);
    case 'call':
      return eachOf(expression.arguments, act);
    default:
      return eachOf(expression.operands, act);
  }
}

/** A closure in its callers would cost each of their calls an allocation. */
function eachOf(parts: readonly (Expression | undefined)[], act: Act): void {
  for (const part of parts) if (part) act(part);
}

export function eachInPlace(place: Place, act: Act): void {
  if (place.kind === 'variable') return;
  if (place.kind === 'field') return eachInPlace(place.record, act);
  if (place.kind === 'pointee') act(place.pointer);
  else eachInPlace(place.array, act);
  const { index } = place;
  if (index.kind === 'section') eachOf([index.first, index.last, index.step], act);
  else act(index);
}

export function subexpressions(expression: Expression): Expression[] {
  const parts: Expression[] = [];
  eachSubexpression(expression, (part) => parts.push(part));
  return parts;
}

export function someExpression(expression: Expression, test: (expression: Expression) => boolean): boolean {
  let isFound = false;
  const search = (part: Expression): void => {
    if (!(isFound ||= test(part))) eachSubexpression(part, search);
  };
  search(expression);
  return isFound;
}

export interface Visitor {
  statement?(statement: Statement): void;
  expression?(expression: Expression): void;
}

/** Visits everything in the statements, in the order in which it is written. */
export function visit(statements: readonly Statement[], visitor: Visitor): void {
  const visitExpression = (expression: Expression | undefined): void => {
    if (!expression || !visitor.expression) return;
    visitor.expression(expression);
    eachSubexpression(expression, visitExpression);
  };
  for (const statement of statements) {
    visitor.statement?.(statement);
    switch (statement.kind) {
      case 'evaluate':
        visitExpression(statement.expression);
        break;
      case 'return':
        visitExpression(statement.value);
        break;
      case 'if':
        visitExpression(statement.condition);
        visit(statement.then, visitor);
        visit(statement.otherwise, visitor);
        break;
      case 'loop': {
        const { header } = statement;
        if (header.kind === 'range') [header.first, header.limit, header.step].forEach(visitExpression);
        else {
          visit(header.initial, visitor);
          [header.condition, ...header.update].forEach(visitExpression);
        }
        visit(statement.body, visitor);
        break;
      }
      case 'region':
        visit(statement.body, visitor);
    }
  }
}
