import type { ExtensionContext, TextDocument } from 'vscode';
import { CHECK, type CheckResult, type Counterexample } from '../../../server/src/protocol/check';
import type { PropertyName } from '../../../server/src/protocol/trace';
import type { CheckRequest, CheckState } from '../../webview/check/messages';
import { JobPanel, NO_JOB } from './job-panel';
import type { ReplayPanel } from './replay-panel';
import type { ServerJobs } from './server-jobs';
import type { Handlers } from './view-panel';

export class CheckPanel extends JobPanel<CheckState, CheckRequest> {
  private counterexamples: Counterexample[] = [];

  protected readonly handlers: Handlers<CheckRequest> = {
    ...this.jobHandlers,
    replay: ({ property }) => this.replay.openCounterexample(this.source!, this.counterexampleTo(property)),
    saveScenario: ({ property }) => this.saveScenario(`-${property}.nt`, this.counterexampleTo(property).scenario),
  };

  constructor(
    context: ExtensionContext,
    server: ServerJobs,
    private readonly replay: ReplayPanel,
  ) {
    super(context, server, 'check', { ...NO_JOB, report: null });
  }

  open(document: TextDocument): Promise<void> {
    this.begin('Check', document.uri);
    return this.rerun(document);
  }

  protected async run(text: string): Promise<void> {
    // An old verdict must never stand beside a new search.
    this.update({ report: null });
    const result = await this.request<CheckResult>('Starting the search…', CHECK, { text });
    if (!result) return;
    this.counterexamples = result.counterexamples;
    this.update({ report: result.report });
  }

  private counterexampleTo(property: PropertyName): Counterexample {
    return this.counterexamples.find((counterexample) => counterexample.property === property)!;
  }
}
