import { expect, test } from 'vitest';
import { Playback } from '../../client/webview/replay/playback';

const playback = ({ length = 10, cycleStart = null as number | null, start = 0, reduced = false } = {}) =>
  new Playback(length, cycleStart, start, 1, () => reduced);

/** The positions shown in `frames` frames of 16 ms. */
function watch(subject: Playback, frames: number) {
  return Array.from({ length: frames }, () => (subject.tick(16), subject.shown));
}

test('a step glides to the next cursor and rests there', () => {
  const subject = playback();
  subject.step(1);
  const shown = watch(subject, 40);
  expect(shown.some((position) => position > 0 && position < 1)).toBe(true);
  expect([subject.cursor, subject.moving]).toEqual([1, false]);
});

test('quick steps add up, and stop at both ends', () => {
  const subject = playback();
  for (const events of [1, 1, 1, -1]) subject.step(events);
  expect(subject.destination).toBe(2);
  subject.step(-10);
  expect(subject.destination).toBe(0);
  subject.step(99);
  expect(watch(subject, 40).at(-1)).toBe(10);
});

test('play stops at the end, and starts over from there', () => {
  const subject = playback({ start: 9 });
  subject.toggle();
  watch(subject, 100);
  expect([subject.cursor, subject.playing]).toEqual([10, false]);
  subject.toggle();
  expect([subject.cursor, subject.playing]).toEqual([0, true]);
});

test('a pause settles on a whole cursor', () => {
  const subject = playback();
  subject.toggle();
  watch(subject, 80);
  subject.toggle();
  expect(watch(subject, 40).at(-1)).toBe(2);
});

test('a cycle plays for ever, and the empty cycle of a deadlock does not', () => {
  const lasso = playback({ cycleStart: 7, start: 8 });
  lasso.toggle();
  expect(new Set(watch(lasso, 1000).map(Math.round))).toEqual(new Set([7, 8, 9, 10]));
  expect(lasso.playing).toBe(true);

  const deadlock = playback({ cycleStart: 10, start: 8 });
  deadlock.toggle();
  watch(deadlock, 1000);
  expect([deadlock.cursor, deadlock.playing]).toEqual([10, false]);
});

test('with reduced motion nothing is shown between two cursors', () => {
  const subject = playback({ reduced: true });
  subject.step(1);
  expect([subject.shown, subject.moving]).toEqual([1, false]);
  subject.toggle();
  expect(new Set(watch(subject, 150))).toEqual(new Set([1, 2, 3, 4]));
});

test('a kept cursor past the end of a shorter run moves to its end', () => {
  expect(playback({ start: 50 }).cursor).toBe(10);
});
