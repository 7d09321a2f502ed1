import type { WorkloadFactory } from '../../mutex';
import { LineMap } from '../../loops/for-bridge';
import { errorAt, ScenarioError } from '../../scenario';
import { LoopFault } from './limits';
import { LoopPlan } from './plan';
import { LoopWorkload } from './workload';

/** A sweep or a what-if runs one text many times. */
let latest: { text: string; plan: LoopPlan } | undefined;

/** Runs a scenario's `loop` block on its sites. */
export const loopWorkload: WorkloadFactory = (scenario, host) => {
  const { text } = scenario;
  const origin = scenario.loop!.span.start;
  const refuse = ({ message, span = { start: 0, end: 'loop'.length } }: LoopFault): never => {
    const [start, end] = [origin + span.start, origin + span.end];
    throw new ScenarioError(errorAt({ start, end, line: new LineMap(text).lineAt(start) }, 'loop', message));
  };
  try {
    if (latest?.text !== text) latest = { text, plan: new LoopPlan(text, origin) };
    return new LoopWorkload(latest.plan, scenario, host, refuse);
  } catch (error) {
    if (error instanceof LoopFault) refuse(error);
    throw error;
  }
};
