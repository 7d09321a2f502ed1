// Ordinary ways in which two names come to share memory.
import { expect, test } from 'vitest';
import { checkLoops } from '../check';

test('members of a union are compared by their offsets', () =>
  checkLoops(
    'c',
    `
    union { int word[32]; short half[64]; } u;
    union { struct { int a[4], b[28]; } p; struct { int c[5], d[27]; } q; } v;
    struct S { union { double all[10]; struct { double first, rest[9]; }; }; };
    void f(struct S *s) {
      for (int i = 0; i < 32; i++) u.word[i] = u.half[i]; // carried
      for (int i = 0; i < 32; i++) u.word[i] = u.half[2 * i + 1]; // parallel
      for (int i = 0; i < 27; i++) v.q.d[i] = v.p.b[i]; // carried: distance 1
      for (int i = 0; i < 27; i++) v.q.d[i] = v.p.b[i + 1]; // parallel
      for (int i = 0; i < 9; i++) s->rest[i] = s->all[i]; // carried: distance 1
    }`,
  ));

test('types keep nothing apart where the program mixes them', () =>
  checkLoops(
    'c',
    `
    struct __attribute__((may_alias)) Any { int v; };
    struct Point { float x, y; };
    int base[99]; extern int other[99];
    #pragma weak other = base
    void f(struct Any *any, struct Point *points, float *p, float *q) {
      for (int i = 0; i < 99; i++) any[i].v = q[i]; // conditional
      for (int i = 0; i < 99; i++) ((int *)p)[i] = q[i]; // conditional
      for (int i = 0; i < 99; i++) points[i].x = q[i]; // conditional
      for (int i = 1; i < 99; i++) other[i] = base[i - 1]; // unknown: another name
    }`,
  ));

test("a compiler's own tests take the branch that it builds", () =>
  checkLoops(
    'cpp',
    `
    #if defined(__has_builtin) && __has_builtin(__builtin_expect) && __cpp_if_constexpr && defined(unix)
    #define BACK 1
    #else
    #define BACK 0
    #endif
    void f(int *a, int unix) {
      for (int i = 1; i < unix; i++) a[i] = a[i - BACK]; // carried
    }`,
  ));

test.each([
  'Row &b = *std::addressof(a);',
  'auto &b = const_cast<Row &>(std::as_const(a));',
  'auto [b, m] = std::tie(a, n);',
  'std::reference_wrapper<Row> w = a; Row &b = w;',
  'std::span b{a};',
  'double *p = a.data(), *b = std::exchange(p, nullptr);',
  'std::tuple<int, double *> t(0, a.data()); double *b = std::get<double *>(t);',
  'std::optional<double *> o = a.data(); double *b = *o;',
])('after `%s`, b is a', (setup) =>
  checkLoops(
    'cpp',
    `
    using Row = std::vector<double>;
    void f(int n) {
      Row a(n); ${setup}
      for (int i = 1; i < n; i++) b[i] = a[i - 1]; // carried: distance 1
    }`,
  ),
);

test('the library hands out references to elements, and sets tied variables', () =>
  checkLoops(
    'cpp',
    `
    void f(std::array<double, 9> &v, std::optional<int> *o) {
      const double &larger = std::max(v[0], v[1], [](double a, double b) { return a < b; });
      for (int i = 0; i < 9; i++) v[i] /= larger; // carried
      const double &third = std::get<2>(v);
      for (int i = 0; i < 9; i++) v[i] /= third; // carried
      double low, high;
      for (int i = 0; i < 9; i++) { // parallel: private low, private high
        std::tie(low, high) = std::make_pair(i * 0.5, 2.0);
        v[i] = low + high;
      }
      std::vector w(9, 0.0);
      for (int i = 0; i < 9; i++) w[i] = v[i]; // parallel
      for (int i = 0; i < 9; i++) w[i] = o[i] == 3; // unknown: may be overloaded
    }`,
  ));

const fortran = (body: string) =>
  checkLoops(
    'f90',
    `
    subroutine s(n)
      use iso_c_binding
      type field
        real, pointer :: v(:)
      end type
      type point
        real :: x, y
      end type
      real, target :: a(n, n), line(n)
      type(point), target :: points(n)
      real, pointer :: p(:), q(:, :)
      integer, pointer :: k(:)
      type(field) :: old, new
      type(field), allocatable :: made
      ${body}
    end`,
  );

