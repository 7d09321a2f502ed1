import type { Expression, Place } from './expressions';
import type { Statement } from './statements';

export function subexpressions(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'read':
    case 'address':
      return expressionsInPlace(expression.place);
    case 'assign':
      return [...expressionsInPlace(expression.place), expression.value];
    case 'unary':
    case 'convert':
    case 'escape':
    case 'guess':
    case 'assume':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'select':
      return [expression.condition, expression.then, expression.otherwise];
    case 'sequence':
      return expression.expressions;
    case 'call':
      return expression.arguments;
    case 'runtime':
      return expression.operand ? [expression.operand] : [];
    default:
      return 'operands' in expression ? expression.operands : [];
  }
}

function expressionsInPlace(place: Place): Expression[] {
  if (place.kind === 'variable') return [];
  if (place.kind === 'field') return expressionsInPlace(place.record);
  const { index } = place;
  const subscripts = index.kind === 'section' ? [index.first, index.last, index.step].filter((end) => !!end) : [index];
  return [...(place.kind === 'pointee' ? [place.pointer] : expressionsInPlace(place.array)), ...subscripts];
}

export function someExpression(expression: Expression, test: (expression: Expression) => boolean): boolean {
  return test(expression) || subexpressions(expression).some((part) => someExpression(part, test));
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
    subexpressions(expression).forEach(visitExpression);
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
