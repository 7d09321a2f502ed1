// The loop analysis's view of the file system, for the server and the command line alike.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ProjectFiles, type Workspace } from '../loops';
import { DiskTree, type TreeOptions } from './disk-tree';
import { absolutePath } from './files';

export { CompileCommands } from './compile-commands';
export { DiskCache } from './disk-cache';
export { deferOptimisation, leaveParsersUnoptimised, limitHeapGrowth, limitInlining } from './tuning';
export { absolutePath, filesUnder, readText, readTextIfFile } from './files';
export { isSameFile, writeWhole } from './write';

export interface NodeHostOptions extends TreeOptions {
  /** Where the grammars are: by default, beside the running bundle. */
  wasmFolder?: string;
}

export class NodeHost implements Workspace {
  readonly tree: DiskTree;
  readonly files: ProjectFiles;

  constructor(private readonly options: NodeHostOptions = {}) {
    this.tree = new DiskTree(options);
    this.files = new ProjectFiles(this.tree);
  }

  readFile(path: string): string | undefined {
    return this.tree.readFile(path);
  }

  findModule(name: string, fromPath: string): string | string[] | undefined {
    return this.files.findModule(name, absolutePath(fromPath));
  }

  loadWasm(fileName: string): Promise<Uint8Array> {
    return readFile(join(this.options.wasmFolder ?? __dirname, fileName));
  }
}