test.each([
  ['p => a(1, :)', 'p(i) = a(1, i - 1)', 'carried: distance 1'],
  ['p => a(1, :)', 'p(i) = a(2, i - 1)', 'parallel'],
  ['p => points%x', 'p(i) = points(i - 1)%x', 'carried: distance 1'],
  ['p => points%x', 'p(i) = points(i - 1)%y', 'parallel'],
  ['p => line(n:1:-1)', 'p(i) = line(i)', 'carried'],
  ['q(0:, 0:) => a', 'q(i - 1, 0) = a(i, 1)', 'parallel'],
  ['q(0:, 0:) => a', 'q(i, 0) = a(i, 1)', 'carried: distance 1'],
  ['p => a(1, :); if (n > 3) p => a(2, :)', 'p(i) = a(2, i - 1)', 'unknown'],
  ['allocate(old%v(n)); new = field(old%v)', 'new%v(i) = old%v(i - 1)', 'carried'],
  ['allocate(old%v(n)); allocate(made, source=old)', 'made%v(i) = old%v(i - 1)', 'carried: distance 1'],
  ['allocate(p(n)); call c_f_pointer(c_loc(p), k, [n])', 'k(i) = p(i - 1)', 'conditional'],
])('after `%s`, `%s` is %s', (setup, step, verdict) => fortran(`${setup}\ndo i = 2, n ! ${verdict}\n${step}\nend do`));

test('a tensor gives views where an array gives copies', () =>
  checkLoops(
    'py',
    `import torch
def f(n):
    x = torch.zeros(n, n)
    y = x.clone()
    for i in range(1, n):  # parallel
        y[i, 0] = x[i - 1, 0]
    corner = x[0, 0]
    for i in range(n):  # carried
        x[i, 0] = x[i, 0] + corner
def g(n, source):
    x = source.expand(n)
    for i in range(n):  # unknown
        x[i] = i`,
  ));

test('NumPy transposes, writes to `out`, and updates a view in place', () =>
  checkLoops(
    'py',
    `import numpy as np
def f(n):
    a = np.zeros((n, n))
    b = a.T
    for i in range(1, n):  # carried: distance 1
        b[i, 0] = a[0, i - 1]
    for i in range(n):  # parallel
        b[i, 0] = a[0, i]
    for i in range(n):  # parallel
        np.multiply(a[i], 2, out=a[i])
    for i in range(1, n):  # carried: distance 1
        np.multiply(a[i - 1], 2, out=a[i])
    for i in range(n):  # carried
        top = a[0]
        top *= 2`,
  ));

test.each(['{}', 'Ring()'])('a parameter that a call in view gives %s is no list', (argument) =>
  checkLoops(
    'py',
    `def fill(cells, n):
    for i in range(n):  # unknown
        cells[i] = i
fill(${argument}, 9)`,
  ),
);

test('recent syntax is read', async () => {
  await checkLoops(
    'c',
    `void f(int *a) { auto b = a + 1;
    for (int i = 0; i < 9; i++) b[i] = a[i]; // carried: distance 1
  }`,
  );
  await checkLoops(
    'cpp',
    `struct Cell { int kind : 3 = 1; int v[9]; };
  void f(Cell &c) {
    for (int i = 1; i < 9; i++) c.v[i] = c.v[i - 1]; // carried: distance 1
  }`,
  );
  await fortran('do i = 2, n ! carried: distance 1\nline(i) = (i > 5 ? line(i - 1) : 0.0)\nend do');
});

test('a call is followed past a missing INCLUDE file, on a stated guess', async () => {
  const { loops } = await checkLoops(
    'f90',
    `
    subroutine s(a)
      include 'sizes.h'
      real :: a(9)
      do i = 1, 9 ! parallel
        call clear(a(i))
      end do
    end
    subroutine clear(x)
      x = 0
    end`,
  );
  expect(loops[0].reason).toContain('`clear` is not declared in sizes.h');
});

test.each([
  [
    'template <class T, class... More> void set(std::vector<T> &c, More...) { BODY }',
    'void f(Flags &b) { set(b, 1); }',
  ],
  [
    'template <class T> void set(std::vector<T> &c) { BODY }',
    'template <> void set(std::vector<char> &) {} void f(Flags &b) { set(b); }',
  ],
  ['template <class T> void set(std::vector<T> &c) { BODY }', 'void (*hook)(Flags &) = set<bool>;'],
  ['template <class T> struct Grid { std::vector<T> c; void set() { BODY } };', 'Grid<bool> grid;'],
  [
    'template <class T> struct Grid { std::vector<T> c; virtual void set() { BODY } };',
    'void f(Grid<bool> *g) { Grid<int> h; h.set(); g->set(); }',
  ],
])('`%s` is judged with the types of `%s`', (template, use) => {
  const body = '\n#pragma omp parallel for\nfor (int i = 0; i < 99; i++) c[i] = T(); // race proven\n';
  return checkLoops('cpp', `using Flags = std::vector<bool>; ${template.replace('BODY', body)} ${use}`);
});

