// What a witness takes for granted, though the program may well see to it that it is never so. Any of these makes a
// race `possible`, and not `proven`.
import { conjuncts, type Formula, polynomialsOf } from '../../../math/formula';
import { Polynomial, type Unknown } from '../../../math/polynomial';
import type { Proviso } from '../../../report/races';
import { indicesOf } from '../../model/locations';
import { type Access, during, type LoopInstance, nestOf } from '../../model/routine-model';
import { clausesNamed } from '../directives';
import type { ExecutionPair } from '../parallel/pair';
import type { Concurrency } from '../parallel/parting';
import { constructsAround } from '../run/constructs';

interface Witnessed extends Pick<Concurrency, 'model' | 'trace'> {
  pair: ExecutionPair;
  accesses: [Access, Access];
  /** Of the two accesses' subscripts. */
  differences: Polynomial[];
  /** The loops whose counters are in those. */
  counted: LoopInstance[];
}

type Rule = (witnessed: Witnessed) => Proviso | undefined;

export function undeclaredIn({ symbols }: ExecutionPair, values: Polynomial[]): Proviso | undefined {
  for (const unknown of symbols.behind(values)) {
    const variable = symbols.info(unknown).loadedFrom?.location.base.variable;
    if (variable?.undeclared !== undefined)
      return { kind: 'undeclared', name: variable.name, note: variable.undeclared };
  }
  return undefined;
}

const missingDeclaration: Rule = ({ pair, accesses, differences }) =>
  undeclaredIn(pair, [
    ...differences,
    ...accesses.flatMap(({ guard }) => (guard.isBranch ? polynomialsOf(guard.formula) : [])),
  ]);

const isLoaded = (pair: ExecutionPair, unknown: Unknown): boolean =>
  pair.varies(unknown) && pair.symbols.info(unknown).loadedFrom !== undefined;

const isFixedInput = (pair: ExecutionPair, unknown: Unknown): boolean =>
  !pair.varies(unknown) && pair.symbols.info(unknown).origin === 'input';

const indexArrays: Rule = ({ pair, differences, counted }) => {
  const bounds = counted.flatMap(({ bodyGuard }) => polynomialsOf(bodyGuard.formula));
  const used = [...pair.determinants([...differences, ...bounds])];
  return used.some((unknown) => isLoaded(pair, unknown)) ? { kind: 'index-arrays' } : undefined;
};

/** `if (colour[i] == c)` is how a loop picks elements that are not neighbours. */
const colouring: Rule = ({ pair, accesses, counted }) => {
  const picksByTable = (test: Formula): boolean => {
    const unknowns = test.kind === 'zero' ? [...polynomialsOf(test)[0].unknowns()] : [];
    return unknowns.some((each) => isLoaded(pair, each)) && unknowns.some((each) => !pair.varies(each));
  };
  const arePicked = accesses.every((access) => conjuncts(pair.reaches(access)).some(picksByTable));
  return counted.length > 0 && arePicked ? { kind: 'index-arrays' } : undefined;
};

/** `if (x[j] >= bin && x[j] < bin + 1) … y[j]` gives each element to the one iteration whose range holds it. */
const binning: Rule = ({ pair, accesses, counted }) => {
  const { symbols } = pair;
  const isElement = (unknown: Unknown): boolean => counted.some(({ counter }) => counter.asUnknown === unknown);
  const sortsElements = (test: Unknown): boolean => {
    const counters = [...symbols.behind([Polynomial.unknown(test)])].filter(
      (each) => symbols.info(each).origin === 'counter' && pair.varies(each),
    );
    return symbols.info(test).test !== undefined && counters.some(isElement) && !counters.every(isElement);
  };
  const isInRange = (access: Access): boolean =>
    [...pair.determinants(polynomialsOf(pair.reaches(access)))].filter(sortsElements).length > 1;
  return accesses.every(isInRange) ? { kind: 'tests' } : undefined;
};

