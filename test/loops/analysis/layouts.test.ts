// Conditions on the sizes of flattened arrays. `properties/layouts` holds them against enumeration.
import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

const SIZES = 'nx ny nz px py sy sz lo hi r p old new'.split(' ').map((name) => `int ${name}`);
const CUBE = 'for (int k = 0; k < nz; k++) for (int j = 0; j < ny; j++) for (int i = 0; i < nx; i++)';
const SQUARE = 'for (int j = 0; j < ny; j++) for (int i = 0; i < nx; i++)';

async function outermost(body: string) {
  const { loops } = await analyse(
    'c',
    `#define MIN(a, b) ((a) < (b) ? (a) : (b))
    #define AT(i, j) ((i) + s->pitch * (j))
    struct S { int from, to, pitch; };
    int size; void change(struct S *); static int global(void) { return size; }
    void f(${SIZES}, const int *restrict index, struct S *restrict s, double *restrict a) {
      ${body}
    }`,
  );
  return loops[0];
}

const CONDITIONS: [string, string[]][] = [
  [`${CUBE} a[i + px * (j + py * k)] = 0;`, ['px >= nx', 'py >= ny']],
  [`${CUBE} a[i + sy * j + sz * k] = 0;`, ['sy >= nx', 'sz >= ny*sy']],
  [
    'for (int j = 0; j < ny; j++) for (int i = lo; i <= hi; i++) a[sy * i + sz * j] = 0;',
    ['sy >= 1', 'sz >= sy*(hi - lo + 1)'],
  ],
  ['for (int j = 0; j < ny; j++) for (int i = 0; i <= 2 * nx; i++) a[i + (px + 5) * j] = 0;', ['px + 4 >= 2*nx']],
  [`${SQUARE} a[3 * (i + (hi - lo) * j)] = 0;`, ['hi - lo >= nx']],
  ['for (int j = 0; j < ny; j++) for (int i = 0; i < index[r + 1]; i++) a[i + px * j] = 0;', ['px >= index[r + 1]']],
  [`${SQUARE} a[i + px * index[j]] = 0;`, ['px >= nx', 'index repeats no value']],
  ['for (int j = 0; j < ny; j++) for (int i = 0; i < nx; i += 2) a[i + px * j] = 0;', ['px >= nx']],
  ['for (int j = 0; j < ny; j++) a[px * j] = a[px * j + nx];', ['px >= nx + 1', 'nx >= 0']],
  ['for (int i = 0; i < nx; i++) a[r * px + i] -= a[p * px + i];', ['px >= nx']],
  ['for (int i = 0; i < nx; i++) a[i] = a[i + sy] = a[i + 2 * sy] = 0;', ['sy >= nx']],
  ['for (int i = 1; i < nx; i++) a[new * nx + i] = a[old * nx + i - 1];', ['new != old']],
  [
    'for (int j = 0; j < ny; j++) { double *row = a + index[j]; for (int i = 0; i < index[j + 1] - index[j]; i++) row[i] = 0; }',
    ['index never decreases'],
  ],
  [
    `for (int y = 0; y < ny; y += r) for (int x = 0; x < nx; x += r)
      for (int j = y; j < MIN(ny, y + r); j++) for (int i = x; i < MIN(nx, x + r); i++) a[i + px * j] = 0;`,
    ['px >= nx'],
  ],
];

test.each(CONDITIONS)(
  'each pitch gets its condition, and stating them settles the loop: %s',
  async (body, expected) => {
    const { conditions } = await outermost(body);
    expect(conditions.map(({ text }) => text)).toEqual(expected);
    const stated = conditions.map(({ fact }) => `// tokenloop: assume ${fact}\n`).join('');
    expect((await outermost(stated + body)).verdict).toBe('parallel');
  },
);

test.each([
  [`nx = 2 * nx; px++; ${SQUARE} a[i + px * j] = 0;`, 'px >= nx'],
  ['int w = nx; nx = 3; for (int j = 0; j < ny; j++) for (int i = 0; i < w; i++) a[i + px * j] = 0;', 'px >= w'],
  [
    'for (int j = 0; j < ny; j++) for (int i = s->from; i < s->to; i++) a[AT(i, j)] = 0;',
    's->pitch >= s->to - s->from',
  ],
  [
    'int w = s->to + 1; s->to = 0; for (int j = 0; j < ny; j++) for (int i = 0; i < w; i++) a[i + px * j] = 0;',
    'px >= w',
  ],
])('a condition names the sizes as they stand at the loop: %s', async (body, expected) =>
  expect((await outermost(body)).conditions.map(({ text }) => text)).toEqual([expected]),
);

const WIDE = 'for (int j = 0; j < ny; j++) for (int i = 0; i < w; i++) a[i + px * j] = 0;';

