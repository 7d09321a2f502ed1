import { objectLength } from '../model/locations';
import { inSameObject, type Reference } from './references';
import { ruleFor, type RuleName, type Viewpoint } from './rules';

export type Alias =
  /** They share no memory. */
  | { result: 'apart'; rule: RuleName }
  /**
   * They name one object in the same way, so their subscripts and members decide. Where the way leads through pointers
   * in memory, as in `a[i][j]` on `double **a`, `rowsMayOverlap` says that unequal row subscripts prove nothing.
   */
  | { result: 'same'; rowsMayOverlap: boolean }
  | { result: 'may-overlap' };

const SAME: Alias = { result: 'same', rowsMayOverlap: false };
const SAME_BUT_FOR_ROWS: Alias = { result: 'same', rowsMayOverlap: true };
const MAY_OVERLAP: Alias = { result: 'may-overlap' };

/** The one question about aliasing. Whatever no rule keeps apart may overlap. */
export function alias(first: Reference, second: Reference, view: Viewpoint): Alias {
  const isSame = inSameObject(first.location, second.location);
  if (isSame && objectLength(first.location) === 0) return SAME;
  const rule = ruleFor(first, second, view);
  if (isSame) return rule ? SAME : SAME_BUT_FOR_ROWS;
  return rule ? { result: 'apart', rule } : MAY_OVERLAP;
}

/** Whether they may share memory in a way that comparing their subscripts would not show. */
export const mayOverlap = (answer: Alias): boolean =>
  answer.result === 'may-overlap' || (answer.result === 'same' && answer.rowsMayOverlap);
