// Which of a project's files define a name. A folder is read only when a search gets that far.
import type { LoopLanguage, LoopOptions } from '../../protocol/loops';
import type { Archive } from '../analysis';
import { languageOfPath } from '../languages';
import { type Contents, contentsOf, type Family, familyOf } from './contents';

/** The disk, or the editor's buffers. Paths are absolute, with `/`. */
export interface FileTree {
  readFile(path: string): string | undefined;
  /** The project's files: the same array until one comes or goes. */
  members(): readonly string[];
  /** Further files that may hold a Fortran module for those in this folder: their neighbours, and include folders. */
  nearby(folder: string): readonly string[];
  /** The language that the build compiles a file as. */
  languageOf(path: string): LoopLanguage | undefined;
  /** How the build compiles a file, with what the user set. */
  optionsFor(path: string): LoopOptions;
  /** What `work` gives for the file, perhaps from an earlier run. */
  remembered<T>(path: string, kind: string, work: () => T): T;
  /** For a file that was just read, with these others and in this manner. */
  archiveOf?(path: string, dependencies: string[], manner: string): Archive | undefined;
}

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const isWithin = (path: string, place: string): boolean => path === place || path.startsWith(`${place}/`);
export const stemOf = (path: string): string => path.replace(/\.[^./]*$/, '');
/** Stands, among the names that a result rests on, for the files that need this one. */
export const needFor = (name: string): string => `need ${name}`;
/** Stands, among those names, for the files that include one that is called like this one. */
export const inclusionOf = (path: string): string => `include ${path.slice(path.lastIndexOf('/') + 1)}`;
const familyOfPath = (path: string): Family | undefined => familyOf(languageOfPath(path));
const NOTHING: Contents = { functions: [], modules: [], needs: [], hasMain: false };
const MAIN = 'main program';

/** The files of each folder. */
type Folders = Map<string, string[]>;
/** The files of the folders at each distance from one. */
type Rings = (string[][] | undefined)[];

export class ProjectFiles {
  private readonly contents = new Map<string, Contents>();
  /** For the files whose `main` is built only on request: their contents in this build, and the flags that settled it. */
  private readonly switched = new Map<string, { contents: Contents; defines: string }>();
  private readonly folders = new WeakMap<readonly string[], Record<Family, Folders>>();
  private readonly rings = new WeakMap<Folders, Map<string, Rings>>();
  private readonly languages = new WeakMap<object, LoopLanguage[]>();
  /** For the files of a folder, those that define each name. */
  private definitions = new WeakMap<string[], Map<string, string[]>>();

  constructor(readonly tree: FileTree) {}

  /** The nearest definition. Of two equally near we cannot tell which is built, so we give both. */
  findModule(name: string, fromPath: string): string | string[] | undefined {
    const places = [this.tree.nearby(folderOf(fromPath)), this.tree.members()];
    for (const paths of this.outwards(`module ${name}`, 'fortran', fromPath, places))
      if (paths.length > 0) return paths.length === 1 ? paths[0] : (this.variantFor(fromPath, paths) ?? paths);
    return undefined;
  }

