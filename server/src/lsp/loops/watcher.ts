import { type FSWatcher, watch } from 'node:fs';
import { dirname } from 'node:path';
import { absolutePath } from '../../host';

/**
 * Reports changes on disk beside the given files. It watches their folders, so it sees a missing header appear and
 * one replaced by renaming, and it needs nothing of the client, whose own watching stops at the workspace.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly onChange: (path: string) => void) {}

  watchOnly(files: string[]): void {
    const folders = new Set(files.map((file) => dirname(file)));
    for (const folder of this.watchers.keys()) if (!folders.has(folder)) this.stop(folder);
    for (const folder of folders) if (!this.watchers.has(folder)) this.start(folder);
  }

  private start(folder: string): void {
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) =>
        this.onChange(absolutePath(folder, name ?? '')),
      );
      this.watchers.set(
        folder,
        watcher.on('error', () => this.stop(folder)),
      );
    } catch {
      // An include path need not exist. The next analysis tries again.
    }
  }

  private stop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