test('a row is known for a view by a call, a member or a file that is read', () =>
  checkLoops(
    'py',
    `import numpy as np
def subtract(a, n):
    pivot = a[0]
    for i in range(n):  # unknown
        a[i] = a[i] - pivot
subtract(np.ones((3, 3)), 3)
class Plate:
    def __init__(self, n):
        self.u = np.zeros((n, n))
        self.edge = self.u[0]
    def step(self, n):
        for i in range(n):  # conditional
            self.u[i] = self.u[i] + self.edge
def loaded(name):
    a = np.loadtxt(name)
    top = a[0]
    for row in a:  # carried
        row /= top`,
  ));

test('a reshaped array has elements of its own, which may be those of the original', () =>
  checkLoops(
    'py',
    `import numpy as np
def f(x: np.ndarray, n):
    a = np.arange(12.0).reshape(3, 4)
    for i in range(3):  # parallel
        a[i, 0] = x[i]
    rows = x.reshape(n, 3)
    for i in range(1, n):  # carried: distance 1
        rows[i, 0] = rows[i - 1, 0]
    for i in range(n):  # conditional
        rows[i, 0] = x[i]`,
  ));

test('NumPy shares memory through `base`, `flat` and arrays of objects', () =>
  checkLoops(
    'py',
    `import numpy as np
def f(n: int):
    first, whole = np.zeros((2, 12))
    whole = whole.base
    for i in range(n):  # conditional
        first[i] = np.max(whole)
    a = np.ones(9)
    b = np.array(a.flat)
    for i in range(1, n):  # conditional
        b[i] = a[i - 1]
    rows = np.array([[0]] * 9 + [[]], dtype=object)
    for i in range(n):  # unknown
        rows[i][0] = i`,
  ));

test('a vector that is returned takes its elements along', () =>
  checkLoops(
    'cpp',
    `
    using Row = std::vector<double>;
    double *global;
    Row made(double *&first) { Row v(9); first = v.data(); return v; }
    Row noted() { Row v(9); global = v.data(); return v; }
    Row plain(int n) { Row v(n); v[0] = 1; return v; }
    void f() {
      double *p;
      Row kept = made(p);
      for (int i = 1; i < 9; i++) p[i] = kept[i - 1]; // conditional
      Row other = noted(), third = plain(9);
      for (int i = 1; i < 9; i++) global[i] = other[i - 1]; // conditional
      for (int i = 1; i < 9; i++) third[i] = other[i - 1]; // parallel
    }`,
  ));

test('a view stays one through a chain of assignments, and a doubtful scalar is a stated guess', async () => {
  const { loops } = await checkLoops(
    'py',
    `import numpy as np
def f(w: np.ndarray, n):
    first = same = w.T[0]
    for i in range(n):  # conditional
        w[:, i] -= first + 1
    left, right = np.lib.stride_tricks.as_strided(w, (9, 9), (8, 8)).T[:2]
    for i in range(n):  # unknown
        left[i] = right[i]
def g(v, b, out: list, n):
    root = np.sqrt(v)
    for i in range(n):
        alias = root
        alias *= 2
    least = min(b, b)
    for i in range(n):
        out[i] = len(str(b))`,
  );
  expect(loops.slice(2).map(({ guesses }) => guesses)).toEqual([['`alias` is no array'], ['`b` is no array']]);
});

test('two uses of __COUNTER__ or __LINE__ may differ', () =>
  checkLoops(
    'c',
    `
    #define SHIFT(a, i) a[i + __LINE__] = a[i + __LINE__] + 1
    void f(double *a) {
      for (int i = 0; i < 9; i++) a[i + __COUNTER__] = a[i + __COUNTER__]; // carried
      for (int i = 0; i < 9; i++) SHIFT(a, i); // parallel
    }`,
  ));

test('an element whose place in its array is lost is no lone scalar', () =>
  checkLoops(
    'py',
    `
import numpy as np
def f(n):
    x = np.ones(24)[0:]
    x = x
    y = np.trim_zeros(x)
    for i in range(n):  # conditional
        y[i + 1] = 3 * x[i]`,
  ));
