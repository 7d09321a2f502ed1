// The loop analysis's view of the file system, for the server and the command line alike.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Host } from '../loops';
import { absolutePath, readTextIfFile } from './files';
import { FortranModules } from './fortran-modules';

export { CompileCommands } from './compile-commands';
export { deferOptimisation } from './tuning';
export { absolutePath, filesUnder, readText } from './files';
export { isSameFile, writeWhole } from './write';

export interface NodeHostOptions {
  /** Folders to search for Fortran modules, besides that of the file that uses one. */
  roots?: () => string[];
  /** The text in an editor, which wins over the disk's. */
  openText?: (absolutePath: string) => string | undefined;
  /** Where the grammars are: by default, beside the running bundle. */
  wasmFolder?: string;
}

export class NodeHost implements Host {
  private readonly modules = new FortranModules((path) => this.readFile(path));

  constructor(private readonly options: NodeHostOptions = {}) {}

  readFile(path: string): string | undefined {
    return this.options.openText?.(absolutePath(path)) ?? readTextIfFile(path);
  }

  findModule(name: string, fromPath: string): string | undefined {
    const roots = (this.options.roots?.() ?? []).map((root) => absolutePath(root));
    return this.modules.find(name, absolutePath(fromPath), roots);
  }

  loadWasm(fileName: string): Promise<Uint8Array> {
    return readFile(join(this.options.wasmFolder ?? __dirname, fileName));
  }

  /** Takes note of a changed file, and says whether `findModule` may now answer differently. */
  updateModules(path: string): boolean {
    return this.modules.update(absolutePath(path));
  }
}
