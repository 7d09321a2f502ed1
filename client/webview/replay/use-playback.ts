import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { eventCount } from '../../../server/src/trace';
import { prefersReducedMotion } from '../shared/hooks';
import { recall, remember } from '../shared/host';
import type { Run } from './messages';
import { Playback } from './playback';

/** After a stall, carry on from where the picture stopped. */
const LONGEST_FRAME_MS = 100;

export function usePlayback(run: Run): Playback {
  const playback = useMemo(() => {
    const kept = run.cursor === null || recall('run') === run.id;
    const start = (kept ? recall<number>('cursor') : run.cursor) ?? 0;
    const speed = recall<number>('speed') ?? 1;
    return new Playback(eventCount(run.trace), run.trace.cycleStart, start, speed, prefersReducedMotion);
  }, [run.id]);
  useLayoutEffect(() => animate(playback), [playback]);
  useLayoutEffect(() => {
    const store = (): void => {
      const now = { run: run.id, cursor: playback.destination, speed: playback.speed };
      for (const [key, value] of Object.entries(now)) if (recall(key) !== value) remember(key, value);
    };
    store();
    return playback.subscribe(store);
  }, [playback]);
  return playback;
}

/** Draws the component again whenever this property changes. */
export function useFollow<Key extends keyof Playback>(playback: Playback, key: Key): Playback[Key] {
  const [, setValue] = useState<unknown>(null);
  useLayoutEffect(() => {
    setValue(playback[key]);
    return playback.subscribe(() => setValue(playback[key]));
  }, [playback]);
  return playback[key];
}

/** Asks for frames only while something moves. Returns what stops it. */
function animate(playback: Playback): () => void {
  let frame: number | null = null;
  const schedule = (): void => {
    if (frame !== null || !playback.moving) return;
    const asked = performance.now();
    frame = requestAnimationFrame(() => {
      frame = null;
      playback.tick(Math.min(performance.now() - asked, LONGEST_FRAME_MS));
    });
  };
  const unsubscribe = playback.subscribe(schedule);
  return () => {
    unsubscribe();
    if (frame !== null) cancelAnimationFrame(frame);
  };
}
