import { describe, expect, test } from 'vitest';
import { checkLoops } from '../check';
import { check } from './cpp-check';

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
