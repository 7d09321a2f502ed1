import { NIL } from '../../protocol/trace';
import { argumentsOf, sameValue } from '../../rules';
import type { StepAction } from '../../scenario';
import { ActionKind, kindOf, siteOf, subjectOf } from './actions';
import type { Parts } from './parts';
import type { State } from './state';
import type { System } from './system';

/** An action of this state, as a `steps` block has it. */
export function stepOf(
  { program, fifo }: System,
  parts: Parts,
  state: State,
  action: number,
  via: number[],
): StepAction {
  const [kind, site, subject] = [kindOf(action), siteOf(action), subjectOf(action)];
  if (kind === ActionKind.timeout) return { kind: 'timeout', site, timer: program.variables[subject].name, via };
  if (kind === ActionKind.suspect) return { kind: 'suspect', site, other: subject, via };
  if (kind !== ActionKind.deliver && kind !== ActionKind.lose)
    return {
      kind: kind === ActionKind.request ? 'request' : kind === ActionKind.release ? 'release' : 'crash',
      site,
      via,
    };
  const { type, from, payload } = parts.packets[subject];
  const message = program.messages[type];
  const hasRival = parts
    .packetsIn(state)
    .some(
      (other) => other.to === site && other.type === type && other.from !== from && sameValue(other.payload, payload),
    );
  return {
    kind: kind === ActionKind.deliver ? 'deliver' : 'lose',
    message: message.name,
    parameters: argumentsOf(message, payload),
    from: from !== NIL && (hasRival || !fifo) ? from : null,
    site,
    via,
  };
}
