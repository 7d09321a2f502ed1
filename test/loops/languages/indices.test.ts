import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

const python = (text: string) => checkLoops('py', `import itertools, numba\nimport numpy as np\n${text}`);

test('an index from an array is a position, unless its sign is in question', () =>
  python(`
def f(idx, n):
    a = np.zeros(n)
    for i in range(n):  # conditional: idx repeats no value
        a[idx[i]] = i
    for i, k in enumerate(idx):  # conditional: idx repeats no value
        a[k] = i
    for i in range(n):  # conditional: idx repeats no value
        j = idx[i]
        if j != -1 and j < n: a[j] = i
def g(idx, n):
    a = np.zeros(n)
    for i in range(n):  # carried: output a
        k = idx[i]
        if k < 0: a[k] = i
    last = [0]
    last[0] = -1
    for i in range(n):  # carried: output a
        a[last[0]] = i
`));

test('no witness chooses a key, a mask, or what a call or a chain of tables gives', async () => {
  await python(`
def f(d, labels, n, position):
    a = np.zeros(n)
    for key, value in d.items():  # unknown
        a[key] = value
    for i in range(n):  # unknown
        a[labels == i] = i
    for i in range(n):  # unknown
        a[position(i)] = i
`);
  await checkLoops(
    'ts',
    `function f(p: number[], q: number[], slots: Map<number, number>, n: number) {
  const a = new Float64Array(n);
  for (let i = 0; i < n; i++) a[p[i]] = i; // conditional: p repeats no value
  for (let i = 0; i < n; i++) a[p[q[i]]] = i; // unknown
  for (let i = 0; i < n; i++) a[slots.get(i)!] = i; // unknown
  for (let i = 1; i < n; i++) a[p[q[0]] + i] = a[p[q[0]] + i - 1]; // carried: flow a, distance 1
}`,
  );
});

test('ranges in other spellings, and arrays of indices', () =>
  python(`
def f(x, n):
    a = np.zeros(n)
    for i in np.arange(1, n):  # carried: flow a, distance 1
        a[i] = a[i - 1]
    for i in range(n)[::-1]:  # carried: anti a, distance 1
        a[i + 1] = a[i]
    for i in list(range(n)):  # parallel
        a[i] = 0
def g(x, n):
    a = np.zeros(n)
    found = np.where(x > 0)[0]
    for i in range(n):  # unknown
        a[found + i] = i
`));

test('each thread has its own number, and each chunk its own elements', () =>
  python(`
@numba.njit(parallel=True)
def f(sums, x, n, size):
    for i in numba.prange(n):  # race none
        sums[numba.get_thread_id()] += x[i]
    for i in numba.prange(n):  # race none
        start = i * size
        end = min(start + size, len(x))
        for j in range(start, end):
            x[j] = 0
`));

test('an array that a function takes for a number', () =>
  python(`
def energy(v): return np.sum(v ** 2)
def double(v): v *= 2
def same(v): return v
def row_energy(rows, i): return np.sum(rows[i] ** 2)
def f(n):
    a, out = np.zeros((n, n)), np.zeros(n)
    for i in range(n):  # carried: flow out
        out[i] = energy(out)
    for i in range(n):  # parallel
        a[i, 0] = energy(a[i])
    for i in range(n):  # unknown: for a number
        double(out)
    for i in range(n):  # unknown: for a number
        out[i] = np.sum(same(out) ** 2)
    rows = [np.zeros(n) for _ in range(n)]
    for i in range(1, n):  # unknown: for a number
        rows[i][0] = row_energy(rows, i - 1)
`));

test('NumPy calls that share or change their argument', () =>
  python(`
def f(x, w, n):
    a, out = np.zeros(n), np.zeros(n)
    for i in range(n):  # parallel
        out[i] = (x[i] * w).sum() + np.nanmean(x[i])
    for i in range(n):  # unknown
        out[i] = np.median(a, overwrite_input=True)
    same = np.float64(a)
    for i in range(1, n):  # carried: flow a, distance 1
        a[i] = same[i - 1]
    product = np.matrix(np.eye(3))
    for i in range(n):  # carried: flow product
        product = product * x[i]
`));

test('an iterator in a variable is used up', async () => {
  await python(`
def f(n):
    out, counter = np.zeros(n), itertools.count()
    for i in range(n):  # unknown
        for _, k in zip(range(3), counter): out[i] += k
`);
  await checkLoops(
    'ts',
    `function f(set: Set<number>, n: number) {
  const [out, items] = [new Float64Array(n), set.values()];
  for (let i = 0; i < n; i++) [out[i]] = items; // unknown
}`,
  );
});

test('an inner loop sees an array grow', () =>
  checkLoops(
    'js',
    `function f(n) {
  const [seen, out] = [[], new Float64Array(n)];
  for (let i = 0; i < n; i++) { // unknown
    for (let j = 0; j < seen.length; j++) out[i]++;
    seen[i] = 1;
  }
}`,
  ));

test('a parameter may be named after a type', async () => {
  expect((await analyse('ts', 'interface A { test?: (unknown: B) => boolean }')).problems).toEqual([]);
});

test('a condition on an array of records names the member', async () => {
  await python(`
def f(cells, n):
    a = np.zeros(n)
    for i in range(n):  # conditional: cells[].id repeats no value
        a[cells[i].id] = i
    for cell in cells:  # conditional: cells[].id repeats no value
        a[cell.id] = 1
def g(cells, n):
    a = np.zeros(n)
    for cell in cells:  # carried: output a
        if cell.id < 0: a[cell.id] = 1
`);
  await checkLoops(
    'cpp',
    `struct Cell { int id, owner; };
    void f(std::vector<Cell> &cells, int n) {
      // tokenloop: assume distinct(cells[].id)
      double a[99];
      for (int i = 0; i < n; i++) a[cells[i].id] = i; // parallel
      for (auto &cell : cells) a[cell.id] = 1; // parallel
      for (int i = 0; i < n; i++) a[cells[i].owner] = i; // conditional: cells[].owner repeats no value
    }`,
  );
  await checkLoops(
    'f90',
    `type cell
      integer id
    end type
    type(cell) cells(9)
    real a(9)
    read *, cells
    do i = 1, 9 ! conditional: cells%id repeats no value
      a(cells(i) % id) = i
    end do
    end`,
  );
});

test('a condition names the member that holds the indices', () =>
  checkLoops(
    'cpp',
    `struct Mesh { std::vector<int> data, ids; int few[9]; } global;
    void f(Mesh &mesh) {
      double a[99];
      for (int k : mesh.data) a[k] = 1; // conditional: mesh.data repeats no value
      for (int k : mesh.ids) a[k] = 1; // conditional: mesh.ids repeats no value
      for (int k : global.few) a[k] = 1; // conditional: global.few repeats no value
    }`,
  ));
