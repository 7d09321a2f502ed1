// The counts from which exclusion, the number of tokens and deadlock follow. They cost next to nothing to watch.
import { EATING, HUNGRY } from '../../protocol/trace';

export const MUTUAL_EXCLUSION = 1;
export const TOKEN_COUNT = 2;
export const DEADLOCK = 4;

/** In a standing, beside the bits HUNGRY and EATING. */
export const HOLDING = 4;

export class Census {
  /** By site. */
  readonly standings: Uint8Array;
  hungry = 0;
  eating = 0;
  /** Those of them that have crashed, and no longer count. */
  hungryDown = 0;
  eatingDown = 0;
  /** Held or in flight. */
  tokens = 0;
  inFlight = 0;
  /** Those of them that a guard holds back. */
  heldBack = 0;
  /** The timeouts, suspicions and looks at a guard that are still to come. */
  reactions = 0;

  /** `initialTokens` is 0 for an algorithm that declares no token. */
  constructor(
    sites: number,
    readonly initialTokens: number,
    readonly mayEat: number,
    /** An algorithm with no timer and no `on suspect` cannot tell a crashed site from a slow one, so neither does its run. */
    readonly countsCrashed: boolean,
  ) {
    this.standings = new Uint8Array(sites);
  }

  update(site: number, after: number): void {
    const before = this.standings[site];
    this.standings[site] = after;
    this.hungry += (after & 1) - (before & 1);
    this.eating += ((after >> 1) & 1) - ((before >> 1) & 1);
    this.tokens += (after >> 2) - (before >> 2);
  }

  setDown(site: number, isDown: boolean): void {
    if (this.countsCrashed) return;
    const change = isDown ? 1 : -1;
    if (this.standings[site] & HUNGRY) this.hungryDown += change;
    if (this.standings[site] & EATING) this.eatingDown += change;
  }

  /** False if `failures` is sure to be 0. */
  mayFail(): boolean {
    if (this.tokens !== this.initialTokens) return true;
    return this.eating === 0 ? this.inFlight === this.heldBack && this.hungry > 0 : this.eating > this.mayEat;
  }

  /** The bits of the properties that fail. A site that crashed while eating may yet recover, so that is no deadlock. */
  failures(): number {
    const isStill = this.inFlight === this.heldBack && this.eating === 0 && this.reactions === 0;
    return (
      (this.eating - this.eatingDown > this.mayEat ? MUTUAL_EXCLUSION : 0) |
      (this.tokens !== this.initialTokens ? TOKEN_COUNT : 0) |
      (isStill && this.hungry > this.hungryDown ? DEADLOCK : 0)
    );
  }
}
