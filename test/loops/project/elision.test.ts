// C++ builds a returned local, or a temporary, in the object that it initialises.
import { expect, test } from 'vitest';
import { MemoryProject } from './memory';

const shift = (to: string, from: string) => `for (int i = 0; i < 8; i++) ${to}[i] = ${from}[i + 1] + 1;`;
const OWN = shift('x.p', 'x.buf');
const PLAIN = 'struct S { double buf[9], *p; };';
const POINTING = 'struct S { double buf[9], *p; S() { p = buf; } };';
const LARGE = 'for (int k = 0; k < 9; k++) s.buf[k] = k;'.repeat(40);

async function verdictOf(text: string) {
  const { report } = await new MemoryProject({ 'main.cpp': text }).analyse('main.cpp');
  return report.loops.at(-1)!.verdict;
}

test.each([
  `${PLAIN} S make() { S s; s.p = s.buf; return s; } int main() { S x = make(); ${OWN} }`,
  `${PLAIN} S make() { S s; s.p = s.buf; ${LARGE} return s; } int main() { S x = make(); ${OWN} }`,
  `${PLAIN} S make(); int main() { S x = make(); ${OWN} }`,
  `${PLAIN} S make(double *&p) { S s; p = s.buf; return s; } int main() { double *p; S x = make(p); ${shift('x.buf', 'p')} }`,
  `#include <functional>
 struct S { double buf[9], *p; S() { p = buf; } S(const S &) { p = new double[9]; } };
   S make() { return S(); } int main() { S x = std::invoke(make); ${OWN} }`,
  `${POINTING} int main() { S x = S(); ${OWN} }`,
  `${POINTING} S make() { return S(); } void run(S &x) { ${OWN} } int main() { S x = make(); run(x); }`,
  `${POINTING} S make() { return {}; } S pass() { return make(); } int main() { S *q = new S(pass()); S &x = *q; ${OWN} }`,
  `${POINTING} S make() { return S(); } int main() { const S &x = make(); ${OWN} }`,
  `${POINTING} S make() { return S(); } int main() { auto x = make(); ${OWN} }`,
  `${POINTING} S make() { return S(); } int main() { S x{make()}; ${OWN} }`,
  `${POINTING} S make() { return S(); } int main(int n, char **) { S x = n ? make() : S(); ${OWN} }`,
  `${POINTING} struct T { S s; }; int main() { T t = {S()}; ${shift('t.s.p', 't.s.buf')} }`,
  `${POINTING} int main() { S t[1] = {S()}; ${shift('t[0].p', 't[0].buf')} }`,
  `${POINTING} int main() { auto make = [] { S s; return s; }; S x = make(); ${OWN} }`,
  `struct S; S *last; struct S { double buf[9]; S() { last = this; } S(const S &) {} };
   S make() { S s; return s; } int main() { S x = make(); ${shift('x.buf', 'last->buf')} }`,
  `struct S { double buf[9], *p; S() { p = buf; } S(const S &) { p = buf; } }; void run(S x) { ${OWN} }`,
])('a pointer may lead into the object that was initialised: %s', async (text) =>
  expect(await verdictOf(text)).toMatch(/conditional|carried|unknown/),
);

test.each([
  `struct S { double buf[9], *p; S() { p = new double[9]; } };
   S make() { S s; return s; } void run(S &x) { ${OWN} } int main() { S x = make(); run(x); }`,
  `struct V { double x; V(double x) : x(x) {} }; V twice(const V &v) { V w(2 * v.x); return w; }
   void run(double *a) { for (int i = 0; i < 8; i++) { V v = twice(V(a[i])); a[i] = v.x; } }`,
])('no pointer does if none was kept: %s', async (text) => expect(await verdictOf(text)).toBe('parallel'));

test.each([
  ['conditional', 'std::function<S()> f = [&] { return a; }; S b = f();'],
  ['conditional', 'std::function<S()> f = [&] { return a; }; S b(9); b = f();'],
  ['conditional', 'std::any held = a; S b = std::any_cast<S>(held);'],
  ['conditional', 'std::atomic<S> held(a); S b = held;'],
  ['parallel', 'S b(9); b = 9;'],
])(
  'what a library hands back may be a copy, whatever constructor would take it: %s after %s',
  async (verdict, made) => {
    const text = `#include <any>\n#include <atomic>\n#include <functional>
    struct S { double *p; S(int n) { p = new double[n]; } void operator=(int n) { p = new double[n]; } };
    int main() { S a(9); ${made} ${shift('a.p', 'b.p')} }`;
    expect(await verdictOf(text)).toBe(verdict);
  },
);

test.each([
  ['conditional', 'auto r = std::ref(a); S b(r);'],
  ['conditional', 'S b(9); b = std::ref(a);'],
  ['conditional', 'struct Handle { S *s; operator S &() { return *s; } } h{&a}; S b(h);'],
  ['conditional', 'S b = undeclared(a);'],
  ['conditional', 'Undeclared held(a); S b = held;'],
  ['parallel', 'struct Count { operator int() { return 9; } } n; S b(n);'],
])('what converts to the class may be copied too: %s after %s', async (verdict, made) => {
  const text = `#include <functional>
    struct S { double *p; S(int n) { p = new double[n]; } void operator=(int n) { p = new double[n]; } };
    int main() { S a(9); ${made} ${shift('a.p', 'b.p')} }`;
  expect(await verdictOf(text)).toBe(verdict);
});
