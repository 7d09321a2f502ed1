import { realpathSync, statSync } from 'node:fs';
import nodePath, { type PlatformPath } from 'node:path';
import type { LoopLanguage, LoopOptions } from '../protocol/loops';
import { type CompilerFlags, mergeOptions, readCommand, splitCommand } from './compiler-flags';
import { readTextIfFile } from './files';

interface Entry {
  directory: string;
  file: string;
  arguments?: string[];
  command?: string;
}

export interface BuildOptions {
  options: LoopOptions;
  /** The compile_commands.json that was read. */
  database?: string;
  /** The other files that the flags came from. */
  responseFiles?: string[];
  /** Why it could not be used. */
  problem?: string;
}

/** The file system, which tests replace by that of another operating system. */
export interface Disk {
  path: PlatformPath;
  read(path: string): string | undefined;
  /** `undefined` if there is no such file. Otherwise it changes whenever the file does. */
  version(path: string): string | undefined;
  /** Without symbolic links. It throws if there is nothing at the path. */
  realPath(path: string): string;
}

const LOCAL_DISK: Disk = {
  path: nodePath,
  read: readTextIfFile,
  version(path) {
    try {
      const status = statSync(path, { throwIfNoEntry: false });
      return status?.isFile() ? `${status.ino} ${status.size} ${status.mtimeMs} ${status.ctimeMs}` : undefined;
    } catch {
      return undefined;
    }
  },
  realPath: realpathSync.native,
};

const FILE_NAME = 'compile_commands.json';

interface Database {
  version: string;
  /** With absolute paths. */
  entries: Entry[];
  /** By `keyOf` the file. */
  ofFile: Map<string, Entry>;
  /** For files with no entry, such as headers: an entry of each folder, and one that searches each include path. */
  ofFolder: Map<string, Entry>;
  ofIncludePath?: Map<string, Entry>;
}

/** Takes each file's flags from a compilation database. By default that is the nearest above, or in a `build` there. */
export class CompileCommands {
  private readonly cache = new Map<string, Database>();

  constructor(private readonly disk = LOCAL_DISK) {}

  /** Adds the file's flags to `given`, which wins. `stated` is the database, or the folder that holds it. */
  optionsFor(path: string, given: LoopOptions, stated?: string): BuildOptions {
    const database = this.databaseFor(path, stated);
    if (database === undefined) return { options: given };
    try {
      const listing = this.load(database);
      const entry = listing.ofFile.get(this.keyOf(path)) ?? this.nearestEntry(listing, path);
      if (!entry) return { options: given, database };
      const { options, responseFiles } = this.flagsOf(entry);
      return { options: mergeOptions(options, given), database, responseFiles };
    } catch (error) {
      return { options: given, database, problem: `Cannot use ${database}: ${(error as Error).message}` };
    }
  }

  /** The files that the database of `path` compiles; none if it cannot be used, which `optionsFor` reports. */
  sourcesFor(path: string, stated?: string): string[] {
    return this.consult(path, stated, ({ entries }) => [...new Set(entries.map(({ file }) => file))]) ?? [];
  }

  /** The language that the file's own entry compiles it as, where the command says so: `g++ a.c`, `-x c++`, `/TP`. */
  languageFor(path: string, stated?: string): LoopLanguage | undefined {
    return this.consult(path, stated, ({ ofFile }) => {
      const entry = ofFile.get(this.keyOf(path));
      return entry && this.flagsOf(entry).language;
    });
  }

  private consult<T>(path: string, stated: string | undefined, ask: (database: Database) => T): T | undefined {
    const database = this.databaseFor(path, stated);
    try {
      return database === undefined ? undefined : ask(this.load(database));
    } catch {
      return undefined;
    }
  }

  private absolute(...segments: string[]): string {
    const { path } = this.disk;
    return path.resolve(...segments).replaceAll(path.sep, '/');
  }

  /** Equal for two paths of one file: through symbolic links, and on Windows in any case. */
  private keyOf(written: string): string {
    const { path } = this.disk;
    const real = (absolute: string): string => {
      try {
        return this.disk.realPath(absolute);
      } catch {
        const folder = path.dirname(absolute);
        return folder === absolute ? absolute : path.join(real(folder), path.basename(absolute));
      }
    };
    const key = this.absolute(real(path.resolve(written)));
    return path.sep === '\\' ? key.toLowerCase() : key;
  }

  private *foldersAbove(path: string): Generator<string> {
    const { dirname } = this.disk.path;
    for (let inner = path; dirname(inner) !== inner; inner = dirname(inner)) yield dirname(inner);
  }

  private databaseFor(path: string, stated: string | undefined): string | undefined {
    const exists = (candidate: string): boolean => this.disk.version(candidate) !== undefined;
    if (stated !== undefined) {
      const inFolder = this.absolute(stated, FILE_NAME);
      return exists(stated) || (stated.endsWith('.json') && !exists(inFolder)) ? stated : inFolder;
    }
    for (const file of new Set([this.absolute(path), this.keyOf(path)]))
      for (const folder of this.foldersAbove(file)) {
        const found = [FILE_NAME, `build/${FILE_NAME}`].map((name) => this.absolute(folder, name)).find(exists);
        if (found) return found;
      }
    return undefined;
  }

  private flagsOf(entry: Entry): CompilerFlags {
    return readCommand(entry.arguments ?? splitCommand(entry.command ?? ''), {
      resolve: (path) => this.absolute(entry.directory, path),
      read: (path) => this.disk.read(path),
    });
  }

  /** A neighbour's entry, or else one whose include paths lead to the file. */
  private nearestEntry(database: Database, path: string): Entry | undefined {
    const folders = [...this.foldersAbove(this.keyOf(path))];
    const neighbour = database.ofFolder.get(folders[0]);
    if (neighbour) return neighbour;
    const searched = (database.ofIncludePath ??= this.byIncludePath(database.entries));
    return folders.map((folder) => searched.get(folder)).find((entry) => entry !== undefined);
  }

  private byIncludePath(entries: Entry[]): Map<string, Entry> {
    const written = new Map<string, Entry>();
    for (const entry of entries.toReversed()) {
      try {
        const { includePaths = [], quotedIncludePaths = [] } = this.flagsOf(entry).options;
        for (const folder of [...includePaths, ...quotedIncludePaths]) written.set(folder, entry);
      } catch {
        // Its own file reports the missing response file.
      }
    }
    return new Map([...written].map(([folder, entry]) => [this.keyOf(folder), entry]));
  }

  private load(path: string): Database {
    const version = this.disk.version(path);
    const cached = this.cache.get(path);
    if (cached && cached.version === version) return cached;
    const text = this.disk.read(path);
    if (version === undefined || text === undefined) throw new Error('there is no such file, or it cannot be read.');

    const listed: unknown = JSON.parse(text);
    if (!Array.isArray(listed) || !listed.every(isEntry)) {
      throw new Error('it must be a list of objects, each with "directory" and "file".');
    }
    const { dirname } = this.disk.path;
    const entries = listed.map((entry) => {
      const directory = this.absolute(dirname(path), entry.directory);
      return { ...entry, directory, file: this.absolute(directory, entry.file) };
    });
    const database: Database = { version, entries, ofFile: new Map(), ofFolder: new Map() };
    for (const entry of entries.toReversed()) {
      const key = this.keyOf(entry.file);
      database.ofFile.set(key, entry);
      database.ofFolder.set(dirname(key), entry);
    }
    this.cache.set(path, database);
    return database;
  }
}

function isEntry(value: Partial<Entry> | null): value is Entry {
  return typeof value?.directory === 'string' && typeof value.file === 'string';
}
