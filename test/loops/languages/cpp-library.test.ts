import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

test("qsort runs the program's comparison on the elements that it sorts", () =>
  checkLoops(
    'c',
    `struct P { int key; double x; } rows[100][64];
    int calls;
    static int byKey(const void *a, const void *b) { const struct P *p = a; return p->key - ((const struct P *)b)->key; }
    static int counting(const void *a, const void *b) { return calls = calls * 3 + 1; }
    static int peeking(const void *a, const void *b) { return ((const struct P *)a + 64)->key; }
    int unseen(const void *, const void *);
    void f(void) {
      for (int i = 0; i < 99; i++) qsort(rows[i], 64, sizeof(struct P), byKey); // parallel
      for (int i = 0; i < 99; i++) qsort(rows[i], 65, sizeof rows[0][0], byKey); // carried: flow rows
      for (int i = 0; i < 99; i++) qsort(rows[i], 64, sizeof(struct P), counting); // carried: flow calls
      for (int i = 0; i < 99; i++) qsort(rows[i], 64, sizeof(struct P), peeking); // carried
      for (int i = 0; i < 99; i++) qsort(rows[i], 64, sizeof(struct P), unseen); // unknown: unseen
      for (int i = 0; i < 99; i++) qsort(rows[i], 64, 2 * sizeof(struct P), byKey); // unknown: qsort
    }`,
  ));

test.each([
  ['parallel', 'std::sort(t[i].begin(), t[i].end(), [&](int a, int b) { return key[a] < key[b]; });'],
  ['parallel', 'std::sort(t[i].begin(), t[i].end(), std::greater<int>());'],
  ['parallel', 'std::stable_sort(flat + 8 * i, flat + 8 * i + 8, Falling());'],
  ['carried: flow flat', 'std::nth_element(flat + 8 * i, flat + 8 * i + 1, flat + 8 * i + 9);'],
  ['carried', 'key[i] = *std::max_element(t[i].begin(), t[i].end(), [&](int a, int b) { return a < key[0]; });'],
  ['parallel', 'std::for_each(t[i].begin(), t[i].end(), [=](int &a) { a += i; });'],
  ['parallel: reduction + s', 'std::for_each(t[i].begin(), t[i].end(), [&](int a) { s += a; });'],
  ['carried: flow s', 'std::generate(t[i].begin(), t[i].end(), [&] { return s = s * 2 + 1; });'],
  ['unknown', 'std::for_each(t[i].begin(), t[i].end(), [s](int &a) mutable { a = s++; });'],
  ['parallel', 'std::transform(flat + 8 * i, flat + 8 * i + 8, key + 8 * i, [](int a) { return a * 2.0; });'],
  ['carried: output key', 'std::transform(flat, flat + 8, flat + 8, key + 7 * i, std::plus<int>());'],
  ['parallel', 'key[i] = std::accumulate(flat, flat + i, 0.0, [](double sum, int a) { return sum + a * a; });'],
  ['carried: flow flat', 'flat[i] = std::count_if(flat, flat + i, [](int a) { return a > 0; });'],
  ['unknown', '*std::find_if(flat, flat + 9, [i](int a) { return a > i; }) = 1;'],
])('an algorithm calls its function on its own range: %s for %s', (verdict, body) =>
  checkLoops(
    'cpp',
    `struct Falling { bool operator()(int a, int b) const { return a > b; } };
    int f(std::vector<std::vector<int>> &t, double *__restrict key, int *__restrict flat) {
      int s = 0;
      for (int i = 0; i < 99; i++) { ${body} } // ${verdict}
      return s;
    }`,
  ),
);

test("a map's iterators are followed", async () => {
  await checkLoops(
    'cpp',
    `static int below(const std::map<int, int> &m, int key) {
      std::map<int, int>::const_iterator at = m.lower_bound(key);
      return at == m.begin() ? -1 : (--at)->second;
    }
    void f(std::map<int, int> &m, int *__restrict out) {
      for (int i = 0; i < 99; i++) out[i] = below(m, i); // parallel
      for (int i = 0; i < 99; i++) m.begin()->second = below(m, i); // carried
    }`,
  );
});

