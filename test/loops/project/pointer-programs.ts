// Programs for the tests of where pointers come from.
import { expectAsCommented } from '../expectations';
import { MemoryProject } from './memory';

const HEADER = `#include <stdlib.h>
#include <string.h>
typedef struct { double *p, *q, **rows; } State;
typedef struct { double *first, *second; } Twin;
extern double *a, *b, **u, **v, table[99];
extern State *s;
void *got(int size);
double **grid(int n), *cached(void);
void kernel(double *x, double *y, double **r, double **t, int n);
`;
const LIBRARY = `#include "all.h"
double *a, *b, **u, **v, table[99];
State *s;
void *got(int size) { void *p = malloc(size); if (!p) exit(1); return p; }
double **grid(int n) {
  double **g = got(8 * n);
  for (int i = 0; i < n; i++) { double *row = got(8 * n); row[0] = 0; g[i] = row; }
  return g;
}
double *cached(void) { static double *kept; if (!kept) kept = got(800); return kept; }
`;
const START = 'a = got(800); b = got(800); u = grid(9); v = grid(9); s = got(24); s->p = got(800); s->q = got(800);';

/** A program that gives every pointer an object of its own, runs `more`, and calls the loop with `operands`. */
export async function check(verdict: string, body: string, more = '', operands = 'a, b, u, v', top = '') {
  const kernel = `#include "all.h"
void kernel(double *x, double *y, double **r, double **t, int n) {
  for (int i = 1; i < n; i++) ${body}; // expect: ${verdict}
}`;
  const main = `#include "all.h"\n${top}\nint main(int n, char **words) { ${START} ${more} kernel(${operands}, n); }`;
  const project = new MemoryProject({ 'all.h': HEADER, 'library.c': LIBRARY, 'kernel.c': kernel, 'main.c': main });
  const { report } = await project.analyse('kernel.c');
  expectAsCommented(kernel, report);
  return report.loops[0].reason;
}

export async function checkAlone(name: string, text: string) {
  expectAsCommented(text, (await new MemoryProject({ [name]: text }).analyse(name)).report);
}
