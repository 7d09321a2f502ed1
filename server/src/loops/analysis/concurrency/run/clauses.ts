// Evaluates what a directive's clauses name, where the directive stands.
import type { Clause, Directive, Place, Statement } from '../../../ir';
import type { Polynomial } from '../../../math/polynomial';
import { indicesOf, type Location, locationKey } from '../../model/locations';
import type { Access, RegionInstance } from '../../model/routine-model';
import { evaluateNumber } from '../../walk/expressions';
import { resolve } from '../../walk/places';
import type { Walk } from '../../walk/walk';
import type { Construct, Dependence, ListedSection } from './constructs';
import { silently } from './copies';

export function evaluateClauses(
  walk: Walk,
  directive: Directive,
): Pick<Construct, 'clauses' | 'dependences' | 'sections'> {
  const clauses: RegionInstance['clauses'] = directive.clauses.map((clause) => ({
    clause,
    bases: clause.variables.map((variable) => walk.locate(variable).base),
    parts: silently(walk, () => (clause.places ?? []).flatMap((place) => resolve(walk, place).targets)).map(
      ({ location }) => location,
    ),
    value: clause.value && evaluateNumber(walk, clause.value),
  }));
  const dependences: Dependence[] = [];
  const sections: ListedSection[] = [];
  for (const clause of directive.clauses) {
    const type = clause.modifier?.toLowerCase().replace(/^inout$/, 'out') ?? '';
    for (const [at, text] of clause.items ? clause.words.entries() : []) {
      const place = clause.items![at];
      const item = place && itemAt(walk, clause, text, place);
      if (clause.name === 'depend') dependences.push({ type, location: item?.location });
      else if (item?.first) sections.push(item);
    }
  }
  return { clauses, dependences, sections };
}

/** A section is located by its first element: the items of `depend` are the same storage or share none (15.9.5). */
function itemAt(walk: Walk, clause: Clause, text: string, place: Place): ListedSection | undefined {
  const { targets, sections } = silently(walk, () => resolve(walk, place));
  if (targets.length !== 1) return undefined;
  const [{ location }] = targets;
  const at = (value: Polynomial, end: 'first' | 'last'): Polynomial | undefined =>
    sections.reduce<Polynomial | undefined>((result, section) => {
      const counter = section.counter.asUnknown!;
      if (!result?.unknowns().has(counter)) return result;
      return section[end] && result.substitute((unknown) => (unknown === counter ? section[end] : undefined));
    }, value);
  const path = location.path.map((step) =>
    step.kind === 'index' ? { ...step, index: at(step.index, 'first')! } : step,
  );
  const [index] = indicesOf(location);
  const isSimple = index !== undefined && location.path.every(({ kind }) => kind === 'index') && hasStarts(place);
  const ends = isSimple && { first: at(index, 'first'), last: at(index, 'last') };
  return { clause, text, location: { ...location, path }, ...ends };
}

function hasStarts(place: Place): boolean {
  if (place.kind === 'variable' || place.kind === 'field') return true;
  const hasStart = place.index.kind !== 'section' || place.index.first !== undefined;
  return hasStart && (place.kind === 'pointee' || hasStarts(place.array));
}

/** The location that `atomic read` reads, found before the statement runs. */
export function atomicSource(walk: Walk, body: Statement[]): Location[] {
  const last = body.findLast(({ kind }) => kind === 'evaluate');
  let value = last?.kind === 'evaluate' && last.expression.kind === 'assign' ? last.expression.value : undefined;
  while (value?.kind === 'convert') value = value.operand;
  const place = value?.kind === 'read' ? value.place : undefined;
  return place ? silently(walk, () => resolve(walk, place)).targets.map(({ location }) => location) : [];
}

/**
 * `atomic` covers `x` in `x op= expr`, `v = x` and `x = expr`, and not `v`, `expr` or the subscripts of `x` (15.8.4).
 * Those are evaluated first, so `x` is the last that the statement both reads and writes.
 */
export function atomicAmong(accesses: Access[], kinds: string[], source: Location[]): Access[] {
  const keyOf = ({ location }: Pick<Access, 'location'>): string => locationKey(location);
  if (kinds.includes('read')) {
    const keys = source.map((location) => keyOf({ location }));
    return accesses.filter((access) => !access.isWrite && (keys.length === 0 || keys.includes(keyOf(access))));
  }
  const writes = accesses.filter(({ isWrite }) => isWrite);
  const isRead = (write: Access): boolean =>
    accesses.some((other) => !other.isWrite && other.time < write.time && keyOf(other) === keyOf(write));
  // `compare capture` may end by storing `x` in what it was compared with.
  const updated = kinds.includes('compare') ? writes.find(isRead) : writes.findLast(isRead);
  const target = kinds.includes('write') ? writes.at(-1) : (updated ?? writes.at(-1));
  // A pointer with several targets gives an access to each, all with one span.
  const keys = writes.filter((write) => write === target || (write.span === target?.span && !write.callee)).map(keyOf);
  return accesses.filter((access) => keys.includes(keyOf(access)) && (access.isWrite || !kinds.includes('write')));
}
