import { isLibraryFunction, isMain, type Overrider, type Program, type Routine, type Variable } from '../ir';
import { type Outline, outlineOf } from './walk/outline';

/** The routines that call a routine, or name a variable. */
export interface Users {
  routines: readonly Routine[];
  /** Nothing else does: no file out of view, and no call through a pointer. */
  isComplete: boolean;
}

/** The routines that are in view together, and what other code can name. */
export interface Scope {
  routines: readonly Routine[];
  /** Other than by a call in view, or through a `literal` that names it. */
  isCalledUnseen(routine: Routine): boolean;
  isUsedUnseen(variable: Variable): boolean;
  /** Absent if there may be others. */
  overriders?: readonly Overrider[];
}

/** What is kept between runs for one source file. It holds plain data, and is empty again when `stamp` changes. */
export interface Archive {
  /** It changes with the file, all that the file reads, and its flags. */
  stamp: string;
  get(key: string): unknown;
  set(key: string, value: unknown): void;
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
  scope(): Scope;
  /** At least the routines that test `errno`, and those of other files that have the name of a math function. */
  mathMeddlers(): readonly Routine[];
  /** None for a routine of a file that is being judged or edited. */
  archiveOf?(routine: Routine): Archive | undefined;
}

/**
 * A missing header of the program's own may hold a macro or a function that names anything. A file that takes only values
 * from it, or calls only libraries, runs no such code. What Fortran includes changes the meaning of any name.
 */
export function mayRunMissingCode({ lacksOwnFiles = false, routines, semantics }: Program): boolean {
  const isUnknown = (id: string): boolean =>
    id.startsWith('undeclared ') && !isLibraryFunction(id.slice('undeclared '.length));
  const isSuspect = ({ isOpaque, callees }: Outline): boolean => isOpaque || [...callees].some(isUnknown);
  return lacksOwnFiles && (semantics.caseInsensitive || routines.some(({ routine }) => isSuspect(outlineOf(routine))));
}

/** Links a file by itself. If another file includes it, that one may use all that is private to it. */
export function fileLinker(program: Program, isIncluded = (): boolean => false): Linker {
  const definitions = new Map(program.routines.map(({ routine }) => [routine.id, routine]));
  const all = program.routines.flatMap(
    ({ routine, instances }) => instances?.each.map((one) => one.routine) ?? [routine],
  );
  return {
    definitionOf: (callee) => definitions.get(callee),
    callersOf: ({ id, allCallsInView = false }) => ({
      routines: all.filter((routine) => outlineOf(routine).callees.has(id)),
      isComplete: allCallsInView && !isIncluded(),
    }),
    usersOf: ({ id, name, internal }) => ({
      routines: all.filter((routine) => outlineOf(routine).statics.has(id)),
      isComplete: internal === true && program.unfollowedNames?.includes(name) === false && !isIncluded(),
    }),
    mathMeddlers: () => all.filter(({ errno }) => errno),
    scope() {
      const unfollowed = new Set(program.unfollowedNames);
      const isOpen = !program.unfollowedNames || mayRunMissingCode(program) || isIncluded();
      return {
        routines: all,
        isCalledUnseen: (routine) => !routine.allCallsInView || isMain(routine) || isIncluded(),
        isUsedUnseen: ({ name, internal }) =>
          isOpen || !internal || unfollowed.has(name) || unfollowed.has(name.toLowerCase()),
      };
    },
  };
}
