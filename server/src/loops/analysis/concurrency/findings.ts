// What the analysis finds, before it is put into words.
import type { Condition } from '../../../protocol/loops';
import type { Span } from '../../ir';
import type { Example } from '../dependences/witness';
import type { Access } from '../model/routine-model';
import type { Parting, Uncertainty } from './parallel/parting';
import type { Construct, Copy } from './run/constructs';

/** The fact, not in view, that a race rests on. */
export type Proviso =
  | { kind: 'conditions'; conditions: Condition[] }
  /** `cause` is the exact test's. */
  | { kind: 'unsettled'; cause: string }
  | { kind: 'negative-input'; name: string }
  | { kind: 'undeclared'; name: string; note: string }
  | { kind: 'idle-write'; unless: string }
  | { kind: 'same-rows'; name: string }
  | { kind: 'handshake'; flag: string }
  | { kind: 'offset'; name: string }
  | {
      kind:
        | 'index-arrays'
        | 'tests'
        | 'library'
        | 'hidden-lock'
        | 'called-by-team'
        | 'same-argument'
        | 'lane-temporary'
        | 'implicit-copy';
    };

/** Why two accesses can be shown neither to race nor not to. */
export type Doubt =
  | { kind: 'no-rule'; part: string }
  | { kind: 'obstacle'; reason: string }
  | { kind: 'conditions'; conditions: Condition[] }
  | { kind: 'unreadable' | 'unclear-count' | 'backward-jump' | 'too-much-work' }
  | {
      kind:
        | Uncertainty
        | 'too-hard'
        | 'may-be-unique'
        | 'moving-pointer'
        | 'untraced-pointer'
        | 'computed-rows'
        | 'handshake'
        | 'callers';
      name: string;
    };

export interface DataRace {
  kind: 'data-race';
  /** The one that a serial run makes first. */
  source: Access;
  sink: Access;
  parting: Parting;
  example?: Example;
  proviso?: Proviso;
}

/** A clause, or the lack of one, that does not fit the code under it. */
export type ClauseFault = { construct: Construct; name: string; source: Span; sink: Span; isCertain: boolean } & (
  | { kind: 'read-before-set'; update?: string; copy: Copy }
  | { kind: 'lost-value'; update?: string }
  | { kind: 'wrong-operator'; listed: string; used: string }
  | {
      kind:
        'partial-result' | 'carried-private' | 'mergeable' | 'unmapped-scalar' | 'not-mapped-to' | 'not-mapped-from';
    }
  | { kind: 'outside-section'; clause: string; section: string; element: string }
  | { kind: 'wrong-step'; listed: bigint; used: bigint }
);
