import { describe, expect, test } from 'vitest';
import { solve } from './notation';

const ROWS = "0 <= i < i' < m";
const cube = (ny: string, nz: string) =>
  `0 <= j < ${ny}, 0 <= j' < ${ny}, 0 <= k < ${nz}, 0 <= k' < ${nz},
   (i*(${ny}) + j)*(${nz}) + k = (i'*(${ny}) + j')*(${nz}) + k'`;

describe('linear formulas', () => {
  test('the witness is the smallest', () => {
    expect(solve("1 <= i <= n, 1 <= i' <= n, i + 9 = i'", ['i', "i'", 'n'])).toEqual([1n, 10n, 10n]);
    expect(solve('7*i + 3 = 11*j, i != 9', ['i', 'j'])).toEqual([20n, 13n]);
    expect(solve('i <= -4, j != 0', ['i', 'j'])).toEqual([-4n, 1n]);
  });

  test('a region with real points but no integer one is empty', () =>
    expect(solve('27 <= 11*i + 13*j <= 45, -10 <= 7*i - 9*j <= 4')).toBe('impossible'));

  test('integers that doubles would round stay apart', () => {
    expect(solve('9007199254740993*i = 9007199254740992*j, 0 < j < 9007199254740993')).toBe('impossible');
    expect(solve('9007199254740993*i = 9007199254740992*j, 0 < j', ['j'])).toEqual([9007199254740993n]);
  });

  test('wrap-around at 2^32 is solved without counting up to it', () => {
    const wrapped = "0 <= i < i' < n, 0 <= 6*i - 4294967296*q = 6*i' - 4294967296*q' < 4294967296";
    expect(solve(`${wrapped}, n <= 2147483648`)).toBe('impossible');
    expect(solve(wrapped, ['i', "i'"])).toEqual([0n, 2147483648n]);
  });

  test('forty irrelevant disjunctions do not multiply the work', () => {
    const noise = Array.from({ length: 20 }, (_, at) => at);
    const minima = (name: string) => noise.map((at) => `${name}${at} = n + 1 & n < m | ${name}${at} = m + 1 & m <= n`);
    const signs = (name: string) => noise.map((at) => `${name}${at} != 0`);
    for (const around of [minima, signs]) {
      const parts = [...around('x'), 'i = 1 | i = 2', 'j = 3 | j = 4', ...around('y'), 'i = j + 2*k, 0 <= k'];
      expect(solve(parts.join())).toBe('impossible');
    }
  });

  test('coupled subscripts over a small box do not swamp the elimination', () => {
    const nest = (p: string) => `0 <= i${p} <= 1, 0 <= j${p} <= m, 0 <= 3*k${p} <= n + j${p}`;
    const equations = "m + i' + j + 15*k' + 3 = 4*n + 8*j' + 3*k, 2*i + 3 = i' + 2*j + j'";
    const formula = `${equations}, i < i', 0 <= m <= 4, 0 <= n <= 4, ${nest('')}, ${nest("'")}, k != k'`;
    expect(solve(formula, undefined, 5000)).toBe('impossible');
  });

  test('a spent budget is undecided', () =>
    expect(solve('27 <= 11*i + 13*j <= 45, -10 <= 7*i - 9*j <= 4', undefined, 10)).toBe('undecided'));
});

describe('products', () => {
  test('a long chain of squares is not expanded', () => {
    const squares = Array.from({ length: 40 }, (_, at) => `x${at + 1} = x${at}*x${at} + x${at}`);
    expect(solve(squares.join(), ['x0', 'x40'])).toEqual([0n, 0n]);
  });

  test.each([
    `${ROWS}, 0 <= j < n, 0 <= j' < n, i*n + j = i'*n + j'`,
    `${ROWS}, 0 <= j < n + 2, 0 <= j' < n + 2, i*(n + 2) + j = i'*(n + 2) + j'`,
    `${ROWS}, 1 <= j < n - 1, 1 <= j' < n - 1, (i - 1)*(n - 2) + j - 1 = (i' - 1)*(n - 2) + j' - 1`,
    `${ROWS}, 0 <= j < n, 0 <= j' < n, i*2*n + j + n = i'*2*n + j'`,
    `${ROWS}, 0 <= j < 5*n, 0 <= j' < 5*n, i*5*n + j = i'*5*n + j'`,
    `${ROWS}, 0 <= j < n, 0 <= j' < n, 2*(i*n + j) + 1 = 2*(i'*n + j') + 1`,
    `${ROWS}, 1 <= j < n - 1, 1 <= j' < n - 1, i*n + j = (i' + 1)*n + j' - 1`,
    `${ROWS}, 0 <= j < w, 0 <= j' < w, w <= pitch, i*pitch + j = i'*pitch + j'`,
    `${ROWS}, 0 <= j < n, 0 <= j' < n, i*n + j = i'*w + j', w = n`,
    `${ROWS}, inc != 0, i*inc = i'*inc`,
    `${ROWS}, inc != 0, n != 0, i*inc*n = i'*inc*n`,
    `${ROWS}, i*m + i = i'*m + i'`,
    `${ROWS}, 0 <= j, 0 <= j', j*m + i = j'*m + i'`,
    `${ROWS}, ${cube('ny', 'nz')}`,
    `${ROWS}, ${cube('n', 'n')}`,
    `${ROWS}, ${cube('ny + 2', 'nz + 2')}`,
    `j < j', ${cube('ny', 'nz')}`,
    `k < k', ${cube('ny', 'nz')}`,
    `i = i', j < j', ${cube('ny', 'nz')}`,
    "b < b', b*B <= j < b*B + B, b'*B <= j' < b'*B + B, j = j'",
    "b < b', b*B <= j < b*B + B, b'*B <= j' < b'*B + B, 0 <= k < n, 0 <= k' < n, j*n + k = j'*n + k'",
    "0 <= j <= i < i', 0 <= j' <= i', 0 <= i*(i + 1) - 2*t <= 1, 0 <= i'*(i' + 1) - 2*t' <= 1, t + j = t' + j'",
    "0 <= i < i', i*i = i'*i'",
  ])('impossible: %s', (text) => expect(solve(text)).toBe('impossible'));

  test.each([
    [`${ROWS}, 0 <= j <= n, 0 <= j' <= n, n > 2, i*n + j = i'*n + j'`, { i: 0n, "i'": 1n, j: 3n, "j'": 0n, n: 3n }],
    [`${ROWS}, i*inc = i'*inc`, { i: 0n, "i'": 1n, inc: 0n }],
    [`${ROWS}, 0 <= j < m, 0 <= j' < m, i*m + j = j'*m + i'`, { i: 0n, "i'": 1n, j: 1n, "j'": 0n, m: 2n }],
    [`${ROWS}, 1 <= j < n - 1, 1 <= j' < n - 1, (i + 5)*n + j = i'*n + j' - 1`, { i: 0n, "i'": 5n, j: 1n, n: 4n }],
    ['n*m = 35, 1 < n < m', { n: 5n }],
  ])('witness: %s', (text, witness) => expect(solve(text, Object.keys(witness))).toEqual(Object.values(witness)));
});
