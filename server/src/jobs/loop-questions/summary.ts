// These make no trial edits, so they use the document's own results.
import type { FileWork } from '../../loops';
import type { TransformationReport } from '../../protocol/advice';
import type { Analysed } from './analysed';

export function work({ loops, file, options, run }: Analysed, { uri }: { uri: string }): FileWork {
  return run(loops.adviser.workOf(file, options, uri));
}

export function transformations(
  { loops, file, options, run }: Analysed,
  { line, column }: { line: number; column: number },
): TransformationReport[] {
  const found = loops.loopAt(file, options, line, column);
  return found ? run(loops.adviser.transformationsAt(file, options, found.report)) : [];
}
