import type { Program, Routine, Variable } from '../ir';
import { outlineOf } from './walk/outline';

/** The routines that call a routine, or name a variable. */
export interface Users {
  routines: readonly Routine[];
  /** Nothing else does: no file out of view, and no call through a pointer. */
  isComplete: boolean;
}

/**
 * What the analysis asks about the rest of the program. A cached result is checked by asking its questions again, so an
 * unchanged routine should stay the same object.
 */
export interface Linker {
  /** `unclear` completes "Cannot see what `f` reads and writes: …". */
  definitionOf(callee: string, from: Routine): Routine | { unclear: string } | undefined;
  callersOf(routine: Routine): Users;
  /** For a static variable that `from` names. If they are complete, it starts with no pointer in it. */
  usersOf(variable: Variable, from: Routine): Users;
}

/** Links a file by itself. */
export function fileLinker(program: Program): Linker {
  const definitions = new Map(program.routines.map(({ routine }) => [routine.id, routine]));
  const all = program.routines.flatMap(
    ({ routine, instances }) => instances?.each.map((one) => one.routine) ?? [routine],
  );
  return {
    definitionOf: (callee) => definitions.get(callee),
    callersOf: ({ id, allCallsInView = false }) => ({
      routines: all.filter((routine) => outlineOf(routine).callees.has(id)),
      isComplete: allCallsInView,
    }),
    usersOf: ({ id, name, internal }) => ({
      routines: all.filter((routine) => outlineOf(routine).statics.has(id)),
      isComplete: internal === true && program.unfollowedNames?.includes(name) === false,
    }),
  };
}
