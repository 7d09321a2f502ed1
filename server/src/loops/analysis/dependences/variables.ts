import { and, atLeast, FALSE, type Formula, less, TRUE } from '../../math/formula';
import { isExposed } from '../alias';
import { type Base, indicesOf, isPointer, objectLength } from '../model/locations';
import type { Access, LoopInstance } from '../model/routine-model';
import { collisionFormula } from './collision';
import { exposure, outlivesView, readAfter } from './coverage';
import type { Findings } from './findings';
import { overlapOf } from './overlap';
import { Example } from './witness';

/** A clause gives a copy only to uses of the variable's name within the loop's own text. */
export const isNamedIn = (loop: LoopInstance, { location }: Access): boolean => (location.namedAt ?? -1) >= loop.start;

export function reductionOperator(accesses: readonly Access[]): string | undefined {
  const [{ update }] = accesses;
  return accesses.every((access) => access.update === update) ? update : undefined;
}

/** Finds the clause that frees the loop of a variable that it writes, or the dependence. False: judge it as memory. */
export function judgeVariable(findings: Findings, base: Base, accesses: Access[]): boolean {
  const { loop, obstacles, view } = findings;
  if (
    !base.variable ||
    base.effect ||
    !accesses.every((access) => isNamedIn(loop, access) && objectLength(access.location) === 0)
  )
    return false;
  const isScalar = base.variable.type.kind !== 'aggregate';
  // What an obstacle may set is in doubt already.
  if (obstacles.some(({ touches }) => touches.includes(base) || isExposed(base, view.horizon))) return isScalar;
  if (!isScalar) return privatiseWorkArray(findings, base, accesses);
  if (accesses.some(({ location }) => location.approximate || location.path.length > 0)) return false;
  judgeScalar(findings, base, accesses);
  return true;
}

function judgeScalar(findings: Findings, base: Base, accesses: Access[]): void {
  const { loop, model, space, clauses } = findings;
  const list = (clause: string[]): unknown => base.variable!.synthetic || clause.push(base.name);
  const isLive = (readsOwnResult: boolean): boolean =>
    outlivesView(model, base) || readAfter(model, base, loop, readsOwnResult) !== undefined;
  const step = loop.inductions.get(base);
  if (base === loop.index?.base && (step || loop.node.header.kind === 'range'))
    return void (isLive(false) && list(clauses.lastprivate));

  const operator = reductionOperator(accesses);
  if (operator && keepsInitialValue(findings, base, operator))
    return void clauses.reduction.push({ operator, variable: base.name });
  if (step && isWholeNumber(findings, base)) {
    if (step.isZero) return void list(clauses.firstprivate);
    clauses.linearSteps[base.name] = space.symbols.describe(step) ?? '';
    return void list(clauses.linear);
  }

  const writes = accesses.filter((access) => access.isWrite).reverse();
  const exposed = exposedReads(findings, accesses);
  if (exposed.map((read) => reportLink(findings, writes, read)).includes(true)) return;
  if (!isLive(exposed.length > 0)) return void list(exposed.length > 0 ? clauses.firstprivate : clauses.private);

  // What the last iteration leaves is read, as if at the end of each.
  const atEnd: Access = { ...writes[0], isWrite: false, guard: loop.bodyGuard, loop, time: loop.end };
  const [unset] = exposedReads(findings, [...writes, atEnd]);
  if (unset && writes.some((write) => collisionsWith(findings, write, unset).length > 0)) {
    // With one writer at most, sharing it is right.
    for (const write of writes) for (const other of accesses) reportPair(findings, write, other);
    return;
  }
  if (unset || exposed.length > 0) list(clauses.firstprivate);
  list(clauses.lastprivate);
}

/** A logical reduction turns any integer into 0 or 1, even where the loop would have left it alone. */
function keepsInitialValue({ loop, space }: Findings, base: Base, operator: string): boolean {
  const initial = loop.initialValues.get(base);
  if (
    (operator !== '&&' && operator !== '||') ||
    base.variable!.type.kind !== 'integer' ||
    !initial ||
    isPointer(initial)
  )
    return true;
  const { min, max } = space.symbols.interval(initial);
  const isOuterPartialResult =
    loop.parent !== null && space.symbols.infoOf(initial)?.name === base.name && space.symbols.depthOf(initial) > 0;
  return isOuterPartialResult || (min !== null && min >= 0n && max !== null && max <= 1n);
}

