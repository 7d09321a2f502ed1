/** What the analysis reports of parallel code. */
import type { Excerpt, Witness } from './loops';

export type RaceVerdict = 'none' | 'proven' | 'possible' | 'unknown';

/** `wrong-clause`: no two threads collide, but a clause does not fit the code under it, as `reduction(+:p)` on `p *= x`. */
export type RaceKind = 'data-race' | 'uninitialised-private' | 'lost-private' | 'wrong-clause';

export interface Race<At = Excerpt> {
  kind: RaceKind;
  certain: boolean;
  variable: string;
  /** Names both accesses, who makes them, and the cure. */
  message: string;
  /** Why the two accesses can run at once: which threads or tasks, and what is missing between them. */
  why?: string;
  source: At;
  sink: At;
  witness: Witness | null;
}

/** A finding that belongs to no loop, as between two sections or two tasks. */
export interface FileRace extends Race {
  /** Only a data race is `proven`. */
  race: 'proven' | 'possible';
  /** The diagnostic codes that a `tokenloop: ignore` comment turns off for it; `*` is all of them. */
  ignored: string[];
}

/** A directive, other than a loop's, under which a race was neither found nor ruled out. */
export interface UnknownRegion extends Excerpt {
  raceReason: string;
}
