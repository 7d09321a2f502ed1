import { CancellationTokenSource, type TextDocument, type Uri, window } from 'vscode';
import type { Outcome } from '../../../server/src/protocol/simulation';
import type { JobRequest, JobState, SaveSvgRequest } from '../../webview/shared/messages';
import type { FileNews } from '../files/followed-file';
import { type Handlers, ViewPanel } from './view-panel';

export const NO_JOB: JobState = { title: '', progress: null, problems: [], failure: null, outdated: null };
const STOPPED = 'Stopped before it finished.';

export type Success<Result> = Extract<Result, { ok: true }>;

/** What a panel shows, and the scenario's text that it was worked out from. */
export interface Answer<Content> {
  text: string;
  content: Content;
}

/** A panel that shows what the language server made of a scenario. It runs one job at a time. */
export abstract class JobPanel<State extends JobState, Request extends { type: string }, Content> extends ViewPanel<
  State,
  Request,
  Answer<Content> | null
> {
  protected answer: Answer<Content> | null = null;
  /** The text that was last run, whether or not that gave an answer. */
  private tried: string | undefined;
  private job: CancellationTokenSource | undefined;

  protected readonly jobHandlers: Handlers<JobRequest | SaveSvgRequest> = {
    stop: () => this.job?.cancel(),
    rerun: async () => this.rerun(await this.source!.existingDocument()),
    revealProblem: async ({ line }) => this.reveal(await this.source!.existingDocument(), line),
    saveSvg: ({ figure, svg }) => this.save(`-${figure}.svg`, svg),
  };

  /** Works out an answer for the scenario, and gives it to `setAnswer`. */
  protected abstract run(text: string): Promise<void>;
  /** Shows an answer, which may be one kept through a reload. */
  protected abstract show(answer: Answer<Content>): unknown;

  protected override begin(heading: string, source: Uri): void {
    this.forget();
    super.begin(heading, source);
    this.remember();
  }

  protected rerun(document: TextDocument): Promise<void> {
    this.tried = document.getText();
    this.updateJob({ outdated: null, problems: [] });
    return this.run(this.tried).then(() => this.compare());
  }

  protected setAnswer(answer: Answer<Content> | null): void {
    this.answer = answer;
    this.remember();
  }

  protected memento(): Answer<Content> | null {
    return this.answer;
  }

  protected async restore(answer: Answer<Content> | null): Promise<void> {
    this.answer = answer;
    if (answer) await this.show(answer);
    else this.updateJob({ failure: 'The window was reloaded before this had a result.' });
    await this.compare();
  }

  protected sourceChanged(_news: FileNews): Promise<void> {
    return this.compare();
  }

  /** Says whether what is on show still belongs to the file's text. */
  protected async compare(): Promise<void> {
    const { source } = this;
    const text = (await source?.document())?.getText();
    if (!source || source !== this.source) return;
    const isSame = (other: string | undefined): boolean => text?.replaceAll('\r', '') === other?.replaceAll('\r', '');
    const shown = (this.state.progress ? this.tried : undefined) ?? this.answer?.text ?? this.tried ?? text;
    const outdated = text === undefined ? 'deleted' : isSame(shown) ? null : 'changed';
    if (outdated !== this.state.outdated) this.updateJob({ outdated });
    if (this.state.problems.length > 0 && !isSame(this.tried)) this.updateJob({ problems: [] });
  }

  /** Runs the scenario. Gives nothing if that failed, which the view then shows, or if a newer job took its place. */
  protected async request<Result extends Outcome<object>>(
    message: string,
    method: string,
    params: object,
  ): Promise<Success<Result> | undefined> {
    const result = await this.attempt<Result>(message, method, params);
    if (result && !result.ok) this.updateJob({ problems: result.problems });
    return result?.ok ? (result as Success<Result>) : undefined;
  }

  /** As `request`, for work on the answer on show. Its problems are not the file's, so they are thrown. */
  protected async requestAside<Result extends Outcome<object>>(
    message: string,
    method: string,
    params: object,
  ): Promise<Success<Result> | undefined> {
    const result = await this.attempt<Result>(message, method, params);
    if (result && !result.ok) throw new Error(result.problems[0].message);
    return result as Success<Result> | undefined;
  }

  protected async saveScenario(suffix: `${string}.nt`, text: string): Promise<void> {
    const saved = await this.save(suffix, text);
    if (saved) await window.showTextDocument(saved, { viewColumn: this.editorColumn, preview: false });
  }

  /** Selects a line, counted from 1, leaving the keyboard with the panel. */
  protected async reveal(document: TextDocument, line: number): Promise<void> {
    await this.select(document, document.lineAt(Math.min(line, document.lineCount) - 1).range);
  }

  protected override closed(): void {
    this.forget();
    super.closed();
  }

  private async attempt<Result>(message: string, method: string, params: object): Promise<Result | undefined> {
    this.job?.cancel();
    const job = (this.job = new CancellationTokenSource());
    const report = (change: Partial<JobState>): void => void (this.job === job && this.updateJob(change));
    report({ progress: { message, share: null }, failure: null });
    try {
      const result = await this.services.server.send<Result>(
        method,
        { ...params, uri: this.source!.uri.toString() },
        job.token,
        ({ done, total, message }) => report({ progress: { message, share: total ? done / total : null } }),
      );
      report({ progress: null });
      return this.job === job ? result : undefined;
    } catch (error) {
      report({ progress: null, failure: job.token.isCancellationRequested ? STOPPED : (error as Error).message });
      return undefined;
    }
  }

  private forget(): void {
    this.job?.cancel();
    this.job = this.tried = undefined;
    this.answer = null;
  }

  private updateJob(change: Partial<JobState>): void {
    this.update(change as Partial<State>);
  }
}
