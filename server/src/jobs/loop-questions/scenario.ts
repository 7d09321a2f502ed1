import { scenarioFor } from '../../bridge';
import type { LoopScenarioResult } from '../../protocol/loop-scenario';
import type { Analysed } from './analysed';

export function scenario(
  { loops, file, options }: Analysed,
  { line, column }: { line: number; column: number },
): LoopScenarioResult | undefined {
  const found = loops.loopAt(file, options, line, column);
  return found && scenarioFor(found, file);
}
