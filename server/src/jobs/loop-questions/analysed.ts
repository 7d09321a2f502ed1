import type { LoopAnalyser, LoopDocument, SourceFile } from '../../loops';
import type { FileReport, LoopOptions } from '../../protocol/loops';

/** An open document whose analysis is up to date. */
export interface Analysed {
  analyser: LoopAnalyser;
  loops: LoopDocument;
  file: SourceFile;
  options: LoopOptions;
  report: FileReport;
  /** Takes the steps to their end, and abandons the question if it is cancelled or the document changes. */
  run<T>(steps: Iterator<unknown, T>): T;
}
