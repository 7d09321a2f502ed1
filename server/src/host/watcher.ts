import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { isWithin, languageOfPath } from '../loops';
import { absolutePath } from './files';

/** Each costs the system a watch. */
const MAX_SOURCES = 20_000;
/** Links may lead in a circle. */
const MAX_LINKS = 8;
const SKIPPED = /\/(?:\.|node_modules(?:\/|$))/;

/** Whether watching `folder` surely sees this file: editors skip links and some folders. */
export function isPlainlyWithin(file: string, folder: string): boolean {
  if (!isWithin(file, folder) || SKIPPED.test(file.slice(folder.length))) return false;
  const existing = waysTo(file).find((path) => existsSync(path))!;
  if (!isWithin(existing, folder)) return false;
  return absolutePath(realpathSync(existing)) === absolutePath(realpathSync(folder) + existing.slice(folder.length));
}

/** The path and the folders above it, the deepest first. */
function waysTo(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...waysTo(dirname(path))];
}

/** Whether it was written since that time, or it, a folder above it or the target of a link among them came or went. */
function hasChangedSince(time: number, path: string, links = MAX_LINKS): boolean {
  const isRecent = (stats: Stats): boolean => stats.ctimeMs >= time;
  try {
    for (const step of waysTo(path).toReversed()) {
      const stats = lstatSync(step, { throwIfNoEntry: false });
      // A folder's time also moves with each new entry. If it was itself renamed, so does that of the one above.
      if (!stats) return isRecent(statSync(dirname(step)));
      if (isRecent(stats) && (step === path || (step !== dirname(step) && isRecent(statSync(dirname(step))))))
        return true;
      if (!stats.isSymbolicLink()) continue;
      const target = resolve(realpathSync(dirname(step)), readlinkSync(step), `.${path.slice(step.length)}`);
      return links > 0 && hasChangedSince(time, absolutePath(target), links - 1);
    }
    return false;
  } catch {
    return true;
  }
}

/** Watches the folders above each file too, and so follows it through their deletion, renaming and return. */
export class PathWatcher {
  private watcher?: FSWatcher;
  private folders = '';
  /** Nothing was read before this. */
  private readonly startedAt = Date.now();
  private readonly wanted = new Set<string>();
  private readonly unwatched = new Set<string>();

  constructor(private readonly onChange: (path: string) => void) {}

  /** From now on watches the sources under `folders`, and these files as well as those given before. */
  watch(folders: string[], files: string[]): void {
    const isSource = (path: string): boolean => !!languageOfPath(path) || path.endsWith('/compile_commands.json');
    const isCovered = (file: string): boolean => isSource(file) && folders.some((each) => isPlainlyWithin(file, each));
    const fresh = files.filter((file) => !this.wanted.has(file));
    fresh.forEach((file) => this.wanted.add(file));
    if (fresh.every(isCovered) && folders.join('\n') === this.folders) return;
    for (const path of [...fresh, ...(folders.join('\n') === this.folders ? [] : folders)]) this.unwatched.add(path);
    this.folders = folders.join('\n');

    const ways = [...this.wanted].filter((file) => !isCovered(file)).map(waysTo);
    const onTheWay = new Set(ways.flat());
    const sources = new Set<string>();
    const isWatched = (path: string, stats?: Stats): boolean => {
      if (onTheWay.has(path)) return true;
      if (!folders.some((folder) => isWithin(path, folder) && !SKIPPED.test(path.slice(folder.length)))) return false;
      return !stats || ((stats.isDirectory() || isSource(path)) && sources.add(path).size <= MAX_SOURCES);
    };
    const starts = ways.map((way) => way.find((path) => folders.includes(path)) ?? way.at(-1)!);
    this.restart([...new Set([...folders, ...starts])], isWatched);
  }

  private restart(starts: string[], isWatched: (path: string, stats?: Stats) => boolean): void {
    const earlier = this.watcher;
    const unwatched = [...this.unwatched];
    const recent = new Set<string>();
    const ignored = (given: string, stats?: Stats): boolean => {
      const path = absolutePath(given);
      if (!isWatched(path, stats)) return true;
      if (stats && (stats.isSymbolicLink() ? hasChangedSince(this.startedAt, path) : stats.ctimeMs >= this.startedAt))
        recent.add(path);
      return false;
    };
    const mayHaveChanged = (path: string): boolean =>
      [...recent].some((each) => isWithin(each, path)) || hasChangedSince(this.startedAt, path);
    this.watcher = watch(starts, { ignored, ignoreInitial: true })
      .on('all', (_, path) => this.onChange(absolutePath(path)))
      .on('ready', () => {
        void earlier?.close();
        // They were read before the watcher started, and may have changed meanwhile. A false alarm has them all read again.
        for (const path of unwatched) if (this.unwatched.delete(path) && mayHaveChanged(path)) this.onChange(path);
      })
      // A folder that may not be read holds nothing that was.
      .on('error', () => undefined);
  }
}
