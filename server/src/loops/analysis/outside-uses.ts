// Whether the rest of the program needs what a routine leaves in a static variable.
import { isMain, type Routine, type Variable } from '../ir';
import type { Linker } from './linker';
import type { Grain, Summary } from './model/summary';
import { outlineOf } from './walk';

/** Of a variable with more users than this nothing is learnt, for each must be walked. */
const MAX_USERS = 40;

/** A summary costs a walk, and of a routine near `main` a long one. So each is asked for only if it can matter. */
export class OutsideUses {
  constructor(
    private readonly linker: Linker,
    private readonly summary: (routine: Routine, grain: Grain) => Summary | string,
  ) {}

  isRead(routine: Routine, variable: Variable): boolean {
    const { routines } = this.linker.usersOf(variable, routine);
    if (routines.length > MAX_USERS) return false;
    const { ids } = this.ancestorsOf(routine);
    return routines.some((user) => {
      if (user === routine || ids.has(user.id) || outlineOf(user).written.has(variable.id)) return false;
      if (this.ancestorsOf(user).ids.has(routine.id)) return false;
      const { reads, writes } = useIn(this.summary(user, 'rough'), variable);
      return reads && !writes;
    });
  }

  isDead(routine: Routine, variable: Variable): boolean {
    const { routines, isComplete } = this.linker.usersOf(variable, routine);
    if (!isComplete || routines.length > MAX_USERS) return false;
    const { ids, areAll } = this.ancestorsOf(routine);
    // A routine that calls this one may read what it leaves, though it seems to read only its own writes.
    if ([routine, ...routines].some(({ id }) => ids.has(id))) return false;
    const mayRead = (user: Routine): boolean => {
      const { reads, writes, isLost, callsUnseen } = useIn(this.summary(user, 'rough'), variable);
      if (isLost || (user !== routine && callsUnseen && !areAll)) return true;
      if (!reads || !writes) return reads;
      // Only the details show whether it reads anything but its own writes.
      const inDetail = useIn(this.summary(user, 'detailed'), variable);
      return inDetail.reads || inDetail.isLost;
    };
    const users = [routine, ...routines.filter((user) => user !== routine)];
    return !users.sort((one, other) => outlineOf(one).weight - outlineOf(other).weight).some(mayRead);
  }

  /** The routines that call it, directly or not. */
  private ancestorsOf(routine: Routine): { ids: Set<string>; areAll: boolean } {
    const ids = new Set<string>();
    let areAll = true;
    const seen = new Set<Routine>();
    for (const pending = [routine]; pending.length > 0;) {
      const callee = pending.pop()!;
      const { routines, isComplete } = this.linker.callersOf(callee);
      areAll &&= isComplete || isMain(callee);
      for (const caller of routines) {
        ids.add(caller.id);
        if (seen.size < seen.add(caller).size) pending.push(caller);
      }
    }
    return { ids, areAll };
  }
}

/** `reads`: it may see a value from before the call. */
function useIn(
  summary: Summary | string,
  { id }: Variable,
): { reads: boolean; writes: boolean; isLost: boolean; callsUnseen: boolean } {
  if (typeof summary === 'string') return { reads: false, writes: false, isLost: true, callsUnseen: true };
  const isInIt = ({ root }: Summary['accesses'][number]['place']): boolean =>
    'variable' in root && root.variable.id === id;
  const escaped = summary.escapes.flatMap(({ asUnknown }) =>
    asUnknown === undefined ? [] : [summary.symbols[asUnknown]],
  );
  return {
    reads: summary.reads.includes(id),
    writes: summary.writes.includes(id),
    isLost: escaped.some((symbol) => symbol.kind === 'address' && isInIt(symbol.place)),
    callsUnseen: summary.obstacle !== undefined,
  };
}
