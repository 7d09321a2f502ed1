import type { LoopFindings } from '../../protocol/loops';
import type { Span } from '../ir';
import type { SourceLoop } from './program/source-loop';
import type { Edit } from './text/edits';

export interface Fix {
  /** In the imperative, as in "Add private(t)". */
  title: string;
  edits: Edit[];
  /** It cures a race in the usual way. */
  isPreferred?: boolean;
}

/** A fix that is offered only if the analysis of the edited text bears it out. */
export interface Proposal extends Fix {
  loop: SourceLoop;
  succeeds(after: LoopFindings<Span>): boolean;
}

export const isRaceFree = ({ race, races }: LoopFindings<Span>): boolean => race === 'none' && races.length === 0;
