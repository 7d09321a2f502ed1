// Names the walk's locations in the terms of the points-to analysis.
import type { Expression, Routine, Variable } from '../../ir';
import type { Location } from '../model/locations';
import type { RoutineModel } from '../model/routine-model';
import type { Step } from './steps';

const MAX_HOLDERS = 6;

/** `follow` goes through the pointer that is stored there. */
type Route = (Step | 'follow')[];

/** From a variable of `owner`, or from one of its calls or allocations. */
export interface Way {
  start: Variable | Expression;
  owner: Routine;
  /** A step on each line, so that equal routes are one value. */
  route: string;
}

export const stepsOf = (route: string): Route => route.split('\n').filter(Boolean) as Route;

/** An object with no name is reached from the expression that gave a pointer to it, or from a place that held one. */
export function wayTo({ symbols, semantics }: RoutineModel, location: Location): Way | undefined {
  if (!semantics.typedAliasing || semantics.noInteriorPointers) return undefined;
  let route = routeOf(location);
  let { base } = location;
  for (let count = 0; !base.variable; count++) {
    if (base.madeBy) return { start: base.madeBy, owner: base.owner, route: route.join('\n') };
    const info = base.pointer && symbols.infoOf(base.pointer);
    if (info?.resultOf)
      return { start: info.resultOf.call, owner: info.resultOf.caller, route: ['follow', ...route].join('\n') };
    const holder = info?.loadedFrom?.location ?? info?.heldIn ?? base.heldIn;
    if (!holder || holder.approximate || count === MAX_HOLDERS) return undefined;
    route = [...routeOf(holder), 'follow', ...route];
    ({ base } = holder);
  }
  return { start: base.variable, owner: base.owner, route: route.join('\n') };
}

function routeOf({ base, path }: Location): Route {
  return path.flatMap((step, at): Route => {
    if (step.kind !== 'index') return [step.kind === 'follow' ? 'follow' : step.union ? 'union' : `.${step.name}`];
    const isThroughPointer = at === 0 ? base.kind !== 'variable' : path[at - 1].kind === 'follow';
    return [
      ...(isThroughPointer ? [] : ['enter' as const]),
      ...(step.index.isZero ? [] : ['shift' as const]),
      ...(step.movable ? ['movable' as const] : []),
    ];
  });
}
