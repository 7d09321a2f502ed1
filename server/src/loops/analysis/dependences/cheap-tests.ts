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

/** The GCD and Banerjee tests on each subscript position of a write and another access. */
export function runCheapTests(
  space: PairSpace,
  loop: LoopInstance,
  subscripts: [Polynomial, Polynomial][],
): CheapTests {
  const tests: CheapTests = { working: [], refutations: {} };
  const counter = loop.counter.asUnknown!;
  const rangeOf = (unknown: Unknown): Interval => withoutFarEnds(space.symbols.info(unknown).range);
  for (const [written, other] of subscripts) {
    const difference = written.minus(space.second(other));
    if (!difference.isAffine) continue;
    const constant = -difference.constant;
    const { gcd, result } = gcdTest(
      difference.terms.map(({ coefficient }) => coefficient),
      constant,
    );
    const level = { first: 0n, second: 0n, range: rangeOf(counter) };
    const others: { coefficient: bigint; range: Interval }[] = [];
    for (const {
      unknowns: [unknown],
      coefficient,
    } of difference.terms) {
      if (unknown === counter) level.first = coefficient;
      else if (unknown === (counter | 1)) level.second = -coefficient;
      else others.push({ coefficient, range: rangeOf(unknown) });
    }
    const working: Working = {
      equation: equationText(space, difference),
      gcd: `${gcd}`,
      constant: `${constant}`,
      banerjee: [],
    };
    for (const direction of DIRECTIONS) {
      const range = banerjeeBounds([{ ...level, direction }], others);
      const bounds: [string, string] | null = range && [`${range.min ?? '*'}`, `${range.max ?? '*'}`];
      working.banerjee.push({ direction, bounds });
      if (direction === '=') continue;
      const isOutside =
        range && ((range.min !== null && constant < range.min) || (range.max !== null && constant > range.max));
      if (result === 'independent')
        tests.refutations[direction] = { test: 'gcd', constant: working.constant, gcd: working.gcd };
      else if (isOutside)
        tests.refutations[direction] ??= { test: 'banerjee', constant: working.constant, bounds: bounds! };
    }
    tests.working.push(working);
  }
  return tests;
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
