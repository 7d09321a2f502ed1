import type { TextDocument } from 'vscode';
import { CHECK, type CheckResult, type Counterexample } from '../../../server/src/protocol/check';
import type { CheckRequest, CheckState } from '../../webview/check/messages';
import type { Services } from '../services';
import { type Answer, JobPanel, NO_JOB, type Success } from './job-panel';
import type { ReplayPanel } from './replay-panel';
import type { Handlers } from './view-panel';

type Checked = Success<CheckResult> & Pick<CheckState, 'question' | 'invariants'>;

export class CheckPanel extends JobPanel<CheckState, CheckRequest, Checked> {
  protected readonly handlers: Handlers<CheckRequest> = {
    ...this.jobHandlers,
    ask: async ({ question }) => {
      this.update({ question });
      await this.rerun(await this.source!.existingDocument());
    },
    replay: ({ property }) => {
      const induction = this.state.report!.induction?.counterexamples.find((found) => found.property === property);
      return this.replay.openCounterexample(this.source!.uri, this.answer!, this.counterexampleTo(property), induction);
    },
    saveScenario: ({ property }) => this.saveScenario(`-${property}.nt`, this.counterexampleTo(property).scenario),
  };

  constructor(
    services: Services,
    private readonly replay: ReplayPanel,
  ) {
    super(services, 'check', { ...NO_JOB, question: { inductive: false, except: [] }, invariants: [], report: null });
  }

  /** Asked again of the same file, it keeps the choice of invariants. */
  open(document: TextDocument, inductive: boolean): Promise<void> {
    const { question, invariants } = this.state;
    const isSameFile = this.source?.is(document.uri);
    this.begin('Check', document.uri);
    this.update(
      isSameFile ? { question: { ...question, inductive }, invariants } : { question: { inductive, except: [] } },
    );
    return this.rerun(document);
  }

  protected async run(text: string): Promise<void> {
    const { question, invariants: listed } = this.state;
    // An old verdict must never stand beside a new search.
    this.show(null);
    const answer = await this.request<CheckResult>('Starting the search…', CHECK, {
      text,
      ...(question.inductive && question),
    });
    if (!answer) return;
    const names = [...answer.content.report.properties.map(({ name }) => name), ...question.except];
    const invariants = question.inductive
      ? [...new Set([...listed.filter((name) => names.includes(name)), ...names])]
      : listed;
    this.show({ ...answer, content: { ...answer.content, question, invariants } });
  }

  protected show(answer: Answer<Checked> | null): void {
    this.setAnswer(answer);
    if (!answer) return this.update({ report: null });
    const { report, question, invariants } = answer.content;
    this.update({ report, question, invariants });
  }

  private counterexampleTo(property: string): Counterexample {
    return this.answer!.content.counterexamples.find((counterexample) => counterexample.property === property)!;
  }
}
