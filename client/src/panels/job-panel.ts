import { CancellationTokenSource, type TextDocument, type Uri, window } from 'vscode';
import type { Outcome } from '../../../server/src/protocol/simulation';
import type { JobRequest, JobState, SaveSvgRequest } from '../../webview/shared/messages';
import type { FileNews } from '../files/followed-file';
import { isWithin } from '../files/locations';
import { haveChanged, readUsed, type UsedFile, whereIs } from '../files/used-files';
import { reportingErrors, type Services } from '../services';
import { type Handlers, ViewPanel } from './view-panel';

export const NO_JOB: JobState = { title: '', progress: null, problems: [], failure: null, outdated: null };
const STOPPED = 'Stopped before it finished.';

export type Success<Result> = Extract<Result, { ok: true }>;

/** A scenario as it was when it was run. */
export interface Basis {
  text: string;
  used: UsedFile[];
}

/** What a panel shows, and what that was worked out from. */
export interface Answer<Content> extends Basis {
  content: Content;
}

/** A panel that shows what the language server made of a scenario. It runs one job at a time. */
export abstract class JobPanel<State extends JobState, Request extends { type: string }, Content> extends ViewPanel<
  State,
  Request,
  Answer<Content> | null
> {
  protected answer: Answer<Content> | null = null;
  /** What was last run, whether or not that gave an answer. */
  private tried: Basis | undefined;
  /** The files that have been edited since then. */
  private touched = new Set<string>();
  private comparisons = 0;
  private job: CancellationTokenSource | undefined;

  protected readonly jobHandlers: Handlers<JobRequest | SaveSvgRequest> = {
    stop: () => this.job?.cancel(),
    rerun: async () => this.rerun(await this.source!.existingDocument()),
    revealProblem: async ({ line }) => this.reveal(await this.source!.existingDocument(), line),
    saveSvg: ({ figure, svg }) => this.save(`-${figure}.svg`, svg),
  };

  constructor(services: Services, view: string, empty: State) {
    super(services, view, empty);
    const watcher = services.files.onChange(({ kind, uri }) => {
      if (this.state.progress && (kind === 'edited' || kind === 'changed')) this.touched.add(uri.toString());
      const used = [this.tried, this.answer].flatMap((basis) => basis?.used ?? []);
      if (this.source && used.some((file) => isWithin(whereIs(file, this.source!.uri), uri)))
        void reportingErrors(() => this.sourceChanged(kind === 'saved' ? 'saved' : 'edited'));
    });
    services.context.subscriptions.push(watcher);
  }

  /** Works out an answer for the scenario with `request`, and shows it. */
  protected abstract run(text: string): Promise<void>;
  /** Shows an answer, which may be one kept through a reload. */
  protected abstract show(answer: Answer<Content>): unknown;

  protected override begin(heading: string, source: Uri): void {
    this.forget();
    super.begin(heading, source);
    this.remember();
  }

  protected rerun(document: TextDocument): Promise<void> {
    this.tried = { text: document.getText(), used: [] };
    this.touched.clear();
    this.updateJob({ outdated: null, problems: [] });
    return this.run(this.tried.text).then(() => this.compare());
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

  protected sourceChanged(news: FileNews): Promise<void> {
    return news === 'saved' ? this.saved() : this.compare();
  }

  /** The scenario, or a file that it uses, was saved. */
  protected saved(): Promise<void> {
    return this.compare();
  }

  /** Says whether what is on show still belongs to the file's text. */
  protected async compare(): Promise<void> {
    const { source, tried } = this;
    if (!source) return;
    const shown = (this.state.progress ? tried : undefined) ?? this.answer ?? tried;
    const text = (await source.document())?.getText();
    const since = async (basis: Basis | undefined): Promise<JobState['outdated']> => {
      if (text === undefined) return 'deleted';
      if (basis && text.replaceAll('\r', '') !== basis.text.replaceAll('\r', '')) return 'changed';
      return basis && (await haveChanged(basis.used, source.uri)) ? 'uses a changed file' : null;
    };
    const comparison = ++this.comparisons;
    const [outdated, sinceTried] = await Promise.all([since(shown), since(tried)]);
    if (comparison !== this.comparisons || source !== this.source || tried !== this.tried) return;
    if (outdated !== this.state.outdated) this.updateJob({ outdated });
    if (sinceTried && this.state.problems.length > 0) this.updateJob({ problems: [] });
  }

  /** Runs the scenario. Gives nothing if that failed, which the view then shows, or if a newer job took its place. */
  protected async request<Result extends Outcome<object>>(
    message: string,
    method: string,
    params: object,
  ): Promise<Answer<Success<Result>> | undefined> {
    const tried = this.tried!;
    const result = await this.attempt<Result>(message, method, params);
    const used = await readUsed(result?.used);
    if (!result || tried !== this.tried) return undefined;
    // The server read each file as the job began.
    tried.used = used.map((file) => (this.touched.has(file.uri) ? { ...file, text: null } : file));
    if (result.ok) return { ...tried, content: result as Success<Result> };
    this.updateJob({ problems: result.problems });
    return undefined;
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
