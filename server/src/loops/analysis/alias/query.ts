import type { Semantics } from '../../ir';
import { objectLength } from '../model/locations';
import { inSameObject, lastFieldAt, type Reference } from './references';
import { type Alignment, respectsMembers, ruleFor, type RuleName, type Viewpoint } from './rules';

export type Alias =
  /** They share no memory. `grounds` cites what other functions contribute, in a sentence. */
  | { result: 'apart'; rule: RuleName; grounds?: string }
  /**
   * They name one object in the same way, so their subscripts and members decide. Where the way leads through pointers
   * in memory, as in `a[i][j]` on `double **a`, `rowsMayOverlap` says that unequal row subscripts prove nothing.
   */
  | { result: 'same'; rowsMayOverlap: boolean; grounds?: string; alignedAt?: Alignment }
  | { result: 'may-overlap'; grounds?: string; alignedAt?: Alignment };

const SAME: Alias = { result: 'same', rowsMayOverlap: false };

/** The one question about aliasing. Whatever no rule keeps apart may overlap. */
export function alias(first: Reference, second: Reference, view: Viewpoint): Alias {
  const isSame = inSameObject(first.location, second.location);
  if (isSame && objectLength(first.location) === 0) return SAME;
  const rule = ruleFor(first, second, view);
  if (rule) return isSame ? SAME : { result: 'apart', rule };
  const found = view.provenance?.separates(first, second);
  if (found && 'alignedAt' in found) return { result: 'may-overlap', ...found };
  if (found) return isSame ? { result: 'same', rowsMayOverlap: false, ...found } : { result: 'apart', ...found };
  const from = startOfWhole(first, view.semantics);
  const otherFrom = from < 0 ? -1 : startOfWhole(second, view.semantics);
  const isCast = first.location.base.castOf || second.location.base.castOf;
  const alignedAt: Alignment | undefined = otherFrom < 0 || isCast ? undefined : [from, otherFrom];
  return isSame ? { result: 'same', rowsMayOverlap: true, alignedAt } : { result: 'may-overlap', alignedAt };
}

/** Where the path enters an object or member that any other of its kind is either the same as, or apart from; or -1. */
function startOfWhole(reference: Reference, semantics: Semantics): number {
  const { location, type } = reference;
  if (semantics.wholeObjectReferences)
    return location.approximate || type.kind === 'aggregate' ? -1 : objectLength(location);
  return respectsMembers(reference, semantics) ? lastFieldAt(location) : -1;
}

/** Whether they may share memory in a way that comparing their subscripts would not show. */
export const mayOverlap = (answer: Alias): boolean =>
  answer.result === 'may-overlap' || (answer.result === 'same' && answer.rowsMayOverlap);
