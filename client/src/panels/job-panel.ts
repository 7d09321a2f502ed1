import { CancellationTokenSource, type ExtensionContext, type TextDocument, type Uri, window, workspace } from 'vscode';
import type { Outcome } from '../../../server/src/protocol/simulation';
import type { JobRequest, JobState, SaveSvgRequest } from '../../webview/shared/messages';
import { fileName, saveAs, type Suffix } from './files';
import type { ServerJobs } from './server-jobs';
import { type Handlers, ViewPanel } from './view-panel';

export const NO_JOB: JobState = { title: '', progress: null, problems: [], failure: null, outdated: false };

/** A panel that shows what the language server made of a scenario. It runs one job at a time. */
export abstract class JobPanel<State extends JobState, Request extends { type: string }> extends ViewPanel<
  State,
  Request
> {
  /** The file that the panel was opened on; undefined while the panel is closed. */
  protected source: Uri | undefined;
  /** The text that the last job was given, while that came from the source's document. */
  private sourceText: string | undefined;
  private job: CancellationTokenSource | undefined;

  protected readonly jobHandlers: Handlers<JobRequest | SaveSvgRequest> = {
    stop: () => this.job?.cancel(),
    rerun: async () => this.rerun(await workspace.openTextDocument(this.source!)),
    revealProblem: async ({ line }) => this.reveal(await workspace.openTextDocument(this.source!), line),
    saveSvg: ({ figure, svg }) => this.save(`-${figure}.svg`, svg),
  };

  constructor(
    context: ExtensionContext,
    protected readonly server: ServerJobs,
    view: string,
    empty: State,
  ) {
    super(context, view, empty);
    const watcher = workspace.onDidChangeTextDocument(({ document }) => {
      if (!this.isFollowing(document)) return;
      const outdated = document.getText() !== this.sourceText;
      if (outdated !== this.state.outdated) this.updateJob({ outdated });
    });
    context.subscriptions.push(watcher);
  }

  protected abstract run(text: string): Promise<void>;

  protected begin(kind: string, source: Uri): void {
    this.abandonJob();
    this.source = source;
    this.sourceText = undefined;
    this.show(`${kind}: ${fileName(source)}`, { title: fileName(source) } as Partial<State>);
  }

  protected rerun(document: TextDocument): Promise<void> {
    this.sourceText = document.getText();
    this.updateJob({ outdated: false });
    return this.run(this.sourceText);
  }

  protected isFollowing(document: TextDocument): boolean {
    return this.sourceText !== undefined && document.uri.toString() === this.source?.toString();
  }

  /** Gives nothing if the job failed, which the view then shows, or if a newer job took its place. */
  protected async request<Result extends Outcome<object>>(
    message: string,
    method: string,
    params: object,
  ): Promise<Extract<Result, { ok: true }> | undefined> {
    this.abandonJob();
    const job = (this.job = new CancellationTokenSource());
    const report = (change: Partial<JobState>): void => void (this.job === job && this.updateJob(change));
    report({ progress: { message, share: null }, problems: [], failure: null });
    try {
      const result = await this.server.send<Result>(method, params, job.token, ({ done, total, message }) =>
        report({ progress: { message, share: total ? done / total : null } }),
      );
      report({ progress: null, problems: result.ok ? [] : result.problems });
      return this.job === job && result.ok ? (result as Extract<Result, { ok: true }>) : undefined;
    } catch (error) {
      const failure = job.token.isCancellationRequested ? 'Stopped before it finished.' : (error as Error).message;
      report({ progress: null, failure });
      return undefined;
    }
  }

  protected save(suffix: Suffix, contents: string): Promise<Uri | undefined> {
    return saveAs(this.source!, suffix, contents);
  }

  protected async saveScenario(suffix: `${string}.nt`, text: string): Promise<void> {
    const saved = await this.save(suffix, text);
    if (saved) await window.showTextDocument(saved, { viewColumn: this.editorColumn, preview: false });
  }

  /** Selects a line, leaving the keyboard with the panel. */
  protected async reveal(document: TextDocument, line: number): Promise<void> {
    await this.select(document, document.lineAt(Math.min(line, document.lineCount) - 1).range);
  }

  protected override closed(): void {
    this.abandonJob();
    this.source = this.sourceText = undefined;
    super.closed();
  }

  private abandonJob(): void {
    this.job?.cancel();
    this.job = undefined;
  }

  private updateJob(change: Partial<JobState>): void {
    this.update(change as Partial<State>);
  }
}
