// C++ may build a temporary, or a local that is returned, in the object that it initialises. The walk takes the two for
// different objects, which is right only while no pointer to the first is kept.
import type { Assignment, Expression, Variable } from '../../ir';
import { isExposed } from '../alias';
import { type Base, isPointer, locationIn, type Value } from '../model/locations';
import { assign } from './expressions';
import { resolve } from './places';
import { obstruct } from './unseen';
import { only, type Walk } from './walk';

const REASON = 'Cannot follow a pointer into an object that is returned, or that initialises another';

export function assignElided(walk: Walk, assignment: Assignment): Value {
  const { obstructions } = walk;
  const value = assign(walk, { ...assignment, isElided: false }, undefined);
  for (const source of variablesGiving(assignment.value).map((variable) => walk.baseOf(variable))) {
    const holders = olderHoldersOf(walk, source);
    if (holders.length === 0 && !isExposed(source)) continue;
    holders.forEach((base) => walk.forget(base));
    walk.store([{ kind: 'everything' }]);
    obstruct(walk, REASON, [only(locationIn(source))], assignment.place.span);
  }
  // Code out of view may have kept the address of what it built.
  if (walk.obstructions > obstructions) walk.escape(resolve(walk, assignment.place).targets);
  return value;
}

function variablesGiving(value: Expression): Variable[] {
  if (value.kind === 'sequence') return variablesGiving(value.expressions.at(-1)!);
  if (value.kind === 'select') return [value.then, value.otherwise].flatMap(variablesGiving);
  const place = value.kind === 'read' ? value.place : undefined;
  return place?.kind === 'variable' && place.variable.storage === 'local' ? [place.variable] : [];
}

function olderHoldersOf(walk: Walk, source: Base): Base[] {
  return walk.state.values.keys(
    (base, value) =>
      base.madeAt < source.madeAt && isPointer(value) && value.some(({ location }) => location.base === source),
  );
}
