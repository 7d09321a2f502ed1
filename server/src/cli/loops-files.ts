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

/** The source files that the paths name or hold, each once, and those of the paths that are folders. */
export function findSources(paths: string[]): { sources: Source[]; folders: string[] } {
  const folders = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  const sources = paths.flatMap((path) => (folders.includes(path) ? sourcesUnder(path) : [namedSource(path)]));
  if (sources.length === 0) throw new InputError(`${paths.join(', ')}: there are no source files here.`);
  return { sources: [...new Map(sources.map((source) => [absolutePath(source.path), source])).values()], folders };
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
