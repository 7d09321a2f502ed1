import { readdirSync, readFileSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';

/** The absolute path, with `/` on every system, as the analysis spells paths. */
export function absolutePath(...segments: string[]): string {
  return resolve(...segments).replaceAll(sep, '/');
}

/** Decodes UTF-8 and drops a byte-order mark, as editors do. */
export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

/** `undefined` unless it is a readable, regular file: an `#include` may name a folder, a pipe or a device. */
export function readTextIfFile(path: string): string | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readText(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The files in `folder` and `depth` levels below, in name order. Hidden, linked and unreadable folders are left out. */
export function* filesUnder(folder: string, depth = Infinity): Generator<string> {
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return;
  }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const path = `${folder.replace(/\/$/, '')}/${entry.name}`;
    if (!entry.isDirectory()) yield path;
    else if (depth > 0) yield* filesUnder(path, depth - 1);
  }
}
