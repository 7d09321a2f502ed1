import { describe, expect, test } from 'vitest';
import { checkLoops } from '../check';
import { check } from './cpp-check';

describe('classes', () => {
  test('members and visible operators are calls', () =>
    check(`
      namespace la {
        class Matrix {
         public:
          explicit Matrix(int n) : values(n * 8) {}
          double &operator()(int i, int j) { return values[i * 8 + j]; }
          double operator()(int i, int j) const { return values[i * 8 + j]; }
          void scale(double k);
          void shift() { for (size_t i = 1; i < values.size(); i++) values[i] = values[i - 1]; }  // carried: flow
         private:
          std::vector<double> values;
        };
        void Matrix::scale(double k) {
          for (auto &x : values) x *= k;  // parallel
        }
      }
      void f(la::Matrix &m, int n) {
        for (int i = 1; i < n; i++)  // carried: flow
          for (int j = 0; j < 8; j++)  // parallel
            m(i, j) = m(i - 1, j);
      }`));

  test('overloaded operators are never taken for built-in ones', () =>
    check(`
      int count;
      struct Counted { double v; Counted &operator=(const Counted &o) { count = 2 * count + 1; return *this; } };
      struct Ring { double d[4]; double &operator[](int i) { return d[i % 4]; } };
      struct Vec { double x, y; };
      inline Vec operator+(const Vec &a, const Vec &b) { return {a.x + b.x, a.y + b.y}; }
      struct Shape { virtual double area() const { return 0; } };
      void f(Counted *__restrict c, Ring &r, Vec *v, Table &t, Number *x, Shape **s, double *a, Counted one) {
        for (int i = 0; i < 9; i++) c[i] = one;  // carried: flow count
        for (int i = 0; i < 9; i++) r[i] = i;  // carried: output
        for (int i = 0; i < 9; i++) v[i] = v[i] + v[i];  // parallel
        for (int i = 0; i < 9; i++) t[i] = 0;  // unknown: overloaded
        for (int i = 0; i < 9; i++) x[i] += 1;  // unknown: overloaded
        for (int i = 0; i < 9; i++) a[i] = s[i]->area();  // unknown: virtual
      }`));

  test('constructors and destructors run', () =>
    check(`
      int state;
      struct Enter { Enter() { state = 2 * state + 1; } };
      struct Leave { ~Leave() { state = 2 * state + 1; } };
      struct Holder { Enter inside; };
      struct Plain { double x = 0; Plain(double v) : x(v) {} };
      void f(double *a) {
        for (int i = 0; i < 9; i++) { Holder h; a[i] = 0; }  // carried: flow state
        for (int i = 0; i < 9; i++) { Leave l; a[i] = 0; continue; }  // carried: flow state
        for (int i = 0; i < 9; i++) { Plain p(a[i]); a[i] = p.x + 1; }  // parallel
      }`));

  test('overloads are chosen by their arguments', () =>
    check(`
      int calls;
      double g(double x) { return x; }
      double g(int x) { return calls = 2 * calls + x; }
      void f(double *__restrict a) {
        for (int i = 0; i < 9; i++) a[i] = g(a[i]);  // parallel
        for (int i = 0; i < 9; i++) a[i] = g(i);  // carried: flow calls
      }`));

  test('a comparison is not taken for template arguments', () =>
    check(`
      void f(int n, int j, int k, double *a) {
        for (int i = 0; i < n >> 1; i++) a[i] = 0;  // parallel
        for (int i = 0; i < 9; i++) if (i < n && j > (k)) a[i] = 0;  // parallel
        for (int i = 0; i < 9; i++) if (i < n && j >= 0) a[i] = 0;  // parallel
      }`));
});

test("a member's initialiser may call the library for its effects", () =>
  checkLoops(
    'cpp',
    `double a[100];
    struct Draw { int id = std::rand(); };
    struct Plain { int id = 7; };
    void f() {
      for (int i = 0; i < 100; i++) { std::vector<Draw> v(2); a[i] = v[0].id; } // unknown: constructors
      for (int i = 0; i < 100; i++) { Draw v[2]; a[i] = v[0].id; } // unknown
      for (int i = 0; i < 100; i++) { std::vector<Plain> v(2); a[i] = v[0].id; } // parallel
    }`,
  ));

test("a class's allocator and a literal operator are code that runs", () =>
  checkLoops(
    'cpp',
    `
    double operator""_km(long double);
    struct Plain { int v; };
    struct Pooled { int v; static void *operator new(size_t); static void operator delete(void *); };
    struct Derived : Pooled {};
    struct Many { int v; static void *operator new[](size_t); };
    void f(int n, double *a) {
      for (int i = 0; i < n; i++) { Plain *p = new Plain; p->v = i; delete p; } // parallel
      for (int i = 0; i < n; i++) { Pooled *p = new Pooled; p->v = i; } // unknown: operator new
      for (int i = 0; i < n; i++) { auto p = new Derived; p->v = i; } // unknown: operator new
      for (int i = 0; i < n; i++) { auto p = new Many[2]; p->v = i; } // unknown: operator new
      for (int i = 0; i < n; i++) { auto p = std::make_unique<Pooled>(); p->v = i; } // unknown: operator new
      for (int i = 0; i < n; i++) a[i] = 1'000.0; // parallel
      for (int i = 0; i < n; i++) a[i] = 1.0_km; // unknown: literal operator
    }
    void g(int n, Pooled *all) {
      for (int i = 0; i < n; i++) delete &all[i]; // unknown: operator delete
    }`,
  ));

