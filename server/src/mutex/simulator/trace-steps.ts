// A recorded run as the lines of a `steps` block.
import type { Trace } from '../../protocol/trace';
import { advance, eventAt, messageAt, stateAt } from '../../trace';
import type { TraceState } from '../../trace';
import type { StepAction } from '../../scenario';
import { spellStep } from '../step-text';
import type { Recorder } from './recorder';

export function recordedSteps(
  { trace, picks }: Recorder,
  cycleCursor: number | null,
): { steps: string[]; cycleStart: number | null } {
  const steps: string[] = [];
  let cycleStart = cycleCursor === 0 ? 0 : null;
  for (const state = stateAt(trace, 0); state.cursor < trace.events.time.length;) {
    const step = nextStep(trace, state, picks.get(state.cursor) ?? null);
    if (step) steps.push(spellStep(step, trace.sites));
    advance(trace, state);
    if (state.cursor === cycleCursor) cycleStart = steps.length;
  }
  return { steps, cycleStart };
}

function nextStep(trace: Trace, state: TraceState, via: number | null): StepAction | null {
  const { kind, site, subject } = eventAt(trace, state.cursor);
  switch (kind) {
    case 'deliver':
    case 'lose': {
      const { type, parameters, from } = messageAt(trace, subject);
      return { kind, message: type, parameters, from: hasRival(trace, state, subject) ? from : null, site, via };
    }
    case 'link-down':
    case 'link-up':
      return { kind: kind === 'link-up' ? 'join' : 'cut', site, other: subject };
    case 'neighbour':
    case 'work':
      return null;
    default:
      return { kind, site, via };
  }
}

/** Whether another site has the same message in flight to the same receiver. */
function hasRival({ messages }: Trace, state: TraceState, id: number): boolean {
  const contents = [messages.to, messages.type, messages.first, messages.second];
  for (const other of state.inFlight)
    if (messages.from[other] !== messages.from[id] && contents.every((column) => column[other] === column[id]))
      return true;
  return false;
}
