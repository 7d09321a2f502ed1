import fc from 'fast-check';
import { expect, test } from 'vitest';
import { banerjeeBounds, type Direction, type Interval } from '../../../server/src/loops/math/banerjee';
import { gcdTest } from '../../../server/src/loops/math/gcd-test';
import { floorDivide } from '../../../server/src/loops/math/integers';
import { runs } from '../../runs';

const small = fc.bigInt(-4n, 4n);
const range = fc.record({ min: fc.option(small, { freq: 4 }), max: fc.option(small, { freq: 4 }) });
const direction = fc.constantFrom<Direction>('<', '=', '>', '*');
const levels = fc.array(fc.record({ first: small, second: small, range, direction }), { maxLength: 2 });
const others = fc.array(fc.record({ coefficient: small, range }), { maxLength: 1 });

function pointsOf({ min, max }: Interval, horizon: number) {
  const low = Number(min ?? -horizon);
  return Array.from({ length: Math.max(0, Number(max ?? horizon) - low + 1) }, (_, at) => low + at);
}

const sums = (left: number[], right: number[]) => [...new Set(left.flatMap((a) => right.map((b) => a + b)))];

test("Banerjee's bounds are the least and greatest value that enumeration finds", () =>
  fc.assert(
    fc.property(levels, others, (levels, others) => {
      const valuesWithin = (horizon: number) =>
        [
          ...levels.map(({ first, second, range, direction }) =>
            pointsOf(range, horizon).flatMap((i) =>
              pointsOf(range, horizon)
                .filter((j) => ({ '<': i < j, '=': i === j, '>': i > j, '*': true })[direction])
                .map((j) => Number(first) * i - Number(second) * j),
            ),
          ),
          ...others.map(({ coefficient, range }) => pointsOf(range, horizon).map((x) => Number(coefficient) * x)),
        ].reduce(sums, [0]);
      const [near, far] = [valuesWithin(6), valuesWithin(8)];
      // A bound that moves with the horizon is infinite.
      const bound = (extreme: typeof Math.min) =>
        extreme(...near) === extreme(...far) ? BigInt(extreme(...far)) : null;
      const expected = near.length === 0 ? null : { min: bound(Math.min), max: bound(Math.max) };
      expect(banerjeeBounds(levels, others)).toEqual(expected);
    }),
    runs(1500),
  ));

test('the GCD test answers "maybe" exactly when the equation has a solution', () =>
  fc.assert(
    fc.property(fc.array(fc.bigInt(-9n, 9n), { maxLength: 3 }), fc.bigInt(-9n, 9n), (coefficients, constant) => {
      const everything = pointsOf({ min: null, max: null }, 12);
      const values = coefficients.map((c) => everything.map((x) => Number(c) * x)).reduce(sums, [0]);
      expect(gcdTest(coefficients, constant).result).toBe(values.includes(Number(constant)) ? 'maybe' : 'independent');
    }),
    runs(300),
  ));

test('floorDivide rounds down whatever the signs', () => {
  for (let a = -7; a <= 7; a++) {
    for (const b of [-3, -2, -1, 1, 2, 3]) expect(floorDivide(BigInt(a), BigInt(b))).toBe(BigInt(Math.floor(a / b)));
  }
});
