import { Disposable, EventEmitter, type GlobPattern, type TextDocument, type Uri, workspace } from 'vscode';

/** `uri` may be a folder: renaming or deleting one gives a single change, and none for the files in it. */
export type FileChange =
  | { kind: 'moved'; uri: Uri; to: Uri }
  /** `edited` and `saved` happen in the editor, and `changed` on disk. */
  | { kind: 'created' | 'changed' | 'deleted' | 'edited' | 'saved'; uri: Uri };

/** All that happens to files, in the editor or on disk, as one stream for the panels and the Testing view. */
export class FileChanges implements Disposable {
  private readonly emitter = new EventEmitter<FileChange>();
  readonly onChange = this.emitter.event;
  /** For a file that has just been given the whole text of an untitled document, that document. */
  private readonly drafts = new WeakMap<TextDocument, TextDocument>();
  private readonly subscriptions = Disposable.from(
    this.emitter,
    this.watch('**/*'),
    workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) this.emitter.fire({ kind: 'moved', uri: oldUri, to: newUri });
    }),
    workspace.onDidChangeTextDocument(({ document }) => {
      this.noteDraft(document);
      this.emitter.fire({ kind: 'edited', uri: document.uri });
    }),
    workspace.onDidSaveTextDocument((document) => this.saved(document)),
    workspace.onDidCloseTextDocument(({ uri, isUntitled, isClosed }) => {
      // Choosing another language fires this too, for a document that stays open.
      if (isUntitled && isClosed) this.emitter.fire({ kind: 'deleted', uri });
    }),
  );

  /** The workspace is watched already; this adds files outside it. */
  watch(pattern: GlobPattern): Disposable {
    const watcher = workspace.createFileSystemWatcher(pattern);
    watcher.onDidCreate((uri) => this.emitter.fire({ kind: 'created', uri }));
    watcher.onDidChange((uri) => this.emitter.fire({ kind: 'changed', uri }));
    watcher.onDidDelete((uri) => this.emitter.fire({ kind: 'deleted', uri }));
    return watcher;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** The editor has no event for a first save: it copies the untitled text into the new file, and saves that. */
  private noteDraft(document: TextDocument): void {
    if (document.uri.scheme !== 'file') return;
    const draft = workspace.textDocuments.find(
      (other) => other.isUntitled && other.lineCount === document.lineCount && hasSameLines(other, document),
    );
    if (draft) this.drafts.set(document, draft);
  }

  private saved(document: TextDocument): void {
    const draft = this.drafts.get(document);
    this.drafts.delete(document);
    if (draft && !draft.isClosed) this.emitter.fire({ kind: 'moved', uri: draft.uri, to: document.uri });
    this.emitter.fire({ kind: 'saved', uri: document.uri });
  }
}

function hasSameLines(one: TextDocument, other: TextDocument): boolean {
  const [first, second] = [one, other].map((document) => document.getText().replaceAll('\r', ''));
  return first !== '' && first === second;
}