/** `a[i + m] = a[i]` is how two halves of one array are used, and `safelen` is a promise about just such an `m`. */
const offset: Rule = ({ pair, differences, counted }) => {
  const { symbols, fork } = pair;
  const ends = fork.name === 'simd' ? new Set() : pair.determinants(counted.flatMap(({ last }) => last ?? []));
  const found = differences
    .flatMap(({ terms }) => terms.flatMap(({ unknowns }) => (unknowns.length === 1 ? unknowns : [])))
    .find((each) => !pair.varies(each) && !ends.has(each) && !/counter|defined/.test(symbols.info(each).origin));
  return found === undefined ? undefined : { kind: 'offset', name: symbols.info(found).name };
};

/** `for (i = me; i < n; i += step)` is right if `step` is the size of the team. */
const teamStep: Rule = ({ pair, counted }) => {
  const { isNumberUsed, size } = pair.fork;
  if (!isNumberUsed || !size) return undefined;
  const steps = counted.flatMap(({ index, counter }) => index?.value?.coefficientOf(counter.asUnknown!) ?? []);
  const step = [...pair.determinants(steps)].find((each) => isFixedInput(pair, each) && !size.unknowns().has(each));
  return step === undefined ? undefined : { kind: 'team-step', name: pair.symbols.info(step).name };
};

/** A loop that starts at `middle` may well follow on from one that ends at `half`. */
const separateRanges: Rule = ({ pair, accesses: [source, sink], counted }) => {
  const loopsOf = ({ loop }: Access): LoopInstance[] => counted.filter((each) => nestOf(loop).includes(each));
  const ownStarts = (access: Access, other: Access): Unknown[] => {
    const others = loopsOf(other);
    const bounds = others.flatMap(({ first, last }) => [first, last ?? first]);
    const named = pair.determinants([...bounds, ...indicesOf(other.location)]);
    const starts = loopsOf(access).flatMap((loop) => (others.includes(loop) ? [] : loop.first));
    return [...pair.determinants(starts)].filter((each) => !named.has(each) && isFixedInput(pair, each));
  };
  const [start] = [...ownStarts(source, sink), ...ownStarts(sink, source)];
  return start === undefined ? undefined : { kind: 'offset', name: pair.symbols.info(start).name };
};

/** `x > 0.0` and `x <= 0.0` are two symbols, and nothing says that they exclude each other. */
const relatedTests: Rule = ({ pair, accesses }) => {
  const { symbols } = pair;
  const [own, others] = accesses.map((access) =>
    [...pair.determinants(polynomialsOf(pair.reaches(access)))].filter(
      (unknown) => symbols.info(unknown).depth < pair.depth && /data|computed/.test(symbols.info(unknown).origin),
    ),
  );
  const areUnlike = own.some((test) => !others.includes(test)) && others.some((test) => !own.includes(test));
  return areUnlike ? { kind: 'both-tests' } : undefined;
};

/** A test on what was not followed may be how the threads pick one of themselves. */
const choiceOfThread: Rule = ({ pair, accesses }) => {
  const { symbols, fork, depth } = pair;
  const guards = accesses.flatMap((access) => polynomialsOf(pair.reaches(access)));
  const numbers = accesses.flatMap((access) =>
    constructsAround(access).flatMap(({ number }) => number?.asUnknown ?? []),
  );
  const isReplicated = (access: Access): boolean =>
    constructsAround(access, fork).every(({ loops }) => loops.length === 0) && fork.loops.length === 0;
  const isChoice = (unknown: Unknown): boolean => {
    const { origin, operands, mayBeUnique, loadedFrom } = symbols.info(unknown);
    if (origin === 'defined' || origin === 'counter' || numbers.includes(unknown & ~1)) return false;
    const behind = symbols.behind(operands);
    const testsTicket = [unknown, ...behind].some(
      (each) => symbols.info(each).mayBeUnique && symbols.info(each).origin === 'lost',
    );
    return (
      loadedFrom?.location.base.variable?.threadPrivate === true ||
      testsTicket ||
      (mayBeUnique === true && accesses.some(isReplicated)) ||
      numbers.some((number) => behind.has(number)) ||
      (origin === 'lost' && symbols.info(unknown).depth < depth)
    );
  };
  const isTicket = (unknown: Unknown): boolean =>
    symbols.info(unknown).origin === 'lost' && symbols.info(unknown).mayBeUnique === true;
  return [...pair.determinants(guards)].some((each) => (pair.varies(each) ? isChoice(each) : isTicket(each)))
    ? { kind: 'tests' }
    : undefined;
};

