import type { Adviser, Fix, LoopDocument } from '../../loops';
import type { Analysed } from './analysed';

/** Trial edits go to a reader of their own, so that the document's cache stays as it is. One is kept, for the latest file. */
let latest: { loops: LoopDocument; adviser: Adviser } | undefined;

export async function fixes(
  { analyser, loops, file, options, report, run }: Analysed,
  lines: { line: number; endLine: number },
): Promise<Fix[]> {
  if (latest?.loops !== loops) latest = { loops, adviser: await analyser.adviser(file.language) };
  return run(latest.adviser.fixesAt(file, options, report, lines));
}
