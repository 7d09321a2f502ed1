// A source file's place in its program: the other files, which of them are linked with it, and what was read of them.
import type { LoopLanguage } from '../../protocol/loops';
import { fileLinker, type Linker } from '../analysis';
import type { Program } from '../ir';
import { FRONT_ENDS } from '../languages';
import type { Host, Reader, SourceFile } from '../languages/front-end';
import { familyOf } from './contents';
import type { ProjectFiles } from './files';
import { ProjectLinker, type Reads } from './linker';
import { Units } from './units';

export { type FileTree, isWithin, ProjectFiles } from './files';
export { familyOf };
export { Reads } from './linker';
export { readSource } from './source';

/** With no `files`, each source is read alone, with its headers and modules. */
export interface Workspace extends Host {
  readonly files?: ProjectFiles;
}

export class Project {
  private readonly loading = new Map<LoopLanguage, Promise<unknown>>();
  private readonly readerMakers = new Map<LoopLanguage, () => Reader>();
  private readonly units?: Units;

  constructor(readonly workspace: Workspace) {
    this.units = workspace.files && new Units(workspace.files.tree, (language) => this.readerMakers.get(language)?.());
  }

  /** Loads the front end of a language, and of any other in the project that it links with. */
  async prepare(language: LoopLanguage): Promise<void> {
    const linked = familyOf(language) === 'c' ? (this.workspace.files?.languagesOf('c') ?? []) : [];
    for (const each of new Set([language, ...linked])) {
      const load = FRONT_ENDS[each];
      if (!load) throw new Error(`Loops in ${each} are not supported.`);
      const start = async (): Promise<unknown> =>
        this.readerMakers.set(each, await (await load())(this.workspace, each));
      await (this.loading.get(each) ?? this.loading.set(each, start()).get(each));
    }
  }

  /** For a language that has been prepared. */
  newReader(language: LoopLanguage): Reader {
    return this.readerMakers.get(language)!();
  }

  /** For one analysis of one version of a file. It adds to `reads` as it is asked. */
  linkerFor({ path, language }: SourceFile, program: Program, reads: Reads): Linker {
    const { files } = this.workspace;
    const family = familyOf(language);
    if (!files || !family) return fileLinker(program);
    this.units!.trim();
    files.rereadFlags();
    return new ProjectLinker({ path, program }, family, files, this.units!, reads);
  }

  /**
   * Takes note of an edited file, or of a file or folder that came or went. Gives a test for whether a search by some
   * analysis might now end otherwise.
   */
  changed(path: string, hasMoved: boolean): (language: LoopLanguage, searched: ReadonlySet<string>) => boolean {
    if (hasMoved) this.workspace.files?.forget(path);
    const names = hasMoved ? undefined : this.workspace.files?.reread(path);
    const movesModules = names?.some((name) => name.startsWith('module ')) ?? true;
    this.units?.changed(movesModules ? undefined : path);
    return (language, searched) =>
      familyOf(language) !== undefined &&
      (!names || (movesModules && language === 'fortran') || names.some((name) => searched.has(name)));
  }
}
