import type { TextDocument } from 'vscode';
import { CHECK, type CheckResult, type Counterexample } from '../../../server/src/protocol/check';
import type { CheckRequest, CheckState } from '../../webview/check/messages';
import type { Services } from '../services';
import { type Answer, JobPanel, NO_JOB, type Success } from './job-panel';
import type { ReplayPanel } from './replay-panel';
import type { Handlers } from './view-panel';

export class CheckPanel extends JobPanel<CheckState, CheckRequest, Success<CheckResult>> {
  protected readonly handlers: Handlers<CheckRequest> = {
    ...this.jobHandlers,
    replay: ({ property }) =>
      this.replay.openCounterexample(this.source!.uri, this.answer!, this.counterexampleTo(property)),
    saveScenario: ({ property }) => this.saveScenario(`-${property}.nt`, this.counterexampleTo(property).scenario),
  };

  constructor(
    services: Services,
    private readonly replay: ReplayPanel,
  ) {
    super(services, 'check', { ...NO_JOB, report: null });
  }

  open(document: TextDocument): Promise<void> {
    this.begin('Check', document.uri);
    return this.rerun(document);
  }

  protected async run(text: string): Promise<void> {
    // An old verdict must never stand beside a new search.
    this.show(null);
    const answer = await this.request<CheckResult>('Starting the search…', CHECK, { text });
    if (answer) this.show(answer);
  }

  protected show(answer: Answer<Success<CheckResult>> | null): void {
    this.setAnswer(answer);
    this.update({ report: answer?.content.report ?? null });
  }

  private counterexampleTo(property: string): Counterexample {
    return this.answer!.content.counterexamples.find((counterexample) => counterexample.property === property)!;
  }
}
