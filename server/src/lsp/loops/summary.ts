import type { CancellationToken } from 'vscode-languageserver';
import { type FileWork, summarise } from '../../loops';
import {
  LOOP_SUMMARY,
  LOOP_TRANSFORMATIONS,
  type LoopSummary,
  type LoopSummaryParams,
  type TransformationReport,
} from '../../protocol/advice';
import type { LoopPlace } from '../../protocol/explain';
import type { Server } from '../feature';
import type { Analyses } from './analyses';

/** Answers the Loops view, and what Explain Loop asks about transformations. */
export function registerAdvice({ connection, documents }: Server, analyses: Analyses): void {
  connection.onRequest(LOOP_SUMMARY, async (params: LoopSummaryParams | null, token: CancellationToken): Promise<LoopSummary> => {
    const files: FileWork[] = [];
    for (const uri of params?.uris ?? documents.keys()) {
      const document = documents.get(uri);
      const work = document && (await analyses.ask(document, 'work', { uri }, token));
      if (work) files.push(work);
    }
    return summarise(files, 'estimate');
  });
  connection.onRequest(
    LOOP_TRANSFORMATIONS,
    async ({ uri, position }: LoopPlace, token: CancellationToken): Promise<TransformationReport[]> => {
      const document = documents.get(uri);
      const place = { line: position.line + 1, column: position.character + 1 };
      return (document && (await analyses.ask(document, 'transformations', place, token))) ?? [];
    },
  );
}
