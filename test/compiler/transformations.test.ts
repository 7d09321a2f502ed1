// Every transformation that is offered on a random nest, compiled and run beside the nest as it was.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixAll, fixesAt } from '../loops/advice/fixing';
import { runs } from '../runs';
import { run } from './threads';
import { inC, inFortran, nests, pointerLoops, SIDE } from './transform-nests';

/** Empty and short loops, and those of more than one strip and tile. */
const SIZES = [
  [0, 9],
  [9, 0],
  [2, 2],
  [3, 4],
  [7, 5],
  [9, 12],
  [40, 35],
  [140, 131],
];
const ARRAYS = `long a[${SIDE}][${SIDE}], b[${SIDE}][${SIDE}], c[${SIDE}][${SIDE}], u[${SIDE}], v[${SIDE}];\n`;

interface Variant {
  title: string;
  text: string;
  /** The position of the nest as it was. */
  original: number;
}

async function variantsOf(path: string, prelude: string, texts: string[]) {
  const variants: Variant[] = [];
  for (const text of texts) {
    const original = variants.push({ title: 'as written', text, original: variants.length }) - 1;
    const whole = prelude + text;
    const offered = await fixesAt(path, whole, 1, whole.split('\n').length);
    const edited = offered.filter(({ title, isRestructuring }) => isRestructuring || title.includes('safelen'));
    const all = { title: '--restructure', ...(await fixAll(path, whole, { restructure: true, teamWork: 0 })) };
    for (const { title, text: result } of [...edited, all]) {
      // No comment is lost.
      for (const comment of ['the body', 'the sum'])
        expect(result.split(comment).length, result).toBeGreaterThanOrEqual(text.split(comment).length);
      variants.push({ title, text: result.replace(prelude, ''), original });
    }
  }
  return variants;
}

function expectSameResults(variants: Variant[], files: (functions: string) => Record<string, string>, kinds: RegExp[]) {
  const { stdout, status } = run(
    files(variants.map(({ text }, at) => text.replace('NAME', `f${at}`)).join('')),
    'libgomp',
  );
  const results = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim());
  expect([status, results.length]).toEqual([0, variants.length]);
  for (const [at, { title, text, original }] of variants.entries())
    expect(results[at], `${title}\n${variants[original].text}\n${text}`).toBe(results[original]);
  for (const kind of kinds)
    expect(
      variants.some(({ title, text }) => kind.test(title + text)),
      `${kind} was tried`,
    ).toBe(true);
}

const KINDS = [/^Interchange/, /^Split.*move/, /^Split.*free/, /^Skew/, /^Tile/, /^Take/, /^Unroll/, /_at\b/i];
const namesOf = (variants: Variant[]) => variants.map((_, at) => `f${at}`);

test.each(['c', 'cpp'])('transformed nests give the same results in .%s', async (extension) => {
  const { seed, numRuns } = runs(extension === 'c' ? 60 : 30);
  const variants = await variantsOf(
    `a.${extension}`,
    ARRAYS,
    fc.sample(nests, { seed: seed + extension.length, numRuns }).map(inC),
  );
  const driver = `
    #include <stdio.h>
    long (*all[])(int, int) = {${namesOf(variants)}};
    int sizes[][2] = {${SIZES.map((size) => `{${size}}`)}};
    #define EACH for (int x = 0; x < ${SIDE}; x++) for (int y = 0; y < ${SIDE}; y++)
    int main(void) {
      for (int f = 0; f < ${variants.length}; f++) {
        unsigned long hash = 0;
        for (int k = 0; k < ${SIZES.length}; k++) {
          EACH a[x][y] = (x * 7 + y * 3) % 11, b[x][y] = (x + y * y) % 13, c[x][y] = x % 5 + y, u[x] = x % 9, v[y] = y % 4;
          hash = hash * 31 + all[f](sizes[k][0], sizes[k][1]);
          EACH hash = hash * 31 + a[x][y] + 3 * b[x][y] + 5 * c[x][y] + 7 * u[x] + 11 * v[y];
        }
        printf("%lu\\n", hash);
      }
    }`;
  expectSameResults(
    variants,
    (functions) => ({ [`a.${extension}`]: ARRAYS + functions + driver }),
    extension === 'c' ? KINDS : [/^Tile/],
  );
});

