import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { temporaryFolder } from '../temporary';

/**
 * The calls that gcc makes for `parallel`, on plain threads. ThreadSanitizer cannot see how libgomp synchronises, so it
 * reports races that are none; with these it reports just the accesses that nothing orders, whatever the timing.
 */
const RUNTIME = `
#include <pthread.h>
enum { THREADS = 4 };
static _Thread_local int number, size = 1;
static pthread_barrier_t barrier;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void (*work)(void *), *argument;
static void *member(void *id) {
  number = (long)id, size = THREADS;
  work(argument);
  return 0;
}
void GOMP_parallel(void (*body)(void *), void *data, unsigned wanted, unsigned flags) {
  if (size > 1) __builtin_trap();
  pthread_t threads[THREADS];
  work = body, argument = data;
  pthread_barrier_init(&barrier, 0, THREADS);
  for (long id = 0; id < THREADS; id++) pthread_create(&threads[id], 0, member, (void *)id);
  for (int id = 0; id < THREADS; id++) pthread_join(threads[id], 0);
  pthread_barrier_destroy(&barrier);
}
int omp_get_thread_num(void) { return number; }
int omp_get_num_threads(void) { return size; }
_Bool GOMP_single_start(void) { return number == 0; }
void GOMP_barrier(void) { if (size > 1) pthread_barrier_wait(&barrier); }
void GOMP_atomic_start(void) { pthread_mutex_lock(&mutex); }
void GOMP_atomic_end(void) { pthread_mutex_unlock(&mutex); }
`;

const FLAGS = {
  serial: [],
  libgomp: ['-fopenmp', '-O1'],
  sanitised: ['-fopenmp', '-fsanitize=thread', '-g1', 'runtime.c'],
};

const REPORT = /^=+\nWARNING: ThreadSanitizer.*?^=+\n|^ThreadSanitizer: reported .*?\n/gms;

/**
 * If a loop has no iterations, gcc's code for `lastprivate` and `linear` has every thread store the same, unchanged
 * value. Those stores are the compiler's own: they stand on the directive's line, or in Fortran on the last line of
 * the body, where `withEmptyLastStatements` leaves nothing else.
 */
function isCopyBack(report: string, files: Record<string, string>) {
  const accesses = [...report.matchAll(/(read|write) of size .*\n +#0 \S+ \S*\/([^/:]+):(\d+)/gi)];
  return (
    accesses.every(
      ([, kind, path, line]) =>
        /write/i.test(kind) && /\bomp\b|^ *continue$/i.test(files[path]?.split('\n')[Number(line) - 1] ?? ''),
    ) &&
    (accesses.length === 2 || !report.includes('WARNING'))
  );
}

function withEmptyLastStatements(files: Record<string, string>) {
  const padded = (text: string) => text.replace(/^ *end ?do\b/gim, '      continue\n$&');
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, padded(text)]));
}

/** Compiles the files in order, and runs the program. */
export function run(sources: Record<string, string>, build: keyof typeof FLAGS) {
  const files = build === 'sanitised' ? withEmptyLastStatements(sources) : sources;
  const cwd = temporaryFolder({ ...files, 'runtime.c': RUNTIME });
  const paths = Object.keys(files);
  const compiler = /\.f/.test(paths.join()) ? 'gfortran' : /\.cpp/.test(paths.join()) ? 'g++' : 'gcc';
  const flags = FLAGS[build].flatMap((flag) => (flag === 'runtime.c' ? ['-x', 'c', flag, '-x', 'none'] : flag));
  execFileSync(compiler, ['-w', ...flags, ...paths, '-o', 'program', '-lm'], { cwd, stdio: 'pipe' });
  const env = { OMP_NUM_THREADS: '4', OMP_WAIT_POLICY: 'passive', TSAN_OPTIONS: 'exitcode=0 atexit_sleep_ms=0' };
  const { stdout, stderr, status } = spawnSync(join(cwd, 'program'), { env, encoding: 'utf8', maxBuffer: Infinity });
  return { stdout, stderr: stderr.replace(REPORT, (report) => (isCopyBack(report, files) ? '' : report)), status };
}

/** The fixed program prints what the original does without OpenMP, and ThreadSanitizer finds no race in it. */
export function expectSerialResult(original: Record<string, string>, fixed: Record<string, string>) {
  const serial = run(original, 'serial');
  expect(serial).toEqual({ stdout: expect.stringMatching(/\d/), stderr: '', status: 0 });
  expect(run(fixed, 'libgomp')).toEqual(serial);
  expect(run(fixed, 'sanitised')).toEqual(serial);
}
