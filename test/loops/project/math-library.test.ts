// When a math function, or an inline one, is not what it seems in the loop's own file.
import { expect, test } from 'vitest';
import { MemoryProject } from './memory';

const HEADERS = ['errno', 'math', 'stdio', 'stdlib', 'string'].map((name) => `#include <${name}.h>\n`).join('');
const LOOP = 'for (int i = 0; i < 8; i++) a[i] = log(a[i]);';
const RUN = `void run(double *a) { ${LOOP} }`;

async function loopIn(text: string, other = '') {
  const project = new MemoryProject({ 'f.c': HEADERS + text, 'other.c': HEADERS + other });
  return (await project.analyse('f.c')).report.loops.at(-1)!;
}

test.each([
  [`int f(double *a) { errno = 0; ${LOOP} return errno; }`],
  [`int f(double *a) { ${LOOP} return errno == EDOM; }`],
  [`int f(double *a, int k) { while (k--) { if (errno) return 1; ${LOOP} } return 0; }`],
  [`int f(double *a, int k) { errno = 0; ${LOOP} if (k) { errno = 0; } return errno; }`],
  [`int f(double *a) { errno = 0; ${LOOP} puts(strerror(errno)); }`],
  [
    'static double g(double x) { return sqrt(x); } int f(double *a) { errno = 0; for (int i = 0; i < 8; i++) a[i] = g(a[i]); return errno; }',
  ],
  [`${RUN} int f(double *a) { errno = 0; run(a); return errno; }`],
  ['int f(double *a, char **s) { errno = 0; for (int i = 0; i < 8; i++) a[i] = strtod(s[i], 0); return errno; }'],
  [`int failed(void) { return errno == EDOM; } ${RUN}`],
  [`int failed(void) { return errno; } ${RUN}`],
  [`void report(void) { if (errno != 0) puts("failed"); } ${RUN}`],
  [RUN, 'void report(void) { fflush(stdout); printf("%d", errno); }'],
  [`int failed(void) { return EDOM == errno; } ${RUN}`],
  [`int failed(void) { switch (errno) { case ERANGE: return 1; } return 0; } ${RUN}`],
  [`int failed(void) { int error = errno; return error == EDOM; } ${RUN}`],
  [
    `int failed(void) { return errno; } int f(double *a) { errno = 0; ${LOOP} if (failed()) return 1; errno = 0; return errno; }`,
  ],
  [`void f(double *a) { errno = 0; ${LOOP} perror("log"); }`],
  [`int guarded(void (*f)(double *), double *a) { errno = 0; f(a); return errno; } ${RUN}`],
  [`void clear(void) { errno = 0; } int failed(void) { return errno; } ${RUN}`],
  [RUN, 'void run(double *); int main(void) { double a[8]; errno = 0; run(a); return errno; }'],
])('a loop whose errors are tested is not parallel: %s %s', async (text, other = '') => {
  const { verdict, reason } = await loopIn(text, other);
  expect([verdict, reason]).toEqual(['unknown', expect.stringContaining('may set `errno`')]);
});

test.each([
  [`int f(double *a, char *s) { ${LOOP} errno = 0; strtol(s, 0, 10); return errno; }`],
  [`int f(double *a, char *s) { errno = 0; strtol(s, 0, 10); if (errno) return 1; ${LOOP} }`],
  [`void f(double *a) { ${LOOP} if (!fopen("x", "r") && errno != ENOENT) puts(strerror(errno)); }`],
  ['int f(double *a) { errno = 0; for (int i = 0; i < 8; i++) a[i] = floor(a[i]); return errno; }'],
  [RUN, 'void save(void) { if (!fopen("x", "w")) printf("%d", errno); }'],
  [RUN, 'void die(void) { int error = errno; printf("%s (%d)", strerror(error), errno); exit(1); }'],
  [RUN, 'void handler(int signal) { int saved = errno; puts("x"); errno = saved; }'],
  [RUN, 'void save(void) { errno = 0; if (!fopen("x", "w")) perror("x"); }'],
  [RUN, 'int parse(char *s) { errno = 0; strtol(s, 0, 10); return errno == ERANGE; }'],
])('a test of other errors does not count: %s %s', async (text, other = '') =>
  expect((await loopIn(text, other)).verdict).toBe('parallel'),
);

test('a math function that another file defines is not taken for the library’s', async () => {
  expect((await loopIn(RUN, 'int calls; double log(double x) { return x + calls++; }')).verdict).toBe('unknown');
  expect((await loopIn(RUN, 'static double log(double x) { return x; }')).verdict).toBe('parallel');
});

test.each([
  ['unknown', 'int calls; double twice(double x) { return x + calls++; }'],
  ['parallel', 'double twice(double x) { return 2 * x; }'],
  ['parallel', 'inline double twice(double x) { return 2 * x; }\nextern double twice(double);'],
  ['parallel', ''],
])('a call of an inline function is %s beside: %s', async (verdict, other) => {
  const text = `inline double twice(double x) { return 2 * x; }\n${RUN.replace('log', 'twice')}`;
  expect((await loopIn(text, other)).verdict).toBe(verdict);
});
