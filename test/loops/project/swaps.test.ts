// Pointers that trade places stay apart.
import { describe, test } from 'vitest';
import { check, checkAlone } from './pointer-programs';

test.each([
  ['parallel', 'double *t = p; p = q; q = t; double **w = g; g = h; h = w;'],
  ['conditional', 'p = q; g = h;'],
  ['conditional', 'double *t = p; if (n > 3) p = q; q = t; double **w = g; if (n > 3) g = h; h = w;'],
])('buffers that the caller turns over in each step give %s: %s', (verdict, turn) =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    double *line(int n) { double *made = malloc(8 * n); for (int i = 0; i < n; i++) made[i] = 0; return made; }
    double **grid(int n) { double **made = malloc(8 * n); for (int i = 0; i < n; i++) made[i] = line(n); return made; }
    void relax(double *to, double *from, double **next, double **old, int n) {
      for (int i = 1; i < n; i++) to[i] = from[i - 1]; // expect: ${verdict}
      for (int i = 1; i < n; i++) next[i][1] = old[i - 1][1]; // expect: ${verdict}
    }
    int main(int n, char **words) {
      double *p = line(n), *q = line(n), **g = grid(n), **h = grid(n);
      for (int step = 0; step < n; step++) {
        relax(p, q, g, h, n);
        for (int i = 1; i < n; i++) g[i][1] = h[i - 1][1] + p[i]; // expect: ${verdict === 'parallel' ? verdict : 'not-parallel'}
        ${turn}
      }
    }`,
  ),
);

const SWAP = 'double *t = A; A = B; B = t;';

describe.each([
  ['globals', 'a', 'b'],
  ['members', 's->a', 's->b'],
])('buffers that are swapped in %s', (_, a, b) => {
  const checkSwap = (verdict: string, turn: string, body: string) =>
    checkAlone(
      'main.cpp',
      `#include <utility>
      struct State { double *a, *b, *c; } *s;
      double *a, *b, *c, *kept;
      void trade(double **p, double **q) { double *t = *p; *p = *q; *q = t; }
      void turn(int n) { ${turn} }
      void shift(double *to, double *from) { for (int i = 1; i < 9; i++) to[i] = from[i - 1]; } // expect: ${verdict}
      void step(int n) {
        ${body}
        for (int i = 1; i < 9; i++) p[i] = q[i - 1]; // expect: ${verdict}
        shift(p, q);
      }
      int main(int n, char **) {
        s = new State; A = new double[9]; B = new double[9]; c = new double[9];
        for (int k = 0; k < n; k++) { step(n); turn(n); }
      }`
        .replace(/\bA\b/g, a)
        .replace(/\bB\b/g, b),
    );

  test.each([
    SWAP,
    'std::swap(A, B);',
    'trade(&A, &B);',
    'double *t; t = A; A = B; B = c; c = t;',
    `if (n > 2) { ${SWAP} }`,
  ])('stay apart: %s', (turn) => checkSwap('parallel', turn, 'double *p = A, *q = B;'));

  test.each([
    'A = B;',
    'double *t = A; A = B; if (n > 2) B = t;',
    'double *t = A; A = B; step(n); B = t;',
    'double *t = A; A = B; B = c; c = A;',
    'double *t = A; B = A; A = t;',
    'kept = B; trade(&A, &kept);',
    'double *mine = B; std::swap(A, mine);',
    `${SWAP} A = t;`,
  ])('may meet after: %s', (turn) => checkSwap('conditional', turn, 'double *p = A, *q = B;'));

  test.each([
    'double *p = A; if (n > 1) turn(n); double *q = B;',
    'double *p = A; for (int k = 0; k < n; k++) turn(n); double *q = B;',
    'double *p = A; for (int k = 0; k < n; k++) turn(n); double *q = B; if (A == B) return;',
  ])('may meet if they are loaded at different times: %s', (body) => checkSwap('not-parallel', SWAP, body));
});

test.each([
  ['parallel', 'double *t = u[1]; u[1] = u[n]; u[n] = t;'],
  ['conditional', 'double *t = u[1]; u[1] = u[n]; u[n + 1] = t;'],
  ['conditional', 'double *t = u[1]; u[1] = u[n]; n++; u[n] = t;'],
  ['conditional', 'a = u[2]; double *t = u[1]; u[1] = a; a = t;'],
  ['parallel', 'free(u[0]); u[0] = 0; free(u);'],
])('rows give %s after %s', async (verdict, more) => void (await check(verdict, 'r[i][0] = r[i][1]', more)));

test('a row that was loaded before a swap may be any row', () =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    int main(int n, char **words) {
      double **u = malloc(80);
      for (int k = 0; k < 9; k++) u[k] = malloc(80);
      double *first = u[0], *t = u[n]; u[n] = u[n - 1]; u[n - 1] = t;
      for (int i = 1; i < 9; i++) u[i][0] = first[0] + 1; // expect: not-parallel
    }`,
  ));

test.each([
  ['parallel', '&now, &old'],
  ['conditional', '&now, n ? &old : &now'],
])('records that trade their buffers give %s for %s', (verdict, operands) =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    typedef struct { double *data; } Field;
    void evolve(Field *to, Field *from) {
      double *p = to->data, *q = from->data;
      for (int i = 1; i < 9; i++) p[i] = q[i - 1]; // expect: ${verdict}
    }
    void trade(Field *a, Field *b) { double *t; t = a->data; a->data = b->data; b->data = t; }
    int main(int n, char **words) {
      Field now, old;
      now.data = malloc(80); old.data = malloc(80);
      while (n--) { evolve(${operands}); trade(&now, &old); }
    }`,
  ),
);

test.each([
  ['parallel', 'm.q = new double[9]; m.a.swap(m.b);'],
  ['parallel', 'm.q = new double[9]; m.a = made();'],
  ['conditional', 'm.q = m.b.data(); m.a.swap(m.b);'],
  ['conditional', 'std::vector<double> c(9); m.q = c.data(); m.a = std::move(c);'],
])('a member that trades its elements gives %s: %s', (verdict, more) =>
  checkAlone(
    'main.cpp',
    `#include <vector>
    struct Mesh { std::vector<double> a, b; double *q; };
    std::vector<double> made() { return std::vector<double>(9); }
    void step(Mesh &m) { for (int i = 1; i < 9; i++) m.a[i] = m.q[i - 1]; } // expect: ${verdict}
    int main() { Mesh m; ${more} step(m); }`,
  ),
);
