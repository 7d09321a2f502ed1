import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { describeEvent } from '../../../server/src/trace';
import { Button } from '../shared/controls';
import { formatCount, formatTime } from '../shared/format';
import { SourceLink } from './cards/events';
import { jump, type Landmarks } from './commands';
import { describeEffects } from './narration';
import { type Playback, SPEEDS } from './playback';
import type { ReplayContext } from './context';
import { nearest } from './timeline';
import { useFollow } from './use-playback';

/** More marks than this would merge into a bar. */
const MOST_ENTRY_MARKS = 32;

interface TransportProps {
  context: ReplayContext;
  landmarks: Landmarks;
  /** Further buttons. */
  children: ComponentChildren;
}

export function Transport({ context, landmarks, children }: TransportProps): VNode {
  const { playback, state } = context;
  const playing = useFollow(playback, 'playing');
  const jumpButton = (label: string, icon: 'entry' | 'warning', shortcut: string, cursors: number[]): VNode => (
    <Button
      {...{ label, icon, shortcut }}
      look="icon"
      disabled={nearest(cursors, state.cursor, 1) === undefined}
      onClick={() => jump(playback, cursors, 1)}
    />
  );
  return (
    <>
      <div class="controls" role="toolbar" aria-label="Playback">
        <div class="tools">
          <Button label="Go to start" icon="start" look="icon" shortcut="Home" onClick={() => playback.seek(0)} />
          <Button label="Step back" icon="back" look="icon" shortcut="←" onClick={() => playback.step(-1)} />
          <Button
            label={playing ? 'Pause' : 'Play'}
            icon={playing ? 'pause' : 'play'}
            look="round"
            shortcut="Space"
            onClick={() => playback.toggle()}
          />
          <Button label="Step forward" icon="forward" look="icon" shortcut="→" onClick={() => playback.step(1)} />
          <Button
            label="Go to end"
            icon="end"
            look="icon"
            shortcut="End"
            onClick={() => playback.seek(playback.length)}
          />
        </div>
        <Scrubber context={context} landmarks={landmarks} />
        <div class="tools">
          <Speed playback={playback} />
          {jumpButton('Next entry', 'entry', 'E', landmarks.entries)}
          {jumpButton('Next violation', 'warning', 'V', landmarks.violations)}
          {children}
        </div>
      </div>
      <Narration context={context} playing={playing} />
      <FiredRules context={context} />
    </>
  );
}

function Speed({ playback }: { playback: Playback }): VNode {
  const speed = useFollow(playback, 'speed');
  return (
    <select
      class="speed"
      aria-label="Speed"
      title="Speed (− and +)"
      value={speed}
      onChange={(event) => playback.setSpeed(Number(event.currentTarget.value))}
    >
      {SPEEDS.map((option) => (
        <option value={option}>{option}×</option>
      ))}
    </select>
  );
}

function Scrubber({ context: { trace, playback, state }, landmarks }: Omit<TransportProps, 'children'>): VNode {
  const percent = (cursor: number): string => `${(100 * cursor) / Math.max(playback.length, 1)}%`;
  const marks = useMemo(() => {
    const mark = (kind: string) => (cursor: number) => <i class={kind} style={{ left: percent(cursor) }} />;
    return [
      trace.cycleStart !== null && mark('cycle-mark')(trace.cycleStart),
      landmarks.entries.length <= MOST_ENTRY_MARKS && landmarks.entries.map(mark('entry-mark')),
      trace.recipe.branches?.map(({ cursor }) => mark('branch-mark')(cursor)),
      landmarks.violations.map(mark('violation-mark')),
    ];
  }, [trace]);
  return (
    <div class="scrubber">
      <div class="track" aria-hidden="true">
        <i class="played" style={{ width: percent(state.cursor) }} />
        {marks}
      </div>
      <input
        type="range"
        aria-label="Step"
        min={0}
        max={playback.length}
        value={state.cursor}
        onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

function Narration({ context, playing }: { context: ReplayContext; playing: boolean }): VNode {
  const { trace, state, event, playback } = context;
  const effects = event && describeEffects(trace, state, event);
  return (
    <div class="narration" aria-live={playing ? 'off' : 'polite'}>
      <div class="moment">
        <strong>{trace.timed ? formatTime(state.time) : 'Step'}</strong>
        <span class="muted">{`${formatCount(state.cursor)} / ${formatCount(playback.length)}`}</span>
      </div>
      {event ? (
        <p>
          <strong>{describeEvent(trace, event.index)}</strong>
          {effects && `: ${effects}`}. <SourceLink context={context} line={event.line} />
        </p>
      ) : (
        <p class="muted">
          {playback.length > 0
            ? 'The start. Press Space to play, or → to take one step.'
            : 'Nothing happens in this scenario: it needs a request or a workload.'}
        </p>
      )}
    </div>
  );
}

function FiredRules({ context: { trace, event } }: { context: ReplayContext }): VNode {
  const lines = event?.rules.map((rule) => trace.algorithm.rules[rule].text.trim());
  // The narration has already named the handler.
  const text = lines?.flatMap((line) => (/^on .*\{$/.test(line) ? [] : `▸ ${line}`)).join(' ');
  return (
    <p class="fired" title={text} aria-hidden="true">
      <code>{text}</code>
    </p>
  );
}
