// Holds each entry of the C library's table to the prototype that the system's own headers give it.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { C_FUNCTIONS } from '../../server/src/loops/languages/c/library/c';
import { analyse } from '../loops/check';
import { temporaryFolder } from '../temporary';
import { execute } from './differential/harness';

const HEADERS = 'alloca complex ctype malloc math omp pthread setjmp stdio stdlib string sys/time time unistd';
const INCLUDES = `#define _GNU_SOURCE\n${HEADERS.replace(/\S+ ?/g, (name) => `#include <${name.trim()}.h>\n`)}`;

/** Macros, compilers' built-in functions, and those of CUDA and C23, for which these headers have no prototype. */
const WITHOUT_PROTOTYPE =
  /^(?:__|_mm_|cuda|atomic|assert$|rsqrt|sinpi|cospi|signbit|fpclassify|is(?:finite|normal|greater|less|unordered))/;

/** What they return is a new object. */
const ALLOCATES = /alloc|memalign|dup$|^fopen$/;

interface Prototype {
  name: string;
  result: string;
  parameters: string[];
}

async function prototypes(): Promise<Prototype[]> {
  const folder = mkdtempSync(join(tmpdir(), 'tokenloop-'));
  await execute(folder, { 'all.c': INCLUDES }, 'gcc', '-fsyntax-only', '-aux-info', 'all.txt', 'all.c');
  const declared = readFileSync(`${folder}/all.txt`, 'utf8').matchAll(/\*\/ extern (.*?) ?(\w+) \((.*)\);/g);
  rmSync(folder, { recursive: true });
  const byName = new Map(
    [...declared].map(([, result, name, list]) => [name, { name, result, parameters: list.split(', ') }]),
  );
  expect(C_FUNCTIONS.filter((name) => !byName.has(name) && !WITHOUT_PROTOTYPE.test(name))).toEqual([]);
  return C_FUNCTIONS.flatMap((name) => byName.get(name) ?? []);
}

const isPointer = (type: string) => type.endsWith('*');
const targetOf = (type: string) => type.replace(/^const |\s*\*$/g, '').replace(/^void$/, 'char');

/** A call whose pointer arguments are the arrays `p0`, `p1` and so on, with their declarations. */
function callOf({ name, parameters }: Prototype) {
  const given = parameters.filter((type) => type !== 'void' && type !== '...');
  const value = (type: string, at: number) =>
    isPointer(type) ? `p${at}` : type === '__compar_fn_t' ? 'compare' : type.includes('complex') ? `(${type})1` : '1';
  return {
    arrays: given.flatMap((type, at) => (isPointer(type) ? `${targetOf(type)} p${at}[99];` : [])).join(' '),
    call: `${name}(${given.map(value).join(', ')})`,
  };
}

/** The names of the cases whose loop is `parallel`. Each is a function on a line of its own. */
async function parallelAmong(cases: [name: string, body: string][]) {
  const functions = cases.map(([, body], at) => `void f${at}(int *restrict out) { ${body} }`);
  const compare = 'static int compare(const void *a, const void *b) { return 0; }';
  const { loops, problems } = await analyse('c', [compare, ...functions].join('\n'));
  expect([problems, loops.length]).toEqual([[], cases.length]);
  return cases.filter((_, at) => loops[at].verdict === 'parallel').map(([name]) => name);
}

const all = await prototypes();
const LOOP = 'for (int i = 0; i < 9; i++)';

test('a function reads what a pointer to constants leads to, and may write what any other does', async () => {
  const cases = all.flatMap((each) =>
    each.parameters.flatMap((type, at): [string, string][] => {
      if (!isPointer(type) || /lock_t|mutex_t/.test(type)) return [];
      const { arrays, call } = callOf(each);
      const use = type.startsWith('const') ? `p${at}[0] = i;` : `out[i] = *(char *)p${at};`;
      // The other arrays are each iteration's own, so only this one can link the iterations.
      const own = arrays.split(/(?<=;) /);
      const shared = own.filter((array) => array.includes(` p${at}[`));
      const body = type.startsWith('const') ? `${call}; ${use}` : `${use} ${call};`;
      return [
        [
          `${each.name} ${at}`,
          `${shared.join('')} ${LOOP} { ${own.filter((array) => !shared.includes(array)).join(' ')} ${body} }`,
        ],
      ];
    }),
  );
  expect(cases.length).toBeGreaterThan(100);
  expect(await parallelAmong(cases)).toEqual([]);
});

test('a pointer that is returned leads into the first argument, unless it is a new object', async () => {
  const cases = all
    .filter(({ name, result }) => isPointer(result) && !ALLOCATES.test(name))
    .map((each): [string, string] => {
      const { arrays, call } = callOf(each);
      return [each.name, `${arrays} char *result = ${call}; ${LOOP} result[i] = p0[i + 1];`];
    });
  expect(cases.length).toBeGreaterThan(10);
  expect(await parallelAmong(cases)).toEqual([]);
});

test('a number that is returned has the size that the compiler gives it', async () => {
  const numbers = all.filter(({ result }) => !isPointer(result) && result !== 'void');
  const prints = numbers.map(({ result }) => `printf("%zu\\n", sizeof(${result}));`);
  const folder = temporaryFolder();
  await execute(folder, { 'sizes.c': `${INCLUDES}int main() { ${prints.join('\n')} }` }, 'gcc', 'sizes.c');
  const sizes = (await execute(folder, {}, `${folder}/a.out`)).split('\n');
  const cases = numbers.map((each, at): [string, string] => {
    const { arrays, call } = callOf(each);
    return [each.name, `${arrays} ${LOOP} out[i + ${sizes[at]}] = out[i + (int)sizeof(${call})];`];
  });
  expect(await parallelAmong(cases)).toEqual(numbers.map(({ name }) => name));
});
