import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UNKNOWN } from '../../../server/src/loops/ir';
import { associationOf, parseDirective } from '../../../server/src/loops/languages/openmp/directive';
import { checkLoops } from '../check';
import { runs } from '../../runs';
import { mutationsOf, prefixesOf } from './sources';

const parse = (text: string) =>
  parseDirective(text, {
    span: { start: 0, end: text.length },
    locate: ({ start, end }) => ({ start, end }),
    variables: (name) => [{ id: name, name, type: UNKNOWN, storage: 'local' }],
    expression: ({ start, end }) => ({ kind: 'literal', text: text.slice(start, end).trim() }),
  });

test.each([
  ['target teams distribute parallel for simd', 'target teams distribute parallel for simd', 'loop'],
  ['PARALLEL DO ORDERED', 'parallel for', 'loop'],
  ['parallel private(x)', 'parallel', 'block'],
  ['ordered simd', 'ordered', 'block'],
  ['ordered depend(sink: i - 1)', 'ordered', 'standalone'],
  ['target enter data map(to: a)', 'target enter data', 'standalone'],
  ['cancel for', 'cancel for', 'standalone'],
  ['declare simd', 'declare simd', 'declarative'],
  ['end do nowait', 'end for', 'declarative'],
])('%s is %s', (text, name, association) => {
  const directive = parse(text)!;
  expect([directive.constructs.join(' '), associationOf(directive)]).toEqual([name, association]);
});

test.each([
  [
    'for reduction(task, +: s, h[0:n])',
    { modifier: '+', words: ['s', 'h[0:n]'], variables: [{ name: 's' }, { name: 'h' }] },
  ],
  ['do reduction(.and.: ok)', { modifier: '.and.', variables: [{ name: 'ok' }] }],
  ['for linear(j, k: 2)', { words: ['j', 'k'], value: { text: '2' } }],
  [
    'for schedule(monotonic: static, n / 2)',
    { modifier: 'monotonic', words: ['static', 'n/2'], variables: [], value: { text: 'n / 2' } },
  ],
  ['parallel if(parallel: a ? b : ns::c)', { modifier: 'parallel', value: { text: 'a ? b : ns::c' } }],
  ['critical (name)', { name: 'critical', words: ['name'], variables: [] }],
  ['atomic capture', { name: 'atomic', words: ['capture'], span: { start: 7, end: 14 } }],
  ['threadprivate(/block/)', { name: 'threadprivate', variables: [{ name: '/block/' }] }],
])('the clause of %s', (text, clause) => expect(parse(text)!.clauses).toMatchObject([clause]));

test('no prefix or mutation makes it throw, or point outside the text', () => {
  const sample =
    'parallel for collapse(2), reduction(max: a[0:n], b) linear(val(i): 2) if(x ? 1 : 0) schedule(static, 4) nowait';
  const holds = (text: string) =>
    (parse(text)?.clauses ?? []).every(({ span }) => span.start < span.end && span.end <= text.length);
  expect(prefixesOf(sample).every(holds)).toBe(true);
  fc.assert(fc.property(mutationsOf(sample), holds), runs(1000));
});

test('directives attach in C, through macros and between unbraced loops', () =>
  checkLoops(
    'c',
    `
    #define PARALLEL _Pragma("omp parallel for private(t)")
    #define DEPTH 2
    int seed;
    #pragma omp threadprivate(seed)
    void f(double a[8][8]) {
      int i, j;
      double t;
      for (i = 0; i < 8; i++)
        #pragma omp parallel for
        for (j = 1; j < 8; j++) a[i][j] = a[i][j - 1];  // race proven
      PARALLEL
      for (i = 0; i < 8; i++) { seed = i; t = a[i][0]; a[i][1] = t; }  // race none
    #ifdef _OPENMP
      #pragma omp parallel for \\
        collapse(DEPTH)
    #endif
      for (i = 0; i < 8; i++)  // race none
        for (j = 0; j < 8; j++) a[i][j] = 0;
    }`,
  ));

test('code that runs only on one thread has no race', () =>
  checkLoops(
    'c',
    `
    void f(int n, double *a) {
      int threads = omp_get_max_threads();
      double t;
      #pragma omp parallel for
      for (int i = 0; i < n; i++)  // race none
        if (threads == 1) { t = a[i]; a[i] = t * t; }
    }`,
  ));
