// A project's files as they are on disk, or in the editor where they are open.
import { statSync } from 'node:fs';
import { type Archive, type FileTree, isWithin, languageOfPath } from '../loops';
import type { LoopLanguage, LoopOptions } from '../protocol/loops';
import { type BuildOptions, CompileCommands } from './compile-commands';
import { CompiledLanguages } from './compile-language';
import type { DiskCache } from './disk-cache';
import { absolutePath, filesUnder, readTextIfFile } from './files';

/** A home folder opened as a workspace must not be read to the end. */
const MAX_FILES_LISTED = 200_000;

export interface TreeOptions {
  /** The project: folders, and single files. */
  roots?: () => string[];
  /** What the user set for every file. Its include folders are searched for Fortran modules too. */
  given?: () => LoopOptions;
  /** The text in an editor, which wins over the disk's. */
  openText?: (absolutePath: string) => string | undefined;
  /** The compile_commands.json to use in place of the nearest. */
  database?: () => string | undefined;
  cache?: DiskCache;
}

export class DiskTree implements FileTree {
  readonly compileCommands = new CompileCommands();
  readonly languages = new CompiledLanguages(this.compileCommands);
  private readonly listings = new Map<string, string[]>();

  constructor(private readonly options: TreeOptions) {}

  readFile(path: string): string | undefined {
    return this.options.openText?.(absolutePath(path)) ?? readTextIfFile(path);
  }

  members(): string[] {
    return this.sourcesIn(this.options.roots?.() ?? [], Infinity);
  }

  nearby(folder: string): string[] {
    const included = this.options.given?.().includePaths ?? [];
    return this.listed([folder, ...included], () => [
      ...this.sourcesIn([folder], 0),
      ...this.sourcesIn(included, Infinity),
    ]);
  }

  languageOf(path: string): LoopLanguage | undefined {
    return this.languages.languageOf(path, this.options.database?.(), this.options.openText?.(absolutePath(path)));
  }

  /** The options for a file that is reported on. */
  buildOf(path: string, given: LoopOptions, database: string | undefined): BuildOptions {
    return this.languages.optionsFor(path, given, database, () => this.members());
  }

  optionsFor(path: string): LoopOptions {
    return this.compileCommands.optionsFor(path, this.options.given?.() ?? {}, this.options.database?.()).options;
  }

  remembered<T>(path: string, kind: string, work: () => T): T {
    const { cache, openText } = this.options;
    return cache && openText?.(path) === undefined ? cache.remembered(path, kind, work) : work();
  }

  archiveOf(path: string, dependencies: string[], manner: string): Archive | undefined {
    const { cache, openText } = this.options;
    const isEdited = [path, ...dependencies].some((file) => openText?.(absolutePath(file)) !== undefined);
    return isEdited ? undefined : cache?.archiveOf(path, dependencies, manner);
  }

  /** Says whether a source file, or a folder that may hold some, has come or gone at this path. */
  relist(path: string): boolean {
    const stats = statSync(path, { throwIfNoEntry: false });
    const isListed = (test: (file: string) => boolean): boolean =>
      [...this.listings.values()].some((files) => files.some(test));
    const hasMoved = stats?.isFile()
      ? languageOfPath(path) !== undefined && !isListed((file) => file === path)
      : stats?.isDirectory() || isListed((file) => isWithin(file, path));
    if (hasMoved) this.listings.clear();
    return hasMoved;
  }

  private sourcesIn(places: string[], depth: number): string[] {
    return this.listed([depth, ...places], () => {
      const files = new Set<string>();
      for (const place of places.map((each) => absolutePath(each))) {
        const isFile = statSync(place, { throwIfNoEntry: false })?.isFile();
        for (const file of isFile ? [place] : filesUnder(place, depth))
          if (files.add(file).size > MAX_FILES_LISTED) break;
      }
      return [...files].filter(languageOfPath);
    });
  }

  private listed(parts: (string | number)[], list: () => string[]): string[] {
    const key = parts.join('\n');
    if (!this.listings.has(key)) this.listings.set(key, list());
    return this.listings.get(key)!;
  }
}
