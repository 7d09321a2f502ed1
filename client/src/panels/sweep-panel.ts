import type { TextDocument } from 'vscode';
import type { FigureName } from '../../../server/src/protocol/simulation';
import { SWEEP, type SweepResult } from '../../../server/src/protocol/sweep';
import type { SweepRequest, SweepState } from '../../webview/sweep/messages';
import type { Services } from '../services';
import { type Answer, JobPanel, NO_JOB, type Success } from './job-panel';
import type { Handlers } from './view-panel';

export class SweepPanel extends JobPanel<SweepState, SweepRequest, Success<SweepResult>> {
  protected readonly handlers: Handlers<SweepRequest> = {
    ...this.jobHandlers,
    saveCsv: ({ figures, perRun }) => this.saveCsv(figures, perRun),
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
    const answer = await this.request<SweepResult>('Starting the runs…', SWEEP, { text });
    if (answer) this.show(answer);
  }

  /** The runs are not kept, so other columns than the usual ones take the sweep again. Its seeds give the same runs. */
  private async saveCsv(shown: FigureName[], perRun: boolean): Promise<void> {
    const { text, content } = this.answer!;
    const figures = [
      ...shown.filter((figure) => figure !== 'wait' && figure !== 'messagesPerEntry'),
      ...(content.report.rows.some(({ difference }) => difference) ? ['difference'] : []),
    ];
    const isUsual = !perRun && figures.length === 0;
    const params = { text, figures, perRun };
    const result = isUsual ? content : await this.requestAside<SweepResult>('Writing the table…', SWEEP, params);
    if (result) await this.save(perRun ? '-runs.csv' : '.csv', result.csv);
  }

  protected show(answer: Answer<Success<SweepResult>> | null): void {
    this.setAnswer(answer);
    this.update({ report: answer?.content.report ?? null });
  }
}
