// Sorts the accesses to one array by their subscripts, so that a long loop need not test every pair.
import { abs } from '../../math/integers';
import { type Polynomial } from '../../math/polynomial';
import { indicesOf, shapeKey } from '../model/locations';
import type { Access } from '../model/routine-model';
import type { Findings } from './findings';
import { overlapOf } from './overlap';

/**
 * For each access, those that it might meet in another iteration. Where all subscripts in one position are `c*i + k`
 * plus the same fixed terms, two meet only if their `k` agree modulo `c`, and in two iterations only if their `k` differ.
 */
export function rivalsAmong({ space, loop }: Findings, accesses: Access[]): (access: Access) => Access[] {
  const [first] = accesses;
  const rank = indicesOf(first.location).length;
  const rows = accesses.map((access) => {
    const isAlike = shapeKey(access.location) === shapeKey(first.location);
    const subscripts = isAlike ? overlapOf(space, access, first)?.subscripts : undefined;
    return subscripts?.length === rank ? subscripts.map(([own]) => own) : undefined;
  });
  if (!rows.every((row) => row !== undefined)) return () => accesses;

  const strideOf = (subscript: Polynomial): bigint | undefined => {
    const stride = subscript.coefficientOf(loop.counter.asUnknown!);
    return stride.isConstant && !subscript.minus(loop.counter.times(stride)).mentions(space.varies)
      ? abs(stride.constant)
      : undefined;
  };
  const rivals = new Map<Access, Access[]>();
  const divide = (members: number[], position: number): void => {
    if (position === rank) {
      const all = members.map((member) => accesses[member]);
      return all.forEach((access) => rivals.set(access, all));
    }
    const leader = rows[members[0]][position];
    const stride = members.every((member) => rows[member][position].differsByConstantFrom(leader))
      ? strideOf(leader)
      : undefined;
    if (stride === undefined) return divide(members, position + 1);
    const classes = new Map<bigint, number[]>();
    for (const member of members) {
      const offset = rows[member][position].constant;
      const residue = stride === 0n ? offset : ((offset % stride) + stride) % stride;
      if (!classes.get(residue)?.push(member)) classes.set(residue, [member]);
    }
    for (const alike of classes.values()) {
      const isOwnElement =
        stride !== 0n && alike.every((member) => rows[member][position].equals(rows[alike[0]][position]));
      if (!isOwnElement) divide(alike, position + 1);
    }
  };
  divide([...accesses.keys()], 0);
  return (access) => rivals.get(access) ?? [];
}
