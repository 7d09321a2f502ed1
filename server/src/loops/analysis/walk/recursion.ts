// What can be said of a function that calls itself, without a summary.
import type { Expression, Place, Routine, Variable } from '../../ir';
import { visit } from '../../ir/traverse';
import { outlineOf } from './outline';

const known = new WeakMap<Routine, boolean>();

const isNumber = ({ type }: Variable): boolean => /^(?:integer|real|boolean)$/.test(type.kind);

function rootOf(place: Place): Variable | undefined {
  if (place.kind === 'pointee') return undefined;
  return place.kind === 'variable' ? place.variable : rootOf(place.kind === 'field' ? place.record : place.array);
}

/**
 * Whether it calls only itself, and works out a number from numbers with nothing but its own variables, as `fib` does.
 * By induction on the depth of the calls, it then reads its arguments and touches nothing else.
 */
export function isPureRecursion(routine: Routine): boolean {
  if (known.has(routine)) return known.get(routine)!;
  const { id, parameters, result, body } = routine;
  const { callees } = outlineOf(routine);
  let isPure = callees.size === 1 && callees.has(id) && parameters.every(isNumber) && (!result || isNumber(result));
  const isHarmless = (expression: Expression): boolean => {
    if (!('place' in expression)) return !/^(?:effect|opaque|runtime|allocate|input|escape)$/.test(expression.kind);
    const variable = rootOf(expression.place);
    if (!variable) return false;
    const isGiven = variable.constant || parameters.some((parameter) => parameter.id === variable.id);
    return variable.storage === 'local' || (expression.kind !== 'assign' && isGiven);
  };
  if (isPure)
    visit(body, {
      statement(statement) {
        const isForTasks = statement.kind !== 'region' || statement.directive.constructs[0].startsWith('task');
        isPure &&= statement.kind !== 'stop' && isForTasks && !(statement.kind === 'loop' && statement.unreadable);
      },
      expression: (expression) => void (isPure &&= isHarmless(expression)),
    });
  known.set(routine, isPure);
  return isPure;
}
