import type { Condition } from '../../../protocol/loops';

export type Dialect = 'openmp' | 'openacc' | 'do-concurrent' | 'prange' | 'cython' | 'call';
export type Runners = 'threads' | 'teams' | 'tasks' | 'lanes';

export interface DataRaceAccount {
  variable: string;
  /** The one that both touch, if the variable has several. */
  element?: string;
  runners: Runners;
  acts: [Act, Act];
  proviso?: Proviso;
  cure: Cure;
}

export interface Act {
  /** `number` tells it from the other actor. `creator` is the code that goes on after making a task. */
  actor: { kind: 'iteration' | 'thread' | 'team' | 'section' | 'task' | 'loop' | 'creator'; number?: string[] };
  isWrite: boolean;
  text: string;
  callee?: string;
  /** The clause that makes the access. */
  clause?: string;
}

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
  | { kind: 'larger-team' }
  | { kind: 'offset' | 'team-step'; name?: string }
  | {
      kind:
        | 'index-arrays'
        | 'tests'
        | 'both-tests'
        | 'other-counts'
        | 'library'
        | 'hidden-lock'
        | 'called-by-team'
        | 'same-argument'
        | 'lane-temporary'
        | 'several-gangs'
        | 'unseen-wait'
        | 'implicit-copy';
    };

export type Cure =
  | { kind: 'clauses'; clauses: string[] }
  | { kind: 'own-variable'; callee: string }
  | { kind: 'flag'; operator: string }
  | { kind: 'safelen'; length?: number }
  | { kind: 'uncollapse'; count: bigint }
  | { kind: 'drop-nowait'; isLoop: boolean }
  | { kind: 'share-out'; by: 'distribute' | 'single' | 'outer-team' | 'worksharing' }
  | { kind: PlainCure };

export type PlainCure =
  | 'taskgroup'
  | 'depend'
  | 'depend-or-atomic'
  | 'taskwait'
  | 'copy-or-taskwait'
  | 'two-leagues'
  | 'two-regions'
  | 'reduce-on-teams'
  | 'own-state'
  | 'one-queue'
  | 'atomic-or-two-leagues'
  | 'atomic'
  | 'atomic-or-reduction'
  | 'all-atomic'
  | 'one-guard'
  | 'guard-sections'
  | 'barrier'
  | 'barrier-before-loop'
  | 'private-or-single'
  | 'private-or-in-order'
  | 'guard-or-in-order'
  | 'library-reduction'
  | 'whole-variable'
  | 'bytes'
  | 'doacross'
  | 'widen-ordered'
  | 'separate-array'
  | 'no-clause'
  | 'in-order';

/** A construct, by the words of its directive. */
export interface Named {
  dialect: Dialect;
  name: string;
}

/** What lets two accesses run at once. `isLaterPass`: the second is in a later pass of a loop around both. */
export type Opening = { failedGuard?: FailedGuard } & (
  | { kind: 'iterations'; work: Named; runners: Runners }
  | { kind: 'task'; task: Named; clause?: 'nowait' | 'nogroup'; isLaterPass: boolean }
  | { kind: 'grandchild' | 'gangs' | 'queue'; isLaterPass: boolean }
  | { kind: 'sections' }
  | {
      kind: 'same-phase';
      /** Absent for the team that calls the function. */
      team?: Named;
      runners: Runners;
      /** The construct that picks who makes each access. */
      works: [Named | undefined, Named | undefined];
      missing: { at: 'nowait' | 'end' | 'start'; of: Named } | undefined;
      isLaterPass: boolean;
    }
);

/** Why the mutual exclusion that is there does not keep the two apart. */
export type FailedGuard =
  | { kind: 'one-sided'; guard: Guard }
  | { kind: 'unlike'; guards: [Guard, Guard] }
  | { kind: 'other-name' | 'other-lock' }
  | { kind: 'across-teams'; guard: Guard };

export type Guard = 'atomic' | 'critical' | 'lock';

/** Why two executions that no rule orders are still not known to run at once. */
export type Uncertainty =
  | 'skipped-wait'
  | 'hidden-wait'
  | 'task-chain'
  | 'doacross'
  | 'divergent-barrier'
  | 'two-reductions'
  | 'safelen'
  | 'schedule';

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
        | 'own-parts'
        | 'moving-pointer'
        | 'untraced-pointer'
        | 'computed-rows'
        | 'handshake'
        | 'unseen-lock'
        | 'kept-lock'
        | 'first-use'
        | 'complex-parts'
        | 'gang-scalar'
        | 'every-gang'
        | 'async-host'
        | 'callers';
      name: string;
    };

/** A clause, or the lack of one, that does not fit what the code does to the variable `name`. */
export type Misfit = { name: string } & (
  | { kind: 'read-before-set' | 'lost-value'; update?: string }
  /** `leaf` is the construct, which has no loop. */
  | { kind: 'lost-store'; leaf: string; update?: string }
  | { kind: 'wrong-operator'; listed: string; used: string }
  | { kind: 'outside-section'; clause: string; section: string; element: string }
  | { kind: 'wrong-step'; listed: bigint; used: bigint }
  | {
      kind:
        | 'partial-result'
        | 'overwritten'
        | 'unset-last'
        | 'carried-private'
        | 'mergeable'
        | 'unmapped-scalar'
        | 'not-mapped-to'
        | 'not-mapped-from';
    }
);