test.each([
  'int w = s->to + 1; change(s);',
  'int w = s->to + 1; s++;',
  'int w = size + 1; change(0);',
  'int w = index[r] + 1; r++;',
  'int w = index[r++] + 1;',
  'int w; { int t = index[0]; w = t + 1; change(s); index++; }',
  'int w; { int nx = r * p / lo; w = nx; }',
  'int w = nx; { int px = 7; a[0] = px; } nx = 0;',
])('a condition uses no name that has come to mean something else: %s', async (before) =>
  expect((await outermost(before + WIDE)).conditions.map(({ text }) => text)).toEqual(['px >= w']),
);

test.each([
  `int size = 1; ${SQUARE} a[i + global() * j] = size;`,
  `for (int j = 0; j < ny; j++) for (int i = 0; i < nx / r; i++) a[i + px * j] = 0; int later = nx / r;`,
  `${CUBE} a[i + ny * (j + nx * k)] = 0;`,
  `{ int r = p; a[0] = r; }
  // tokenloop: assume r >= nx
  for (int i = 0; i < nx; i++) a[i + p] = a[i];`,
])('a hidden variable, or sizes that must be equal, give no condition: %s', async (body) =>
  expect((await outermost(body)).verdict).toBe('carried'),
);

test.each([
  ['js', 'function f(a, n, k, q) { { let k = q; a[0] = k; }\n// FACT\nfor (let i = 0; i < n; i++) a[i + q] = a[i]; }'],
  [
    'f90',
    'subroutine f(a, n, k, m)\nreal a(*)\nblock\ninteger k\nk = m\nend block\n! FACT\ndo i = 1, n\na(i + m) = a(i)\nend do\nend',
  ],
])('a fact is not about a variable whose block has ended: %s', async (language, text) => {
  const { loops } = await analyse(language, text.replace('FACT', 'tokenloop: assume k >= n'));
  expect(loops[0].verdict).toBe('carried');
});

test.each([
  'for (int i = 0; i < nx; i++) a[i + r] = a[i];',
  'for (int i = 0; i < nz; i++) a[i] = a[i - nx * ny];',
  'for (int j = 0; j < ny; j++) for (int i = 0; i <= nx; i++) a[i + nx * j] = 0;',
  'for (int j = 0; j < r; j++) for (int i = 0; i < nx; i++) a[i + nx * j] = a[i + nx * (j + ny)];',
])('no condition says that the loop is short: %s', async (body) =>
  expect((await outermost(body)).verdict).toBe('carried'),
);

test('single elements are no planes', async () => {
  const { dependences } = await outermost(
    'for (int j = 0; j < 2; j++) if (j == 0) a[9 - r] = 1; else a[9 + r] = a[9] = 1;',
  );
  expect(dependences.map(({ sink }) => sink.text).sort()).toEqual(['a[9 + r]', 'a[9]']);
});

test('a carried loop says that it leaves out a pair that has a condition', async () => {
  const cutWith = async (subscript: string) =>
    (await outermost(`double x = 1; for (int i = 0; i < nx; i++) a[${subscript}] = x = x * x + 1;`)).isListCut;
  expect([await cutWith('i'), await cutWith('i * r'), await cutWith('index[i]')]).toEqual([undefined, true, true]);
});

test('many planes give no more conditions than a few', async () => {
  const planes = Array.from(
    { length: 9 },
    (_, q) => `a[i + ${(q % 3) - 1} + px * (j + ${Math.floor(q / 3) - 1}) + ${q} * sz]++;`,
  );
  const { conditions } = await outermost(`${SQUARE} { ${planes.join(' ')} }`);
  expect(conditions.map(({ text }) => text)).toEqual(['px >= nx + 2', 'sz >= px*(ny + 2)']);
});

test('a pointer that is hidden at the loop is not named', async () => {
  const { loops } = await analyse(
    'c',
    'void f(int n, int *a, int *b, int *c) { int *p = a; { int *a = c;\n// tokenloop: assume no-overlap(a, b)\nfor (int i = 1; i < n; i++) p[i] = b[i - 1]; } }',
  );
  expect(loops[0].conditions.map(({ text }) => text)).toEqual(['p and b do not overlap']);
});

test('a witness has rows that are long enough', async () => {
  const { dependences } = await outermost(`${CUBE} a[i + px * (j + py * k)] = a[i + px * (j + py * (k - 1))];`);
  const { px, nx, py, ny } = dependences[0].witness!.parameters;
  expect([Number(px) >= Number(nx), Number(py) >= Number(ny)]).toEqual([true, true]);
});

