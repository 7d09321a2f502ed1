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

/** Compiles the files in order, and runs the program. */
export function run(files: Record<string, string>, build: keyof typeof FLAGS) {
  const cwd = temporaryFolder({ ...files, 'runtime.c': RUNTIME });
  const paths = Object.keys(files);
  const compiler = /\.f/.test(paths.join()) ? 'gfortran' : /\.cpp/.test(paths.join()) ? 'g++' : 'gcc';
  const flags = FLAGS[build].flatMap((flag) => (flag === 'runtime.c' ? ['-x', 'c', flag, '-x', 'none'] : flag));
  execFileSync(compiler, ['-w', ...flags, ...paths, '-o', 'program'], { cwd, stdio: 'pipe' });
  const env = { OMP_NUM_THREADS: '4', OMP_WAIT_POLICY: 'passive', TSAN_OPTIONS: 'halt_on_error=1 atexit_sleep_ms=0' };
  const { stdout, stderr, status } = spawnSync(join(cwd, 'program'), { env, encoding: 'utf8', maxBuffer: Infinity });
  return { stdout, stderr, status };
}

/** The fixed program prints what the original does without OpenMP, and ThreadSanitizer finds no race in it. */
export function expectSerialResult(original: Record<string, string>, fixed: Record<string, string>) {
  const serial = run(original, 'serial');
  expect(serial).toEqual({ stdout: expect.stringMatching(/\d/), stderr: '', status: 0 });
  expect(run(fixed, 'libgomp')).toEqual(serial);
  expect(run(fixed, 'sanitised')).toEqual(serial);
}
