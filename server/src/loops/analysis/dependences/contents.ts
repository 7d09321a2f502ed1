// What is known of the values in an array: from `assume count[] <= 64`, and from the program's own assertions.
import { and, type Formula, unknownsOf } from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { encloses } from '../model/guards';
import { type Access, type LoopInstance, nestOf } from '../model/routine-model';
import type { CollisionQuestion } from './collision';
import { indexArrayName } from './index-array-names';
import type { PairSpace } from './pair-space';

export interface Premise {
  formula: Formula;
  text: string;
}

/** The loads among the unknowns from arrays that the loop does not change, by the arrays' names. */
export function loadsByArray(
  space: PairSpace,
  loop: LoopInstance,
  unknowns: Iterable<Unknown>,
): { name: string; loads: Unknown[] }[] {
  const arrays = new Map<string, { name: string; loads: Unknown[] }>();
  for (const unknown of new Set(unknowns)) {
    const { application, loadedFrom, name = '' } = space.symbols.info(unknown);
    if (!application || !loadedFrom || application.depth >= space.depth) continue;
    if (!arrays.has(application.key)) {
      const array = indexArrayName(space.model, loop, name, loadedFrom.location);
      if (!array) continue;
      arrays.set(application.key, { name: array, loads: [] });
    }
    arrays.get(application.key)!.loads.push(unknown);
  }
  return [...arrays.values()];
}

/** How a fact names every element: `count[]`, or `cells[].size`. */
export const everyElementOf = (name: string): string => (name.includes('[]') ? name : `${name}[]`);

/** What the user has stated or asserted that bears on a collision. */
export function premisesOf({ space, loop, facts, source, sink }: CollisionQuestion, formula: Formula): Premise[] {
  const elements = (): Map<string, Polynomial[]> => {
    const arrays = loadsByArray(space, loop, space.determinants([...unknownsOf(formula)].map(Polynomial.unknown)));
    return new Map(arrays.map(({ name, loads }) => [everyElementOf(name), loads.map(Polynomial.unknown)]));
  };
  const stated = facts.rangesIn(loop, elements);
  const asserted = loop.trace.assertions.flatMap(
    ({ guard, formula: claim, span, loop: around, time, callee }): Premise[] => {
      // One in a loop that the access is not in, or that has yet to be passed, says nothing of it.
      const covers = (access: Access): boolean =>
        time < access.time &&
        encloses(guard, access.guard) &&
        (around === null || nestOf(access.loop).includes(around));
      const parts = [...(covers(source) ? [claim] : []), ...(covers(sink) ? [space.secondFormula(claim)] : [])];
      if (parts.length === 0) return [];
      const text = callee ? `the assertions in \`${callee}\`` : space.model.textOf(span).replace(/;$/, '');
      return [{ formula: and(...parts), text }];
    },
  );
  return [...stated, ...asserted];
}
