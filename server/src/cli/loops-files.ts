import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { absolutePath, CompileCommands, filesUnder } from '../host';
import { familyOf, languageOfPath } from '../loops';
import type { LoopLanguage } from '../protocol/loops';
import { InputError } from './exit';

export interface Source {
  /** As the user spelled it. */
  path: string;
  language: LoopLanguage;
  /** The user chose the language, so the build is not asked. */
  isChosen?: boolean;
  bytes: number;
}

/** The source files that the paths name or hold, each once. */
export function findSources(paths: string[], chosen?: LoopLanguage): Source[] {
  const sources = paths.flatMap((path) => (isFolder(path) ? sourcesUnder(path, chosen) : [namedSource(path, chosen)]));
  if (sources.length === 0) throw new InputError(`${paths.join(', ')}: there are no source files here.`);
  return [...new Map(sources.map((source) => [absolutePath(source.path), source])).values()];
}

/** The files that the sources' compilation databases list. */
export function builtWith(sources: Source[], database: string | undefined): string[] {
  const commands = new CompileCommands();
  const oneInEachFolder = new Map(
    sources.filter(({ language }) => familyOf(language)).map(({ path }) => [dirname(path), path]),
  );
  return [...new Set([...oneInEachFolder.values()].flatMap((path) => commands.sourcesFor(path, database)))];
}

export function requireFolder(path: string): void {
  if (!isFolder(path)) throw new InputError(`${path}: there is no such folder.`);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** In a folder, the choice settles only what a name leaves open: C, C++ or CUDA. */
function sourcesUnder(folder: string, chosen?: LoopLanguage): Source[] {
  return [...filesUnder(folder)].flatMap((path) => {
    const language = languageOfPath(path);
    const stats = language && statSync(path, { throwIfNoEntry: false });
    const isChosen = familyOf(language) === 'c' && familyOf(chosen) === 'c';
    return stats?.isFile() ? [{ path, language: (isChosen ? chosen : language)!, isChosen, bytes: stats.size }] : [];
  });
}

export function namedSource(path: string, chosen?: LoopLanguage): Source {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`${path}: there is no such file or folder.`);
  if (!stats.isFile()) throw new InputError(`${path}: this is not a regular file.`);
  const language = chosen ?? languageOfPath(path);
  if (language) return { path, language, isChosen: chosen !== undefined, bytes: stats.size };
  throw new InputError(
    `${path}: the extension is not that of C, C++, CUDA, Fortran, Python, JavaScript, TypeScript, Java or a scenario (.nt). Say which it is with --language.`,
  );
}
