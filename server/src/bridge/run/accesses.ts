// The reads and writes in a loop block's IR, where a place is a variable or an element of one.
import { type Expression, type Place, type Statement, subexpressions, type Variable } from '../../loops/for-bridge';

export interface Access {
  place: Place;
  variable: Variable;
  isWrite: boolean;
}

export function variableOf(place: Place): Variable {
  return place.kind === 'element' ? variableOf(place.array) : (place as Place & { kind: 'variable' }).variable;
}

export function subscriptsOf(place: Place): Expression[] {
  return place.kind === 'element' ? [...subscriptsOf(place.array), place.index as Expression] : [];
}

export function accessesIn(expression: Expression): Access[] {
  const inner = subexpressions(expression).flatMap(accessesIn);
  if (expression.kind !== 'read' && expression.kind !== 'assign') return inner;
  const { place, kind } = expression;
  return [...inner, { place, variable: variableOf(place), isWrite: kind === 'assign' }];
}

/** Those of the statement itself, not of the statements inside it. */
export function ownAccesses(statement: Statement): Access[] {
  if (statement.kind === 'evaluate') return accessesIn(statement.expression);
  if (statement.kind === 'if') return accessesIn(statement.condition);
  if (statement.kind !== 'loop' || statement.header.kind !== 'range') return [];
  const { first, limit, step } = statement.header;
  return [first, limit, step].flatMap(accessesIn);
}
