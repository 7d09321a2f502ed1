// Reads gcov's counts: its text (`a.c.gcov`) or its JSON (`a.gcov.json.gz`), of one file or several joined.
import { readFileSync } from 'node:fs';
import { dirname, normalize, resolve, sep } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { LineCounts } from '../loops';
import { InputError } from './exit';

/** By the source's path as gcov gives it, made absolute. */
export type Profile = Record<string, LineCounts>;

interface GcovJson {
  current_working_directory?: string;
  files: { file: string; lines: { line_number: number; count: number }[] }[];
}

export function readProfiles(paths: string[]): Profile {
  const profile: Profile = {};
  for (const path of paths) {
    let lines = 0;
    const add = (folder: string | undefined, source: string, line: number, count: number): void => {
      const counts = (profile[resolve(folder ?? dirname(path), source)] ??= {});
      counts[line] = (counts[line] ?? 0) + count;
      lines += Number(Number.isInteger(line) && count >= 0);
    };
    try {
      const bytes = readFileSync(path);
      const text = new TextDecoder().decode(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
      if (text.trimStart().startsWith('{')) readJson(text, add);
      else readListing(text, add);
    } catch (error) {
      throw new InputError(`${path}: cannot be read as gcov's output: ${(error as Error).message}`);
    }
    if (lines === 0)
      throw new InputError(`${path}: holds no counts. Give the .gcov or .gcov.json.gz file that gcov writes.`);
  }
  return profile;
}

type Add = (folder: string | undefined, source: string, line: number, count: number) => void;

function readJson(text: string, add: Add): void {
  // `gcov --stdout` prints one document after another, each from the start of a line.
  for (const document of text.trim().split(/(?<=\})\s*\n(?=\{)|(?<=\})(?=\{)/)) {
    const { files, current_working_directory: folder } = JSON.parse(document) as GcovJson;
    for (const { file, lines } of files)
      for (const { line_number: line, count } of lines) add(folder, file, line, count);
  }
}

const UNITS = ' kMGTPEZY';

function readListing(text: string, add: Add): void {
  let source: string | undefined;
  let last = 0;
  for (const row of text.split(/\r?\n/)) {
    const [, count, number, rest] = /^\s*(\S+?)\*?:\s*(\d+):(.*)$/.exec(row) ?? [];
    if (number === '0' && rest.startsWith('Source:')) [source, last] = [rest.slice('Source:'.length), 0];
    // The lines of a template come again for each instance, after their total.
    if (source === undefined || !(Number(number) > last)) continue;
    last = Number(number);
    const [, digits, unit] = /^([\d.]+)([kMGTPEZY]?)$/.exec(count) ?? [];
    if (count !== '-') add(undefined, source, last, digits ? Number(digits) * 1000 ** UNITS.indexOf(unit || ' ') : 0);
  }
}

/** The counts of the file, or else of the one source whose path ends most like its own: the run may have been elsewhere. */
export function countsFor(profile: Profile, path: string): LineCounts | undefined {
  const partsOf = (whole: string): string[] => normalize(whole).split(sep).reverse();
  const own = partsOf(resolve(path));
  const likeness = (other: string): number =>
    [...partsOf(other), undefined].findIndex((part, at) => part === undefined || part !== own[at]);
  const [best, next] = Object.keys(profile).sort((first, second) => likeness(second) - likeness(first));
  return likeness(best) > (next === undefined ? 0 : likeness(next)) ? profile[best] : undefined;
}
