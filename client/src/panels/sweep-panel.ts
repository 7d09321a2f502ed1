import type { ExtensionContext, TextDocument } from 'vscode';
import { SWEEP, type SweepResult } from '../../../server/src/protocol/sweep';
import type { SweepRequest, SweepState } from '../../webview/sweep/messages';
import { JobPanel, NO_JOB } from './job-panel';
import type { ServerJobs } from './server-jobs';
import type { Handlers } from './view-panel';

export class SweepPanel extends JobPanel<SweepState, SweepRequest> {
  private csv = '';

  protected readonly handlers: Handlers<SweepRequest> = {
    ...this.jobHandlers,
    saveCsv: () => this.save('.csv', this.csv),
  };

  constructor(context: ExtensionContext, server: ServerJobs) {
    super(context, server, 'sweep', { ...NO_JOB, report: null });
  }

  open(document: TextDocument): Promise<void> {
    this.begin('Sweep', document.uri);
    return this.rerun(document);
  }

  protected async run(text: string): Promise<void> {
    this.update({ report: null });
    const result = await this.request<SweepResult>('Starting the runs…', SWEEP, { text });
    if (!result) return;
    this.csv = result.csv;
    this.update({ report: result.report });
  }
}
