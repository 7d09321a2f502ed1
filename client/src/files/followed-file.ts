import { type Disposable, RelativePattern, type TextDocument, Uri, workspace } from 'vscode';
import type { FileChange, FileChanges } from './changes';
import { fileName, fileOf, isWithin, relocated } from './locations';

/** A move made outside the editor arrives as a creation and a deletion, at most this far apart. */
const MOVE_MS = 2000;

/** `replaced`: it was changed on disk, deleted or made again. */
export type FileNews = 'moved' | 'edited' | 'saved' | 'replaced';

/** One file, followed through a rename of it or of its folder, a first save, a deletion and a re-creation. */
export class FollowedFile implements Disposable {
  isDeleted = false;
  /** Size and time of writing, which a move keeps. */
  private stamp: string | undefined;
  private creations: { uri: Uri; time: number }[] = [];
  /** Changes are handled one at a time, as some have to ask the disk. */
  private handled: Promise<void>;
  private ownWatcher: Disposable | undefined;
  private readonly subscription: Disposable;
  private isDisposed = false;

  constructor(
    private readonly changes: FileChanges,
    public uri: Uri,
    private readonly listener: (news: FileNews) => void,
  ) {
    this.handled = this.settleAt(uri);
    this.subscription = changes.onChange((change) => (this.handled = this.handled.then(() => this.handle(change))));
  }

  get name(): string {
    return fileName(this.uri);
  }

  is(uri: Uri): boolean {
    return !this.isDeleted && uri.toString() === this.uri.toString();
  }

  /** Undefined while it is deleted. */
  async document(): Promise<TextDocument | undefined> {
    await this.handled;
    if (this.isDeleted) return undefined;
    return workspace.openTextDocument(this.uri).then(undefined, () => undefined);
  }

  async existingDocument(): Promise<TextDocument> {
    const document = await this.document();
    if (!document) throw new Error(`${this.name} no longer exists.`);
    return document;
  }

  dispose(): void {
    this.isDisposed = true;
    this.subscription.dispose();
    this.ownWatcher?.dispose();
  }

  private async settleAt(uri: Uri): Promise<void> {
    const file = fileOf((this.uri = uri));
    const isOnDisk = file.scheme !== 'untitled';
    this.ownWatcher?.dispose();
    if (isOnDisk && !this.isDisposed && !workspace.getWorkspaceFolder(file))
      this.ownWatcher = this.changes.watch(new RelativePattern(Uri.joinPath(file, '..'), '*'));
    this.stamp = isOnDisk ? await stampOf(file) : undefined;
    this.isDeleted = isOnDisk && this.stamp === undefined;
  }

  private async handle(change: FileChange): Promise<void> {
    const time = Date.now();
    if (change.kind === 'created') this.creations.push({ uri: change.uri, time });
    while (this.creations.length > 0 && time - this.creations[0].time > MOVE_MS) this.creations.shift();
    const news = await this.newsOf(change);
    if (news && !this.isDisposed) this.listener(news);
  }

  private async newsOf(change: FileChange): Promise<FileNews | undefined> {
    const isUntitled = fileOf(this.uri).scheme === 'untitled';
    // The editor gives the name of a discarded draft to the next one.
    if (isUntitled && this.isDeleted) return undefined;
    if (change.kind === 'edited') return this.is(change.uri) ? 'edited' : undefined;
    if (change.kind === 'moved' && isWithin(this.uri, change.uri))
      return this.moveTo(relocated(this.uri, change.uri, change.to));
    if (!isWithin(this.uri, change.kind === 'moved' ? change.to : change.uri)) return undefined;

    const stamp = isUntitled ? undefined : await stampOf(fileOf(this.uri));
    const elsewhere = stamp === undefined && (await this.findMoved(change.uri));
    if (elsewhere) return this.moveTo(elsewhere);
    const isSame = !isUntitled && stamp === this.stamp;
    [this.stamp, this.isDeleted] = [stamp, stamp === undefined];
    return change.kind === 'saved' ? 'saved' : isSame ? undefined : 'replaced';
  }

  private async moveTo(uri: Uri): Promise<FileNews> {
    await this.settleAt(uri);
    return 'moved';
  }

  private async findMoved(deleted: Uri): Promise<Uri | undefined> {
    if (this.stamp === undefined) return undefined;
    for (const created of this.creations) {
      const candidate = relocated(this.uri, deleted, created.uri);
      if ((await stampOf(fileOf(candidate))) === this.stamp) return candidate;
    }
    return undefined;
  }
}

function stampOf(file: Uri): Thenable<string | undefined> {
  return workspace.fs.stat(file).then(
    ({ size, mtime }) => `${size} ${mtime}`,
    () => undefined,
  );
}
