// Joins a file to the rest of its program, as its build most plausibly does, and notes what that rested on.
import {
  type Archive,
  fileLinker,
  type Linker,
  mayRunMissingCode,
  outlineOf,
  type Scope,
  type Users,
} from '../analysis';
import {
  isLibraryFunction,
  isMain,
  mayHoldPointer,
  type PlacedRoutine,
  type Program,
  type Routine,
  type Variable,
} from '../ir';
import { visit } from '../ir/traverse';
import { type Family, MATH_MEDDLER } from './contents';
import { distance, folderOf, inclusionOf, needFor, type ProjectFiles, stemOf } from './files';
import type { Unit, Units } from './units';

/** A larger program is not read whole for the sake of one file, so nothing is drawn from its callers. */
const MAX_UNITS_IN_PROGRAM = 64;
/** More files than this define `main`, `init` or `f` in a folder of exercises. */
const MAX_RIVALS = 8;

/** The folders whose programs are not the only users of the code beside them. */
const TRIES_LIBRARY = /test|check|spec|example|sample|demo|tutorial|doc|bench|perf|fuzz|tool|util|contrib/i;

type Definition = ReturnType<Linker['definitionOf']>;

/** What an analysis read beyond its own file. */
export class Reads {
  readonly files = new Set<string>();
  /** The names whose definitions were searched for. */
  readonly names = new Set<string>();
}

export class ProjectLinker implements Linker {
  private readonly homes = new Map<Routine, Unit>();
  private readonly units = new Map<string, Unit | undefined>();
  private readonly linkers = new Map<Unit, Linker>();
  private readonly definitions = new Map<string, Definition>();
  private whole?: { units: Unit[] | undefined };

  constructor(
    private readonly root: Unit,
    private readonly family: Family,
    private readonly files: ProjectFiles,
    private readonly others: Units,
    private readonly reads: Reads,
  ) {
    this.adopt(root);
  }

  definitionOf(callee: string, from: Routine): Definition {
    const home = this.homeOf(from);
    const own = this.linkers.get(home)!.definitionOf(callee, from);
    if ((own && !('id' in own && own.isInline)) || !isExternal(callee)) return own;
    const key = `${callee}\n${home.path}`;
    if (!this.definitions.has(key)) this.definitions.set(key, this.search(callee, home.path));
    const found = this.definitions.get(key);
    if (!own || !found) return own ?? found;
    const areAlike = 'id' in own && 'id' in found && codeOf(own) === codeOf(found);
    return areAlike ? own : { unclear: 'it is `inline` here, and a call may run another definition instead' };
  }

  mathMeddlers(): Routine[] {
    const { root, files, family } = this;
    if (family !== 'c') return [];
    this.reads.names.add(MATH_MEDDLER);
    const others = [...files.mayDefine(MATH_MEDDLER, family, root.path)]
      .flat()
      .filter((path) => path !== root.path && !isHeader(path) && this.areLinked(path))
      .flatMap((path) => this.unitAt(path)?.program.routines ?? []);
    return [...this.linkers.get(root)!.mathMeddlers(), ...others.map(({ routine }) => routine)];
  }

  private areLinked(path: string, root = this.root): boolean {
    const { files, family } = this;
    return files.mayLink(root.path, path, family) || files.mayLink(path, root.path, family);
  }

  callersOf(routine: Routine): Users {
    const own = this.linkers.get(this.homeOf(routine))!.callersOf(routine);
    return this.across(routine, own, (linker) => linker.callersOf(routine));
  }

  usersOf(variable: Variable, from: Routine): Users {
    const own = this.linkers.get(this.homeOf(from))!.usersOf(variable, from);
    // Another file may lay a COMMON block out under other names.
    return variable.blockPart ? own : this.across(variable, own, (linker) => linker.usersOf(variable, from));
  }

  archiveOf(routine: Routine): Archive | undefined {
    return this.homeOf(routine).archive;
  }

  scope(): Scope {
    const units = this.tracedUnits()?.toSorted((one, other) => (one.path < other.path ? -1 : 1));
    if (!units?.every(({ program }) => program.unfollowedNames)) return this.linkers.get(this.root)!.scope();
    const scopes = units.map((unit) => this.linkers.get(unit)!.scope());
    const hidden = new Set(
      units.flatMap(({ program }) => [
        ...program.unfollowedNames!.filter((name) => !program.addressedNames?.includes(name)),
        ...[...calleesIn(program)].flatMap((id) => /^undeclared (.*)/.exec(id)?.[1] ?? []),
      ]),
    );
    const isHidden = (used: Routine | Variable): boolean =>
      hidden.has(trackedName(used)) || hidden.has(plainName(used.id));
    const routines = scopes.flatMap((scope) => scope.routines);
    const recompiled =
      isHeader(this.root.path) || this.isIncluded(this.root) ? recompiledIn(routines, this.root) : undefined;
    return {
      routines,
      isCalledUnseen: (routine) =>
        isMain(routine) ||
        recompiled?.has(routine.id) ||
        (!routine.allCallsInView && (isNameless(routine.id) || isHidden(routine))),
      isUsedUnseen: isHidden,
      overriders: units.flatMap(({ program }) => program.overriders ?? []),
    };
  }

