// Compares the origins of two accesses.
import { type Address, hasEscapedKin, mayBeSamePath } from './heap';

/** The part of an access's way that lies in one object: `u[i][j]` on `double **u` has those in `u`, the table and a row. */
export interface Segment {
  /** Where the pointer that leads into it may point, and where the way may then end. */
  starts: Address[];
  ends: Address[];
  /**
   * Of the cells that this pointer was loaded from. `own`: each points at an object of its own. `swapped`: so they do at
   * any one time, but they may trade them.
   */
  sharing: 'own' | 'swapped' | 'shared';
}

export interface Origins {
  /** Equal for origins that say the same. */
  key: string;
  /** For each context of the routine. */
  contexts: Segment[][];
}

/** Whether other subscripts at any of the last `count` pointers on the way lead to other objects. */
export function hasDistinctRows({ contexts }: Origins, count: number): boolean {
  return contexts.every((segments) =>
    segments.slice(-count).every(({ sharing, starts }) => sharing === 'own' && starts.length > 0),
  );
}

/** Whether the last pointer on the way is, when it is loaded, in no other such cell. */
export const isUnshared = (origins: Origins | undefined): boolean =>
  origins !== undefined &&
  origins.contexts.every((segments) => segments.at(-1)!.sharing !== 'shared') &&
  origins.contexts.some((segments) => segments.at(-1)!.starts.length > 0);

/**
 * `apart`, or else in how many of their last segments the two keep step: if they share memory, the pointers into each
 * of those are equal. `byMember` says that each access stays inside the member that it names.
 */
export function compareOrigins(first: Origins, second: Origins, byMember: boolean): 'apart' | number {
  let inStep = Infinity;
  first.contexts.forEach((segments, at) => {
    const others = second.contexts[at];
    const [{ ends }, { ends: otherEnds }] = [segments.at(-1)!, others.at(-1)!];
    // A pointer that is null in this context leads to no access.
    const meets = ends.some((one) => otherEnds.some((other) => mayMeet(one, other, byMember)));
    if (meets) inStep = Math.min(inStep, segmentsInStep(segments, others));
  });
  const isKnown = [first, second].every(({ contexts }) =>
    contexts.some((segments) => segments.at(-1)!.ends.length > 0),
  );
  return !isKnown ? 0 : inStep === Infinity ? 'apart' : inStep;
}

const isOutside = ({ object }: Address): boolean => object.isOutside === true;

const hasEscaped = ({ object, isMovable }: Address, byMember: boolean): boolean =>
  isMovable || !byMember ? hasEscapedKin(object) : object.hasEscaped;

function mayMeet(first: Address, second: Address, byMember: boolean): boolean {
  if (isOutside(first) || isOutside(second)) return [first, second].every((each) => hasEscaped(each, byMember));
  // Elements that were handed on may be under any path of their new owner, and are part of it as a whole.
  const mayBeHandedOn = byMember ? first.isMovable && second.isMovable : first.isMovable || second.isMovable;
  const areKin = first.object.kin !== undefined && first.object.kin === second.object.kin;
  if (mayBeHandedOn && (areKin || [first, second].every(({ object }) => hasEscapedKin(object)))) return true;
  if (first.object !== second.object) return false;
  return !byMember || first.isCast || second.isCast || mayBeSamePath(first.path, second.path);
}

/** Two pointers to first elements are equal, or into different arrays. If equal, and in cells of their own, so are the cells. */
function segmentsInStep(first: Segment[], second: Segment[]): number {
  const isAtStart = ({ starts }: Segment): boolean =>
    starts.every(
      (start) => start.position === 'first' && start.path.length === 0 && !start.isVague && !isOutside(start),
    );
  for (let count = 0; ; count++) {
    const pair = [first.at(-1 - count), second.at(-1 - count)];
    if (!pair.every((segment) => segment && isAtStart(segment))) return count;
    if (!pair.every((segment) => segment!.sharing === 'own')) return count + 1;
  }
}
