// Pointers that parallel code computes or hands round. A directive is its author's word that what the routine is given
// does not overlap, and says nothing of those.
import { ENDLESS } from '../../model/endless';
import { type Base, objectLength } from '../../model/locations';
import type { Access, RoutineModel } from '../../model/routine-model';
import { type Construct, constructsAround, TEAMS } from '../run/constructs';
import { isOwnObject } from '../run/variation';

export class UntracedPointers {
  /** The names of the shared objects in which parallel code stores pointers. */
  private readonly holders = new Set<string>();

  constructor(private readonly model: RoutineModel) {
    for (const access of model.trace.accesses) {
      const { isWrite, type, location, region } = access;
      if (!isWrite || type.kind !== 'pointer' || !region) continue;
      if (!isOwnObject(location, constructsAround(access).find(isTeam) ?? constructsAround(access).at(-1)!))
        this.holders.add(location.base.name);
    }
  }

  /** Whether the access may reach some object under another name. */
  has(access: Access): boolean {
    const { base } = access.location;
    return base.castFrom !== undefined || this.isComputed(base) || this.isHandedRound(access);
  }

  /** Whether it may reach the object that `rival` names. */
  mayReach(access: Access, rival: Access): boolean {
    const { base } = access.location;
    const { base: other, path } = rival.location;
    if (base.castFrom) return base.castFrom === other || base.castFrom === other.castFrom;
    return (this.isComputed(base) && path.length > 0) || this.mayReachAnothers(access, rival);
  }

  /** One thread may have left a pointer to an object of its own where another finds it. */
  mayReachAnothers(access: Access, own: Access): boolean {
    const { base } = own.location;
    const team = constructsAround(own).find(isTeam);
    const isPublished =
      team !== undefined && base.escapedAt !== ENDLESS && base.madeAt > team.start && base.kind !== 'target';
    return isPublished && objectLength(own.location) === 0 && this.isHandedRound(access);
  }

  private isComputed({ pointer }: Base): boolean {
    const info = pointer && this.model.symbols.infoOf(pointer);
    return info?.origin === 'lost' && !info.loadedFrom;
  }

  private isHandedRound({ location }: Access): boolean {
    const { kind, name } = location.base;
    return (kind === 'target' || objectLength(location) > 0) && this.holders.has(name);
  }
}

const isTeam = ({ name }: Construct): boolean => TEAMS.includes(name);
