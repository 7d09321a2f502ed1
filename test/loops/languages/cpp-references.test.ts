import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

const PRELUDE = `using Row = std::vector<double>;
  struct Handle { Row *p; operator Row &() { return *p; } };
  struct Holder { Row &row; };
  struct Base { double x[99]; }; struct Derived : Base { double x[99]; };
  void exchange(Row &v, Row &w) { v.swap(w); }
  Row taken(Row &v) { return std::move(v); }
  void unseen(Row &, Row &);`;

/** The verdict on a loop that runs `body` after `setup`, where `a` and `c` are two vectors and `t` is a number. */
async function verdictOf(setup: string, body: string) {
  const text = `${PRELUDE} double f(int n) { Row a(99), c(99); double t = 1; ${setup};
    for (int i = 1; i < 50; i++) { ${body}; } return a[0] + t; }`;
  const { loops, problems } = await analyse('cpp', text);
  expect(problems).toEqual([]);
  return loops.at(-1)!.verdict;
}

test.each([
  ['Row &b = c', 'b[i] = a[i - 1]'],
  ['Handle h{&c}; Row &b = h', 'b[i] = a[i - 1]'],
  ['Row b = std::move(c)', 'b[i] = a[i - 1]'],
  ['std::swap(a, c)', 'c[i] = a[i - 1]'],
  ['const double &x = std::max(c[0], c[1])', 'a[i] /= x'],
  ['double x = std::max(a[0], a[1])', 'a[i] /= x'],
  ['Derived d', 'd.x[i] = d.Base::x[i - 1]'],
  ['std::uniform_real_distribution<> draw', 'std::mt19937 engine(i); a[i] = draw(engine)'],
  ['', 'Row row; row.push_back(i); row.insert(row.end(), 1); a[i] = row[0]'],
])('%s; %s is parallel', async (setup, body) => expect(await verdictOf(setup, body)).toBe('parallel'));

test.each([
  ['Handle h{&a}; const Row &b = h', 'a[i] = b[i - 1]'],
  ['Holder h = {.row = a}', 'h.row[i] = a[i - 1]'],
  ['Row &b = std::get<0>(std::tie(a))', 'b[i] = a[i - 1]'],
  ['Row &b = (c = a)', 'b[i] = c[i - 1]'],
  ['double &x = (a[5] += 1)', 'a[i] = x + 1'],
  ['double &x = (t++, a[5])', 'a[i] = x + 1'],
  ['double &x = a.emplace_back(1)', 'a[i + 60] = x + 1'],
  ['const double &x = std::clamp(a[5], t, c[0])', 'a[i] = x + 1'],
  ['auto x = std::ref(a[5])', 'a[i] = x'],
  ['auto p = a.insert(a.begin(), 1)', 'p[i] = a[i - 1]'],
  ['double *p = a.data(); exchange(a, c)', 'p[i] = c[i - 1]'],
  ['double *p = a.data(); unseen(a, c)', 'p[i] = c[i - 1]'],
  ['double *p = a.data(); Row b = taken(a)', 'p[i] = b[i - 1]'],
  ['double *p = a.data(); c = static_cast<Row &&>(a)', 'p[i] = c[i - 1]'],
  ['std::map<int, double *> m; m.emplace(1, a.data()); double *p = m.at(1)', 'p[i] = a[i - 1]'],
  ['std::valarray<double> v(99); v = 0.0', 'if (i < v.size()) a[i] = a[i - 1]'],
  ['std::atomic<int> count', 'a[i] = std::atomic_fetch_add(&count, 1)'],
  ['std::normal_distribution<> draw', 'std::mt19937 engine(i); a[i] = draw(engine)'],
  ['char text[99]', 'text[i] = 1; std::string s; s += text; a[i] = s[0]'],
  ['', 'std::istringstream in(std::to_string(i)); in >> t; a[i] = t'],
  ['char text[99], *p = strcpy(text, "")', 'p[i] = text[i - 1]'],
  ['char text[99], *p; strtod(text, &p)', 'p[i] = text[i - 1]'],
  ['char text[99], *p = fgets(text, 99, stdin)', 'p[i] = text[i - 1]'],
  ['char m[99][4]', 'm[i][0] = memcmp(m[i - 1], "12345678", 8)'],
  ['', 'unsigned short state[3] = {1, 2, 3}; double u = erand48(state); if (u > 0 && u < 1) a[i] = a[i - 1]'],
  ['typedef double Two __attribute__((vector_size(16))); Two z', '((Two *)a.data())[i] = z; c[i] = a[i]'],
])('%s; %s is not parallel', async (setup, body) => expect(await verdictOf(setup, body)).not.toBe('parallel'));

test.each([
  ['real', '(&y)[9] = x[0]', 'y[i]'],
  ['size_t', '(*y) = x[0]', 'y[i]'],
  ['std::uint8_t', '(&y)[9] = x[0]', 'y[i]'],
  ['space::real', '(*y) = x[0]', 'y[i]'],
  ['std::complex<double>', '(&y)[9] = x[0]', 'y[i]'],
  ['real', '(*last)(real) = latest', 'last(0)'],
])('`%s %s` declares a name that hides the outer one', (type, declarator, read) =>
  checkLoops(
    'cpp',
    `#include <complex>
    #include <cstdint>
    typedef double real;
    namespace space { using real = float; }
    ${type} x[9][9], y[9];
    real last(real) { return 0; }
    real latest(real);
    void f() {
      ${type} ${declarator};
      for (int i = 0; i < 8; i++) x[0][i + 1] = ${read}; // ${read === 'y[i]' ? 'carried: flow x' : 'unknown: function pointer'}
    }`,
  ),
);
