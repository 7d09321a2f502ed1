import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Polynomial } from '../../../server/src/loops/math/polynomial';
import { runs } from '../../runs';

const small = fc.bigInt(-3n, 3n);
const term = fc.tuple(fc.array(fc.nat(2), { maxLength: 3 }), small).map(([xs, c]) => Polynomial.term(xs.toSorted(), c));
const polynomial = fc.array(term, { maxLength: 4 }).map((terms) => terms.reduce((a, b) => a.plus(b), Polynomial.ZERO));
const three = <T>(one: fc.Arbitrary<T>) => fc.tuple(one, one, one);

test('arithmetic and substitution agree with evaluation, and keep one form for each polynomial', () =>
  fc.assert(
    fc.property(
      three(polynomial),
      three(fc.option(polynomial, { freq: 2 })),
      three(small),
      ([p, q, r], images, point) => {
        const at = (value: Polynomial) => value.evaluate((unknown) => point[unknown]);
        const replaced = (value: Polynomial) => value.substitute((unknown) => images[unknown] ?? undefined);
        expect(at(p.times(q).minus(r))).toBe(at(p) * at(q) - at(r));
        expect(at(replaced(p))).toBe(p.evaluate((unknown) => at(images[unknown] ?? Polynomial.unknown(unknown))));
        expect(p.times(q.plus(r)).key).toBe(r.times(p).plus(q.times(p)).key);
        expect(replaced(p.plus(q)).key).toBe(replaced(q).plus(replaced(p)).key);
      },
    ),
    runs(500),
  ));
