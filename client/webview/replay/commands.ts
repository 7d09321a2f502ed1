// What the buttons and keys do to the cursor.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Playback } from './playback';
import { nearest } from './timeline';

/** Rising cursors worth jumping to. */
export interface Landmarks {
  entries: number[];
  violations: number[];
}

export function jump(playback: Playback, cursors: number[], direction: 1 | -1): void {
  const cursor = nearest(cursors, playback.destination, direction);
  if (cursor !== undefined) playback.seek(cursor);
}

export const SHORTCUTS = [
  ['Space', 'Play or pause'],
  ['← →', 'Step; with Shift, ten steps'],
  ['Home End', 'Go to the start or the end'],
  ['E', 'Next entry; with Shift, the one before'],
  ['V', 'Next violation; with Shift, the one before'],
  ['− +', 'Slower or faster'],
  ['S', "Show the event's source line"],
  ['W', 'What if another step came first?'],
  ['Esc', 'Stop following a site; close What if'],
];

export type KeyActions = Record<string, (shift: boolean) => void>;

export function playbackKeys(playback: Playback, { entries, violations }: Landmarks): KeyActions {
  return {
    ' ': () => playback.toggle(),
    arrowright: (shift) => playback.step(shift ? 10 : 1),
    arrowleft: (shift) => playback.step(shift ? -10 : -1),
    home: () => playback.seek(0),
    end: () => playback.seek(playback.length),
    e: (shift) => jump(playback, entries, shift ? -1 : 1),
    v: (shift) => jump(playback, violations, shift ? -1 : 1),
    '+': () => playback.shiftSpeed(1),
    '=': () => playback.shiftSpeed(1),
    '-': () => playback.shiftSpeed(-1),
  };
}

/** `actions` are keyed by the lower-case name of the key. */
export function useKeys(actions: KeyActions): void {
  // Space presses a button that was reached with Tab; after a click on one, it still plays.
  const tabbing = useRef(false);
  useLayoutEffect(() => {
    const onPointer = (): void => void (tabbing.current = false);
    const onKey = (event: KeyboardEvent): void => {
      tabbing.current ||= event.key === 'Tab';
      const action = actions[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === ' ' && tabbing.current && (event.target as Element).matches('button, select')) return;
      if (event.key !== 'Escape') event.preventDefault();
      action(event.shiftKey);
    };
    addEventListener('keydown', onKey);
    addEventListener('pointerdown', onPointer);
    return () => {
      removeEventListener('keydown', onKey);
      removeEventListener('pointerdown', onPointer);
    };
  });
}
