import type { Explanation } from '../../protocol/explain';
import type { LoopReport } from '../../protocol/loops';
import type { Analysed } from './analysed';

export function explain(
  { loops, file, options }: Analysed,
  { line, column, sizes }: { line: number; column: number; sizes: Record<string, number> },
): { loop: LoopReport; explanation?: Explanation } | undefined {
  const found = loops.loopAt(file, options, line, column);
  return found && { loop: found.report, explanation: found.explain(sizes) };
}
