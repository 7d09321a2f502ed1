// Whether running a callee's body on a call's arguments shows what the call does.
import type { ArgumentForm, Linkage } from '../../../ir';
import { sizeOf } from '../names/constants';
import {
  type Entity,
  finalisedIn,
  isAliasingDummy,
  isAssumedShape,
  isDeferred,
  isProcedure,
  rankOf,
  type TypeSpec,
  typeOf,
} from '../names/entities';
import type { Scope } from '../names/scope';
import type { Data } from './data';
import { returnedPointer } from './pointers';
import { type Actual, isElemental, mayMatch } from './procedures';

function obstacleInBody(callee: Scope): string | undefined {
  const { unit } = callee;
  if (unit.body.some(({ kind }) => kind === 'entry')) return 'it has ENTRY statements';
  const finalised = finalisedIn(callee);
  return finalised && `the type of its \`${finalised.spelling}\` runs procedures of its own`;
}

const isElement = ({ place }: Data): boolean => place.kind === 'element' || place.kind === 'pointee';

/** For a callee whose dummies are in view. */
export function obstacleIn(callee: Scope, ordered: (Actual | undefined)[]): string | undefined {
  const fits = (actual: Actual, dummy: Entity): boolean => {
    const { data, type, rank } = actual;
    if (isDeferred(dummy) && returnedPointer(actual)) return false;
    if (!data || isProcedure(dummy)) return true;
    if (!mayMatch(typeOf(dummy), type) || dummy.doubt) return false;
    if (isDeferred(dummy)) return data.holder !== undefined && isDeferred(data.entity);
    if (rankOf(dummy) === 0) return rank === 0 || isElemental(callee);
    return (rank > 0 || isElement(data)) && !isRecut(typeOf(dummy), type);
  };
  const misfit = callee.dummies.find((dummy, at) => dummy && ordered[at] && !fits(ordered[at], dummy));
  return obstacleInBody(callee) ?? (misfit && `its \`${misfit.spelling}\` is handed something of another type or rank`);
}

/** An array dummy with a length of its own cuts the actual's characters into other elements. */
const isRecut = (dummy: TypeSpec, actual: TypeSpec): boolean =>
  dummy.base === 'character' && dummy.length?.kind !== 'star' && (sizeOf(dummy) ?? NaN) !== sizeOf(actual);

const formIn = (type: TypeSpec, shape: ArgumentForm['shape']): ArgumentForm => ({
  type: type.name ?? type.base,
  size: type.base === 'character' && shape === 'scalar' ? undefined : sizeOf(type),
  shape,
});

/** For a callee of which nothing is known yet. */
export const formOf = ({ data, type, rank }: Actual): ArgumentForm | null =>
  data ? formIn(type, rank > 0 ? 'array' : isElement(data) ? 'element' : 'scalar') : null;

export function linkageOf(callee: Scope): Linkage {
  const { dummies, result } = callee;
  const isDescribed = (dummy: Entity | undefined): boolean =>
    dummy !== undefined &&
    (isDeferred(dummy) ||
      isAssumedShape(dummy) ||
      isAliasingDummy(dummy) ||
      ['optional', 'value'].some((word) => dummy.attributes.has(word)));
  const doubted = dummies.find((dummy) => dummy?.doubt);
  return {
    takes: dummies.map((dummy) =>
      dummy && !isProcedure(dummy) ? formIn(typeOf(dummy), dummy.dimensions ? 'array' : 'scalar') : null,
    ),
    needsInterface: [...dummies, result].some(isDescribed) || result?.dimensions !== undefined,
    obstacle: obstacleInBody(callee) ?? (doubted && `its \`${doubted.spelling}\` ${doubted.doubt}`),
  };
}
