// Which of a project's files define or use a name. A folder is read only when a search gets that far.
import type { LoopOptions } from '../../protocol/loops';
import { languageOfPath } from '../languages';
import { type Contents, contentsOf, type Family, familyOf } from './contents';

/** The disk, or the editor's buffers. Paths are absolute, with `/`. */
export interface FileTree {
  readFile(path: string): string | undefined;
  /** The project's files: the same array until one comes or goes. */
  members(): readonly string[];
  /** Further files that may hold a Fortran module for those in this folder: their neighbours, and include folders. */
  nearby(folder: string): readonly string[];
  /** How the build compiles a file, over what the user set. */
  optionsFor(path: string, given: LoopOptions): LoopOptions;
  /** What `work` gives for the file, perhaps from an earlier run. */
  remembered<T>(path: string, kind: string, work: () => T): T;
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/'));
export const isWithin = (path: string, place: string): boolean => path === place || path.startsWith(`${place}/`);
const familyOfPath = (path: string): Family | undefined => familyOf(languageOfPath(path));
const NOTHING: Contents = { functions: [], modules: [], hasMain: false, names: '' };

export class ProjectFiles {
  private readonly contents = new Map<string, Contents>();
  private readonly folders = new WeakMap<readonly string[], Record<Family, Map<string, string[]>>>();
  /** For the files of a folder, those that define each name. */
  private definitions = new WeakMap<string[], Map<string, string[]>>();

  constructor(readonly tree: FileTree) {}

  /** The nearest definition. Of two equally near we cannot tell which is built, so we take neither. */
  findModule(name: string, fromPath: string): string | undefined {
    const places = [this.tree.nearby(folderOf(fromPath)), this.tree.members()];
    for (const paths of this.outwards(`module ${name}`, 'fortran', fromPath, places))
      if (paths.length > 0) return paths.length === 1 ? paths[0] : undefined;
    return undefined;
  }

  /** The files that may define a function, in groups that are equally near, the nearest first. */
  mayDefine(name: string, family: Family, fromPath: string): Iterable<string[]> {
    return this.outwards(name, family, fromPath, [this.tree.members()]);
  }

  thatName(name: string, family: Family): string[] {
    return this.all(family).filter((path) => this.contentsOf(path).names.includes(` ${name} `));
  }

  all(family: Family): string[] {
    return [...this.byFolder(this.tree.members())[family].values()].flat();
  }

  hasMain(path: string): boolean {
    return this.contentsOf(path).hasMain;
  }

  /** The files with a `main` in the same folder as this one. */
  mainsBeside(path: string, family: Family): string[] {
    const neighbours = this.byFolder(this.tree.members())[family].get(folderOf(path)) ?? [];
    return neighbours.filter((neighbour) => this.hasMain(neighbour));
  }

  /** Rereads a file that was edited. Gives the names for which a search may now end otherwise, or `undefined` for any. */
  reread(path: string): string[] | undefined {
    const before = this.contents.get(path);
    if (!before) return [];
    this.contents.delete(path);
    const after = this.contentsOf(path);
    const defined = differing(definedIn(before), definedIn(after));
    if (defined.length > 0) this.definitions = new WeakMap();
    if (before.hasMain !== after.hasMain) return undefined;
    return [...defined, ...differing(before.names.split(' '), after.names.split(' '))];
  }

  /** Forgets all that is in a folder, or a file, that came or went. */
  forget(place: string): void {
    for (const path of this.contents.keys()) if (isWithin(path, place)) this.contents.delete(path);
    this.definitions = new WeakMap();
  }

  private *outwards(name: string, family: Family, from: string, places: (readonly string[])[]): Generator<string[]> {
    const rings: string[][][] = [];
    for (const place of places)
      for (const [folder, paths] of this.byFolder(place)[family])
        (rings[distance(folderOf(from), folder)] ??= []).push(paths);
    for (const ring of rings.filter(Boolean))
      yield [...new Set(ring.flatMap((paths) => this.definitionsIn(paths).get(name) ?? []))];
  }

  private byFolder(paths: readonly string[]): Record<Family, Map<string, string[]>> {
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
    if (!this.contents.has(path)) {
      const family = familyOfPath(path);
      const scan = (): Contents => (family ? contentsOf(family, this.tree.readFile(path) ?? '') : NOTHING);
      this.contents.set(path, this.tree.remembered(path, 'contents', scan));
    }
    return this.contents.get(path)!;
  }
}

function definedIn({ functions, modules }: Contents): string[] {
  return [...functions, ...modules.map((name) => `module ${name}`)];
}

function differing(before: string[], after: string[]): string[] {
  const [first, second] = [new Set(before), new Set(after)];
  return [...before.filter((name) => !second.has(name)), ...after.filter((name) => !first.has(name))];
}

function append(lists: Map<string, string[]>, key: string, item: string): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Steps up to the common folder, doubled, and one more if the way then leads down. */
function distance(from: string, to: string): number {
  const [here, there] = [from.split('/'), to.split('/')];
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return 2 * (here.length - shared) + (there.length > shared ? 1 : 0);
}