  private unitsOfProgram(): Unit[] | undefined {
    return (this.whole ??= { units: isHeader(this.root.path) ? undefined : this.wholeProgram(this.root) }).units;
  }

  /**
   * The program in which the root's pointers are traced. Where another file includes the root, what is `static` in it has
   * other ids there, so it must have nothing of that kind; and all such files must belong to the program.
   */
  private tracedUnits(): Unit[] | undefined {
    const { root } = this;
    const isInHeader = this.family === 'c' && isHeader(root.path);
    if ((isInHeader || this.isIncluded(root)) && hasPrivateParts(root)) return undefined;
    const [first] = isInHeader ? this.includersOf(root.path) : [];
    const includer = first === undefined ? undefined : this.unitAt(first);
    const units = isInHeader ? includer && this.wholeProgram(includer) : this.unitsOfProgram();
    const included = [...(isInHeader ? [root] : []), ...(units?.filter((unit) => this.isIncluded(unit)) ?? [])];
    const isInProgram = (source: string): boolean => units?.some(({ path }) => path === source) ?? false;
    return included.every(({ path }) => this.includersOf(path).every(isInProgram)) ? units : undefined;
  }

  /** The source files that may include a file, directly or not. */
  private includersOf(path: string): string[] {
    const includers = new Set([path]);
    for (const included of includers) {
      this.reads.names.add(inclusionOf(included));
      for (const ring of this.files.mayDefine(inclusionOf(included), 'c', included))
        for (const includer of ring) includers.add(includer);
    }
    return [...includers].filter((each) => !isHeader(each));
  }

  /** A `main` is beside the file or above it; or in a small project anywhere, unless it only tries a library out. */
  private hasProgram(path: string): boolean {
    const { files, family } = this;
    if (files.programFolderOf(path, family) !== undefined) return true;
    const all = files.all(family);
    const isDriver = (other: string): boolean => {
      const folder = files.programFolderOf(other, family);
      const names = folder?.split('/').filter((name, at) => name !== path.split('/')[at]);
      return names !== undefined && !names.some((name) => TRIES_LIBRARY.test(name));
    };
    return all.filter((other) => !isHeader(other)).length <= MAX_UNITS_IN_PROGRAM && all.some(isDriver);
  }

  /** A file's own list is final if it is complete. Otherwise the whole program must be in view, and hide no use. */
  private across(used: Routine | Variable, own: Users, usersIn: (linker: Linker) => Users): Users {
    const [{ id }, written] = [used, trackedName(used)];
    if (own.isComplete || !isExternal(id) || isNameless(id) || plainName(id) === 'main') return own;
    const units = this.unitsOfProgram();
    if (!units || units.some((unit) => this.isIncluded(unit))) return own;
    const name = plainName(id);
    const hides = ({ program }: Unit): boolean =>
      (program.unfollowedNames?.some((each) => each === name || each === written) ?? true) ||
      calleesIn(program).has(`undeclared ${name}`);
    const lists = units.map((unit) => usersIn(this.linkers.get(unit)!).routines);
    const copies = units.flatMap(({ program }) => program.routines.filter(({ origin }) => origin === null));
    const isCopy = new Set(copies.map(({ routine }) => routine));
    const hiddenInHeaders = [...isCopy].filter((routine) => outlineOf(routine).callees.has(id));
    // A header's or a module's routine is in each unit that reaches it, and the first copy stands for all. But two files
    // that each define a name, as two programs do `main`, are two users.
    const seen = new Set<string>();
    const routines = [...new Set([...lists.flat(), ...hiddenInHeaders])].filter(
      (routine) => seen.size < seen.add(routine.id).size || !isCopy.has(routine),
    );
    return { routines, isComplete: !units.some(hides) };
  }

