import { describe, expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

describe('types', () => {
  test('narrow and unsigned integers wrap, whatever they are called', () =>
    checkLoops(
      'c',
      `
      #include <stdint.h>
      typedef uint8_t byte;
      void f(double *a) {
        for (int i = 0; i < 300; i++)  // carried: output a
          a[(byte)i] = i;
        for (int i = 0; i < 256; i++)  // parallel
          a[(byte)i] = i;
        for (long i = 0; i < 4; i++)  // carried: output a
          a[(int)(i << 32)] = i;
      }`,
    ));

  test('enumerators, constants and sizeof fold', () =>
    checkLoops(
      'c',
      `
      enum { LOW = 4, HALF };
      static const int twice = 2 * HALF;
      double a[20];
      void f(void) {
        for (int i = 0; i < twice; i++)  // parallel
          a[i + sizeof a / sizeof a[0] / 2] = a[i];
        for (int i = 0; i <= twice; i++)  // carried: flow a, distance 10
          a[i + sizeof(a) / sizeof(double) / 2] = a[i];
        for (int i = 0; i < 'b' - 'a' + 010; i++)  // parallel
          a[i + 0x9] = a[i];
      }`,
    ));

  test('a parenthesised name is a cast only if it is a type', () =>
    checkLoops(
      'c',
      `
      typedef long idx;
      #define AT(r, c) ((c)+(r)*8)
      void f(double *a, int *k) {
        for (int i = 0; i < 8; i++)  // parallel
          for (int j = 0; j < 8; j++)  // parallel
            a[AT(i, j)] = 0;
        for (int i = 1; i < 8; i++)  // carried: flow k
          k[i] = (idx)*(k + i - 1);
        for (int i = 0; i < 8; i++)  // carried: anti a
          a[(idx)-i + 20] = a[19 - i];
      }`,
    ));

  test('array parameters are pointers to rows', () =>
    checkLoops(
      'c',
      `
      void f(int n, int m, double A[restrict n][m], double B[restrict n][m]) {
        for (int i = 1; i < n; i++)  // carried: flow A
          for (int j = 0; j < m; j++)  // parallel
            A[i][j] = A[i - 1][j] + B[i][j];
      }
      void old(n, a) int n; double *a; {
        int i;
        for (i = 1; i < n; i++)  // carried: flow a
          a[i] = a[i - 1];
      }`,
    ));

  test('members of a struct are apart; those of a union and bit-fields are not', () =>
    checkLoops(
      'c',
      `
      struct point { double x, y; };
      struct cell { int tag; union { double real; long whole; }; };
      void f(int n, struct point *p, struct cell *c) {
        for (int i = 1; i < n; i++)  // parallel
          p[i].x = p[i - 1].y;
        for (int i = 1; i < n; i++)  // carried: flow
          c[i].real = c[i - 1].whole;
        for (int i = 1; i < n; i++)  // parallel
          c[i].real = c[i - 1].tag;
      }`,
    ));

  test('a pointer in an initialiser list is not lost', () =>
    checkLoops(
      'c',
      `
      struct view { int n; double *p; };
      void f(void) {
        double b[20];
        struct view v = {.p = b + 1};
        for (int i = 0; i < 9; i++) v.p[i] = b[i];  // carried: flow
      }`,
    ));

  test('a bit-field wraps at its width', () =>
    checkLoops(
      'c',
      `
      void f(double *a) {
        struct { unsigned k : 2; } s;
        for (int i = 0; i < 5; i++) { s.k = i; a[s.k] = i; }  // carried: output a
      }`,
    ));

  test('complex numbers and extensions are read', () =>
    checkLoops(
      'c',
      `
      #include <complex.h>
      static _Thread_local int seen;
      __attribute__((noinline)) API void f(int n, double complex *__restrict z, float _Complex *RESTRICT w) {
        for (int i = 0; i < n; i++)  // parallel
          z[i] = conj(z[i]) * I;
      }`,
    ));

  test('so are old and new corners of the syntax', async () => {
    const { problems } = await checkLoops(
      'c',
      `
      double a[9];
      main() {
        for (int i = 0; i < 9; i++) { if (a[i] < 0) goto next; a[i] = 0; next: }  // parallel
      }
      void f(int n, va_list list, char **restrict names) {
        for (int i = 0; i < n; i++) names[i] = va_arg(list, char *);  // unknown: va_arg
      }`,
    );
    expect(problems).toEqual([]);
  });

  test('a volatile access is an effect', () =>
    checkLoops(
      'c',
      `
      void f(int n, volatile int *port, int *restrict a) {
        for (int i = 0; i < n; i++)  // carried
          a[i] = *port;
      }`,
    ));
});

describe('control', () => {
  test('switch, continue and break are jumps', () =>
    checkLoops(
      'c',
      `
      void f(int n, int *restrict k, double *restrict a) {
        for (int i = 0; i < n; i++) {  // parallel
          switch (k[i]) {
            case 0: continue;
            case 1 ... 3: a[i] = 1; break;
            default: a[i] = 2;
          }
          a[i] += 1;
        }
        for (int i = 1; i < n; i++)  // carried: flow a
          switch (k[i]) { case 0: a[i] = 0; case 1: a[i] += a[i - 1]; }
        for (int i = 0; i < n; i++) {  // carried: control
          if (k[i]) break;
          a[i] = 0;
        }
        int i = 0;
        while (i < n) { a[i] = 0; i++; }  // parallel
      }`,
    ));

  test('exit ends the loop, and assert does not', () =>
    checkLoops(
      'c',
      `
      void f(int n, double *a) {
        for (int i = 0; i < n; i++)  // carried: control
          if (a[i] < 0) exit(1);
        for (int i = 0; i < n; i++) {  // parallel
          assert(a[i] >= 0);
          a[i] = sqrt(a[i]);
        }
      }`,
    ));

  test('a statement expression is read, and so are its loops', () =>
    checkLoops(
      'c',
      `
      #define MAX(a, b) ({ typeof(a) _a = (a); __typeof__(b) _b = (b); _a > _b ? _a : _b; })
      double f(int n, double *a) {
        for (int i = 0; i < n; i++)  // parallel
          a[i] = MAX(a[i], 0.0);
        for (int i = 1; i < n; i++)  // carried: flow a
          a[i] = MAX(a[i - 1], 0.0);
        return ({
          double s = 0;
          for (int i = 0; i < n; i++) s += a[i];  // parallel: reduction + s
          s;
        });
      }`,
    ));

  test("a macro's `do … while (0)` is no loop, and its `for` is one", async () => {
    const { loops } = await checkLoops(
      'c',
      `
      #define SWAP(a, b) do { double t = a; a = b; b = t; } while (0)
      #define EACH(i, n) for (int i = 0; i < (n); i++)
      void f(int n, double *restrict a, double *restrict b) {
        EACH(i, n)  // parallel
          SWAP(a[i], b[i]);
      }`,
    );
    expect(loops).toHaveLength(1);
  });
});

describe('headers', () => {
  const files = {
    '/project/sizes.h':
      '#pragma once\n#include "inc/../inc/real.h"\n#define N 8\nstatic inline real twice(real x) { return 2 * x; }',
    '/project/inc/real.h':
      '#ifndef REAL_H\n#define REAL_H\ntypedef float real;\nstatic void clear(real *a) { for (int i = 0; i < 4; i++) a[i] = 0; }\n#endif',
  };

  test('their macros, types and functions are used, and their loops are not listed', async () => {
    const text = `
      #include "sizes.h"
      #include <real.h>
      void f(real *a) {
        for (int i = 0; i < N; i++) a[i + SHIFT] = twice(a[i]);  // parallel
        for (int i = 0; i < N; i++) clear(a + 3 * i);  // carried: output
      }`;
    const report = await checkLoops('c', text, { files, includePaths: ['/project/inc'], defines: ['SHIFT=8'] });
    expect([report.loops.length, report.problems]).toEqual([2, []]);
  });

  test('a missing one is named where it costs a verdict', async () => {
    const report = await checkLoops(
      'c',
      `
      #include "solver.h"
      void f(int n, real_t *restrict a, grid_t *g) {
        for (int i = 0; i < SIZE; i++) a[i] = 2 * a[i];  // parallel
        for (int i = 0; i < n; i++) a[i] = solve(i);  // unknown: solver.h
        for (int i = 0; i < n; i++) a[INDEX(i)] = 0;  // unknown: solver.h
      }
      void g(double *a) {
        int n = 1;
        READ(n);
        for (int i = 0; i < n; i++) a[i + 1] = a[i];  // carried: flow a
      }`,
    );
    expect(report.problems).toMatchObject([{ kind: 'missing-file', line: 2 }]);
  });

  test('one that is included in a body is part of it', () =>
    checkLoops(
      'c',
      `
      void f(int n, double *a) {
        for (int i = 1; i < n; i++) {  // carried: flow a
          #include "body.inc"
        }
      }`,
      { files: { '/project/body.inc': 'a[i] = a[i - 1];' } },
    ));
});

describe('half-typed code', () => {
  const good = (name: string) =>
    `void ${name}(int n, double *a) {\n  for (int i = 1; i < n; i++) a[i] = a[i - 1];  // carried\n}\n`;

  test.each([
    'void f(int n, double *a) {\n  for (int i = 0; i < n; i++) {\n    a[i] = 0;\n}\n',
    'void f(int n, double *a) {\n  for (int i = 0; i < n; i++) a[i] = ;\n}\n',
    'void f(int n, double *a) {\n  for (int i = 0; i < n\n}\n',
    'void f(int n, double *a {\n  for (int i = 0; i < n; i++) a[i] = 0;\n}\n',
    'void f(int n, double *a) {\n  for (int i = 0; i < n; i++) a[i] = "open;\n}\n',
    'void f(int n, double *a) {\n  for (int i = 0; i < n; i++) a[i] = UINT64_C(1;\n}\n',
  ])('spares the functions around it: %j', async (broken) => {
    for (const extension of ['c', 'cpp']) {
      const { loops, problems } = await checkLoops(extension, good('before') + broken + good('after'));
      expect(loops.map(({ verdict }) => verdict)).toEqual(['carried', 'unknown', 'carried']);
      expect(problems.length).toBeGreaterThan(0);
      for (const { line } of problems) expect(line >= 4 && line <= 7).toBe(true);
    }
  });

  test('a broken declaration does not pass for a global variable', () =>
    checkLoops(
      'c',
      `
      void f(int n, double *restrict a) {
        double *p = a + ;
        for (int i = 0; i < n; i++) p[i] = a[i];  // unknown
      }`,
    ));

  test('code nested past the limit is refused', async () => {
    const { problems, loops } = await analyse(
      'c',
      `void f(int *a) { for (;;) *a = ${'('.repeat(5000)}1${')'.repeat(5000)}; }\n${good('g')}`,
    );
    expect(problems).toMatchObject([{ kind: 'limit', line: 1 }]);
    expect(loops.map(({ verdict }) => verdict)).toEqual(['unknown', 'carried']);
  });
});

test('line ends, a byte-order mark and splices change nothing', async () => {
  const text =
    '#define STEP \\\n  2 // two\nvoid f(int n, double *a) { /* 😀 */\n\tfor (int i = 0; i < n; i++) a[i + STEP] = a[i];\n}\n';
  const plain = await analyse('c', text);
  expect(plain.loops[0].dependences[0].distance).toEqual(['2']);
  expect((await analyse('c', `\ufeff${text.replaceAll('\n', '\r\n')}`)).loops).toEqual(plain.loops);
});

test.each(['c', 'cpp'])('attributes that join variables or run code are not lost in a .%s file', async (extension) => {
  const { problems } = await checkLoops(
    extension,
    `
    #define RELEASED __attribute__((unused, __cleanup__(release)))
    struct __attribute__((packed)) Pair { int x, y; } pair;
    double a[100] __attribute__((aligned(64))), b[100];
    extern double after[100] __attribute__((alias("a")));
    __attribute__((alias("a"))) extern double before[100];
    extern double labelled[100] __asm__("a");
    extern double labelled[100];
    int count;
    void release(int *p) { count++; }
    void f(void) {
      for (int i = 1; i < 99; i++) a[i] = b[i - 1] + pair.x; // parallel
      for (int i = 1; i < 99; i++) a[i] = after[i - 1]; // unknown: linker
      for (int i = 1; i < 99; i++) before[i] = a[i - 1]; // unknown: linker
      for (int i = 1; i < 99; i++) a[i] = labelled[i - 1]; // unknown: linker
      for (int i = 1; i < 99; i++) { RELEASED int t = 0; a[i] = count; } // unknown: cleanup
      for (int i = 1; i < 99; i++) { int t RELEASED; a[i] = count; continue; } // unknown: cleanup
      for (int i = 1; i < 99; i++) { [[gnu::cleanup(release)]] int t; a[i] = count; } // unknown: cleanup
    }
    void g(void) {
      RELEASED int t = 0;
      for (int i = 1; i < 99; i++) a[i] = t; // parallel
      double *p = after;
      for (int i = 1; i < 99; i++) a[i] = p[i - 1]; // conditional
    }`,
  );
  expect(problems).toEqual([]);
});
