import { referenceKey } from '../alias';
import { objectName } from '../model/locations';
import type { Access } from '../model/routine-model';
import type { AccessRelation } from './aliases';

/** The accesses to each object that one of them writes; or why comparing subscripts might miss a dependence. */
export function writtenObjects(accesses: Access[], relation: AccessRelation): Access[][] | string {
  const kinds = new Map<string, Access[]>();
  for (const access of accesses) {
    const key = referenceKey(access);
    (kinds.get(key) ?? kinds.set(key, []).get(key)!).push(access);
  }
  const objects = new Set<Set<Access[]>>();
  for (const kind of kinds.values()) {
    const write = kind.find(({ isWrite }) => isWrite);
    if (!write) continue;
    const object = new Set([kind]);
    for (const other of kinds.values()) {
      const answer = relation(write, other[0]);
      if (answer === 'apart') continue;
      // Rows of one array relate by their subscripts, so each pair is asked.
      const isSame = (one: Access): boolean => other.every((another) => relation(one, another) !== 'may');
      if (answer === 'may' || (hasRows(write) && !kind.every(isSame))) return mayOverlap(write, other[0]);
      object.add(other);
    }
    for (const known of objects) {
      if (![...object].some((each) => known.has(each))) continue;
      objects.delete(known);
      known.forEach((each) => object.add(each));
    }
    objects.add(object);
  }
  return [...objects].map((object) => [...object].flat().sort((first, second) => first.time - second.time));
}

const hasRows = ({ location }: Access): boolean => location.path.some(({ kind }) => kind === 'follow');

function mayOverlap(first: Access, second: Access): string {
  const [one, other] = [first, second].map(({ location }) => objectName(location));
  return one === other ? `\`${one}\` may be reached in two ways` : `\`${one}\` and \`${other}\` may overlap`;
}
