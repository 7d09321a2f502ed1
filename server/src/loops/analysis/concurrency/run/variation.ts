import type { Unknown } from '../../../math/polynomial';
import { isOwned } from '../../alias';
import { ENDLESS } from '../../model/endless';
import { type Location, objectLength } from '../../model/locations';
import type { Symbols } from '../../model/symbols';
import type { Construct } from './constructs';

/** Whether each thread, task or lane that `fork` starts has an object of its own at this location. */
export function isOwnObject(location: Location, fork: Construct): boolean {
  const { base } = location;
  // An address that was taken before the fork is that of one thread's copy, whoever uses it.
  if (base.variable?.threadPrivate && fork.name !== 'simd' && objectLength(location) === 0)
    return (location.namedAt ?? ENDLESS) > fork.start;
  // A dummy argument that is given a constant is made by the call.
  const storage = base.variable?.storage ?? 'local';
  const isAutomatic = storage === 'local' || (storage === 'reference' && base.madeAt > 0);
  return isAutomatic && base.madeAt >= fork.start && isOwned(location, ENDLESS);
}

/** Whether what is stored at the location is not the same for all that `fork` starts. */
export const holdsOwnValues = ({ base }: Location, fork: Construct): boolean =>
  (base.variable?.threadPrivate === true && fork.name !== 'simd') ||
  (base.kind !== 'target' && base.madeAt > fork.start);

/** Tells which symbols may have other values in two executions that part at `fork`, or at the loop of this depth. */
export function variationAt(symbols: Symbols, fork: Construct, depth: number): (unknown: Unknown) => boolean {
  const known = new Map<Unknown, boolean>();
  const decide = (unknown: Unknown): boolean => {
    const { depth: own, loadedFrom, operands, threaded, origin, name } = symbols.info(unknown);
    if (own >= depth) return true;
    if (loadedFrom) {
      const { location } = loadedFrom;
      if (holdsOwnValues(location, fork) || location.base.pointer?.mentions(varies)) return true;
    }
    if (unknown < fork.firstSymbol) return false;
    if (loadedFrom || operands.length > 0) return operands.some((operand) => operand.mentions(varies));
    // What is read from a file, and a test that was not followed, have no name.
    return threaded || (!name && (origin === 'input' || (origin === 'data' && own > 0)));
  };
  const varies = (unknown: Unknown): boolean => {
    const first = unknown & ~1;
    return known.get(first) ?? known.set(first, decide(first)).get(first)!;
  };
  return varies;
}
