// Tells of changes on disk: through the editor where it can watch, and through chokidar where it cannot.
import { type ClientCapabilities, DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import { isPlainlyWithin, PathWatcher } from '../../host/watcher';
import type { Server } from '../feature';
import { pathOf } from '../paths';

/** A path may be that of a folder, which stands for all that is or was in it. */
export class Watching {
  private editorWatches = false;
  private readonly watcher: PathWatcher;

  constructor(
    private readonly server: Server,
    onChange: (path: string) => void,
  ) {
    this.watcher = new PathWatcher(onChange);
    server.connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(({ uri }) => onChange(pathOf(uri))));
  }

  start({ workspace }: ClientCapabilities): void {
    this.editorWatches = workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false;
    // A folder that is renamed or deleted is one event, under a name that no narrower pattern would match.
    const watchers = [{ globPattern: '**/*' }];
    if (this.editorWatches)
      void this.server.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  }

  /** Follows the workspace's sources, and these files wherever they are, whether or not they exist. */
  follow(files: string[]): void {
    const { folders } = this.server.settings;
    const isSeenByEditor = (file: string): boolean => folders.some((folder) => isPlainlyWithin(file, folder));
    if (this.editorWatches)
      this.watcher.watch(
        [],
        files.filter((file) => !isSeenByEditor(file)),
      );
    else this.watcher.watch(folders, files);
  }
}