  /**
   * Every file that may be linked with the root, if that is a program and not a library: it has a `main`,
   * every file reads cleanly, and each function that they declare and call is defined in one of them.
   */
  private wholeProgram(root: Unit): Unit[] | undefined {
    const { files, family } = this;
    if (!this.hasProgram(root.path)) return undefined;
    const sources = files.all(family).filter((path) => path !== root.path && !isHeader(path));
    const own = new Set(sources.filter((path) => this.areLinked(path, root)));
    if (own.size >= MAX_UNITS_IN_PROGRAM) return undefined;
    const offered = files.offeredBy([root.path, ...own]);
    for (const name of offered) this.reads.names.add(needFor(name));
    const paths = sources.filter((path) => own.has(path) || files.borrows(path, offered, family));
    if (paths.length >= MAX_UNITS_IN_PROGRAM) return undefined;
    // One file that does not read cleanly settles it, so those that are cheap to read come first.
    const lengths = new Map(paths.map((path) => [path, files.tree.readFile(path)?.length ?? 0]));
    const shortestFirst = paths.toSorted((one, other) => lengths.get(one)! - lengths.get(other)!);
    if (!isClean(root) || !shortestFirst.every((path) => isClean(this.unitAt(path)))) return undefined;
    const units = [root, ...paths.map((path) => this.unitAt(path)!)];
    const defined = new Set(units.flatMap(({ program }) => program.routines.map(({ routine }) => routine.id)));
    const called = units.flatMap(({ program }) => [...calleesIn(program)]);
    // In C, MPI's own names start in capitals.
    const isOfLibrary = (name: string): boolean => isLibraryFunction(name) && !(family === 'c' && /^p?mpi_/.test(name));
    const names = new Set(units.flatMap(({ program }) => program.routines.map(({ routine }) => routine.name)));
    const addressed = units.flatMap(({ program }) => program.addressedNames ?? []);
    const isWhole =
      called.every((id) => defined.has(id) || !isExternal(id) || isOfLibrary(plainName(id))) &&
      addressed.every((name) => names.has(name) || isOfLibrary(name));
    return isWhole ? units : undefined;
  }

  /** The nearest definition to the caller's file; of several as near, the nearest to the root. */
  private search(callee: string, fromPath: string): Definition {
    const name = plainName(callee);
    this.reads.names.add(name);
    for (const ring of this.files.mayDefine(name, this.family, fromPath)) {
      const paths = ring.filter((path) => !isHeader(path) && this.files.mayLink(this.root.path, path, this.family));
      if (paths.length > MAX_RIVALS) return unclear(paths);
      const found = paths.flatMap((path) => {
        const placed = this.unitAt(path)?.program.routines.find(({ routine }) => routine.id === callee);
        const away = distance(folderOf(this.root.path), folderOf(path));
        return placed && placed.origin !== null ? [{ path, routine: placed.routine, away }] : [];
      });
      const nearest = found.filter(({ away }) => found.every((other) => away <= other.away));
      if (nearest.length === 0) continue;
      const chosen = this.chooseAmong(nearest, name, fromPath);
      if (!chosen) return unclear(nearest.map(({ path }) => path));
      const { path, routine } = chosen;
      const isAlike = this.unitAt(path)!.program.semantics.typedAliasing || !this.root.program.semantics.typedAliasing;
      return isAlike
        ? routine
        : { unclear: `${shortName(path)} is built without strict aliasing, and this file with it` };
    }
    return undefined;
  }

  /** The variant that goes with the caller; or the file named after the routine; or any of several copies. */
  private chooseAmong<Rival extends { path: string; routine: Routine }>(
    rivals: Rival[],
    name: string,
    fromPath: string,
  ): Rival | undefined {
    if (rivals.length === 1) return rivals[0];
    const paths = rivals.map(({ path }) => path);
    const variant = this.files.variantFor(fromPath, paths) ?? this.files.variantFor(this.root.path, paths);
    if (variant !== undefined) return rivals[paths.indexOf(variant)];
    const namesakes = rivals.filter(({ path }) => stemOf(path).toLowerCase().endsWith(`/${name.toLowerCase()}`));
    // Fortran's libraries keep each routine in a file of its name, and spare versions under other names.
    const isLibrary =
      this.family === 'fortran' && this.files.programFolderOf(this.root.path, this.family) === undefined;
    const [first, ...others] = isLibrary && namesakes.length > 0 ? namesakes : rivals;
    // Copies that call something might each reach a definition of their own.
    const isCopy = ({ routine }: Rival): boolean =>
      outlineOf(routine).callees.size === 0 && codeOf(routine) === codeOf(first.routine);
    return others.every(isCopy) ? first : undefined;
  }

  private homeOf(routine: Routine): Unit {
    return this.homes.get(routine) ?? this.root;
  }

  private unitAt(path: string): Unit | undefined {
    if (!this.units.has(path)) {
      const unit = this.others.at(path);
      for (const file of [path, ...(unit?.program.dependencies ?? [])]) this.reads.files.add(file);
      if (unit) this.adopt(unit);
      else this.units.set(path, undefined);
    }
    return this.units.get(path);
  }

