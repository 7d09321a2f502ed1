// A Fortran program may crash as soon as it is built for OpenMP, which moves all its local arrays to the stack.
import type { FileVersion } from '../program/file-version';
import { unlessRefused } from '../refusal';
import type { Edit } from '../text/edits';

/** A stack usually has 8 MB, for a routine and all those above it. */
const MAX_BYTES = 4_000_000;

export interface StackFix {
  offset: number;
  message: string;
  /** Absent if only the author can choose the cure. */
  edit?: Edit;
}

/** SAVE changes nothing in a main program. In a procedure it would, if threads called it. */
export function stackFixes({ reading, source }: FileVersion): StackFix[] {
  return reading.routines.flatMap(({ origin, routine: { isMain, largeLocals = [] } }) => {
    if (origin === null || largeLocals.reduce((sum, { bytes }) => sum + bytes, 0) <= MAX_BYTES) return [];
    return largeLocals.map(({ name, declaredUntil }) => {
      const end = origin + (declaredUntil ?? 0);
      const edit =
        isMain && declaredUntil ? unlessRefused(() => source.editor.directives.makeStatic(name, end)) : undefined;
      const message = edit
        ? `Add save for ${name}, which OpenMP would put on the stack`
        : `OpenMP puts \`${name}\` on the stack, where it may not fit. Make it allocatable, or raise \`ulimit -s\` and \`OMP_STACKSIZE\`.`;
      return { offset: source.lineAround(end).start, message, edit };
    });
  });
}
