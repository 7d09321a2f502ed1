import { clamp } from '../shared/geometry';

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64, 256];
const PLAY_MS_PER_EVENT = 800;
const STEP_MS = 420;

/**
 * The one cursor that every card follows. `position` moves smoothly and event e happens at e + ½, so a message is
 * always on its way between two sites when the replay rests at a whole number.
 */
export class Playback {
  position: number;
  playing = false;
  private goal: number;
  private readonly listeners = new Set<() => void>();

  constructor(
    readonly length: number,
    /** Play goes back here from the end. */
    private readonly cycleStart: number | null,
    start: number,
    public speed: number,
    private readonly isMotionReduced: () => boolean,
  ) {
    this.position = this.goal = clamp(start, 0, length);
  }

  get cursor(): number {
    return Math.round(this.position);
  }

  /** Where to draw. With reduced motion, nothing is ever between two cursors. */
  get shown(): number {
    return this.isMotionReduced() ? this.cursor : this.position;
  }

  /** The cursor once the step under way is over. */
  get destination(): number {
    return this.playing ? this.cursor : this.goal;
  }

  get moving(): boolean {
    return this.playing || this.position !== this.goal;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  seek(cursor: number): void {
    this.playing = false;
    this.position = this.goal = clamp(Math.round(cursor), 0, this.length);
    this.notify();
  }

  step(events: number): void {
    const goal = clamp(this.destination + events, 0, this.length);
    if (this.isMotionReduced()) return this.seek(goal);
    this.playing = false;
    this.goal = goal;
    // Only the last event is animated, so a held key never runs ahead of the picture.
    this.position = clamp(this.position, goal - 1, goal + 1);
    this.notify();
  }

  toggle(): void {
    if (this.playing) return this.step(0);
    if (this.position === this.length) this.position = this.restart ?? 0;
    this.playing = true;
    this.notify();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.notify();
  }

  shiftSpeed(notches: number): void {
    this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + notches, 0, SPEEDS.length - 1)]);
  }

  tick(elapsedMs: number): void {
    if (this.playing) this.playOn((elapsedMs * this.speed) / PLAY_MS_PER_EVENT);
    else this.position = clamp(this.goal, this.position - elapsedMs / STEP_MS, this.position + elapsedMs / STEP_MS);
    this.notify();
  }

  /** A deadlock's cycle is empty, and there is nothing to repeat. */
  private get restart(): number | null {
    return this.cycleStart !== null && this.cycleStart < this.length ? this.cycleStart : null;
  }

  private playOn(events: number): void {
    this.position += events;
    if (this.position < this.length) return;
    const { restart } = this;
    if (restart === null) return this.seek(this.length);
    this.position = restart + ((this.position - restart) % (this.length - restart));
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}
