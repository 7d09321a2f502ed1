// What was learnt about source files in earlier runs. Losing it costs only time, so its faults are no errors.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import envPaths from 'env-paths';
import { version } from '../../../package.json';
import { writeWhole } from './write';

/** A file this new could change again within one tick of its file system's clock, and keep its stamp. */
const SETTLED_MS = 2000;
/** A folder with less than this is read again sooner than its cache. */
const MIN_ENTRIES = 16;

type Shelf = Map<string, { stamp: string; value: unknown }>;

function stampOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && Date.now() - stats.ctimeMs > SETTLED_MS ? [stats.ino, stats.size, stats.ctimeMs].join() : undefined;
}

/** One file for each source folder. Entries made by another build of Tokenloop are not used. */
export class DiskCache {
  private readonly shelves = new Map<string, Shelf>();
  private readonly unsaved = new Set<string>();
  private readonly build = `${version},${Math.floor(statSync(__filename).mtimeMs / 60_000)}`;

  constructor(private readonly home = process.env.TOKENLOOP_CACHE ?? envPaths('tokenloop', { suffix: '' }).cache) {}

  remembered<T>(path: string, kind: string, work: () => T): T {
    const stamp = stampOf(path);
    if (stamp === undefined) return work();
    const shelf = this.shelfOf(dirname(path));
    const key = `${kind} ${basename(path)}`;
    if (shelf.get(key)?.stamp !== `${this.build},${stamp}`) {
      shelf.set(key, { stamp: `${this.build},${stamp}`, value: work() });
      this.unsaved.add(dirname(path));
    }
    return shelf.get(key)!.value as T;
  }

  save(): void {
    for (const folder of this.unsaved) {
      const shelf = this.shelfOf(folder);
      try {
        if (shelf.size >= MIN_ENTRIES) writeWhole(this.fileOf(folder), serialize(shelf));
      } catch {
        // A read-only home, or a full disk.
      }
    }
    this.unsaved.clear();
  }

  private shelfOf(folder: string): Shelf {
    if (!this.shelves.has(folder)) {
      try {
        this.shelves.set(folder, new Map(deserialize(readFileSync(this.fileOf(folder)))));
      } catch {
        this.shelves.set(folder, new Map());
      }
    }
    return this.shelves.get(folder)!;
  }

  private fileOf(folder: string): string {
    return join(this.home, createHash('sha256').update(folder).digest('hex').slice(0, 32));
  }
}
