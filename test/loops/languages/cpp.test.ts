import { describe, expect, test } from 'vitest';
import { checkLoops } from '../check';

const check = async (text: string, extension = 'cpp') => {
  const report = await checkLoops(extension, text);
  expect(report.problems).toEqual([]);
  return report;
};

describe('references and containers', () => {
  test('a reference is the object that it names', () =>
    check(`
      void bump(double &x, const double &by = 1) { x += by; }
      void f(int n, double *a) {
        for (int i = 0; i < n; i++) { double &x = a[i]; x = 2 * x; }  // parallel
        for (int i = 1; i < n; i++) { auto &x = a[i - 1]; a[i] = x; }  // carried: flow
        for (int i = 0; i < n; i++) bump(a[i]);  // parallel
        for (int i = 1; i < n; i++) bump(a[i], a[i - 1]);  // carried: flow
      }`));

  test('vectors own their elements', () =>
    check(`
      #include <vector>
      using namespace std;
      double f(int n, int m) {
        vector<double> a(n), b(n * m, 1.0), out;
        vector<vector<double>> rows(n, vector<double>(m));
        for (size_t i = 1; i < a.size(); ++i) a[i] = b.at(i - 1);  // parallel
        for (int i = 0; i < n; ++i)  // parallel
          for (int j = 1; j < m; ++j)  // carried: flow
            rows[i][j] = rows[i][j - 1];
        for (int i = 0; i < n; ++i) out.push_back(a[i]);  // carried
        for (int i = 0; i < n; ++i) rows[i].push_back(a[i]);  // parallel
        for (int i = 0; i < n; ++i) { vector<double> work(m); work[0] = a[i]; a[i] = work[0]; }  // parallel
        double *p = a.data();
        for (int i = 1; i < n; ++i) p[i] = a[i - 1];  // carried: flow
        for (int i = 0; i < (int)a.size() - 1; ++i) a[i] = a.back();  // parallel
        return out[0];
      }`));

  test('two references to vectors may be one', () =>
    check(`
      void f(std::vector<double> &a, const std::vector<double> &b) {
        for (std::size_t i = 1; i < a.size(); ++i) a[i] = b[i - 1];  // conditional
        for (int i = 0; i < a.size(); ++i) a[i] *= 2;  // parallel
      }`));

  test('range-for and iterators walk the elements', () =>
    check(`
      double f(std::vector<double> &v, std::array<int, 4> &k, std::span<double> s, std::map<int, double> &m) {
        double sum = 0;
        for (auto &x : v) x *= 2;  // parallel
        for (double x : v) sum += x;  // parallel: reduction + sum
        for (auto &x : v) x += v[0];  // carried
        for (auto &x : k) x = 0;  // parallel
        for (auto &x : s) x = 0;  // parallel
        for (size_t i = 1; i < s.size(); i++) s[i] = s[i - 1];  // carried: flow s
        for (auto it = v.begin(); it != v.end(); ++it) *it = 0;  // parallel
        for (auto &[key, value] : m) value = key;  // parallel
        for (int i = 0; i < 9; i++) m[i] = 0;  // carried
        for (int i = 0; i < 9; i++) if (m.find(i) != m.end()) sum += 1;  // parallel: reduction + sum
        return sum;
      }`));

  test('the algorithms touch their ranges', () =>
    check(`
      void f(int n, double *a, std::vector<std::vector<double>> &rows) {
        for (int i = 0; i < n; i++) std::fill(a + 4 * i, a + 4 * i + 4, 0.0);  // parallel
        for (int i = 0; i < n; i++) std::fill_n(a + 4 * i, 5, 0.0);  // carried: output
        for (int i = 0; i < n; i++) std::sort(rows[i].begin(), rows[i].end());  // parallel
        for (int i = 1; i < n; i++) std::swap(a[i], a[i - 1]);  // carried
        for (int i = 0; i < n; i++) std::cout << a[i] << std::endl;  // carried
        double top = std::numeric_limits<double>::lowest();
        for (int i = 0; i < n; i++) top = std::max(top, std::abs(a[i]));  // parallel: reduction max top
        a[0] = top;
        std::mt19937 engine(1);
        std::normal_distribution<double> draw;
        for (int i = 0; i < n; i++) a[i] = draw(engine);  // carried
      }`));

  test('a pointer into a vector follows its elements through a swap', async () => {
    const { loops } = await check(`
      void f(int n) {
        std::vector<double> a(n), b(n);
        double *p = a.data();
        a.swap(b);
        for (int i = 1; i < n; i++) p[i] = b[i - 1];
        for (int i = 0; i < n; i++) b[i] = a[i];  // parallel
      }`);
    expect(loops[0].verdict).not.toBe('parallel');
  });

  test('a copy of an element of vector<bool> still writes it', async () => {
    const { loops } = await check(`
      void f(std::vector<bool> &v) {
        for (auto bit : v) bit = false;
        for (bool bit : v) bit = false;  // parallel
      }`);
    expect(loops[0].verdict).not.toBe('parallel');
  });

  test('what a conditional or a pair refers to is not lost', () =>
    check(`
      void f(bool c, int x, int y) {
        for (int i = 0; i < 9; i++) (c ? x : y) = 2 * x + 1;  // carried: flow x
        double b[20];
        auto pair = std::make_pair(b + 1, 1);
        for (int i = 0; i < 9; i++) pair.first[i] = b[i];  // carried
      }`));

  test('new and smart pointers allocate', () =>
    check(`
      void f(int n) {
        double **rows = new double *[n];
        auto a = std::make_unique<double[]>(n);
        double *b = new double[n]();
        for (int i = 1; i < n; i++) a[i] = b[i - 1];  // parallel
        for (int i = 0; i < n; i++) rows[i] = new double[n];  // parallel
        delete[] b;
      }`));
});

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

