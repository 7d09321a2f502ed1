// The leaf constructs that a threaded walk met, and how they bind to each other.
import type { Statement } from '../../../ir';
import type { Polynomial, Unknown } from '../../../math/polynomial';
import type { Base, Location } from '../../model/locations';
import type { Access, Event, LoopInstance, RegionInstance } from '../../model/routine-model';
import type { Privatisation } from '../sharing';

/** One run of one leaf construct. A combined directive gives several, one inside another. */
export interface Construct extends RegionInstance {
  /** `caller` is the team, out of view, that runs a routine with orphaned constructs. */
  name: string;
  parent: Construct | null;
  body: Statement[];
  /** When the call that it is in began. */
  calledAt: number;
  /** Symbols from this one on were made inside it. */
  firstSymbol: Unknown;
  /** For a team or a task, the number of the thread that runs it; for a league, that of the team. */
  number?: Polynomial;
  /** How many threads the team has. */
  size?: Polynomial;
  /** The program asks for `number`, or for `size`. */
  isNumberUsed?: boolean;
  /** The loops whose iterations it deals out, then the others that `ordered(n)` counts. */
  loops: LoopInstance[];
  copies: Copy[];
  dependences: Dependence[];
  /** The array sections that its clauses list. */
  sections: ListedSection[];
  /** Some thread holds a lock across one of the team's barriers, as only one that signals with it does. */
  signalsWithLocks?: boolean;
}

export interface Copy extends Privatisation {
  base: Base;
  original: Location;
  /** For a reference or a reduction through a pointer: the new object that the copy points at. */
  target?: Base;
}

export interface Dependence {
  /** `inout` is `out`. */
  type: string;
  /** Absent for `omp_all_memory`. */
  location?: Location;
}

/** `first` and `last` bound the first subscript of `location`. */
export interface ListedSection {
  clause: Construct['clauses'][number]['clause'];
  text: string;
  location: Location;
  first?: Polynomial;
  last?: Polynomial;
}

/** What a thread takes from a counter that only ever rises, by `step`, while the thread has it to itself. */
export interface Ticket {
  value: Polynomial;
  step: bigint;
}

/** What a threaded walk adds to its trace. */
export interface ThreadedTrace {
  constructs: Construct[];
  /** The accesses that an `atomic` directive makes atomic. */
  atomic: Set<Access>;
  /** The accesses to an original that a clause makes, on the way into a construct or out of it. */
  byClause: Map<Access, Privatisation>;
  lockTimes: Map<Location, number>;
  /** When a lock is released that was not seen to be taken, as after a call out of view. */
  strayReleases: number[];
  /** From where a loop takes a lock that it keeps, as `while (!omp_test_lock(&l))` does, to where that may be released. */
  keptLocks: { start: number; end: number }[];
  tickets: Ticket[];
  /** Calls that have their barrier phases to themselves. */
  sealedCalls: { team: Construct; start: number; end: number }[];
}

export const constructOf = ({ region }: Pick<Event, 'region'>): Construct | null => region as Construct | null;

/** Innermost first, up to `outer` and without it. */
export function constructsAround(event: Pick<Event, 'region'>, outer?: Construct): Construct[] {
  const around: Construct[] = [];
  for (let at = constructOf(event); at && at !== outer; at = at.parent) around.push(at);
  return around;
}

export const contains = ({ start, end }: { start: number; end: number }, time: number): boolean =>
  start < time && time < end;

export const hasClause = ({ directive }: Construct, name: string): boolean =>
  directive.clauses.some((clause) => clause.name === name);

/** Each thread of the region starts with a team of its own, of one thread unless it is `parallel`. */
const STARTS_TEAM = ['parallel', 'teams', 'target', 'caller'];
/** The constructs that number those who run them. */
export const TEAMS = ['parallel', 'teams', 'caller'];
const WORKSHARING = ['for', 'sections', 'single', 'workshare', 'scope'];

/** The construct whose threads meet this one. */
export const teamOf = (construct: Construct): Construct | undefined =>
  constructsAround({ region: construct.parent }).find(({ name }) => STARTS_TEAM.includes(name));

/** The team or league among which the construct shares out its work, if it does (11.1 to 11.7). */
export function sharersOf(construct: Construct): Construct | undefined {
  const { name, directive } = construct;
  const team = teamOf(construct);
  const bind = directive.clauses.find((clause) => clause.name === 'bind')?.words[0]?.toLowerCase();
  if (name === 'loop') {
    const isNested = constructsAround({ region: construct.parent }, team).some((outer) => outer.loops.length > 0);
    return bind === 'thread' || isNested || team?.name === 'target' ? undefined : team;
  }
  if (name === 'distribute') return team?.name === 'target' ? undefined : team;
  return WORKSHARING.includes(name) && team?.name !== 'teams' && team?.name !== 'target' ? team : undefined;
}

/** Whether the team's threads wait for each other, and for their tasks, where the construct ends (15.3). */
export function endsInBarrier(construct: Construct): boolean {
  const { name } = construct;
  if (name === 'loop') return sharersOf(construct)?.name === 'parallel' || sharersOf(construct)?.name === 'caller';
  return name === 'barrier' || (WORKSHARING.includes(name) && !hasClause(construct, 'nowait'));
}

/** Whether its body is an explicit task, or several (12.5, 12.6, 13.8). */
export const isTask = ({ name }: Pick<Construct, 'name'>): boolean =>
  name === 'task' || name === 'taskloop' || (name.startsWith('target') && name !== 'target data');

/** The task, implicit or explicit, that meets the construct. */
export const generatorOf = (construct: Construct): Construct | undefined =>
  constructsAround({ region: construct.parent }).find((outer) => STARTS_TEAM.includes(outer.name) || isTask(outer));

/** The value of the `if` clause that applies to this leaf (3.4). */
export const conditionOf = ({ clauses, name }: Construct): Polynomial | undefined =>
  clauses.find(({ clause }) => clause.name === 'if' && (clause.modifier?.toLowerCase() ?? name) === name)?.value;

/** Whether the task that makes it may go on before its body is over. */
export function isDeferred(task: Construct): boolean {
  if (task.name.startsWith('target')) return hasClause(task, 'nowait');
  const isFinal = ({ clauses }: Construct): boolean =>
    clauses.some(({ clause, value }) => clause.name === 'final' && value?.isConstant && !value.isZero);
  if (conditionOf(task)?.isZero || constructsAround({ region: task.parent }, teamOf(task)).some(isFinal)) return false;
  return task.name === 'task' || hasClause(task, 'nogroup');
}

export const isExclusive = ({ name, body }: Construct): boolean =>
  name === 'atomic' || name === 'critical' || (name === 'ordered' && body.length > 0);
