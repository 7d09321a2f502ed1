import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Analysis, isWithin } from '../../../server/src/loops';
import { runs } from '../../runs';
import { MemoryProject } from './memory';

const shift = (storage: string) => `#include "size.h"
void fill(double *, int);
double step(double);
extern double *u, *v;
${storage} void shift(double *a, double *b) {
  for (int i = 0; i < 9; i++) a[i + GAP] = step(b[i]);
}
void run(void) {
  double t[5];
  for (int i = 0; i < 9; i++) { fill(t, 5); u[i] = t[4] + v[i + 1]; }
  shift(u, v);
}
`;
const start = (second: string, more = '') => `#include <stdlib.h>
double *u, *v;
void run(void), shift(double *, double *);
int main(void) { u = malloc(800); v = ${second}; run(); ${more} }
`;
const fill = (bound: string) => `void fill(double *t, int n) { for (int k = 0; k < ${bound}; k++) t[k] = k; }\n`;
const sizes = (gap: number) => `module sizes\ninteger, parameter :: gap = ${gap}\nend module\n`;
const solve = (body: string) => `subroutine solve(a)\nuse sizes\nreal a(99), t(5)\ndo i = 1, 9\n${body}\nend do\nend\n`;

const team = (around: string) => `extern double w[99], sum;
extern int count;
void work(int);
int puts(const char *);
void steps(void) {
  for (int step = 0; step < 9; step++) { if (step < count) puts("."); work(0); }
}
void run(void) {
  ${around}
  work(0);
#pragma omp parallel for
  for (int i = 0; i < count; i++) work(i);
  for (int step = 0; step < 9; step++) {
    work(step);
#pragma omp parallel for
    for (int i = 0; i < 9; i++) w[i] = w[i + count];
  }
}
`;
/** Too large to be run in place, so its callers have its summaries. */
const work = (body: string) => `double w[99], sum, pad[99][99];
int count = 9;
void work(int i) {
  ${body}
  for (int k = 0; k < 9; k++) { ${'pad[i][k] += 1; '.repeat(90)} }
}
`;

/** The texts that each file may have. `undefined` deletes it. */
const VERSIONS: Record<string, Record<string, (string | undefined)[]>> = {
  c: {
    'src/shift.c': [shift(''), shift('static'), `\n\n${shift('')}`, shift('').replace('i++) a', 'i++ a')],
    'src/size.h': ['#define GAP 0\n', '#define GAP 3\n', undefined],
    'src/main.c': [start('malloc(800)'), start('u'), start('malloc(800)', 'shift(u, u + 1);'), undefined],
    'src/fill.c': [fill('n'), fill('n - 1'), `// note\n${fill('n')}`, fill('n').replace('fill', 'full'), undefined],
    'src/step.c': [undefined, 'double step(double x) { static double s; return s += x; }\n'],
    'lib/step.c': ['double step(double x) { return x; }\n', 'double step(double x) { return 2 * x; }\n', undefined],
    'other/step.c': [undefined, 'double step(double x) { return x; }\n'],
  },
  'c with directives': {
    'src/run.c': [team(''), team('#pragma omp parallel'), team('count = 0;')],
    'src/work.c': [
      'w[i] = 1;',
      'w[i + 1] = w[i];',
      'w[2 * i] = w[2 * i + 1];',
      'count = 0;',
      'count = 20;',
      'count = 1;',
      'sum += i;',
      '#pragma omp critical\nsum += i;',
    ].map(work),
  },
  fortran: {
    'src/solve.f90': [solve('call fill(t)\na(i + gap) = a(i) + t(5)'), solve('call fill(a(i + gap))'), solve('do')],
    'src/sizes.f90': [sizes(0), sizes(3), sizes(3).replace('sizes', 'shapes'), undefined],
    'lib/sizes.f90': [undefined, sizes(20)],
    'src/fill.f90': [
      'subroutine fill(t)\nreal t(5)\nt = 1\nend\n',
      'subroutine fill(t)\nreal t(5)\nt(1:4) = 1\nend\n',
      'subroutine fill(t)\nuse sizes\nreal t(5)\nt(1:5 - gap) = 1\nend\n',
      undefined,
    ],
  },
};

test.each(Object.keys(VERSIONS))('any series of edits to a project in %s ends as a fresh start would', (family) => {
  const versions = VERSIONS[family];
  const [open] = Object.keys(versions);
  const edits = Object.entries(versions).flatMap(([name, texts]) => texts.map((text) => ({ name, text })));
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...edits), { minLength: 6 }), async (series) => {
    const texts = Object.fromEntries(Object.entries(versions).map(([name, [first]]) => [name, first]));
    const present = () => JSON.parse(JSON.stringify(texts));
    const project = new MemoryProject(present());
    let shown = await project.analyse(open);
    for (const { name, text } of series) {
      texts[name] = text;
      const isOutdated = project.write(name, text)(shown.report.language, shown.searched);
      // As the server does, it analyses again only if what was read has changed.
      if (name === open || isOutdated || shown.dependencies.some((path) => isWithin(path, `/project/${name}`)))
        shown = await project.analyse(open);
      expect(shown.report).toEqual((await new MemoryProject(present()).analyse(open)).report);
    }
  });
  return fc.assert(property, runs(4));
});

test('an edited function is judged first, while its caller shows its last result', async () => {
  const text = (subscript: string) => `double a[99][99];
void fill(int i);
void all(void) { for (int i = 0; i < 9; i++) fill(i); }
void fill(int i) { for (int j = 0; j < 9; j++) a[${subscript}] = i + j; }
`;
  const project = new MemoryProject({ 'a.c': text('i][j') });
  await project.analyse('a.c');
  project.write('a.c', text('0][0'));
  const verdictsOf = ({ report }: Analysis) => report.loops.map(({ verdict }) => verdict);
  const shown: unknown[] = [];
  const last = await project.analyse('a.c', {
    focus: () => 3,
    onProgress: (soFar, endsEdit) => shown.push([verdictsOf(soFar()), soFar().pending, endsEdit]),
  });
  expect(shown).toEqual([[['parallel', 'carried'], [{ line: 3, endLine: 3 }], true]]);
  expect(verdictsOf(last)).toEqual(['carried', 'carried']);
});
