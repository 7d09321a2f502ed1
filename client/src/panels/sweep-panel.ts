import type { TextDocument } from 'vscode';
import { SWEEP, type SweepResult } from '../../../server/src/protocol/sweep';
import type { SweepRequest, SweepState } from '../../webview/sweep/messages';
import type { Services } from '../services';
import { type Answer, JobPanel, NO_JOB, type Success } from './job-panel';
import type { Handlers } from './view-panel';

export class SweepPanel extends JobPanel<SweepState, SweepRequest, Success<SweepResult>> {
  protected readonly handlers: Handlers<SweepRequest> = {
    ...this.jobHandlers,
    saveCsv: () => this.save('.csv', this.answer!.content.csv),
  };

  constructor(services: Services) {
    super(services, 'sweep', { ...NO_JOB, report: null });
  }

  open(document: TextDocument): Promise<void> {
    this.begin('Sweep', document.uri);
    return this.rerun(document);
  }

  protected async run(text: string): Promise<void> {
    this.show(null);
    const content = await this.request<SweepResult>('Starting the runs…', SWEEP, { text });
    if (content) this.show({ text, content });
  }

  protected show(answer: Answer<Success<SweepResult>> | null): void {
    this.setAnswer(answer);
    this.update({ report: answer?.content.report ?? null });
  }
}