describe('templates and lambdas', () => {
  test("a template's loops are read with its types as numbers", () =>
    check(`
      template <typename T, int N> struct Block {
        T d[N];
        T &operator[](int i) { return d[i]; }
        T sum() const;
      };
      template <typename T, int N> T Block<T, N>::sum() const {
        T s = 0;
        for (int i = 0; i < N; i++) s += d[i];  // parallel: reduction + s
        return s;
      }
      template <class T> void scale(std::vector<T> &v, T k) {
        for (size_t i = 0; i < v.size(); i++) v[i] *= k;  // parallel
      }
      template <class C> void clear(C &c) {
        for (int i = 0; i < 9; i++) c[i] = 0;  // unknown: template
      }
      template <class T> T square(T x) { return x * x; }
      void f(Block<double, 8> &b) {
        for (int i = 0; i < 8; i++) b[i] = square(b[i]);  // parallel
        for (int i = 0; i < 8; i++) b[i] = b.sum();  // carried
      }`));

  test('calls of constexpr functions fold', () =>
    check(`
      constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
      constexpr int endless(int n) { return endless(n) + endless(n); }
      constexpr int N = factorial(3), M = endless(0);
      void f(double *a) {
        for (int i = 0; i < N; i++) a[i + 6] = a[i];  // parallel
        for (int i = 0; i < N; i++) a[i + 5] = a[i];  // carried: flow a
      }`));

  test('a specialisation is not mistaken for its template', () =>
    check(`
      int calls;
      template <class T> T g(T x) { return x; }
      template <> int g<int>(int x) { return calls = 2 * calls + x; }
      void f(double *a) {
        for (int i = 0; i < 9; i++) a[i] = g(i);  // unknown
      }`));

  test('lambdas are read, and called with what they capture', () =>
    check(`
      void f(int n, double *__restrict a) {
        int shift = 0, last = 0;
        auto at = [=](int i) { return i + shift; };
        auto note = [&](int i) { last = 2 * last + i; };
        shift = 1;
        for (int i = 0; i < n; i++) a[at(i)] = a[i] + 1;  // parallel
        for (int i = 0; i < n; i++) note(i);  // carried: flow
        for (int i = 0; i < n; i++) { double t; [&] { t = a[i]; }(); a[i] = t + 1; }  // parallel
        run([&](int m) {
          for (int i = 1; i < m; i++) a[i] = a[i - 1];  // carried: flow a
          for (int i = 0; i < n; i++) a[i] = last;  // parallel
        });
      }
      auto global = [](double *a) {
        for (int i = 0; i < 9; i++) a[i] = 0;  // parallel
      };`));
});

