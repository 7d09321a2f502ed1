import { randomUUID } from 'node:crypto';
import { CancellationTokenSource, commands, type TextDocument, Uri, workspace } from 'vscode';
import type { Counterexample } from '../../../server/src/protocol/check';
import { diagramOf, type DiagramOptions, MOST_DIAGRAM_STEPS, replayPage, toTikz } from '../../../server/src/replay';
import {
  ENABLED_STEPS,
  type EnabledStepsResult,
  type RunRecipe,
  SIMULATE,
  type SimulateResult,
  STEPS_SCENARIO,
  type StepsScenarioResult,
} from '../../../server/src/protocol/simulation';
import type { RuleDeclaration, Trace } from '../../../server/src/protocol/trace';
import { eventAt, eventCount, MOST_TRACE_CHARACTERS, readTrace, withBranch } from '../../../server/src/trace';
import type { ReplayRequest, ReplayState, Run } from '../../webview/replay/messages';
import type { FileNews } from '../files/followed-file';
import { fileName } from '../files/locations';
import { movedLine } from '../files/moved-lines';
import { whereIs } from '../files/used-files';
import { draftOf, openAlgorithm } from '../library';
import { readText, type Services } from '../services';
import { type Answer, type Basis, JobPanel, NO_JOB } from './job-panel';
import { RuleHighlight } from './rule-highlight';
import type { Handlers } from './view-panel';

/** Enough to make the run on show again: a trace is too large to keep through a reload. */
interface Replayed {
  id: string;
  origin: Run['origin'];
  /** Null while a trace file is shown as it was saved. */
  recipe: RunRecipe | null;
  /** The property that a counterexample breaks. */
  refuted?: string;
  induction?: Run['induction'];
}

export class ReplayPanel extends JobPanel<ReplayState, ReplayRequest, Replayed> {
  /** Finding alternatives goes on beside the panel's job, and shows no progress. */
  private listing: CancellationTokenSource | undefined;
  private readonly highlight = new RuleHighlight();

  protected readonly handlers: Handlers<ReplayRequest> = {
    ...this.jobHandlers,
    rerun: (request) => {
      if (this.origin === 'scenario') return this.jobHandlers.rerun(request);
      if (this.origin === 'file') return this.openTraceFile(this.source!.uri);
      const command = this.answer!.content.induction ? 'tokenloop.checkInduction' : 'tokenloop.checkInterleavings';
      return commands.executeCommand(command, this.source!.uri);
    },
    revealLine: ({ line }) => this.revealLine(line),
    revealRule: ({ rule }) => this.revealRule(this.trace.algorithm.rules[rule]),
    showStep: ({ cursor, reveals }) => this.showStep(cursor, reveals),
    listAlternatives: ({ cursor }) => this.listAlternatives(cursor),
    branch: ({ cursor, choice }) => this.vary(withBranch(this.trace.recipe, { cursor, choice }), cursor + 1),
    undoBranch: () => this.undoBranch(),
    saveScenario: () => this.saveSteps(),
    saveTikz: (window) => this.saveTikz(window),
    saveTrace: () => this.save('.trace.json', JSON.stringify(this.trace)),
    savePage: () => this.savePage(),
  };

  constructor(services: Services) {
    super(services, 'replay', { ...NO_JOB, run: null, alternatives: null });
    services.context.subscriptions.push(this.highlight);
  }

  openScenario(document: TextDocument): Promise<void> {
    this.begin('Replay', document.uri);
    return this.rerun(document);
  }

  /** Opens at the step that breaks the property. `checked` is the scenario that was checked. */
  openCounterexample(
    source: Uri,
    checked: Basis,
    { property, trace }: Counterexample,
    induction?: Run['induction'],
  ): Promise<void> {
    this.begin('Counterexample', source);
    const cursor = trace.violations.find((found) => found.property === property)?.cursor ?? eventCount(trace);
    this.present(
      checked,
      { origin: 'counterexample', recipe: trace.recipe, refuted: property, induction },
      trace,
      cursor,
    );
    return this.compare();
  }

  async openTraceFile(file: Uri): Promise<void> {
    const trace = await readTraceFile(file);
    this.begin('Replay', file);
    this.present({ text: '', used: [] }, { origin: 'file', recipe: null }, trace, 0);
  }

  protected async run(text: string): Promise<void> {
    const answer = await this.request<SimulateResult>('Simulating…', SIMULATE, { text });
    const trace = answer?.content.trace;
    if (trace) this.present(answer, { origin: 'scenario', recipe: trace.recipe }, trace, this.state.run ? null : 0);
  }

  protected async show({ content: { id, origin, recipe, induction } }: Answer<Replayed>): Promise<void> {
    const trace = recipe ? await this.simulate(recipe) : await readTraceFile(this.source!.uri);
    if (trace && this.answer?.content.id === id) this.update({ run: { id, trace, origin, induction, cursor: null } });
  }

  protected override async sourceChanged(news: FileNews): Promise<void> {
    if (this.origin !== 'file') return super.sourceChanged(news);
    if (news === 'saved' || news === 'replaced')
      this.update({ outdated: this.source!.isDeleted ? 'deleted' : 'changed' });
  }

  protected override async saved(): Promise<void> {
    return this.origin === 'scenario' ? this.rerun(await this.source!.existingDocument()) : this.compare();
  }

  /** A trace file is not opened as text: it may be very large. */
  protected override async compare(): Promise<void> {
    if (this.origin !== 'file') await super.compare();
  }

  protected override hidden(): void {
    this.highlight.clear();
  }