  /** A test or a unity build may include a source file, and so use what is `static` in it. */
  private isIncluded({ path }: Unit): boolean {
    if (this.family !== 'c' || isHeader(path)) return false;
    this.reads.names.add(inclusionOf(path));
    return this.files.mayBeIncluded(path);
  }

  private adopt(unit: Unit): void {
    this.units.set(unit.path, unit);
    let isIncluded: boolean | undefined;
    this.linkers.set(
      unit,
      fileLinker(unit.program, () => (isIncluded ??= this.isIncluded(unit))),
    );
    for (const { routine } of unit.program.routines) if (!this.homes.has(routine)) this.homes.set(routine, unit);
  }
}

const isClean = (unit: Unit | undefined): boolean =>
  unit !== undefined &&
  unit.program.problems.every(({ kind }) => kind === 'missing-file') &&
  !mayRunMissingCode(unit.program);

/** The front ends put the file's path in the id of what is private to it, and a mark before what must not be linked. */
const isExternal = (id: string): boolean => !/^\?|^undeclared |^[^(]*\/[^(]*:/.test(id);

/** A `static` variable that may be written or hold a pointer; or, in a source file, a `static` function. */
function hasPrivateParts({ path, program }: Unit): boolean {
  const isPrivate = ({ id, constant, type }: Variable): boolean =>
    id.includes(`${path}:`) && (!constant || mayHoldPointer(type));
  return program.routines.some(
    ({ routine, origin }) =>
      (origin !== null && !isHeader(path) && !isExternal(routine.id)) ||
      [...outlineOf(routine).statics.values()].some(isPrivate),
  );
}

/**
 * The ids of an included file's routines whose text the program also compiles under another name, or for other types. Their
 * loops stand for those too, whose calls the verdict would not look at.
 */
function recompiledIn(routines: readonly Routine[], { program }: Unit): Set<string> {
  const own = program.routines.filter(({ origin }) => origin !== null).map(versionsOf);
  const ids = new Set(own.flat().map(({ id }) => id));
  const others = new Set(routines.filter(({ id, isPattern }) => !isPattern && !ids.has(id)).map(layoutOf));
  return new Set(
    own.filter((versions) => others.has(layoutOf(versions[0]))).flatMap((versions) => versions.map(({ id }) => id)),
  );
}

const versionsOf = ({ routine, instances }: PlacedRoutine): Routine[] =>
  instances?.each.map((one) => one.routine) ?? [routine];

/** Equal for routines that come from one text. */
function layoutOf({ length, body }: Routine): string {
  const loops: number[] = [];
  visit(body, { statement: (each) => void (each.kind === 'loop' && !each.hidden && loops.push(each.keyword.start)) });
  return `${length} ${loops.join()}`;
}

const trackedName = (used: Routine | Variable): string => ('trackedAs' in used && used.trackedAs) || used.name;

/** A lambda, or what is declared inside a function: no search for its name finds its uses. */
const isNameless = (id: string): boolean => id.includes('#');

/** `la::Vector<int>::at(i32)const` gives `at`, and `grid.size` gives `size`. A constructor or destructor gives its class. */
function plainName(id: string): string {
  if (/\boperator\b/.test(id)) return 'operator';
  return (
    /(\w*)(?:<[^(]*>)?(?:\(|$)/.exec(
      id.replace(/<[^<>()]*>(?=::)/g, '').replace(/::\((?:con|de)structor\)/, ''),
    )?.[1] ?? id
  );
}

/** What a header defines is reached through the files that include it. */
const isHeader = (path: string): boolean => /\.(?:h|hh|hpp|hxx|h\+\+|cuh|inl|ipp|tpp)$/i.test(path);

const shortName = (path: string): string => path.split('/').slice(-2).join('/');

/** A routine without its positions. It names what is private to its file by that file's path, so such copies differ. */
const codeOf = (routine: Routine): string =>
  JSON.stringify(routine, (key, value: unknown) =>
    /^(?:span|keyword|headerSpan|length|isInline|allCallsInView)$/.test(key)
      ? undefined
      : typeof value === 'bigint'
        ? `${value}`
        : value,
  );

function unclear(paths: string[]): Definition {
  const [first, second] = paths.map(shortName);
  const rivals = paths.length > 2 ? `${first}, ${second} and others` : `both ${first} and ${second}`;
  return { unclear: `${rivals} define it, and it is not clear which one is built with this file` };
}

function calleesIn({ routines }: Program): Set<string> {
  return new Set(routines.flatMap(({ routine }) => (routine.isPattern ? [] : [...outlineOf(routine).callees])));
}
