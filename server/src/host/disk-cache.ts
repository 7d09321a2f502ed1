// What was learnt about source files in earlier runs. Losing it costs only time, so its faults are no errors.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import envPaths from 'env-paths';
import { version } from '../../../package.json';
import type { Archive } from '../loops';
import { writeWhole } from './write';

/** A file this new could change again within one tick of its file system's clock, and keep its stamp. */
const SETTLED_MS = 2000;
/** A folder with less than this is read again sooner than its cache. */
const MIN_ENTRIES = 16;
const MAX_BYTES = 100_000_000;
/** The folder may hold others' files too. */
const SHELF_NAME = /^[\da-f]{32}$/;

type Shelf = Map<string, { stamp: string; value: unknown }>;

function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    return Date.now() - stats.ctimeMs > SETTLED_MS ? [stats.ino, stats.size, stats.ctimeMs].join() : undefined;
  } catch {
    return 'unreadable';
  }
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** One file for what each source folder defines, and one for each source's summaries. Entries made by another build of Tokenloop are not used. */
export class DiskCache {
  private readonly shelves = new Map<string, Shelf>();
  /** For each shelf that has changed: the fewest entries that are worth saving. */
  private readonly unsaved = new Map<string, number>();
  private readonly build = `${version},${Math.floor(statSync(__filename).mtimeMs / 60_000)}`;
  /** Bytes that may be written before the folder's size is next looked at. */
  private allowance = 0;

  constructor(
    private readonly home = process.env.TOKENLOOP_CACHE ?? envPaths('tokenloop', { suffix: '' }).cache,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  remembered<T>(path: string, kind: string, work: () => T): T {
    const stamp = stampOf(path);
    if (stamp === undefined) return work();
    const shelf = this.shelfOf(dirname(path));
    const key = `${kind} ${basename(path)}`;
    if (shelf.get(key)?.stamp !== `${this.build},${stamp}`) {
      shelf.set(key, { stamp: `${this.build},${stamp}`, value: work() });
      this.unsaved.set(dirname(path), MIN_ENTRIES);
    }
    return shelf.get(key)!.value as T;
  }

  archiveOf(path: string, dependencies: string[], manner: string): Archive | undefined {
    const stamps = [path, ...dependencies].map(stampOf);
    if (stamps.includes(undefined)) return undefined;
    const stamp = digest(JSON.stringify([this.build, manner, path, dependencies, stamps]));
    return {
      stamp,
      get: (key) => (this.shelfOf(path).get(key)?.stamp === stamp ? this.shelfOf(path).get(key)!.value : undefined),
      set: (key, value) => {
        const shelf = this.shelfOf(path).set(key, { stamp, value });
        for (const [other, entry] of shelf) if (entry.stamp !== stamp) shelf.delete(other);
        this.unsaved.set(path, 1);
      },
    };
  }

  save(): void {
    for (const [place, fewest] of this.unsaved) {
      const shelf = this.shelfOf(place);
      if (shelf.size < fewest) continue;
      try {
        const bytes = gzipSync(serialize(shelf), { level: 1 });
        writeWhole(this.fileOf(place), bytes);
        if ((this.allowance -= bytes.length) < 0) this.prune();
      } catch {
        // A read-only home, a full disk, or another run that is pruning.
      }
    }
    this.unsaved.clear();
    // Or a run over thousands of files would hold the summaries of them all.
    this.shelves.clear();
  }

  /** Keeps the files that were written last, up to nine tenths of the limit. */
  private prune(): void {
    this.allowance = this.maxBytes / 10;
    let room = this.maxBytes - this.allowance;
    const files = readdirSync(this.home)
      .filter((name) => SHELF_NAME.test(name))
      .map((name) => ({ path: join(this.home, name), stats: statSync(join(this.home, name)) }));
    for (const { path, stats } of files.sort((one, other) => other.stats.mtimeMs - one.stats.mtimeMs))
      if ((room -= stats.size) < 0) rmSync(path, { force: true });
  }

  private shelfOf(place: string): Shelf {
    if (!this.shelves.has(place)) {
      try {
        this.shelves.set(place, new Map(deserialize(gunzipSync(readFileSync(this.fileOf(place))))));
      } catch {
        this.shelves.set(place, new Map());
      }
    }
    return this.shelves.get(place)!;
  }

  private fileOf(place: string): string {
    return join(this.home, digest(place));
  }
}