test('CUDA kernels are read, and a launch is not one call', () =>
  check(
    `
    __global__ void saxpy(int n, float k, const float *__restrict__ x, float *__restrict__ y) {
      __shared__ float tile[32];
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)  // parallel
        y[i] += k * x[i];
      for (int s = 16; s > 0; s--) { tile[s] = 0; __syncthreads(); }  // carried
    }
    void host(float *x, float *y) {
      for (int i = 0; i < 9; i++) saxpy<<<dim3(4), 256>>>(9, 2, x, y + i);  // unknown: launch
    }`,
    'cu',
  ));

test('a clause can list a reference or a member', () =>
  checkLoops(
    'cpp',
    `struct Solver {
      double sum, t, d[100];
      void add(double x) { sum += x; }
      void run(std::vector<double> &work, int &k, double &total) {
        #pragma omp parallel for reduction(+:sum) private(t)
        for (int i = 0; i < 100; i++) { t = d[i]; sum += t; } // race none
        #pragma omp parallel for reduction(+:sum)
        for (int i = 0; i < 100; i++) add(d[i]); // race proven
        #pragma omp parallel for firstprivate(work) private(k) reduction(+:total)
        for (int i = 0; i < 100; i++) { k = i; work[0] = d[k]; total += work[0]; } // race none
      }
    };`,
  ));

test('a clause does not reach what was named outside the loop', () =>
  checkLoops(
    'cpp',
    `int serial; double a[100];
    struct Item { int id = serial++; };
    void f() {
      double t;
      auto square = [&](int i) { t = a[i]; a[i] = t * t; };
      #pragma omp parallel for private(t)
      for (int i = 0; i < 100; i++) square(i); // race proven: t
      #pragma omp parallel for private(t)
      for (int i = 0; i < 100; i++) { auto twice = [&] { t = a[i]; a[i] = t + t; }; twice(); } // race none
      auto next = [count = 0]() mutable { return count++; };
      for (int i = 0; i < 100; i++) a[i] = next(); // carried
      for (int i = 0; i < 100; i++) a[i] = Item().id; // carried: flow serial
      for (int i = 0; i < 100; i++) { std::vector<Item> items(2); a[i] = items[0].id; } // unknown: constructors
    }`,
  ));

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

test('an exception that the loop catches does not end it', () =>
  check(`
    double checked(double x) { if (x < 0) throw 1; return x; }
    void f(int n, double *a) {
      for (int i = 0; i < n; i++) {  // unknown: exception
        try { a[i] = checked(a[i]); } catch (...) { a[i] = 0; }
      }
      for (int i = 0; i < n; i++) {  // unknown: exception
        try { if (a[i] < 0) throw 1; } catch (int) { a[i] = 0; }
      }
      try {
        for (int i = 0; i < n; i++)  // carried: control
          if (a[i] < 0) throw 1;
      } catch (int) {}
    }`));

test('a lambda that is called on the spot still makes its copies', () =>
  check(`
    int state;
    void f(int n, int *__restrict a) {
      for (int i = 0; i < n; i++) a[i] = [k = state = 2 * state + 1] { return k; }();  // carried: flow state
      for (int i = 1; i < n; i++) a[i] = [k = a[i - 1]] { return k; }();  // carried: flow a
      for (int i = 0; i < n; i++) [=] { a[i] = 0; }();  // parallel
    }`));

test('a pointer to rows is declared, though it looks like a cast', () =>
  check(`
    typedef double Real;
    Real (*table)[8];
    void f(void *p, int n) {
      double (*u)[n] = (double (*)[n])p;
      Real (*v)[8], (*w)[8] = table;
      for (int i = 0; i < n; i++) u[i][0] = u[i][1];  // parallel
      for (int i = 1; i < n; i++) w[i][0] = table[i - 1][0];  // carried: flow w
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
