import { statSync } from 'node:fs';
import { absolutePath, filesUnder } from '../host';
import { languageOfPath } from '../loops';
import type { LoopLanguage } from '../protocol/loops';
import { InputError } from './exit';

export interface Source {
  /** As the user spelled it. */
  path: string;
  language: LoopLanguage;
  bytes: number;
}

/** The source files that the paths name or hold, each once. */
export function findSources(paths: string[]): Source[] {
  const sources = paths.flatMap((path) => (isFolder(path) ? sourcesUnder(path) : [namedSource(path)]));
  if (sources.length === 0) throw new InputError(`${paths.join(', ')}: there are no source files here.`);
  return [...new Map(sources.map((source) => [absolutePath(source.path), source])).values()];
}

export function requireFolder(path: string): void {
  if (!isFolder(path)) throw new InputError(`${path}: there is no such folder.`);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function sourcesUnder(folder: string): Source[] {
  return [...filesUnder(folder)].flatMap((path) => {
    const language = languageOfPath(path);
    const stats = language && statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, language: language!, bytes: stats.size }] : [];
  });
}

export function namedSource(path: string): Source {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`${path}: there is no such file or folder.`);
  if (!stats.isFile()) throw new InputError(`${path}: this is not a regular file.`);
  const language = languageOfPath(path);
  if (language) return { path, language, bytes: stats.size };
  throw new InputError(
    `${path}: the extension is not that of C, C++, CUDA, Fortran, Python, JavaScript, TypeScript, Java or a scenario (.nt).`,
  );
}
