// Where a serial walk through a loop does not show what its threads do.
import type { LoopFindings } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { exposedReads } from '../dependences/variables';
import { type Base, indicesOf } from '../model/locations';
import type { Access } from '../model/routine-model';
import { clausesNamed, type Executors, isConstruct, regionsAround } from './constructs';
import type { RaceFindings } from './race-findings';
import { isShared } from './sharing';

/**
 * A variable that one iteration hands to the next does not take the values that it takes in a serial run, so subscripts
 * made from it mean nothing. A shared one that is read and moved on in one exclusive step gives the same values, in some order.
 */
export function hasScrambledCount({ findings, directive }: RaceFindings, executors: Executors): boolean {
  const { model, loop, accesses } = findings;
  const linear = clausesNamed(directive, 'linear').flatMap(({ bases }) => bases);
  const isScrambled = (base: Base): boolean => {
    const uses = accesses.filter(({ location }) => location.base === base && location.path.length === 0);
    const reads = exposedReads(findings, uses).filter(({ update }) => !update);
    if (reads.length === 0) return false;
    const isOneStep = loop.inductions.has(base) && uses.every(({ region }) => region === reads[0].region);
    return !isOneStep || !isShared(model, reads[0], directive, executors);
  };
  return [...loop.predicted].some((base) => base !== loop.index?.base && !linear.includes(base) && isScrambled(base));
}

/** Tasks run beside their own iteration, inner teams number their threads anew, and a cast hides which bytes are meant. */
export function hasBlindSpot({ findings, directive }: RaceFindings, serial: LoopFindings<Span>): boolean {
  const { model, accesses, space } = findings;
  const isUnder = (access: Access, construct: string): boolean =>
    regionsAround(access).some((region) => region.start > directive.start && isConstruct(region, construct));
  const usesThreadNumber = ({ location }: Access): boolean =>
    space.symbols.behind(indicesOf(location)).has(model.threadNumber?.asUnknown ?? -1);
  const isCastOfAnother = ({ location: { base } }: Access, isWrite: boolean): boolean =>
    accesses.some((other) => other.location.base === base.castFrom && (isWrite || other.isWrite));
  return accesses.some(
    (access) =>
      (access.isWrite && isUnder(access, 'task')) ||
      (access.isWrite && isUnder(access, 'parallel') && usesThreadNumber(access)) ||
      (serial.verdict === 'unknown' && isCastOfAnother(access, access.isWrite)),
  );
}