test.each([
  'int a[99], *q = std::fill_n(a, 1, 0); LOOP q[i] = a[i];',
  'LOOP { std::span<int> s(p, 60 - i); p[s.size() + i] = i; }',
  'LOOP put(std::span<int>(p, i + 1), i);',
  'std::deque<int> d(99); int &first = d[0]; d.push_front(1); LOOP d[i + 1] = first + 1;',
  'LOOP { p[i] = *raw[i]; owners[i].reset(); }',
  'LOOP { p[i] = *raw[i]; owners[i] = nullptr; }',
])('what the library returns, renumbers or frees links the iterations: %s', async (body) => {
  const { loops } = await analyse(
    'cpp',
    `#define LOOP for (int i = 0; i < 50; i++)
    static void put(std::span<int> s, int i) { s[s.size() - 1 - i] = i; }
    void f(int *__restrict p, int **raw, std::vector<std::unique_ptr<int>> &owners) { ${body} }`,
  );
  expect(loops.map(({ verdict }) => verdict === 'parallel')).toEqual([false]);
});

test('`delete` runs the destructor of one object, and `qsort` takes the address of an array', () =>
  checkLoops(
    'cpp',
    `
    int alive;
    struct Cell { int v; ~Cell() { v = 0; } };
    struct Counted { ~Counted() { alive = alive * 2; alive++; } };
    int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
    void f(int n) {
      int out[9];
      for (int i = 0; i < 9; i++) { Cell *c = new Cell; delete c; out[i] = i; } // parallel
      for (int i = 0; i < 9; i++) { Counted *c = new Counted; delete c; } // carried: flow alive
      for (int i = 0; i < 9; i++) { Counted *c = new Counted[2]; delete[] c; } // unknown: destructor
      for (int i = 0; i < 9; i++) { // parallel
        int t[3] = {i, 2, 1};
        qsort(&t, 3, sizeof(int), order);
        out[i] = t[0];
      }
    }`,
  ));

test('the type of a trait is known under both of its names', () =>
  checkLoops(
    'cpp',
    `typedef std::make_unsigned<char>::type Byte;
    void f(int n, double *a) {
      for (std::remove_const<const int>::type i = 0; i < n; i++) a[i] = 0;  // parallel
      for (std::make_signed_t<size_t> i = 0; i < n; i++) a[i] = 0;  // parallel
      for (int i = 0; i < 300; i++) a[Byte(i)] += 1;  // carried
    }`,
  ));

test('`fill` and `copy` assign objects one by one', () =>
  checkLoops(
    'cpp',
    `
    #include <algorithm>
    int assigned;
    struct Point { double x, y; Point &operator=(const Point &p) { x = p.x; y = p.y; return *this; } };
    struct Counted { Counted &operator=(const Counted &) { assigned = 2 * assigned + 1; return *this; } };
    Point a[800], b[800];
    Counted c[800];
    void f() {
      for (int k = 0; k < 100; k++) std::fill(&a[8 * k], &a[8 * k + 8], Point()); // parallel
      for (int k = 0; k < 99; k++) std::fill(&a[8 * k], &a[8 * k + 9], b[k]); // carried
      for (int k = 0; k < 100; k++) std::copy(a + 8 * k, a + 8 * k + 8, b + 8 * k); // parallel
      for (int k = 0; k < 99; k++) std::copy(a + 8 * k, a + 8 * k + 8, a + 8 * k + 8); // carried
      for (int k = 0; k < 100; k++) std::fill(c + 8 * k, c + 8 * k + 8, Counted()); // carried
    }`,
  ));

test('unique and remove change just their range', () =>
  checkLoops(
    'cpp',
    `#include <algorithm>
    #include <vector>
    void f(std::vector<std::vector<int>> &rows, int *a) {
      for (int i = 0; i < 9; i++) rows[i].erase(std::unique(rows[i].begin(), rows[i].end()), rows[i].end()); // parallel
      for (int i = 0; i < 9; i++) std::remove(a + 8 * i, a + 8 * i + 8, 0); // parallel
      for (int i = 0; i < 9; i++) std::remove(a + 8 * i, a + 8 * i + 9, 0); // carried
    }`,
  ));
