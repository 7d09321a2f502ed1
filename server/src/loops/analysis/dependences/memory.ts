import { indicesOf, type Location, locationKey, objectLength, objectName } from '../model/locations';
import { isOwned } from '../alias';
import type { Access } from '../model/routine-model';
import { isStandIn, quoted } from '../model/stand-ins';
import { type CheapTests, runCheapTests } from './cheap-tests';
import { type Collision, collisionFormula, exposedReads, findCollision } from './collision';
import type { Findings } from './findings';
import { type Overlap, overlapOf } from './overlap';
import { isNamedIn, reductionOperator } from './reductions';
import { rivalsAmong } from './rivals';
import { isDoneBefore, isRepeated } from './scratch';

const MAX_PAIRS = 40_000;

/** Whether the pointer that leads to the location may be another in each iteration. */
export function isMoving({ view, space }: Findings, location: Location): boolean {
  if (isOwned(location, view.horizon)) return false;
  const { base, path } = location;
  const baseMoves = base.depth >= view.depth || (base.pointer?.mentions(space.varies) ?? false);
  return baseMoves || path.some((step) => step.kind === 'follow' && step.depth >= view.depth);
}

/** Tests each write to one object against every access to it. */
export function judgeObject(findings: Findings, all: Access[]): void {
  const accesses = withoutRepeats(all);
  const writes = accesses.filter((access) => access.isWrite);
  const accumulators = accumulatorsAmong(findings, all);
  const isAnyMoving = accesses.some(({ location }) => isMoving(findings, location));
  const rivalsOf = isAnyMoving ? (): Access[] => accesses : rivalsAmong(findings, accesses);
  let pairs = 0;
  for (const write of writes) {
    for (const other of findings.listsIndependences && !write.callee ? accesses : rivalsOf(write)) {
      if (findings.isSettled) return;
      if (write.callee && other.callee && findings.marksCallsOf([write, other])) {
        findings.isListCut = true;
        continue;
      }
      if (findings.space.isExhausted || ++pairs > MAX_PAIRS) {
        return void findings.doubts.push(
          `There are too many accesses to \`${objectName(write.location)}\` to compare them all.`,
        );
      }
      if (other.isWrite && other.time < write.time) continue;
      const operator = accumulators.size > 0 ? accumulators.get(locationKey(write.location)) : undefined;
      const isAccumulation = operator !== undefined && locationKey(write.location) === locationKey(other.location);
      if (isAccumulation) noteReduction(findings, write, other, operator);
      else judgePair(findings, write, other, writes);
    }
  }
}

/** Inside a callee, the same access made twice tells nothing new. */
function withoutRepeats(accesses: Access[]): Access[] {
  const seen = new Map<string, Access>();
  return accesses.filter((access) => {
    if (!access.callee || access.sections.length > 0) return true;
    const key = `${access.span.start} ${access.isWrite} ${access.location.approximate} ${locationKey(access.location)}`;
    const isRepeat = seen.get(key)?.guard === access.guard;
    seen.set(key, access);
    return !isRepeat;
  });
}

/** The fixed cells that the loop only folds values into, with their operators. */
function accumulatorsAmong(findings: Findings, accesses: Access[]): Map<string, string> {
  const accumulators = new Map<string, string>();
  const seen = new Set<string>();
  for (const { update, isWrite, location } of accesses) {
    if (!update || !isWrite || location.approximate || isMoving(findings, location)) continue;
    if (
      indicesOf(location).some((index) => index.mentions(findings.space.varies)) ||
      location.path.some((step) => step.kind === 'index' && step.word)
    )
      continue;
    const key = locationKey(location);
    if (seen.size === seen.add(key).size) continue;
    const uses = accesses.filter((access) => locationKey(access.location) === key);
    const operator = uses.every((use) => !use.callee || isNamedIn(findings.loop, use)) && reductionOperator(uses);
    if (operator) accumulators.set(key, operator);
  }
  return accumulators;
}