/** `if (a[i] == key) at = i` is right if one element matches. A count of the matches reads too, and expects several. */
const onlyMatch: Rule = ({ pair, accesses }) => {
  const picks = (test: Formula): boolean =>
    [...pair.determinants(polynomialsOf(test))].filter(pair.varies).some((unknown) => {
      const { origin, loadedFrom, test: operator } = pair.symbols.info(unknown);
      if (origin === 'lost' || origin === 'computed') return true;
      return origin === 'data' ? /^[=!]=/.test(operator ?? '') : loadedFrom !== undefined && test.kind === 'zero';
    });
  const arePicked = accesses.every((access) => access.isWrite && conjuncts(pair.reaches(access)).some(picks));
  return arePicked ? { kind: 'tests' } : undefined;
};

/**
 * `sums[i / size]` under `schedule(static, size)` gives each chunk an element of its own. So may any size that the program
 * determines in a way that is not followed.
 */
const chunkSize: Rule = ({ pair: { symbols }, accesses: [source] }) => {
  const sizes = constructsAround(source).flatMap((each) => clausesNamed(each, 'schedule', 'dist_schedule'));
  const used = symbols.behind(indicesOf(source.location));
  const isDetermined = (unknown: Unknown): boolean => {
    const origins = [...symbols.behind([Polynomial.unknown(unknown)])].map((each) => symbols.info(each).origin);
    return origins.includes('lost') || !origins.includes('input');
  };
  const size = sizes
    .flatMap(({ value }) => [...(value?.unknowns() ?? [])])
    .find((unknown) => used.has(unknown) || isDetermined(unknown));
  return size === undefined ? undefined : { kind: 'offset', name: symbols.info(size).name };
};

/** The access itself may not happen, or may be guarded where it is made. */
const unsureAccess: Rule = ({ trace: { byClause }, accesses }) => {
  if (accesses.some((access) => byClause.has(access) && !byClause.get(access)!.clause))
    return { kind: 'implicit-copy' };
  const idle = accesses.find(({ isWrite, location }) => isWrite && location.unwrittenIf);
  if (idle) return { kind: 'idle-write', unless: idle.location.unwrittenIf! };
  return accesses[0].location.base.effect ? { kind: 'library' } : undefined;
};

const hiddenLock: Rule = ({ model: { trace }, pair: { fork }, accesses }) => {
  const isBetweenCalls = (access: Access): boolean => {
    const block =
      constructsAround(access).find(
        (each) => each === fork || each.loops.length > 0 || each.number || each.name === 'section',
      ) ?? fork;
    const atomics = during(trace.accesses, block).filter(({ location }) => location.base.effect?.atomic);
    const lockers = [...during(trace.obstacles, block), ...atomics];
    return lockers.some(({ time }) => time < access.time) && lockers.some(({ time }) => time > access.time);
  };
  const mayBeLocked = accesses.every((access) => access.locks.length > 0 || isBetweenCalls(access));
  return mayBeLocked && accesses.some(isBetweenCalls) ? { kind: 'hidden-lock' } : undefined;
};

/** The first that applies is the one that is reported. */
const RULES = [
  missingDeclaration,
  indexArrays,
  colouring,
  binning,
  offset,
  teamStep,
  separateRanges,
  relatedTests,
  choiceOfThread,
  chunkSize,
  unsureAccess,
  hiddenLock,
  onlyMatch,
];

export function provisoOf(
  { model, trace }: Concurrency,
  { pair, source, sink }: { pair: ExecutionPair; source: Access; sink: Access },
  differences: Polynomial[],
): Proviso | undefined {
  const inSubscripts = pair.determinants(differences);
  const counted = [source, sink]
    .flatMap(({ loop }) => nestOf(loop).slice(pair.depth - 1))
    .filter(({ counter }) => inSubscripts.has(counter.asUnknown!) || inSubscripts.has(counter.asUnknown! | 1));
  for (const rule of RULES) {
    const proviso = rule({ model, trace, pair, accesses: [source, sink], differences, counted });
    if (proviso) return proviso;
  }
  return undefined;
}
