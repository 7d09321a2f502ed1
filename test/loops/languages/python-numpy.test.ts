import { describe, expect, test } from 'vitest';
import { checkLoops } from '../check';
import { check } from './python-check';

describe('NumPy', () => {
  test('a[i, j] and a[i][j] are one element', () =>
    check(`
def f(a):
    n, m = a.shape
    for i in range(1, n):  # carried: flow a, distance 1 0
        for j in range(m):  # parallel
            a[i][j] = a[i - 1, j]
    for i in range(n):  # parallel
        row = a[i]
        for j in range(1, m):  # carried: flow row
            row[j] = a[i, j - 1]
class Grid:
    def step(self):
        for i in range(self.u.shape[0]):  # parallel
            for j in range(1, self.u.shape[1]):  # carried
                self.u[i][j] = self.u[i, j - 1]
`));

  test('slices are sections', () =>
    check(`
def f(n, m):
    a = np.zeros((n, m))
    x = np.zeros(4 * n)
    for i in range(n):  # parallel
        a[i, :] = a[i, :] * 2 + 1
    for j in range(1, m):  # carried: flow a
        a[:, j] = a[:, j - 1]
    for i in range(1, n):  # carried: flow a
        a[i] += a[i - 1]
    for i in range(n):  # parallel
        x[4 * i : 4 * i + 4] = i
    for i in range(n):  # carried: output x
        x[4 * i : 4 * i + 5] = i
    for i in range(n):  # carried: flow x
        x[i] = np.dot(a[i, :i], x[:i])
    for i in range(n):  # carried
        x[i] = x.sum()
    for i in range(n):  # parallel
        x[i] = np.sqrt(a[i].sum())
`));

  test('a view shares its array, and a copy does not', () =>
    check(`
def f(n):
    a = np.zeros(n)
    tail = a[1:]
    for i in range(n - 1):  # carried: flow tail, distance 1
        tail[i] = a[i]
    for i in range(len(tail)):  # parallel
        tail[i] = a[i + 1] * 2
    even, odd = a[::2], a[1::2]
    for i in range(len(odd)):  # parallel
        even[i] = odd[i]
    back = a[::-1]
    for i in range(n):  # carried
        a[i] = back[i]
    for i in range(n):  # carried: flow, distance 1
        pair = a[i : i + 2]
        pair += 1
    old = a.copy()
    for i in range(1, n):  # parallel
        a[i] = old[i - 1]
    flat = a.reshape(-1)
    for i in range(1, n):  # conditional
        a[i] = flat[i - 1]
def unknown_rank(a):
    first = a[0]
    for i in range(a.shape[0]):  # unknown: may be a row
        a[i] = a[i] - first
    start: float = a[0]
    for i in range(a.shape[0]):  # parallel
        a[i] = a[i] - start
    one = other = a[1:]
    for i in range(len(other)):  # unknown
        one[i] = a[i]
def lists(a: list, b):
    old = a[:]
    for i in range(1, len(a)):  # parallel
        a[i] = old[i - 1]
    either = b[:]
    for i in range(1, len(b)):  # conditional
        b[i] = either[i - 1]
`));
});

test('a view whose elements overlap is not taken for an array', () =>
  checkLoops(
    'py',
    `
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
def f(n, x):
    same = np.lib.stride_tricks.as_strided(x, (n,), (0,))
    for i in range(n):  # unknown
        same[i] = i
    windows = sliding_window_view(x, 3, writeable=True)
    for i in range(n):  # unknown
        windows[i, 0] = windows[i, 1]
`,
  ));

describe('prange', () => {
  const kernel = (body: string, decorator = '@njit(parallel=True)') =>
    check(
      `from numba import njit, prange\n${decorator}\ndef f(rows, a):\n    out = np.zeros(rows.shape[1])\n    s = 0.0\n${body}\n    return out, s\n`,
    );

  test('scalars are private or reduced', () =>
    kernel(`
    for i in prange(len(a)):  # race none
        t = a[i] * 2
        for j in prange(3):
            t += j
        s += t
    for i in prange(len(a)):  # race none
        s = max(s, a[i])
    for i in prange(1, len(a)):  # race proven: a
        a[i] = a[i - 1]`));

  test('a whole array is reduced, but no slice or element', () =>
    kernel(`
    for i in prange(rows.shape[0]):  # race none
        out += rows[i]
    for i in prange(rows.shape[0]):  # race proven: out
        out[:] += rows[i]
    for i in prange(rows.shape[0]):  # race proven: out
        out[i % 4] += a[i]`));

  test('without parallel=True it is range', async () => {
    const report = await kernel('    for i in prange(1, len(a)):  # carried\n        a[i] = a[i - 1]', '@njit');
    expect(report.loops[0].race).toBeNull();
  });
});

test('the elements of an array may be references to one object', () =>
  check(`
def f(n, p, a: np.ndarray):
    same = np.full(n, p)
    for i in range(n):  # unknown: an object or record
        same[i].x = i
    copy = a.copy()
    for i in range(n):  # unknown: an object or record
        copy[i]['x'] = i
`));

test('reshaping a list reads its rows', () =>
  check(`
def f():
    rows = [[0] * 9 for _ in range(9)]
    for i in range(8):  # unknown
        rows[0][i + 1] = np.ravel(rows)[i] + 1
`));

test('a real number that has two names may be an array, and a summed term is one', async () => {
  const { loops } = await check(`
def f(n, u, out: np.ndarray):
    t = 0.5 * u
    same = t
    for i in range(n):  # parallel
        t += 1
        out[i] = same
def g(n, u, out: np.ndarray):
    for i in range(n):  # conditional
        out[i] = (2 * u).sum()
`);
  expect(loops.map(({ guesses }) => guesses)).toEqual([['`t` is no array'], undefined]);
});

test('a whole view of what may be an array is no element of it', () =>
  check(
    `
def total(x): return (2 * x).sum()
def ellipsis(n, v):
    view = v[...]
    for i in range(n):  # conditional: v and view do not overlap
        v[i] = total(view)
def converted(n, v):
    same = np.float64(v)
    for i in range(n):  # conditional: v and same do not overlap
        v[i] = np.sum(same * 2)
def copied(n):
    flat = np.arange(9.0).flat
    copy = np.copy(flat)
    for i in range(n):  # conditional: copy and flat do not overlap
        copy[i] = flat[i + 1]
def rounded(n, v):
    for i in range(n):  # parallel
        v[i] = np.round(v[i])
`,
  ));

test('what is calculated and then subscripted is an array, also when it is used whole', async () => {
  const { loops } = await check(`
def scaled(n, v):
    x = 0.5 * v
    for i in range(n):
        x[i] = np.sum(x * 2)
def renamed(n, v):
    x = np.sqrt(v)
    y = x
    for i in range(n):
        x[i] = np.sum(y * 2)
def chained(n, v):
    y = x = np.sqrt(v)
    for i in range(n):
        x[i] = np.sum(y * 2)
def alone(n, v):
    x = np.sqrt(v)
    for i in range(n):  # parallel
        x[i] = x[i] * 2
`);
  expect(loops.map(({ verdict }) => verdict)).toEqual(['carried', 'carried', 'carried', 'parallel']);
});

test.each(['first if n > 2 else second', '[first, second][1]', 'np.float64(first)'])(
  'an update of what may be a row under another name rests on a guess: %s',
  async (choice) => {
    const { loops } = await check(`
def f(n, w: np.ndarray):
    first, second = w[:2]
    for i in range(n):  # parallel
        row = ${choice}
        row /= i
`);
    expect(loops[0].guesses).toContain('`row` is no array');
  },
);
