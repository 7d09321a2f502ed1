// What must be checked before code of two files, each read alone, is taken as one program.
import type { Call } from './expressions';
import type { Routine } from './program';
import type { Variable } from './storage';

/** How an argument is laid out, where no compiler checks that caller and callee agree. */
export interface ArgumentForm {
  type: string;
  /** The bytes of one element, if known. */
  size?: number;
  /** An `element` of an array may be taken for a scalar, or for the array that starts there. */
  shape: 'scalar' | 'element' | 'array';
}

export interface Linkage {
  /** The form that each parameter must be handed in; `null` if any will do. */
  takes: (ArgumentForm | null)[];
  /** It expects more than addresses, so only a caller that has its interface can call it. */
  needsInterface?: boolean;
  /** Why running its body never shows what a call does. */
  obstacle?: string;
}

/** Where a variable lies in storage that each file may divide in its own way, as Fortran's COMMON. */
export interface BlockPart {
  block: string;
  /** Each from its first byte up to, but not including, its end. */
  bytes: [number, number][];
  /** Parts that come from the same declarations do not overlap, even if their `bytes` are only bounds. */
  layout?: string;
}

/** Why the routine that a call names must not be taken for what the call does, if so. */
export function linkObstacle({ passes }: Call, { linkage, parameters }: Routine): string | undefined {
  if (linkage?.obstacle || !linkage || !passes) return linkage?.obstacle;
  if (linkage.needsInterface) return 'it needs an explicit interface, and the caller has none';
  if (passes.length !== linkage.takes.length) return 'the arguments do not match its parameters';
  const misfit = linkage.takes.findIndex((wanted, at) => !fits(passes[at], wanted));
  return misfit < 0 ? undefined : `its \`${parameters[misfit].name}\` is handed something of another type or rank`;
}

function fits(given: ArgumentForm | null, wanted: ArgumentForm | null): boolean {
  if (!given || !wanted) return true;
  const isSameSize = given.size === undefined || wanted.size === undefined || given.size === wanted.size;
  return given.type === wanted.type && isSameSize && (given.shape === 'element' || given.shape === wanted.shape);
}

/** Whether two variables with different ids may share memory, because two files lay one block out differently. */
export function shareBlock({ id, blockPart: first }: Variable, { id: otherId, blockPart: second }: Variable): boolean {
  if (!first || !second || id === otherId || first.block !== second.block) return false;
  if (first.layout !== undefined && first.layout === second.layout) return false;
  return first.bytes.some(([start, end]) => second.bytes.some(([from, to]) => start < to && from < end));
}
