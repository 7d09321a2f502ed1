// The variables that name sites. What each is drawn as follows from its type and its first values, never from its name.
import { type FieldValue, NIL, type Trace } from '../../../server/src/protocol/trace';
import type { TraceState } from '../../../server/src/trace';

const LOOKS = 4;

export interface Pointer {
  name: string;
  field: number;
  /** From 1. Its colour and its dashes. */
  look: number;
  /**
   * A `parent` names one site from the start, and so can span a tree. A `successor` starts empty everywhere, and
   * so links sites into a line as they come.
   */
  kind: 'parent' | 'successor' | 'set' | 'queue';
  /** It is drawn until the reader chooses otherwise. */
  isUsual: boolean;
}

export const valueAt = (
  { algorithm }: Trace,
  { values }: Pick<TraceState, 'values'>,
  site: number,
  field: number,
): FieldValue => values[site * algorithm.fields.length + field];

export function pointersOf(trace: Trace): Pointer[] {
  const pointers = trace.algorithm.fields.flatMap(({ name, type, valueType, role }, field) => {
    if (role === 'relation' || (type !== 'site' && type !== 'sites')) return [];
    const startsEmpty = trace.sites.every((_, site) => valueAt(trace, trace.snapshots[0], site, field) === NIL);
    const kind = type === 'sites' ? (valueType.kind as 'set' | 'queue') : startsEmpty ? 'successor' : 'parent';
    return [{ name, field, kind, isPlain: role === 'plain' } as const];
  });
  const usual = pointers
    .filter(({ kind, isPlain }) => isPlain && (kind === 'parent' || kind === 'successor'))
    .slice(0, 2);
  const ordered = [...usual, ...pointers.filter((pointer) => !usual.includes(pointer))];
  return ordered.map(({ name, field, kind }, at) => ({
    name,
    field,
    kind,
    look: (at % LOOKS) + 1,
    isUsual: at < usual.length,
  }));
}

/** The sites that one site's variable names. */
export function targetsOf(trace: Trace, state: TraceState, site: number, { field }: Pointer): number[] {
  return ([valueAt(trace, state, site, field)].flat() as number[]).filter((target) => target >= 0);
}

/** The name of the algorithm's first `relation`, which says who waits for whom. */
export const relationOf = ({ algorithm }: Trace): string | undefined =>
  algorithm.fields.find(({ role }) => role === 'relation')?.name;