  /**
   * Where a build chooses between `work.f90` and `work_blk.f90`, and likewise between `solve.f90` and `solve_blk.f90`
   * beside them, each goes with its like.
   */
  variantFor(caller: string, rivals: string[]): string | undefined {
    const [plain] = rivals.map(stemOf).sort((first, second) => first.length - second.length);
    if (!rivals.every((path) => stemOf(path).startsWith(plain))) return undefined;
    const suffixes = rivals.map((path) => stemOf(path).slice(plain.length));
    if (new Set(suffixes).size < suffixes.length) return undefined;
    const stems = new Set(this.tree.nearby(folderOf(caller)).map(stemOf));
    const own = stemOf(caller);
    const fitting = rivals.filter((_, at) => {
      const base = own.slice(0, own.length - suffixes[at].length);
      return own.endsWith(suffixes[at]) && suffixes.every((suffix) => stems.has(base + suffix));
    });
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /** The files that may define a function, in groups that are equally near, the nearest first. */
  mayDefine(name: string, family: Family, fromPath: string): Iterable<string[]> {
    return this.outwards(name, family, fromPath, [this.tree.members()]);
  }

  /** Whether any file includes one of this name. */
  mayBeIncluded(path: string): boolean {
    for (const ring of this.mayDefine(inclusionOf(path), 'c', path)) if (ring.length > 0) return true;
    return false;
  }

  languagesOf(family: Family): LoopLanguage[] {
    const folders = this.byFolder(this.tree.members())[family];
    if (!this.languages.has(folders))
      this.languages.set(folders, [...new Set(this.all(family).map((path) => languageOfPath(path)!))]);
    return this.languages.get(folders)!;
  }

  all(family: Family): string[] {
    return [...this.byFolder(this.tree.members())[family].values()].flat();
  }

  /** The nearest folder, at or above a file, that holds a `main`. With none, the file belongs to a library. */
  programFolderOf(path: string, family: Family): string | undefined {
    const folders = this.byFolder(this.tree.members())[family];
    for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder))
      if (this.definitionsIn(folders.get(folder) ?? []).has(MAIN)) return folder;
    return undefined;
  }

  /** Two files with a `main` are two programs, and so are two folders with one, unless the caller's is inside the other. */
  mayLink(caller: string, callee: string, family: Family): boolean {
    if (caller === callee) return true;
    if (this.contentsOf(caller).hasMain && this.contentsOf(callee).hasMain) return false;
    if (folderOf(caller) === folderOf(callee)) return true;
    const [own, other] = [caller, callee].map((path) => this.programFolderOf(path, family));
    return own === undefined || other === undefined || isWithin(own, other);
  }

  /** What other programs could take from these files. */
  offeredBy(paths: string[]): Set<string> {
    return new Set(
      paths.map((path) => this.contentsOf(path)).flatMap((contents) => (contents.hasMain ? [] : definedIn(contents))),
    );
  }

  /** Whether a file needs one of these names, and its own program has no definition: a test of another folder's code. */
  borrows(path: string, offered: Set<string>, family: Family): boolean {
    const isAtHome = (name: string): boolean => {
      for (const ring of this.mayDefine(name, family, path))
        if (ring.some((other) => this.mayLink(path, other, family))) return true;
      return false;
    };
    return this.contentsOf(path).needs.some((name) => offered.has(name) && !isAtHome(name));
  }

  /** Rereads a file that was edited. Gives the names for which a search may now end otherwise, or `undefined` for any. */
  reread(path: string): string[] | undefined {
    const before = this.contents.get(path);
    if (!before) return [];
    this.contents.delete(path);
    const after = this.scanned(path);
    const defined = differing(definedIn(before), definedIn(after));
    if (defined.length > 0) this.definitions = new WeakMap();
    const switchesOf = ({ mainSwitches, definedSwitches, includes }: Contents): string =>
      [mainSwitches, definedSwitches, this.switched.size > 0 && includes].join(';');
    if (before.hasMain !== after.hasMain || switchesOf(before) !== switchesOf(after)) return void this.forgetSwitches();
    const known = this.switched.get(path);
    if (known) known.contents = { ...after, hasMain: known.contents.hasMain };
    return [...defined, ...differing(before.needs, after.needs).map(needFor)];
  }

  /** Forgets all that is in a folder, or a file, that came or went. */
  forget(place: string): void {
    for (const path of this.contents.keys()) if (isWithin(path, place)) this.contents.delete(path);
    this.forgetSwitches();
  }

  /** For between analyses: the flags may now build another `main`. */
  rereadFlags(): void {
    for (const [path, { defines }] of this.switched)
      if ((this.tree.optionsFor(path).defines ?? []).join() !== defines) return this.forgetSwitches();
  }

  private forgetSwitches(): void {
    this.switched.clear();
    this.definitions = new WeakMap();
  }

  private *outwards(name: string, family: Family, from: string, places: (readonly string[])[]): Generator<string[]> {
    const around = places.map((place) => this.ringsAround(folderOf(from), this.byFolder(place)[family]));
    for (let away = 0; around.some((rings) => away < rings.length); away++) {
      const ring = around.flatMap((rings) => rings[away] ?? []);
      if (ring.length > 0) yield [...new Set(ring.flatMap((paths) => this.definitionsIn(paths).get(name) ?? []))];
    }
  }

  private ringsAround(centre: string, folders: Folders): Rings {
    const known = this.rings.get(folders) ?? this.rings.set(folders, new Map()).get(folders)!;
    if (!known.has(centre)) {
      const rings: Rings = [];
      for (const [folder, paths] of folders) (rings[distance(centre, folder)] ??= []).push(paths);
      known.set(centre, rings);
    }
    return known.get(centre)!;
  }

  private byFolder(paths: readonly string[]): Record<Family, Folders> {
    if (!this.folders.has(paths)) {
      const folders = { c: new Map<string, string[]>(), fortran: new Map<string, string[]>() };
      for (const path of paths) {
        const family = familyOfPath(path);
        if (family) append(folders[family], folderOf(path), path);
      }
      this.folders.set(paths, folders);
    }
    return this.folders.get(paths)!;
  }

  private definitionsIn(paths: string[]): Map<string, string[]> {
    if (!this.definitions.has(paths)) {
      const byName = new Map<string, string[]>();
      for (const path of paths) for (const name of definedIn(this.contentsOf(path))) append(byName, name, path);
      this.definitions.set(paths, byName);
    }
    return this.definitions.get(paths)!;
  }

  private contentsOf(path: string): Contents {
    const contents = this.scanned(path);
    if (!contents.mainSwitches) return contents;
    if (!this.switched.has(path)) {
      const { defines = [] } = this.tree.optionsFor(path);
      const defined = [...defines.map((define) => define.split('=')[0]), ...this.switchesDefinedIn(path)];
      const hasMain = contents.mainSwitches.some((name) => defined.includes(name));
      this.switched.set(path, { contents: { ...contents, hasMain }, defines: defines.join() });
    }
    return this.switched.get(path)!.contents;
  }

  /** By the file itself, or by one that has the name of what it includes. */
  private switchesDefinedIn(path: string): string[] {
    const reached = new Set([path]);
    const all = this.all('c');
    for (const each of reached)
      for (const name of this.scanned(each).includes ?? [])
        for (const header of all) if (header.endsWith(`/${name}`)) reached.add(header);
    return [...reached].flatMap((each) => this.scanned(each).definedSwitches ?? []);
  }

  private scanned(path: string): Contents {
    if (!this.contents.has(path)) {
      const family = familyOfPath(path);
      const scan = (): Contents => (family ? contentsOf(family, this.tree.readFile(path) ?? '') : NOTHING);
      this.contents.set(path, this.tree.remembered(path, 'contents', scan));
    }
    return this.contents.get(path)!;
  }
}

function definedIn({ functions, modules, includes = [], hasMain }: Contents): string[] {
  return [
    ...functions,
    ...modules.map((name) => `module ${name}`),
    ...includes.map(inclusionOf),
    ...(hasMain ? [MAIN] : []),
  ];
}

function differing(before: string[], after: string[]): string[] {
  const [first, second] = [new Set(before), new Set(after)];
  return [...before.filter((name) => !second.has(name)), ...after.filter((name) => !first.has(name))];
}

function append(lists: Map<string, string[]>, key: string, item: string): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Steps up to the common folder, doubled, and one more if the way then leads down. */
export function distance(from: string, to: string): number {
  const [here, there] = [from.split('/'), to.split('/')];
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return 2 * (here.length - shared) + (there.length > shared ? 1 : 0);
}
