// Private copies that are read before they are set, or whose value is wanted after the construct.
import { and, FALSE, polynomialsOf } from '../../../math/formula';
import type { Clauses } from '../../../../protocol/loops';
import { accessesTo, exposure, readAfter } from '../../dependences/coverage';
import { PairSpace } from '../../dependences/pair-space';
import { ENDLESS } from '../../model/endless';
import { guardsBelow } from '../../model/guards';
import type { Base } from '../../model/locations';
import { type Access, during, nestOf } from '../../model/routine-model';
import type { ClauseFault } from '../findings';
import type { Concurrency } from '../parallel/parting';
import { type Construct, constructsAround, contains, type Copy, hasClause } from '../run/constructs';

/** The uses of a scalar's copy, if they are all in view. */
export function usesOf({ model, trace }: Concurrency, { base, target, referent }: Copy): Access[] {
  const own = referent ? target! : base;
  const isFollowed = own.escapedAt === ENDLESS && !model.trace.obstacles.some(({ touches }) => touches.includes(own));
  return isFollowed ? accessesTo(model.trace, own).filter((use) => use.isWrite || !trace.byClause.has(use)) : [];
}

const isScalar = ({ variable, referent }: Copy): boolean =>
  (referent ?? variable).type.kind !== 'aggregate' && !variable.synthetic;

export function readsBeforeSet(context: Concurrency, construct: Construct): ClauseFault[] {
  const { model } = context;
  const { directive } = construct;
  return construct.copies.flatMap((copy): ClauseFault[] => {
    if (
      copy.variable.synthetic ||
      copy.copiesIn ||
      copy.isIndex ||
      !copy.clause ||
      copy.clause.name.endsWith('reduction')
    )
      return [];
    const uses = usesOf(context, copy);
    const writes = uses.filter(({ isWrite }) => isWrite);
    const read = uses.find(({ isWrite }) => !isWrite);
    // Of an array, only that nothing sets any element is looked for. A record may set its members itself.
    const isElement = read && read.location.path.length > 0 && read.location.path.every(({ kind }) => kind === 'index');
    if (!isScalar(copy) && (writes.length > 0 || !isElement || read.type.kind === 'aggregate')) return [];
    const isNative = directive.dialect === 'prange' || directive.dialect === 'cython';
    if (!read || (!isNative && writes.some(({ time }) => time < read.time))) return [];
    const depth = (construct.loops[0] ?? construct.loop)?.depth ?? 0;
    const space = new PairSpace(model, ENDLESS);
    const exposed = (isNative ? uses : [read]).find((use) => {
      const when = use.isWrite ? FALSE : exposure(model, use, writes, depth);
      if (when === FALSE || space.isImpossible(and(space.reaches(use), when))) return false;
      // `if (!isFirst) use(x)` is safe if an earlier pass through the loop around it sets `x`.
      const tests = space.determinants(polynomialsOf(space.reaches(use, construct.guard)));
      const comesRound = writes.some(({ loop }) =>
        nestOf(use.loop).some((around) => around.start > construct.start && nestOf(loop).includes(around)),
      );
      return (
        isNative || !comesRound || ![...tests].some((unknown) => /lost|data/.test(model.symbols.info(unknown).origin))
      );
    });
    if (!exposed) return [];
    const at = {
      construct: constructsAround(exposed, construct).findLast(({ loops }) => loops.length > 0) ?? construct,
      name: copy.variable.name,
      sink: exposed.span,
    };
    if (!isNative)
      return [{ ...at, kind: 'read-before-set', source: directive.span, isCertain: true, update: exposed.update }];
    // Under tests on data, the read may go with a write that sets it first.
    const isCertain = !writes.some(({ time }) => time < exposed.time);
    return writes.length > 0 ? [{ ...at, kind: 'carried-private', source: writes.at(-1)!.span, isCertain }] : [];
  });
}

/** A read after the loop that finds the original, and that nothing has set since. */
function readOfOriginal({ model, trace }: Concurrency, base: Base, construct: Construct): Access | undefined {
  const uses = accessesTo(model.trace, base);
  const next = uses.filter(({ time }) => time > construct.end).sort((one, other) => one.time - other.time)[0];
  if (!next || next.isWrite || next.type.kind === 'aggregate' || trace.byClause.has(next)) return undefined;
  const [loop] = construct.loops;
  return !loop || readAfter(model, base, loop, false) ? next : undefined;
}

