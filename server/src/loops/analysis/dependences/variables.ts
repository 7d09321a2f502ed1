import { isExposed } from '../alias';
import { type Base, indicesOf, objectLength } from '../model/locations';
import { type Access, changedAccess } from '../model/routine-model';
import { collisionsWith, exposedReads, possibleCollision } from './collision';
import { outlivesView, readAfter } from './coverage';
import type { Findings } from './findings';
import { arrayReduction, isNamedIn, scalarReduction } from './reductions';
import { keepsAddress, leavesPointerTo, mayLoseItsSize, mayBeThreadPrivate, scratchClauses } from './scratch';
import { Example } from './witness';

/** Finds the clause that frees the loop of a variable that it writes, or the dependence. False: judge it as memory. */
export function judgeVariable(findings: Findings, base: Base, accesses: Access[]): boolean {
  const { loop, obstacles, view, clauses } = findings;
  if (base.effect || accesses.some(({ location }) => objectLength(location) > 0)) return false;
  const isNamed = base.variable !== undefined && accesses.every((access) => isNamedIn(loop, access));
  const isScalar = base.variable?.type.kind !== 'aggregate';
  // What an obstacle may set is in doubt already.
  if (obstacles.some(({ touches }) => touches.includes(base) || isExposed(base, view.horizon)))
    return isNamed && isScalar;
  if (isNamed && isScalar) {
    if (accesses.some(({ location }) => location.approximate || location.path.length > 0)) return false;
    judgeScalar(findings, base, accesses);
    return true;
  }
  const reduction = arrayReduction(findings, accesses);
  if (reduction) return clauses.reduction.push(reduction) > 0;
  if (isNamed) {
    const needed = scratchClauses(findings, base, accesses);
    for (const clause of needed ?? []) clauses[clause].push(base.name);
    if (needed && mayLoseItsSize(findings, base, accesses))
      findings.guesses.add(`the loop leaves \`${base.name}\` with the size that it had`);
    return needed !== undefined;
  }
  // A pointer that was made before the loop would still lead to the first thread's copy.
  const isNamedAfresh = accesses.every(
    (access) => isNamedIn(loop, access) || (access.callee && access.location.namedAt === undefined),
  );
  if (!base.variable || !isNamedAfresh || !mayBeThreadPrivate(findings, base, accesses)) return false;
  return (clauses.threadprivate ??= []).push(base.name) > 0;
}

function judgeScalar(findings: Findings, base: Base, accesses: Access[]): void {
  const { loop, model, space, clauses } = findings;
  const list = (clause: string[]): unknown => base.variable!.synthetic || clause.push(base.name);
  const isLive = (readsOwnResult: boolean): boolean =>
    outlivesView(model, base) || readAfter(model, base, loop, readsOwnResult) !== undefined;
  const step = loop.inductions.get(base);
  if (base === loop.index?.base && (step || loop.node.header.kind === 'range'))
    return void (isLive(false) && list(clauses.lastprivate));

  const reduction = scalarReduction(findings, base, accesses);
  // A flag that nothing reads afterwards is merely private.
  if (reduction && (accesses[0].update || isLive(false))) return void clauses.reduction.push(reduction);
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
  const atEnd = changedAccess(writes[0], { isWrite: false, guard: loop.bodyGuard, loop, time: loop.end });
  const [unset] = exposedReads(findings, [atEnd], writes);
  if (
    keepsAddress(findings, base) ||
    leavesPointerTo(findings, base) ||
    (unset && writes.some((write) => collisionsWith(findings, write, unset).length > 0))
  ) {
    // With one writer at most, sharing it is right.
    for (const write of writes) for (const other of accesses) reportPair(findings, write, other);
    return;
  }
  if (unset || exposed.length > 0) list(clauses.firstprivate);
  list(clauses.lastprivate);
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