test.each(['f90', 'f'])('transformed nests give the same results in .%s', async (extension) => {
  const { seed, numRuns } = runs(extension === 'f' ? 30 : 50);
  const texts = fc
    .sample(nests, { seed: seed + 10 + extension.length, numRuns })
    .map((nest) => inFortran(nest, extension === 'f'));
  const variants = await variantsOf(`a.${extension}`, '', texts);
  const driver = `
    ${namesOf(variants)
      .map((name) => `external ${name}`)
      .join('\n')}
    ${namesOf(variants)
      .map((name) => `call try(${name})`)
      .join('\n')}
    end
    subroutine try(f)
      integer :: sizes(2, ${SIZES.length}) = reshape([${SIZES.flat()}], [2, ${SIZES.length}]), r, k, x, y
      integer, save :: a(${SIDE}, ${SIDE}), b(${SIDE}, ${SIDE}), c(${SIDE}, ${SIDE}), u(${SIDE}), v(${SIDE})
      integer(8) :: hash
      hash = 0
      do k = 1, ${SIZES.length}
        do y = 1, ${SIDE}; do x = 1, ${SIDE}
          a(x, y) = mod(x * 7 + y * 3, 11); b(x, y) = mod(x + y * y, 13); c(x, y) = mod(x, 5) + y
          u(x) = mod(x, 9); v(y) = mod(y, 4)
        end do; end do
        call f(sizes(1, k), sizes(2, k), a, b, c, u, v, r)
        hash = hash + r
        do y = 1, ${SIDE}; do x = 1, ${SIDE}
          hash = mod(hash * 31 + a(x, y) + 3 * b(x, y) + 5 * c(x, y) + 7 * u(x) + 11 * v(y), 1000000007_8)
        end do; end do
      end do
      print *, hash
    end`;
  expectSameResults(
    variants,
    (functions) => ({ [`a.${extension}`]: functions, 'driver.f90': driver }),
    extension === 'f90' ? KINDS : [/^Tile/],
  );
});

test('a versioned loop takes its parallel copy only when the arrays are apart', async () => {
  const variants: Variant[] = [];
  for (const text of new Set(fc.sample(pointerLoops, runs(16)))) {
    const original = variants.push({ title: 'as written', text, original: variants.length }) - 1;
    const versioned = (await fixesAt('a.c', text, 2)).find(({ title }) => title.startsWith('Test at run time'));
    if (!versioned) continue;
    // Whatever the threads' timing, a parallel copy that runs backwards shows a test that lets an overlap through.
    const backwards = versioned.text.replace(
      /for \((int i = [^;]*;[^;]*;[^)]*)\)/,
      (_, control) =>
        `for (int pass = 0; pass < 12; pass++) for (${control}) if (i == ${control.endsWith('--') ? 'pass' : '11 - pass'})`,
    );
    variants.push(
      { ...versioned, text: backwards, original },
      { title: 'with threads', ...(await fixAll('a.c', versioned.text)), original },
    );
  }
  const driver = `
    #include <stdio.h>
    void (*all[])(int, int, long *, const long *) = {${namesOf(variants)}};
    int main(void) {
      for (int f = 0; f < ${variants.length}; f++) {
        unsigned long hash = 0;
        for (int n = 0; n < 9; n += 4) for (int m = 0; m < 4; m++) for (int gap = -40; gap <= 40; gap++) {
          long cells[200];
          for (int x = 0; x < 200; x++) cells[x] = x * x % 101;
          all[f](n, m, cells + 80, cells + 80 + gap);
          for (int x = 0; x < 200; x++) hash = hash * 31 + cells[x];
        }
        printf("%lu\\n", hash);
      }
    }`;
  expectSameResults(variants, (functions) => ({ 'a.c': functions + driver }), [/uintptr_t/, /pragma omp/]);
});