test.each([
  ['unknown: destructor', 'make(i);'],
  ['unknown: destructor', 'a[i] = make(i).v;'],
  ['unknown: destructor', 'a[i] = take(all[i]);'],
  ['unknown: destructor', 'a[i] = look(i);'],
  ['unknown: constructor', 'a[i] = look({i});'],
  ['unknown: destructor', 'Leave &l = all[i]; a[i] = [l] { return l.v; }();'],
  ['unknown: destructor', 'auto p = std::make_unique<Leave>(i);'],
  ['unknown: destructor', 'std::unique_ptr<Leave> p(&all[i]);'],
  ['unknown: destructor', 'owners[i].reset();'],
  ['unknown: destructor', 'owners[i] = nullptr;'],
  ['unknown: destructor', 'lists[i].clear();'],
  ['unknown: destructor', 'lists[i].pop_back();'],
  ['unknown: destructor', 'lists[i] = {};'],
  ['unknown: destructor', 'delete &shapes[i];'],
  ['unknown: destructor', '{ Leave l(i); goto next; } next:;'],
  ['unknown: destructor', 'a[i] = static_cast<Leave>(all[i]).v;'],
  ['unknown: swap', 'std::swap(all[2 * i], all[2 * i + 1]);'],
  ['unknown: make_pair', 'a[i] = std::make_pair(all[i], 1).second;'],
  ['parallel', 'std::swap(owners[2 * i], owners[2 * i + 1]);'],
  ['parallel', 'a[i] = look(all[i]);'],
  ['parallel', 'a[i] = owners[i]->v;'],
  ['parallel', 'a[i] = lists[i].size();'],
  ['parallel', 'all[i] = one;'],
  ['parallel', 'Quiet q = twice(Quiet{a[i]}); a[i] = twice(q).v;'],
])('a destructor runs where none is written: %s for %s', (verdict, body) =>
  check(`
    int state;
    struct Leave { int v; Leave(int v) : v(v) {} ~Leave() { state = 2 * state + 1; } };
    struct Quiet { double v; ~Quiet() {} };
    struct Shape { virtual ~Shape() = default; };
    Leave make(int i) { return {i}; }
    int take(Leave l) { return l.v; }
    int look(const Leave &l) { return l.v; }
    Quiet twice(Quiet q) { return {2 * q.v}; }
    void f(int n, double *__restrict a, Leave *__restrict all, std::unique_ptr<Leave> *__restrict owners,
           std::vector<Leave> *__restrict lists, Shape *shapes, Leave one) {
      for (int i = 0; i < n; i++) { ${body} }  // ${verdict}
    }`),
);

test('a member may be virtual if a base class is out of view', () =>
  check(`
    struct Said : Base { double at(int i) override { return i; } };
    struct Unsaid : Said { double other(int i) { return i; } };
    void f(int n, double *__restrict a, Said &said, Unsaid *unsaid) {
      for (int i = 0; i < n; i++) a[i] = said.at(i);  // unknown: virtual
      for (int i = 0; i < n; i++) a[i] = unsaid->other(i);  // unknown: virtual
    }`));

test('operators that need no declaration may still have one', () =>
  check(`
    int state;
    enum Colour { RED, GREEN };
    enum Size { SMALL, LARGE };
    Colour operator+(Colour c, int) { state = 2 * state + 1; return c; }
    Colour &operator++(Colour &c) { state = 2 * state + 1; return c; }
    Colour &operator|=(Colour &c, Colour);
    struct Odd {
      operator bool() const { return true; }
      int operator,(int) { return state = 2 * state + 1; }
      int operator&() { return state = 2 * state + 1; }
      bool operator&&(bool) { return state = 2 * state + 1; }
    };
    struct Plain { int v; };
    void f(int n, int *__restrict a, Colour *__restrict c, Size s, Odd odd, Plain p) {
      for (int i = 0; i < n; i++) a[i] = c[i] + 1;  // unknown: +
      for (int i = 0; i < n; i++) ++c[i];  // unknown: ++
      for (int i = 0; i < n; i++) c[i] |= GREEN;  // unknown: |=
      for (int i = 0; i < n; i++) a[i + LARGE] = (s + 1) + (c[i] * 2 + 1) + (c[i] == RED);  // parallel
      for (int i = 0; i < n; i++) a[i] = (odd, i);  // carried: flow state
      for (int i = 0; i < n; i++) odd, i;  // carried: flow state
      for (int i = 0; i < n; i++) a[i] = &odd;  // carried: flow state
      for (int i = 0; i < n; i++) a[i] = odd && i;  // carried: flow state
      for (int i = 0, j = 1; i < n; i++, j++) a[j] = (&p)->v;  // parallel
    }`));

test('a copy constructor converts nothing', () =>
  check(`
    struct Point { double x; Point(double x, double y); Point(const Point &other) : x(other.x) {} };
    double size(const Point &p);
    double size(double x) { return x; }
    double only(const Point &p);
    void f(int n, double *a) {
      only(1.0);
      for (int i = 0; i < n; i++) a[i] = size(a[i]);  // parallel
    }`));

test('a collision on a member names the member', async () => {
  const { loops } = await check(`
    struct Line {
      double cells[99];
      void put(int i) { cells[i] = cells[i - 1]; }
      void sweep() { for (int i = 1; i < 99; i++) put(i); }  // carried
    };`);
  expect(loops[0].reason).toContain('Iteration 2 reads cells[1]');
});
