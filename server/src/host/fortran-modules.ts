import { dirname } from 'node:path/posix';
import { languageOfPath } from '../loops';
import { filesUnder } from './files';

/** Nothing follows the name, which tells it from `module procedure p` and `module function f()`. */
const MODULE_STATEMENT = /^[ \t]*module[ \t]+([a-z]\w*)[ \t]*(?:$|[!;])/gim;

/** Which file defines which Fortran module. Folders are read when the first module is asked for. */
export class FortranModules {
  private readonly modulesByFile = new Map<string, string[]>();
  private readonly filesByModule = new Map<string, Set<string>>();
  private readonly searched = new Set<string>();

  constructor(private readonly readFile: (path: string) => string | undefined) {}

  /** The definition nearest to `fromPath`. Of two equally near we cannot tell which is built, so we take neither. */
  find(name: string, fromPath: string, roots: string[]): string | undefined {
    for (const root of roots) this.search(root, Infinity);
    this.search(dirname(fromPath), 0);
    const [first, second] = [...(this.filesByModule.get(name) ?? [])]
      .map((path) => ({ path, distance: distance(fromPath, path) }))
      .sort((a, b) => a.distance - b.distance);
    return first?.distance === second?.distance ? undefined : first.path;
  }

  /** Rereads a file that was edited, made or deleted, and says whether it now defines other modules. */
  update(path: string): boolean {
    if (this.searched.size === 0 || languageOfPath(path) !== 'fortran') return false;
    const before = this.modulesByFile.get(path) ?? [];
    const after = [...(this.readFile(path) ?? '').matchAll(MODULE_STATEMENT)].map(([, name]) => name.toLowerCase());
    for (const name of before) this.filesByModule.get(name)?.delete(path);
    for (const name of after)
      this.filesByModule.set(name, (this.filesByModule.get(name) ?? new Set<string>()).add(path));
    this.modulesByFile.set(path, after);
    return before.join() !== after.join();
  }

  private search(folder: string, depth: number): void {
    const key = `${depth} ${folder}`;
    if (this.searched.has(key)) return;
    this.searched.add(key);
    for (const path of filesUnder(folder, depth)) if (!this.modulesByFile.has(path)) this.update(path);
  }
}

/** Steps up to the common folder, doubled, and one more if the way then leads down. */
function distance(from: string, to: string): number {
  const [here, there] = [from, to].map((path) => dirname(path).split('/'));
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return 2 * (here.length - shared) + (there.length > shared ? 1 : 0);
}
