import type { Routine } from '../../ir';
import type { Polynomial } from '../../math/polynomial';
import type { RoutineModel } from '../model/routine-model';
import { advanceAll } from './pointers';
import type { Threading } from './regions';
import { execute } from './statements';
import { type Surroundings, Walk } from './walk';

export { outlineOf } from './outline';
export type { Surroundings } from './walk';

/** A call passes the parameter at `position` a pointer `offset` elements past the one that it passes at `sameAs`. */
export interface SharedArgument {
  position: number;
  sameAs: number;
  offset: Polynomial;
}

export function modelOf(
  routine: Routine,
  surroundings: Surroundings,
  shared: readonly SharedArgument[] = [],
  threading?: Threading,
): RoutineModel {
  const walk = new Walk(routine, surroundings, threading);
  for (const { position, sameAs, offset } of shared) {
    const [parameter, other] = [routine.parameters[position], routine.parameters[sameAs]];
    if (parameter.storage === 'reference') walk.frame.references.set(parameter.id, walk.locate(other));
    else walk.state.values.set(walk.baseOf(parameter), advanceAll(walk, walk.valueOf(walk.baseOf(other)), offset));
  }
  if (threading) threading.runRoutine(walk);
  else execute(walk, routine.body);
  const { semantics, provenance, textOf } = surroundings;
  const { symbols, trace, loops, calls, firstReentry, threadNumber, threadCount } = walk;
  return {
    routine,
    semantics,
    provenance,
    symbols,
    trace,
    loops,
    calls,
    firstReentry,
    threadNumber,
    threadCount,
    textOf,
    work: 0,
  };
}