test('tiles of any size, shares and bounds at both ends need no condition', () =>
  checkLoops(
    'c',
    `#include <stddef.h>
    #define MIN(a, b) ((a) < (b) ? (a) : (b))
    void product(int n, int t, double *restrict a, double *restrict b, double *restrict c) {
      for (int x = 0; x < n; x += t)  // parallel
        for (int y = 0; y < n; y += t)  // parallel
          for (int z = 0; z < n; z += t)  // carried
            for (int i = x; i < MIN(n, x + t); i++)
              for (int j = y; j < MIN(n, y + t); j++)
                for (int k = z; k < MIN(n, z + t); k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
    void mixed(size_t n, int t, double *a) {
      for (size_t x = 0; x < n; x += t)  // parallel
        for (size_t y = 0; y < n; y += t)  // parallel
          for (size_t i = x; i < MIN(n, x + t); i++)  // parallel
            for (size_t j = y; j < MIN(n, y + t); j++) a[i * n + j] = 0;
    }
    void shares(int n, int p, double *a) {
      for (int t = 0; t < p; t++)  // parallel
        for (int i = t * n / p; i < (t + 1) * n / p; i++) a[i] = 0;
      for (int t = 0; t < p; t++)  // carried
        for (int i = t * n / p; i <= (t + 1) * n / p; i++) a[i] = 0;
    }
    void box(int ib, int ie, int jb, int je, int kb, int ke, double *a) {
      int row = ie - ib + 1, plane = row * (je - jb + 1), all = plane * (ke - kb + 1);
      for (int k = kb; k <= ke; k++)  // parallel
        for (int j = jb; j <= je; j++)
          for (int i = ib; i <= ie; i++)
            for (int c = 0; c < 3; c++) a[i - ib + row * (j - jb) + plane * (k - kb) + all * c] = 0;
    }`,
  ));

test('time levels must differ, unless a loop around makes them meet', () =>
  checkLoops(
    'f90',
    `subroutine step(n, u, old, new)
      integer n, old, new, j, k
      real, allocatable :: u(:, :)
      do j = 2, n  ! conditional: new != old
        u(j, new) = u(j - 1, old)
      end do
      do k = 1, n
        do j = 2, n  ! carried
          u(j, k) = u(j - 1, old)
        end do
      end do
    end`,
  ));

test('an index array goes by the pointer that leads to it at the loop', () =>
  checkLoops(
    'c',
    `static int at(const int *from, int i) { return from[i]; }
    void f(int n, const int *ix, const int *jx, double *a) {
      const int *p = ix;
      ix = jx;
      for (int i = 0; i < n; i++) a[at(p, i)] = 0;  // conditional: p repeats no value
    }`,
  ));

test('a length that a call may have changed goes by the variable that kept it', () =>
  checkLoops(
    'py',
    `def f(a, b, px, m):
    w = len(b) + 1
    b.pop()
    for j in range(m):  # conditional: px >= w
        for i in range(w):
            a[j * px + i] = 0`,
  ));

test.each([
  ['table', 'int *row = table[k]; for (int i = 0; i < 4; i++) a[row[i]] = k;'],
  ['ix', 'int *row = ix + 4 * k; for (int i = 0; i < 4; i++) a[row[i]] = k;'],
  ['cells[].nodes', 'struct Cell *c = &cells[k]; for (int i = 0; i < 4; i++) a[c->nodes[i]] = k;'],
  ['ix', 'for (int i = 0; i < 4; i++) a[NODE(i)] = k;'],
  ['table', 'for (int i = 0; i < 4; i++) a[ROW[i]] = k;'],
  ['ix', 'jx = ix; a[jx[k]] = k;'],
  ['ix', 'int *jx = ix; a[jx[k]] = k;'],
])('it is %s that must repeat no value, and not a pointer that the loop sets: %s', (name, body) =>
  checkLoops(
    'c',
    `struct Cell { int nodes[4]; };
    #define ROW table[k]
    #define NODE(i) ix[4 * k + i]
    void f(int n, int **table, int *ix, int *jx, struct Cell *cells, double *a) {
      // tokenloop: assume distinct(row), distinct(jx), distinct(c->nodes)
      for (int k = 0; k < n; k++) { // conditional: ${name} repeats no value
        ${body}
      }
    }`,
  ),
);

test('nor a name that the loop associates with one column', () =>
  checkLoops(
    'f90',
    `subroutine s(n, a, table)
      integer n, table(4, n)
      real a(*)
      do k = 1, n ! conditional: table repeats no value
        associate (column => table(:, k))
          do i = 1, 4 ! conditional: column repeats no value
            a(column(i)) = k
          end do
        end associate
      end do
    end`,
  ));

test('nor a name that is hidden, or may lead elsewhere by now', () =>
  checkLoops(
    'c',
    `int order[99], *current; void unseen(void);
    static int at(const int *from, int i) { return from[i]; }
    static int ordered(int i) { return order[i]; }
    void hidden(int n, const int *order, double *a) {
      for (int i = 0; i < n; i++) a[ordered(i)] = order[i]; // carried: output a
    }
    void lost(int n, double *a) {
      const int *p = current;
      unseen();
      for (int i = 0; i < n; i++) a[at(p, i)] = 0; // conditional: p repeats no value
    }
    void moved(int n, const int *ix, double *a) {
      const int *p = ix;
      ix += n;
      for (int i = 0; i < n; i++) a[at(p, i)] = 0; // conditional: p repeats no value
    }`,
  ));
