import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { LoopOptions } from '../protocol/loops';
import { absolutePath, readText } from './files';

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
  /** Why it could not be used. */
  problem?: string;
}

const FILE_NAME = 'compile_commands.json';

/** Takes each file's `-I`, `-D` and `-include` from a compilation database. */
export class CompileCommands {
  private readonly cache = new Map<string, { modified: number; entries: Map<string, Entry> }>();

  /** Adds the file's flags to `given`, which wins. By default the database is the nearest above, or in a `build` there. */
  optionsFor(path: string, given: LoopOptions, database = findDatabase(absolutePath(path))): BuildOptions {
    if (database === undefined) return { options: given };
    try {
      const file = absolutePath(path);
      const entries = this.entriesOf(database);
      const entry = entries.get(file) ?? entries.get(dirname(file));
      return { options: entry ? withFlags(given, entry) : given, database };
    } catch (error) {
      return { options: given, database, problem: `Cannot use ${database}: ${(error as Error).message}` };
    }
  }

  /** By file, and by folder too: a header has no entry, and borrows a neighbour's. */
  private entriesOf(database: string): Map<string, Entry> {
    const modified = statSync(database).mtimeMs;
    const cached = this.cache.get(database);
    if (cached?.modified === modified) return cached.entries;

    const listed: unknown = JSON.parse(readText(database));
    if (!Array.isArray(listed) || !listed.every(isEntry)) {
      throw new Error('it must be a list of objects, each with "directory" and "file".');
    }
    const entries = new Map<string, Entry>();
    for (const entry of listed.toReversed()) {
      const directory = absolutePath(dirname(database), entry.directory);
      const file = absolutePath(directory, entry.file);
      const located = { ...entry, directory };
      entries.set(file, located).set(dirname(file), located);
    }
    this.cache.set(database, { modified, entries });
    return entries;
  }
}

function isEntry(value: Partial<Entry> | null): value is Entry {
  return typeof value?.directory === 'string' && typeof value.file === 'string';
}

function findDatabase(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const candidates = [absolutePath(folder, FILE_NAME), absolutePath(folder, 'build', FILE_NAME)];
  return candidates.find(existsSync) ?? findDatabase(folder);
}

function withFlags(given: LoopOptions, entry: Entry): LoopOptions {
  const words = (entry.arguments ?? splitCommand(entry.command ?? '')).filter((word) => word !== '-Xclang');
  const flagPattern = /(^|[\\/-])cl(\.exe)?$/i.test(words[0])
    ? /^[-/](I|D|U|FI)(.*)/s
    : /^-(I|D|U|iquote|include$)(.*)/s;
  const includePaths = [...(given.includePaths ?? [])];
  const defines = new Map<string, string>();
  const forcedIncludes: string[] = [];
  const nameOf = (define: string): string => define.split(/[=(]/)[0];
  for (let i = 1; i < words.length; i++) {
    const [, flag, attached] = flagPattern.exec(words[i]) ?? [];
    if (!flag) continue;
    const value = attached || (words[++i] ?? '');
    const path = absolutePath(entry.directory, value);
    if (flag === 'D') defines.set(nameOf(value), value);
    else if (flag === 'U') defines.delete(value);
    else if (flag === 'include' || flag === 'FI') forcedIncludes.push(existsSync(path) ? path : value);
    else includePaths.push(path);
  }
  for (const define of given.defines ?? []) defines.set(nameOf(define), define);
  return {
    ...given,
    includePaths,
    defines: [...defines.values()],
    ...(forcedIncludes.length > 0 && { forcedIncludes }),
  };
}

/** Splits as a shell does, except that a backslash in a Windows path stays. */
function splitCommand(command: string): string[] {
  const unescape = (text: string): string => text.replace(/\\(["'\\ ()])/g, '$1');
  return (command.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/g) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\./g, (all, double, single) => single ?? unescape(double ?? all)),
  );
}
