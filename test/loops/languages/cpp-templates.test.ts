import { expect, test } from 'vitest';
import { checkLoops } from '../check';

const SCALE = (verdict: string) => `#include <vector>
  template <class T> void scale(std::vector<T> &v, T by) {
    for (int i = 0; i < 100; i++) // ${verdict}
      v[i] = v[i] * by;
  }
  int count;
  struct Counted { double x; Counted operator*(Counted o) const { count = count * 2 + 1; return {x * o.x}; } };`;

test('a template that nothing uses is judged on a guess', async () => {
  const { loops } = await checkLoops('cpp', SCALE('parallel').replace(/struct Counted.*/, ''));
  expect(loops[0].guesses).toEqual(['`T` is a number']);
});

test('a template is as parallel as its worst instance, and the verdict names the types', async () => {
  const numbers = 'void f(std::vector<double> &v, std::vector<int> &w) { scale(v, 2.0); scale(w, 2); }';
  const [loop] = (await checkLoops('cpp', SCALE('parallel') + numbers)).loops;
  expect([loop.guesses, loop.reason]).toEqual([undefined, expect.stringContaining('`T = double` and `T = int`')]);
  const explicit = 'template void scale(std::vector<Counted> &, Counted);';
  const { loops } = await checkLoops('cpp', SCALE('carried: flow count') + numbers + explicit);
  expect(loops.map(({ reason }) => /Judged.*/.exec(reason)?.[0])).toEqual(['Judged for `T = Counted`.']);
});

test('members, lambdas, constants and specialisations are judged with their own types', () =>
  checkLoops(
    'cpp',
    `template <class T> struct Step { enum { value = 0 }; };
    template <class T> struct Step<T *> { enum { value = 1 }; };
    template <> struct Step<float> { enum { value = 2 }; };
    template <class T, int K> struct Series {
      double v[100];
      void shift() {
        for (int i = 2; i < 100; i++) // parallel
          v[i] = v[i - Step<T>::value - K];
      }
    };
    template class Series<float, -2>;
    template class Series<int *, -1>;
    template <class T> void apply(double *v) {
      auto run = [&] {
        for (int i = 2; i < 100; i++) // carried: distance 1
          v[i] = v[i - Step<T>::value];
      };
      run();
      if constexpr (Step<T>::value == 0)
        for (int i = 0; i < 100; i++) v[i] = 0; // parallel
    }
    void use(double *v) { apply<char *>(v); apply<char>(v); }`,
  ));

test('a header is read in its includer, with the macros and the instances of that', async () => {
  const header = (verdict: string) => `template <class V> void shift(V &v) {
    for (int i = 1; i < 100; i++) // ${verdict}
      v.at[i] = v.at[i - STEP];
  }`;
  const includer = (step: number) => ({
    includer: '/project/user.cpp',
    files: {
      '/project/main.hpp': '',
      '/project/user.cpp': `#define STEP ${step}\nstruct A { int at[100]; };\n#include "main.hpp"\nvoid f(A &a) { shift(a); }`,
    },
  });
  await checkLoops('hpp', header('unknown'));
  await checkLoops('hpp', header('carried: distance 1'), includer(1));
  const { loops, problems } = await checkLoops('hpp', header('parallel'), includer(0));
  expect([loops[0].guesses, problems]).toEqual([['other files use it with no other types'], []]);
});

test('an instance counts though it is one of many, or only a table or a container uses it', () =>
  checkLoops(
    'cpp',
    `#include <vector>
    double a[200];
    template <int N> void many() {
      for (int j = 0; j < 100; j++) a[j + N / 14] = a[j]; // carried
    }
    void all() { ${Array.from({ length: 15 }, (_, n) => `many<${n}>();`).join(' ')} }
    template <int N> void listed() {
      for (int j = 0; j < 100; j++) a[j + N] = a[j]; // carried
    }
    void (*table[])() = {listed<1>};
    template <int N> struct Held {
      ~Held() {
        for (int j = 0; j < 100; j++) a[j + N] = a[j]; // carried
      }
    };
    void use() { listed<0>(); Held<0> one; std::vector<Held<1>> others(1); }`,
  ));

test('the clauses must suit every instance', () =>
  checkLoops(
    'cpp',
    `#include <array>
    #include <vector>
    double a[100];
    template <bool Adds> double fold() {
      double s = 1;
      for (int j = 0; j < 100; j++) { // unknown: different clauses
        if (Adds) s += a[j]; else s *= a[j];
      }
      return s;
    }
    template <class T> void work(T t) {
      for (int j = 0; j < 100; j++) { t[0] = j; a[j] = t[0]; } // parallel: firstprivate t
    }
    void use(std::array<double, 2> x, std::vector<double> y) { fold<true>(); fold<false>(); work(x); work(y); }`,
  ));
