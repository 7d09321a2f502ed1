// Holds the array sections of `reduction` and `map` (5.8.3) against the elements that are used.
import { and, atLeast, FALSE, less, or, polynomialsOf } from '../../../math/formula';
import { inSameObject } from '../../alias';
import { PairSpace } from '../../dependences/pair-space';
import { ENDLESS } from '../../model/endless';
import { elementText, indicesOf, type Location, objectLength } from '../../model/locations';
import { type Access, during } from '../../model/routine-model';
import type { ClauseFault } from '../findings';
import type { Concurrency } from '../parallel/parting';
import { type Construct, constructsAround, contains, type ListedSection } from '../run/constructs';

/** The first use that is outside the section whenever the program gets that far in its loops. */
export function outsideSection(
  { model }: Concurrency,
  construct: Construct,
  section: ListedSection,
  uses: Access[],
  name: string,
): ClauseFault[] {
  const { first, last, clause, text } = section;
  const space = new PairSpace(model, ENDLESS);
  const listed = space.determinants([first!, last ?? first!]);
  for (const use of uses) {
    const [index] = indicesOf(use.location);
    if (!index || use.location.approximate || use.sections.length > 0 || use.location.path[0].kind !== 'index')
      continue;
    const reach = space.reaches(use, construct.guard);
    // Sizes that the clause does not name may be tied to its own in a way that is not in view.
    const isComparable = [...space.determinants([index, ...polynomialsOf(reach)])].every(
      (unknown) => listed.has(unknown) || /counter|defined/.test(model.symbols.info(unknown).origin),
    );
    const usesSizes = [...listed].every((unknown) => space.determinants([index, ...polynomialsOf(reach)]).has(unknown));
    if (!isComparable || !usesSizes) continue;
    const isOutside = and(
      space.reaches(use),
      first && last ? less(first.minus(1n), last) : FALSE,
      // No valid index is below the array's own first.
      or(first!.isZero ? FALSE : less(index, first!), less(last ?? index, index)),
      atLeast(index, 0n),
    );
    const shown = use.location.path.flatMap((step) => (step.kind === 'index' ? [step.index.plus(step.lower)] : []));
    const decision = space.solve(isOutside, { small: [...index.unknowns()], shown });
    if (decision.result !== 'possible') continue;
    const values = shown.map((value) => value.evaluate((unknown) => decision.model.get(unknown) ?? 0n));
    const element = elementText(model.semantics, name, use.location, values);
    const isCertain = clause.name !== 'map';
    return [
      {
        kind: 'outside-section',
        construct,
        name,
        source: clause.span,
        sink: use.span,
        isCertain,
        clause: clause.name,
        section: text,
        element,
      },
    ];
  }
  return [];
}

/** A `map` does nothing to what is on the device already, so its faults are never certain. */
export function misfitMaps(context: Concurrency, target: Construct): ClauseFault[] {
  const { model, trace } = context;
  const isOpenAcc = target.directive.dialect === 'openacc' && target.name === 'parallel';
  if (target.name !== 'target' && target.name !== 'target data' && !isOpenAcc) return [];
  const isOnDevice = (access: Access): boolean =>
    isOpenAcc || constructsAround(access).some(({ name }) => name === 'target');
  const inside = during(model.trace.accesses, target).filter(isOnDevice);
  const movedElsewhere = trace.constructs
    .filter((other) => other !== target && /^target (?:data|enter|exit|update)/.test(other.name))
    .flatMap(({ directive }) => directive.clauses.flatMap(({ words }) => words.map(nameIn)));
  return target.clauses.flatMap(({ clause, bases }) => {
    if (clause.name !== 'map' || /present/i.test(clause.modifier ?? '')) return [];
    const type = clause.modifier?.split(',').at(-1)!.toLowerCase();
    const sections = target.sections.filter((section) => section.clause === clause);
    const wholes = bases.filter(
      ({ variable, name }) => clause.words.includes(name) && variable?.type.kind !== 'pointer',
    );
    const items: { location: Location; section?: ListedSection }[] = [
      ...sections.map((section) => ({ location: section.location, section })),
      ...wholes.map((base) => ({ location: { base, path: [] } })),
    ];
    return items.flatMap(({ location, section }): ClauseFault[] => {
      const isUse = (access: Access): boolean =>
        inSameObject(access.location, location) && objectLength(location) === 0;
      const name = section?.text.replace(/[[(].*/, '') ?? location.base.name;
      // Another name for the same array has a map of its own.
      const uses = inside.filter(
        (use) => isUse(use) && (use.callee || nameIn(model.textOf(use.span)) === nameIn(name)),
      );
      const isListedTwice = target.sections.filter((other) => other.location.base === location.base).length > 1;
      if (isListedTwice || movedElsewhere.includes(nameIn(name)) || uses.length === 0) return [];
      const outside = section ? outsideSection(context, target, section, uses, name) : [];
      if (outside.length > 0) return outside;
      const at = { construct: target, name, source: clause.span, isCertain: false };
      const isHandedOut = during(model.trace.obstacles, target).length > 0;
      if ((type === 'from' || type === 'alloc') && !uses[0].isWrite && !isHandedOut && isUnsetAtFirst(uses))
        return [{ ...at, kind: 'not-mapped-to', sink: uses[0].span }];
      const write = uses.find(({ isWrite }) => isWrite);
      const next = model.trace.accesses.find((access) => access.time > target.end && isUse(access));
      // What a routine stores in an argument, and does not use again, is for its caller.
      const isReadByHost = next
        ? !next.isWrite &&
          !constructsAround(next).some((each) => each.name === 'target' && !contains(each, target.start))
        : isArgument(location) && uses.at(-1)!.isWrite && !uses.some(({ isWrite }) => !isWrite);
      return (type === 'to' || type === 'alloc') && write && isReadByHost
        ? [{ ...at, kind: 'not-mapped-from', sink: write.span }]
        : [];
    });
  });
}

const isArgument = ({ base }: Location): boolean =>
  base.parameter !== undefined || base.variable?.storage === 'reference';

const nameIn = (item: string): string => item.replace(/[[(].*/, '').toLowerCase();

/** No test decides whether the first read happens, so no earlier iteration can have set what it reads. */
const isUnsetAtFirst = ([read, ...rest]: Access[]): boolean =>
  !read.guard.isBranch || !rest.some(({ isWrite }) => isWrite);