  private get origin(): Run['origin'] {
    return this.answer?.content.origin ?? 'scenario';
  }

  private get trace(): Trace {
    return this.state.run!.trace;
  }

  private present({ text, used }: Basis, replayed: Omit<Replayed, 'id'>, trace: Trace, cursor: number | null): void {
    const id = randomUUID();
    this.listing?.cancel();
    this.setAnswer({ text, used, content: { ...replayed, id } });
    this.update({
      run: { id, trace, origin: replayed.origin, induction: replayed.induction, cursor },
      alternatives: null,
    });
  }

  private async simulate(recipe: RunRecipe): Promise<Trace | undefined> {
    const result = await this.requestAside<SimulateResult>('Simulating…', SIMULATE, recipe);
    return result?.trace ?? undefined;
  }

  /** Shows the same scenario with other choices. */
  private async vary(recipe: RunRecipe, cursor: number | null): Promise<void> {
    const answer = this.answer!;
    const trace = await this.simulate(recipe);
    if (trace) this.present(answer, { ...answer.content, recipe }, trace, cursor);
    await this.compare();
  }

  private async listAlternatives(cursor: number): Promise<void> {
    this.listing?.cancel();
    const { token } = (this.listing = new CancellationTokenSource());
    try {
      const result = await this.services.server.send<EnabledStepsResult>(
        ENABLED_STEPS,
        { recipe: this.trace.recipe, cursor, uri: this.source!.uri.toString() },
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
    return this.vary({ ...recipe, branches: branches.slice(0, -1) }, branches.at(-1)?.cursor ?? null);
  }

  private async saveSteps(): Promise<void> {
    const { recipe } = this.trace;
    const branched = Boolean(recipe.branches?.length);
    if (this.origin === 'counterexample' && !branched)
      return this.saveScenario(`-${this.answer!.content.refuted}.nt`, recipe.text);
    const result = await this.requestAside<StepsScenarioResult>('Writing the steps…', STEPS_SCENARIO, { recipe });
    if (result) await this.saveScenario(branched ? '-what-if.nt' : '-steps.nt', result.text);
  }

  private async saveTikz({ first, last, clocks }: DiagramOptions): Promise<void> {
    const end = Math.min(last, first + MOST_DIAGRAM_STEPS, eventCount(this.trace));
    await this.save('-space-time.tex', toTikz(diagramOf(this.trace, this.state.title, { first, last: end, clocks })));
  }

  private showStep(cursor: number, reveals: boolean): void {
    const trace = this.state.run?.trace;
    if (!trace || cursor === 0 || cursor > eventCount(trace)) return this.highlight.clear();
    const rules = eventAt(trace, cursor - 1).rules.map((rule) => trace.algorithm.rules[rule]);
    this.highlight.show(
      rules.map((rule) => ({ rule, file: this.fileOf(rule), text: this.textOf(rule) })),
      reveals,
    );
  }

  /** Undefined for a text that is in no file of the user's. */
  private fileOf({ origin, source }: RuleDeclaration): Uri | undefined {
    if (origin === 'scenario') return this.origin === 'file' ? undefined : this.source!.uri;
    const used = origin === 'file' && this.answer!.used.find(({ path }) => path === source);
    return used ? whereIs(used, this.source!.uri) : undefined;
  }

  /** The whole text that the rule's line number counts in, unless it is the library's. */
  private textOf({ origin, source }: RuleDeclaration): string | undefined {
    const { text, files } = this.trace.recipe;
    if (origin === 'scenario') return this.origin === 'counterexample' ? this.answer!.text : text;
    return origin === 'file' ? files?.[source] : undefined;
  }

  private async revealRule(rule: RuleDeclaration): Promise<void> {
    const [file, text] = [this.fileOf(rule), this.textOf(rule)];
    if (text !== undefined) return this.revealIn(file, text, rule.line);
    await this.reveal(await openAlgorithm(this.services, rule.source), rule.line);
  }

  private async savePage(): Promise<void> {
    const read = (name: string): Promise<string> =>
      readText(Uri.joinPath(this.services.context.extensionUri, 'dist', 'webview', name));
    const bundle = { script: await read('replay.js'), styles: await read('replay.css') };
    await this.save('.html', replayPage(this.trace, this.state.title, bundle));
  }

  private revealLine(line: number): Promise<void> {
    return this.revealIn(this.origin === 'scenario' ? this.source!.uri : undefined, this.trace.recipe.text, line);
  }

  /** Shows a line of `text` as it now stands in `file`. What a trace file holds has no file, and opens as a new one. */
  private async revealIn(file: Uri | undefined, text: string, line: number): Promise<void> {
    const document = !file
      ? await draftOf(text)
      : await (file === this.source!.uri ? this.source!.existingDocument() : workspace.openTextDocument(file));
    const moved = movedLine(text, document.getText(), line - 1);
    if (moved === undefined) throw new Error(`Line ${line} has been deleted since this run.`);
    await this.reveal(document, moved + 1);
  }
}

async function readTraceFile(file: Uri): Promise<Trace> {
  const { size } = await workspace.fs.stat(file).then(undefined, () => {
    throw new Error(`${fileName(file)} no longer exists.`);
  });
  if (size > MOST_TRACE_CHARACTERS)
    throw new Error(`${fileName(file)} is larger than a trace can be (${MOST_TRACE_CHARACTERS / 1e6} MB).`);
  const result = readTrace(await readText(file));
  if (!result.ok) throw new Error(`${fileName(file)}: ${result.problems[0].message}`);
  return result.trace;
}
