// A recorded run as the lines of a `steps` block.
import { EVENT_KINDS } from '../../protocol/trace';
import type { Trace } from '../../protocol/trace';
import { sameValue } from '../../rules';
import { advance, eventAt, messageAt, stateAt } from '../../trace';
import type { TraceState } from '../../trace';
import type { Scenario, StepAction } from '../../scenario';
import { spellStep } from '../step-text';
import type { Recorder } from './recorder';

export function recordedSteps(
  { trace, picks }: Recorder,
  scenario: Scenario,
  cycleCursor: number | null,
): { steps: string[]; cycleStart: number | null } {
  const steps: string[] = [];
  // The greetings on a new link are part of the step that joins it.
  const picksOf = (event: number): number[] => [
    ...(picks.get(event) ?? []),
    ...(EVENT_KINDS[trace.events.kind[event + 1]] === 'neighbour' ? picksOf(event + 1) : []),
  ];
  let cycleStart = cycleCursor === 0 ? 0 : null;
  for (const state = stateAt(trace, 0); state.cursor < trace.events.time.length;) {
    const step = nextStep(trace, state, picksOf(state.cursor));
    if (step) steps.push(spellStep(step, scenario));
    advance(trace, state);
    if (state.cursor === cycleCursor) cycleStart = steps.length;
  }
  return { steps, cycleStart };
}

function nextStep(trace: Trace, state: TraceState, via: number[]): StepAction | null {
  const { kind, site, subject } = eventAt(trace, state.cursor);
  switch (kind) {
    case 'deliver':
    case 'lose': {
      const { type, parameters, from } = messageAt(trace, subject);
      return { kind, message: type, parameters, from: hasRival(trace, state, subject) ? from : null, site, via };
    }
    case 'link-down':
    case 'link-up':
      return { kind: kind === 'link-up' ? 'join' : 'cut', site, other: subject, via };
    case 'suspect':
      return { kind, site, other: subject, via };
    case 'timeout':
      return { kind, site, timer: trace.algorithm.fields[subject].name, via };
    case 'neighbour':
    case 'work':
      return null;
    default:
      return { kind, site, via };
  }
}

/** Whether another site has the same message in flight to the same receiver. */
function hasRival({ messages }: Trace, state: TraceState, id: number): boolean {
  const contents = [messages.to, messages.type, messages.payload];
  for (const other of state.inFlight)
    if (messages.from[other] !== messages.from[id] && contents.every((column) => sameValue(column[other], column[id])))
      return true;
  return false;
}
