import type { LoopScenarioResult } from '../../protocol/loop-scenario';
import type { Analysed } from './analysed';

export async function scenario(
  { loops, file, options }: Analysed,
  { line, column }: { line: number; column: number },
): Promise<LoopScenarioResult | undefined> {
  // Loaded only now, since it brings the simulator's tables with it.
  const { scenarioFor } = await import('../../bridge');
  const found = loops.loopAt(file, options, line, column);
  return found && scenarioFor(found, file);
}
