import { type Routine, UNKNOWN } from '../../ir';
import type { Polynomial } from '../../math/polynomial';
import type { Value } from '../model/locations';
import type { RoutineModel } from '../model/routine-model';
import { run } from './calls';
import { advanceAll, isNewObject } from './pointers';
import { execute } from './statements';
import { type Environment, type Manner, Walk } from './walk';

export { RECURSIVE, type SizeLimit, TOO_LARGE } from './calls';
export { outlineOf, variablesNamedBy } from './outline';
export type { Threading } from './regions';
export { type Environment, type Manner, OutOfBudget, type Walk } from './walk';

/** A call passes the parameter at `position` a pointer `offset` elements past the one that it passes at `sameAs`. */
export interface SharedArgument {
  position: number;
  sameAs: number;
  offset: Polynomial;
}

export interface ModelManner extends Omit<Manner, 'summarises'> {
  shared?: readonly SharedArgument[];
}

/** The model knows nothing of the routine's callers. */
export function modelOf(
  routine: Routine,
  environment: Environment,
  { shared = [], ...manner }: ModelManner,
): RoutineModel {
  const { threading } = manner;
  const walk = new Walk(routine, environment, manner);
  for (const { position, sameAs, offset } of shared) {
    const [parameter, other] = [routine.parameters[position], routine.parameters[sameAs]];
    if (parameter.storage === 'reference') walk.frame.references.set(parameter.id, walk.locate(other));
    else walk.state.values.set(walk.baseOf(parameter), advanceAll(walk, walk.valueOf(walk.baseOf(other)), offset));
  }
  if (threading) threading.runRoutine(walk);
  else execute(walk, routine.body);
  return modelAfter(walk);
}

/** Walks to the routine's end, for its summary. `isNew`: the result is the only pointer to a new object. */
export function runAsCallee(
  routine: Routine,
  environment: Environment,
  manner: Manner,
): { walk: Walk; model: RoutineModel; result: Value; isNew: boolean } {
  const walk = new Walk(routine, environment, manner);
  const result = run(walk, routine, { name: routine.name, type: UNKNOWN });
  for (const base of walk.frame.locals.values()) if (base.variable!.storage === 'local') walk.state.values.delete(base);
  return { walk, model: modelAfter(walk), result, isNew: isNewObject(walk, result, 0) };
}

function modelAfter(walk: Walk): RoutineModel {
  const { semantics, textOf } = walk.environment;
  const { root: routine, symbols, trace, loops, calls, firstReentry, threadNumber, threadCount } = walk;
  const found = { routine, semantics, symbols, trace, loops, calls, firstReentry, threadNumber, threadCount, textOf };
  return { ...found, isReadOutside: () => false, isDeadOutside: () => false, work: 0 };
}