export function lostValues(context: Concurrency, construct: Construct, serial: Clauses | undefined): ClauseFault[] {
  const { directive, name: leaf, loops } = construct;
  const faults = construct.copies.flatMap((copy): ClauseFault[] => {
    const { variable, original, clause, isIndex } = copy;
    if (!isScalar(copy) || copy.copiesOut || clause?.name === 'in_reduction' || original.path.length > 0) return [];
    const uses = usesOf(context, copy);
    const write = uses.findLast(({ isWrite }) => isWrite);
    const read = write && readOfOriginal(context, original.base, construct);
    if (!read) return [];
    const at = { construct, name: variable.name, source: write.span, sink: read.span };
    if (leaf === 'task' && hasClause(construct, 'mergeable')) return [{ ...at, kind: 'mergeable', isCertain: false }];
    if (leaf === 'target')
      return !clause && variable.type.kind !== 'pointer' && !isPrivateInside(context, construct, write)
        ? [{ ...at, kind: 'unmapped-scalar', isCertain: false }]
        : [];
    if (loops.length === 0) {
      // A value that the construct goes on to use was its own. One that it only stores was meant for the code after it.
      const isUnused = write === uses.at(-1) && !write.callee && write.loop === construct.loop;
      return isUnused ? [{ ...at, kind: 'lost-store', leaf, isCertain: leaf === 'task', update: write.update }] : [];
    }
    const isAsked = isIndex || (clause !== undefined && clause.name !== 'default');
    const isLost = /^(?:openmp|openacc|prange)$/.test(directive.dialect) && (isAsked || leaf === 'taskloop');
    return isLost ? [{ ...at, kind: 'lost-value', isCertain: true, update: isIndex ? undefined : write.update }] : [];
  });
  return directive.dialect === 'do-concurrent' && loops.length > 0
    ? [...faults, ...undefinedAfter(context, construct, serial)]
    : faults;
}

/** `lastprivate` keeps what the last iteration left in its copy, which is nothing if a test kept it from storing (5.4.5). */
export function unsetLastValues(context: Concurrency, construct: Construct): ClauseFault[] {
  const { symbols } = context.model;
  const [loop] = construct.loops;
  return construct.copies.flatMap((copy): ClauseFault[] => {
    const { clause, variable, isIndex } = copy;
    if (!loop || !isScalar(copy) || isIndex || clause?.name !== 'lastprivate' || clause.modifier) return [];
    const [write, ...others] = usesOf(context, copy).filter((use) => !context.trace.byClause.has(use));
    if (!write?.isWrite || others.length > 0) return [];
    const tests = guardsBelow(loop.bodyGuard, write.guard).filter(({ isBranch }) => isBranch);
    const isOnData = [...symbols.behind(tests.flatMap(({ formula }) => polynomialsOf(formula)))].some((unknown) => {
      const { origin, depth } = symbols.info(unknown);
      return depth >= loop.depth && origin !== 'counter' && origin !== 'defined';
    });
    const at = { construct, name: variable.name, source: clause.span, sink: write.span };
    return isOnData ? [{ ...at, kind: 'unset-last', isCertain: false }] : [];
  });
}

const isPrivateInside = ({ trace }: Concurrency, target: Construct, write: Access): boolean =>
  trace.byClause.get(write)?.isIndex === true || !contains(target, write.time);

/** What more than one iteration of DO CONCURRENT sets is undefined after it (Fortran 2018, 11.1.7.5). */
function undefinedAfter(context: Concurrency, construct: Construct, serial: Clauses | undefined): ClauseFault[] {
  const writes = during(context.model.trace.accesses, construct).filter(
    ({ isWrite, location: { base, path } }) =>
      isWrite && path.length === 0 && base.madeAt < construct.start && serial?.lastprivate.includes(base.name),
  );
  return [...new Map(writes.map((write) => [write.location.base, write]))].flatMap(([base, write]) => {
    const isIndex = construct.loops.some(({ index }) => index?.base === base);
    const read = isIndex ? undefined : readOfOriginal(context, base, construct);
    return read
      ? [{ kind: 'lost-value', construct, name: base.name, source: write.span, sink: read.span, isCertain: true }]
      : [];
  });
}
