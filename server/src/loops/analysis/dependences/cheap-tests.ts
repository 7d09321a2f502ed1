import type { Independence, Working } from '../../../protocol/loops';
import { banerjeeBounds, type Interval } from '../../math/banerjee';
import { gcdTest } from '../../math/gcd-test';
import type { Polynomial, Unknown } from '../../math/polynomial';
import type { LoopInstance } from '../model/routine-model';
import { withoutFarEnds } from '../model/symbols';
import { isSecond, type PairSpace } from './pair-space';

export type Refutation = Pick<Independence, 'test' | 'constant' | 'bounds' | 'gcd'>;

export interface CheapTests {
  working: Working[];
  /** Why the write cannot meet the other access in a later (`<`) or an earlier (`>`) iteration. */
  refutations: { '<'?: Refutation; '>'?: Refutation };
}

const DIRECTIONS = ['<', '=', '>'] as const;

interface SubscriptTests extends Pick<CheapTests, 'refutations'> {
  working: Working;
}

/** A stencil has thousands of pairs, and only a few different subscripts. `null`: they are not affine. */
const known = new WeakMap<PairSpace, Map<string, SubscriptTests | null>>();

/** The GCD and Banerjee tests on each subscript position of a write and another access. */
export function runCheapTests(
  space: PairSpace,
  loop: LoopInstance,
  subscripts: [Polynomial, Polynomial][],
): CheapTests {
  const tests: CheapTests = { working: [], refutations: { '<': undefined, '>': undefined } };
  const byDifference = known.get(space) ?? known.set(space, new Map()).get(space)!;
  const { refutations } = tests;
  for (let at = 0; at < subscripts.length; at++) {
    const difference = subscripts[at][0].minus(space.second(subscripts[at][1]));
    let found = byDifference.get(difference.key);
    if (found === undefined) byDifference.set(difference.key, (found = testSubscript(space, loop, difference)));
    if (!found) continue;
    tests.working.push(found.working);
    refutations['<'] = simpler(refutations['<'], found.refutations['<']);
    refutations['>'] = simpler(refutations['>'], found.refutations['>']);
  }
  return tests;
}

const simpler = (known?: Refutation, found?: Refutation): Refutation | undefined =>
  found?.test === 'gcd' ? found : (known ?? found);

function testSubscript(space: PairSpace, loop: LoopInstance, difference: Polynomial): SubscriptTests | null {
  if (!difference.isAffine) return null;
  const counter = loop.counter.asUnknown!;
  const rangeOf = (unknown: Unknown): Interval => withoutFarEnds(space.symbols.info(unknown).range);
  const constant = -difference.constant;
  const { gcd, result } = gcdTest(
    difference.terms.map(({ coefficient }) => coefficient),
    constant,
  );
  let first = 0n;
  let second = 0n;
  const others: { coefficient: bigint; range: Interval }[] = [];
  for (const { unknowns, coefficient } of difference.terms) {
    if (unknowns[0] === counter) first = coefficient;
    else if (unknowns[0] === (counter | 1)) second = -coefficient;
    else others.push({ coefficient, range: rangeOf(unknowns[0]) });
  }
  const working: Working = {
    equation: equationText(space, difference),
    gcd: `${gcd}`,
    constant: `${constant}`,
    banerjee: [],
  };
  const refutations: CheapTests['refutations'] = { '<': undefined, '>': undefined };
  for (const direction of DIRECTIONS) {
    const range = banerjeeBounds([{ first, second, range: rangeOf(counter), direction }], others);
    const bounds: [string, string] | null = range && [`${range.min ?? '*'}`, `${range.max ?? '*'}`];
    working.banerjee.push({ direction, bounds });
    if (direction === '=') continue;
    const isOutside =
      range && ((range.min !== null && constant < range.min) || (range.max !== null && constant > range.max));
    if (result === 'independent')
      refutations[direction] = { test: 'gcd', constant: working.constant, gcd: working.gcd };
    else if (isOutside) refutations[direction] = { test: 'banerjee', constant: working.constant, bounds: bounds! };
  }
  return { working, refutations };
}

function equationText(space: PairSpace, difference: Polynomial): string {
  const unnamed: Unknown[] = [];
  let counted: string | undefined;
  const left = difference.minus(difference.constant).format((unknown) => {
    const { name } = space.symbols.info(unknown);
    if (name?.startsWith('#')) counted ??= name;
    if (!name && !unnamed.includes(unknown & ~1)) unnamed.push(unknown & ~1);
    return (name ?? `q${unnamed.indexOf(unknown & ~1) + 1}`) + (isSecond(unknown) ? "'" : '');
  });
  return `${left} = ${-difference.constant}${counted ? `, where ${counted} counts iterations from 0` : ''}`;
}
