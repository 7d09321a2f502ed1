import type { Provenance } from './alias';
import { sourceOf } from './call-sites';
import type { RoutineModel } from './model/routine-model';
import type { Inquiry } from './questions';

/** What the rest of the program shows of a routine's pointers. It is asked only where the routine alone shows nothing. */
export function provenanceIn({ routine }: RoutineModel, inquiry: Inquiry): Provenance {
  return {
    separates(first, second) {
      const sources = [sourceOf(first), sourceOf(second)];
      const [passed, rest] = sources[0].parameter === undefined ? sources.toReversed() : sources;
      const partner = rest.parameter ?? rest.static;
      const isKnown = passed.parameter !== undefined && partner !== undefined && partner !== passed.parameter;
      if (isKnown && inquiry.ask('isApartAtCalls', routine, passed.parameter!, partner))
        return {
          rule: 'callers',
          grounds: `All calls of \`${routine.name}\` are in view, and none lets its arrays overlap.`,
        };
      return undefined;
    },
  };
}