/** In a language without types, adding the same amount each time is an induction only if no rounding builds up. */
function isWholeNumber({ loop, space, accesses }: Findings, base: Base): boolean {
  if (base.variable!.type.kind !== 'unknown') return true;
  const unknowns = [...loop.inductions.get(base)!.unknowns()].filter(
    (unknown) => !space.symbols.info(unknown).integral,
  );
  return unknowns.every((unknown) =>
    accesses.some(({ location }) => indicesOf(location).some((index) => index.unknowns().has(unknown))),
  );
}

/** The reads that may see a value from before the iteration, each narrowed to when it does. */
export function exposedReads({ model, loop, space }: Findings, accesses: Access[]): Access[] {
  const writes = accesses.filter((access) => access.isWrite);
  return accesses.flatMap((read) => {
    const when = read.isWrite ? FALSE : exposure(model, read, writes, loop.depth);
    const narrowed = { ...read, constraint: and(read.constraint, when) };
    return when === FALSE || (when !== TRUE && space.isImpossible(space.reaches(narrowed))) ? [] : [narrowed];
  });
}

function possibleCollision(findings: Findings, source: Access, sink: Access): Formula | undefined {
  const { space, loop, facts } = findings;
  const overlap = overlapOf(space, source, sink);
  const formula = overlap && collisionFormula({ space, loop, facts, source, sink, overlap });
  return formula && !space.isImpossible(formula) ? formula : undefined;
}

function collisionsWith(findings: Findings, write: Access, read: Access): Formula[] {
  return [possibleCollision(findings, write, read), possibleCollision(findings, read, write)].filter(
    (formula) => !!formula,
  );
}

/** Reports how an exposed read is tied to another iteration's write, if it is. */
function reportLink(findings: Findings, writes: Access[], read: Access): boolean {
  return (
    writes.some((write) => reportPair(findings, write, read)) ||
    writes.some((write) => reportPair(findings, read, write))
  );
}

function reportPair(findings: Findings, source: Access, sink: Access): boolean {
  const formula = possibleCollision(findings, source, sink);
  if (!formula || findings.isSettled || findings.isKnownDependent(source, sink)) return formula !== undefined;
  const example = Example.find(findings.space, findings.loop, formula, source, sink);
  if (example) findings.addCollision(source, sink, example, []);
  else findings.addPossibleCollision(source, sink, 'the exact test could not settle the tests that guard them');
  return true;
}

/** No valid run reads past either end of a declared array. */
function withinArray(access: Access): Access {
  const [step] = access.location.path;
  if (access.isWrite || step?.kind !== 'index' || !step.extent) return access;
  return { ...access, constraint: and(access.constraint, atLeast(step.index, 0n), less(step.index, step.extent)) };
}

/** A local array or record that each iteration fills in the same places and then uses, and that nothing reads afterwards. */
function privatiseWorkArray(findings: Findings, base: Base, accesses: Access[]): boolean {
  const { model, loop, space, clauses } = findings;
  const writes = accesses.filter((access) => access.isWrite);
  if (writes.length === accesses.length || outlivesView(model, base)) return false;
  const movesOn = ({ location }: Access): boolean =>
    space.symbols.behind(indicesOf(location)).has(loop.counter.asUnknown!);
  const filling = accesses.filter((access) => !access.isWrite || !movesOn(access));
  if (!filling.some(({ isWrite }) => isWrite)) return false;
  const exposed = exposedReads(findings, filling.map(withinArray));
  if (exposed.length > 0 && accesses.some(movesOn)) return false;
  if (exposed.length === accesses.length - writes.length) return false;
  if (exposed.some((read) => writes.some((write) => collisionsWith(findings, write, read).length > 0))) return false;
  if (
    !writes.some((write) => possibleCollision(findings, write, write)) ||
    readAfter(model, base, loop, exposed.length > 0)
  )
    return false;
  (exposed.length > 0 ? clauses.firstprivate : clauses.private).push(base.name);
  return true;
}
