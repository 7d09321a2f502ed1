import { randomUUID } from 'node:crypto';
import { CancellationTokenSource, type ExtensionContext, type TextDocument, Uri, workspace } from 'vscode';
import type { Counterexample } from '../../../server/src/protocol/check';
import { replayPage } from '../../../server/src/protocol/replay-page';
import {
  ENABLED_STEPS,
  type EnabledStepsResult,
  type RunRecipe,
  SIMULATE,
  type SimulateResult,
  STEPS_SCENARIO,
  type StepsScenarioResult,
  withBranch,
} from '../../../server/src/protocol/simulation';
import type { PropertyName, Trace } from '../../../server/src/protocol/trace';
import { eventCount } from '../../../server/src/protocol/trace-events';
import { MOST_TRACE_CHARACTERS, readTrace } from '../../../server/src/protocol/trace-file';
import type { ReplayRequest, ReplayState, Run } from '../../webview/replay/messages';
import { SCENARIO_LANGUAGE } from '../documents';
import { fileName, readText } from './files';
import { JobPanel, NO_JOB } from './job-panel';
import type { ServerJobs } from './server-jobs';
import type { Handlers } from './view-panel';

export class ReplayPanel extends JobPanel<ReplayState, ReplayRequest> {
  private origin: Run['origin'] = 'scenario';
  /** The property of the counterexample on show. */
  private refuted: PropertyName | undefined;
  /** Finding alternatives goes on beside the panel's job, and shows no progress. */
  private listing: CancellationTokenSource | undefined;

  protected readonly handlers: Handlers<ReplayRequest> = {
    ...this.jobHandlers,
    rerun: (request) =>
      this.origin === 'scenario' ? this.jobHandlers.rerun(request) : this.simulate(this.trace.recipe, null),
    revealLine: ({ line }) => this.revealLine(line),
    listAlternatives: ({ cursor }) => this.listAlternatives(cursor),
    branch: ({ cursor, choice }) => this.simulate(withBranch(this.trace.recipe, { cursor, choice }), cursor + 1),
    undoBranch: () => this.undoBranch(),
    saveScenario: () => this.saveSteps(),
    saveTrace: () => this.save('.trace.json', JSON.stringify(this.trace)),
    savePage: () => this.savePage(),
  };

  constructor(context: ExtensionContext, server: ServerJobs) {
    super(context, server, 'replay', { ...NO_JOB, run: null, alternatives: null });
    context.subscriptions.push(
      workspace.onDidSaveTextDocument((document) => this.isFollowing(document) && this.rerun(document)),
    );
  }

  openScenario(document: TextDocument): Promise<void> {
    this.origin = 'scenario';
    this.begin('Replay', document.uri);
    return this.rerun(document);
  }

  /** Opens at the step that breaks the property. */
  openCounterexample(source: Uri, { property, trace }: Counterexample): void {
    this.origin = 'counterexample';
    this.refuted = property;
    this.begin('Counterexample', source);
    this.present(trace, trace.violations.find((found) => found.property === property)?.cursor ?? eventCount(trace));
  }

  async openTraceFile(file: Uri): Promise<void> {
    if ((await workspace.fs.stat(file)).size > MOST_TRACE_CHARACTERS)
      throw new Error(`${fileName(file)} is larger than a trace can be (${MOST_TRACE_CHARACTERS / 1e6} MB).`);
    const result = readTrace(await readText(file));
    if (!result.ok) throw new Error(`${fileName(file)}: ${result.problems[0].message}`);
    this.origin = 'file';
    this.begin('Replay', file);
    this.present(result.trace, 0);
  }

  protected run(text: string): Promise<void> {
    return this.simulate({ text }, this.state.run ? null : 0);
  }

  private get trace(): Trace {
    return this.state.run!.trace;
  }

  private async simulate(recipe: RunRecipe, cursor: number | null): Promise<void> {
    const result = await this.request<SimulateResult>('Simulating…', SIMULATE, recipe);
    if (result) this.present(result.trace!, cursor);
  }

  private present(trace: Trace, cursor: number | null): void {
    this.listing?.cancel();
    this.update({ run: { id: randomUUID(), trace, origin: this.origin, cursor }, alternatives: null });
  }

  private async listAlternatives(cursor: number): Promise<void> {
    this.listing?.cancel();
    const { token } = (this.listing = new CancellationTokenSource());
    try {
      const result = await this.server.send<EnabledStepsResult>(
        ENABLED_STEPS,
        { recipe: this.trace.recipe, cursor },
        token,
      );
      if (!result.ok) throw new Error(result.problems[0].message);
      if (!token.isCancellationRequested) this.update({ alternatives: { cursor, steps: result.steps } });
    } catch (error) {
      if (token.isCancellationRequested) return;
      this.update({ alternatives: { cursor, steps: [] }, failure: (error as Error).message });
    }
  }

  private undoBranch(): Promise<void> {
    const { branches = [], ...recipe } = this.trace.recipe;
    return this.simulate({ ...recipe, branches: branches.slice(0, -1) }, branches.at(-1)?.cursor ?? null);
  }

  private async saveSteps(): Promise<void> {
    const { recipe } = this.trace;
    const branched = Boolean(recipe.branches?.length);
    if (this.origin === 'counterexample' && !branched) return this.saveScenario(`-${this.refuted}.nt`, recipe.text);
    const result = await this.request<StepsScenarioResult>('Writing the steps…', STEPS_SCENARIO, { recipe });
    if (result) await this.saveScenario(branched ? '-what-if.nt' : '-steps.nt', result.text);
  }

  private async savePage(): Promise<void> {
    const read = (name: string): Promise<string> =>
      readText(Uri.joinPath(this.context.extensionUri, 'dist', 'webview', name));
    const bundle = { script: await read('replay.js'), styles: await read('replay.css') };
    await this.save('.html', replayPage(this.trace, this.state.title, bundle));
  }

  /** A counterexample or a trace file has no document of its own, so its scenario opens in a new one. */
  private async revealLine(line: number): Promise<void> {
    const { text } = this.trace.recipe;
    const document =
      this.origin === 'scenario'
        ? await workspace.openTextDocument(this.source!)
        : (workspace.textDocuments.find((open) => open.getText() === text) ??
          (await workspace.openTextDocument({ language: SCENARIO_LANGUAGE, content: text })));
    await this.reveal(document, movedLine(text, document.getText(), line));
  }
}

/** Where a line is after unsaved edits: the nearest one that reads the same. */
function movedLine(before: string, after: string, line: number): number {
  const wanted = before.split(/\r?\n/)[line - 1];
  const matches = after.split(/\r?\n/).flatMap((text, index) => (text === wanted ? [index + 1] : []));
  return matches.sort((a, b) => Math.abs(a - line) - Math.abs(b - line)).at(0) ?? line;
}
