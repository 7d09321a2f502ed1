import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { EnabledStep } from '../../../server/src/protocol/simulation';
import { eventAt } from '../../../server/src/trace';
import { Button } from '../shared/controls';
import { formatCount } from '../shared/format';
import { post } from '../shared/host';
import type { Alternatives, ReplayRequest } from './messages';
import type { ReplayContext } from './context';
import { useFollow } from './use-playback';

const MOST_STEPS = 200;
/** Listing the steps runs the scenario up to the cursor, so it waits until scrubbing pauses. */
const SETTLE_MS = 120;

interface WhatIfProps {
  context: ReplayContext;
  alternatives: Alternatives | null;
  onClose: () => void;
}

/** Offers every step that could come next at the cursor. */
export function WhatIf({ context, alternatives, onClose }: WhatIfProps): VNode {
  const { trace, playback } = context;
  const { cursor } = context.state;
  const playing = useFollow(playback, 'playing');
  useEffect(() => {
    if (playing) return onClose();
    const timer = setTimeout(() => post<ReplayRequest>({ type: 'listAlternatives', cursor }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [trace, cursor, playing]);

  const coming = cursor < playback.length ? eventAt(trace, cursor) : null;
  const comesNext = ({ choice: { kind, subject, other } }: EnabledStep): boolean =>
    kind === coming?.kind &&
    subject === (kind === 'deliver' ? coming.subject : coming.site) &&
    (other ?? coming.subject) === coming.subject;
  const take = ({ choice }: EnabledStep): void => {
    post<ReplayRequest>({ type: 'branch', cursor, choice });
    onClose();
  };
  const order = ['deliver', 'release', 'timeout', 'suspect', 'request'];
  const steps =
    alternatives?.cursor === cursor
      ? alternatives.steps.toSorted((a, b) => order.indexOf(a.choice.kind) - order.indexOf(b.choice.kind))
      : null;
  return (
    <section class="alternatives" aria-label="What if">
      <header>
        <strong>What if step {formatCount(cursor + 1)} were…</strong>
        <Button label="Close" icon="cross" look="icon" shortcut="Esc" onClick={onClose} />
      </header>
      <div class="tools">
        {steps?.slice(0, MOST_STEPS).map((step) => (
          <button class="button plain-button" disabled={comesNext(step)} onClick={() => take(step)}>
            {step.label}
            {comesNext(step) && ' (as it is)'}
          </button>
        ))}
        {!steps?.length && <span class="muted">{steps ? 'No step is possible here.' : 'Finding the steps…'}</span>}
        {steps && steps.length > MOST_STEPS && (
          <span class="muted">and {formatCount(steps.length - MOST_STEPS)} more</span>
        )}
      </div>
    </section>
  );
}
