import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

// Valid code that the grammars, left to themselves, reject.
const IN_C = [
  'void f(int i) { static void *t[] = {&&a, &&b}; goto *t[i]; a: b: }',
  'struct s { int a : 3, : 0; unsigned : 2; }; extern h(); _Complex long double z; int f(void) { return __real__ z; }',
  'int f(va_list *ap) { return *va_arg(*ap, unsigned long *) + __builtin_offsetof(struct s, a.b[1]) + __alignof__(ap); }',
  "void f(int x) { switch (x) { case 'a' + 1 ... 'z' - 1: default: } }",
  'static int WINAPI f(void) { return 0; } static inline API real g(void) { return 0; }',
  'int f(int x, int *p) { return _Generic(x, int: 1, const char *: 2, default: 3) + p[x++, 0]; } int typedef T;',
  'static n = 3; int f(a, b) register a; char *b; { register i; return a; }',
];

const IN_CPP = [
  'struct A { virtual ~A() = 0; virtual void f() const & = 0; A &operator=(const A &) & = delete; enum : long { X } e; };',
  'void f(Options o = {}, std::vector<int> v = {1, 2}); void g(double &__restrict x) { double *const p(&x); }',
  'template <class T, class P = T *, typename R = const T &> auto f(T t) -> decltype(t.f(), void()) { [] mutable {}; }',
  'template <class... B> struct O : B... { using B::operator()...; ~O<B...>(); typedef int (O::*M)(int) const; };',
  'void f(int x) { x ? (void)0 : throw; }',
  'struct S { int x; void g(); }; void f(S *p, int S::*m, void (S::*g)()) { p[0].*m = 1; (p->*m)++; (p->*g)(); }',
  'struct X { void operator,(int); operator int(); bool g(X o) { o.operator,(1); return this->operator int(); } };',
  'template <class T> T v = 0; void f() { v<int> = 3; v<int>++; }',
  'void f() try { } catch (...) { } void g(int) = delete; void h(const char * = "");',
  'int f(int x) { return x ? throw 1 : typeid(unsigned *).hash_code(); }',
  'auto s = "a"s; auto t = "b" "c"sv; void g() { operator delete(::operator new(3)); }',
  'template <class T> struct V { V(T); }; V(const char *) -> V<int>; template <class T> explicit V(T *) -> V<T>;',
  'export module m; import std; import <vector>; export int f() { if consteval { return 1; } return 2; } export { int g(); }',
  'template <class T> void f(T v) { double *p(v.data()); g(typename T::tag{}, typename T::real(1)); S s{.b{2}}; }',
  'class API D : B { friend class E; using typename B::x; using B::operator int; using B::operator=; };',
  'E f(E x) { return static_cast<E>(static_cast<int>(x) & static_cast<int>(x)); } struct Q : C<bool, A && B> {};',
  'void f(int a, int b, int c, int d) { a++; g(a < b, c > d); }',
];

test.each([...IN_C.map((text) => ['c', text]), ...IN_CPP.map((text) => ['cpp', text])])(
  '%s: %s',
  async (extension, text) => {
    const { problems, loops } = await analyse(
      extension,
      `${text}\nvoid last(int *a) { for (int i = 0; i < 9; i++) a[i] = i; }`,
    );
    expect([problems, loops.map(({ verdict }) => verdict)]).toEqual([[], ['parallel']]);
  },
);

test('what is respelt for the grammar keeps its meaning', async () => {
  await checkLoops(
    'cpp',
    `static union { int count; unsigned bits; };
    struct Cell {
    int *at;
    void operator+=(int k) { *at = *at * 2 + k; }
    void add(int n) {
      for (int i = 0; i < n; i++) // carried
        this->operator+=(i);
    }
    };
    void f(std::vector<int> &v, Cell *cells, int *Cell::*member) {
      union { int last; unsigned same; };
      int *p(v.data());
      for (int i = 1; i < 9; i++) p[i] = v[i - 1]; // carried
      for (int i = 0; i < 9; i++) { v[i] = same; last = i; } // carried
      for (int i = 0; i < 9; i++) count = bits * 2; // carried
      for (int i = 0; i < 9; i++) *(cells[i].*member) = i; // unknown: a pointer to a member
    }`,
  );
  await checkLoops(
    'c',
    `void f(int *a, int k) {
      void *to[] = {&&near, &&far};
      int step = 1;
      goto *to[k];
    near:
      step = 0;
    far:
      for (int i = 1; i < 9; i++) a[i] = a[i - step]; // unknown
    }`,
  );
});

test('a class that lacks its brace costs only itself', async () => {
  const text =
    'namespace n {\nstruct S {\nint x;\nvoid f(int *a) {\n  for (int i = 0; i < 9; i++) a[i] = i; // parallel\n}\n}';
  expect((await checkLoops('cpp', text)).problems).toHaveLength(1);
});

test('defaults that are respelt keep their meaning', () =>
  checkLoops(
    'cpp',
    `template <class T, class P = T *> struct Series { P at; };
    static int stepOf(int step = {}) { return step; }
    void f(Series<double> s) {
      for (int i = 1; i < 9; i++) s.at[i] = s.at[i - 1]; // carried: distance 1
      for (int i = 1; i < 9; i++) s.at[i] = s.at[i - stepOf()]; // parallel
    }`,
  ));

test('a loop that a macro makes is known by its own index', async () => {
  const { loops } = await analyse(
    'c',
    `#define EACH(k, n) for (int k = 0; k < (n); k++)
    #define TIMES(n) for (int turn = 0; turn < (n); turn++)
    void f(int *a) { EACH(j, 9) a[j + 1] = a[j]; TIMES(9) a[turn + 1] = a[turn]; }`,
  );
  expect(loops.map(({ index }) => index)).toEqual(['j', 'turn']);
});

test('old-style definitions are read, whatever their result', () =>
  checkLoops(
    'c',
    `
    float **shifted(a, n, m) register n; float *a, m; {
      for (int i = 1; i < n; i++) a[i] = a[i - 1] + m; // carried: distance 1
    }
    cleared(w, count, f) struct w *w; int (*f)(); {
      int t[9];
      for (int i = 0; i < count; i++) t[i] = i; // parallel
    }`,
  ));
