import type { SourceLoop } from './program/source-loop';
import type { Edit } from './text/edits';

export interface Fix {
  /** In the imperative, as in "Add private(t)". */
  title: string;
  edits: Edit[];
  /** It cures a race in the usual way. */
  isPreferred?: boolean;
  /** It rewrites loops, so the user should see it first. */
  isRestructuring?: boolean;
}

/** A fix that is offered only if the analysis of the edited text bears it out. */
export interface Proposal extends Fix {
  loop: SourceLoop;
  /** The loops after `loop` that it also changes. */
  others?: SourceLoop[];
  /** Floating-point results may round differently. */
  rounds?: boolean;
  /** Judges the loops that then stand where those did, each before the loops inside it. There is at least one. */
  succeeds(after: SourceLoop[]): boolean;
}

export const isRaceFree = ({ findings }: SourceLoop): boolean =>
  findings.race === 'none' && findings.races.length === 0;