function noteReduction(findings: Findings, write: Access, other: Access, operator: string): void {
  const { space, loop, facts, clauses, model } = findings;
  const element = write.callee ? objectName(write.location) : model.textOf(write.span);
  if (!other.isWrite || clauses.reduction.some((known) => known.element === element)) return;
  const overlap = { subscripts: [], isExact: true };
  const collides = (source: Access, sink: Access): boolean =>
    !space.isImpossible(collisionFormula({ space, loop, facts, source, sink, overlap }));
  if (collides(write, other) || collides(other, write))
    clauses.reduction.push({ operator, variable: findings.nameOf(write), element });
}

function judgePair(findings: Findings, write: Access, other: Access, writes: Access[]): void {
  const { space, loop } = findings;
  const moves = isMoving(findings, write.location) || isMoving(findings, other.location);
  const overlap = overlapOf(space, write, other);
  if (moves) {
    const from = objectLength(write.location);
    if (!overlapOf(space, write, other, from, from)) return;
    const name = objectName(write.location);
    const pointer = isStandIn(name) ? 'the pointer' : quoted(name);
    return findings.addPossibleCollision(write, other, `${pointer} may point somewhere else in each iteration`);
  }
  if (!overlap) return;
  const tests = overlap.subscripts.length > 0 ? runCheapTests(space, loop, overlap.subscripts) : undefined;
  judgeDirection(findings, write, other, overlap, tests, '<', writes);
  if (other !== write) judgeDirection(findings, other, write, reversed(overlap), tests, '>', writes);
}

export const reversed = ({ subscripts, isExact }: Overlap): Overlap => ({
  subscripts: subscripts.map(([own, other]) => [other, own]),
  isExact,
});

function judgeDirection(
  findings: Findings,
  source: Access,
  sink: Access,
  overlap: Overlap,
  tests: CheapTests | undefined,
  direction: '<' | '>',
  writes: Access[],
): void {
  const { space, loop, facts } = findings;
  const working = tests?.working;
  const refutation = tests?.refutations[direction];
  if (refutation) return findings.addIndependence(source, sink, refutation, working);
  if (findings.isKnownDependent(source, sink)) return;
  let collision: Collision | undefined = findCollision({ space, loop, facts, source, sink, overlap });
  if (collision.result === 'certain' && !sink.isWrite)
    collision = unkilled(findings, { source, sink, overlap, writes }, collision);
  if (!collision) return findings.noteConditional(source, sink);
  switch (collision.result) {
    case 'never':
      collision.assumptions.forEach((assumption) => findings.assumptions.add(assumption));
      if (tests) findings.addIndependence(source, sink, { test: 'exact' }, working);
      return;
    case 'conditional':
      findings.noteConditional(source, sink);
      return collision.conditions.forEach((condition) => findings.require(condition));
    case 'certain':
      return findings.addCollision(source, sink, collision.example, collision.differences, working);
    case 'maybe':
      return findings.addPossibleCollision(source, sink, collision.cause, working);
  }
}

/**
 * A read gets no value from another iteration where its own has written the element first. Those two writes collide in
 * its place, so leaving the flow out loses nothing.
 */
function unkilled(
  findings: Findings,
  { source, sink, overlap, writes }: { source: Access; sink: Access; overlap: Overlap; writes: Access[] },
  flow: Collision,
): Collision | undefined {
  const { space, loop, facts } = findings;
  if (isDoneBefore(findings, source, sink) && isRepeated(findings, source)) return undefined;
  const [exposed] = exposedReads(findings, [sink], writes);
  if (exposed?.constraint === sink.constraint) return flow;
  const narrowed = exposed && findCollision({ space, loop, facts, source, sink: exposed, overlap });
  return !narrowed || narrowed.result === 'never' ? undefined : narrowed.result === 'certain' ? narrowed : flow;
}
