// Symmetry reduction: of the states that differ only in the names of sites, one stands for all.
// The choice is exact (equivalent states always get the same one), which keeps the lengths of lassos unchanged.
import type { Renaming } from './renaming';
import { State } from './state';

export abstract class Symmetry {
  /** After `reduce`: site s is called names[s] in the result. */
  readonly names: Uint8Array;
  private candidate: State;
  private best: State;

  constructor(
    protected readonly renaming: Renaming,
    protected readonly size: number,
  ) {
    this.names = new Uint8Array(size);
    this.candidate = new State();
    this.best = new State();
  }

  /** The state that stands for this one. It is overwritten by the next call. */
  reduce(state: State): State {
    this.best.length = 0;
    this.offerNamings(state);
    return this.best;
  }

  /** Calls `offer` with namings that give the same set of states, whichever equivalent state is being reduced. */
  protected abstract offerNamings(state: State): void;

  /** Keeps the naming that gives the lowest codes. */
  protected offer(state: State, names: Uint8Array): void {
    const { candidate, best } = this;
    this.renaming.state(state, names, candidate);
    if (best.length > 0 && compareStates(candidate, best) >= 0) return;
    this.best = candidate;
    this.candidate = best;
    for (let site = 0; site < names.length; site++) this.names[site] = names[site];
  }
}

/** For two of the same length. */
export function compareStates(a: State, b: State): number {
  for (let at = 0; at < a.length; at++) if (a.codes[at] !== b.codes[at]) return a.codes[at] - b.codes[at];
  return 0;
}
