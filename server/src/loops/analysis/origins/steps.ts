import type { Place } from '../../ir';

/**
 * One move within an object. `enter`: to the first element of an array. `shift`: along an array, by any amount.
 * `movable`: among elements that can change owner. `union`: into members that share storage. `.x`: to the member `x`.
 */
export type Step = 'enter' | 'shift' | 'movable' | 'union' | `.${string}`;

/** From the record, the array or the pointer's target that the place is part of. */
export function stepsInto(place: Exclude<Place, { kind: 'variable' }>): Step[] {
  if (place.kind === 'field') return [place.union ? 'union' : `.${place.name}`];
  const steps: Step[] = place.kind === 'element' ? ['enter'] : [];
  if (place.index.kind !== 'integer' || place.index.value !== 0n || place.lower) steps.push('shift');
  if (place.movable) steps.push('movable');
  return steps;
}
