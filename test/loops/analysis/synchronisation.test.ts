import { test } from 'vitest';
import { checkLoops } from '../check';

const inFunction = (body: string) =>
  checkLoops('c', `double a[1000], b[1000], s; int k; omp_lock_t lock;\nvoid f(int n) {${body}\n}`);

test('a lock protects only the paths that hold it', () =>
  inFunction(`
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race proven: s
      if (i % 2) omp_set_lock(&lock);
      s += a[i];
      if (i % 2) omp_unset_lock(&lock);
    }
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race none
      omp_set_lock(&lock);
      if (a[i] > 0) { omp_unset_lock(&lock); continue; }
      s += a[i];
      omp_unset_lock(&lock);
    }
    #pragma omp parallel for private(lock)
    for (int i = 0; i < n; i++) { omp_set_lock(&lock); s += a[i]; omp_unset_lock(&lock); } // race proven: s
    #pragma omp parallel for
    for (int i = 0; i < n; i++) if (omp_test_lock(&lock)) { s += 1; omp_unset_lock(&lock); } // race none`));

test('atomic read leaves its subscript unprotected', () =>
  inFunction(`
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race proven: k
      double v;
      #pragma omp atomic read
      v = a[k];
      #pragma omp atomic
      k++;
    }`));

test('a counter keeps its serial values only if it is taken and moved in one step', () =>
  inFunction(`
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race none
      int mine;
      #pragma omp atomic capture
      mine = k++;
      a[mine] = i;
    }
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race unknown
      int mine;
      #pragma omp critical
      mine = k;
      #pragma omp critical
      k++;
      a[mine] = i;
    }
    int before = -1;
    #pragma omp parallel for firstprivate(before)
    for (int i = 0; i < n; i++) { a[before + 1] = i; before = i; } // race unknown`));

test('threads do not wait on the way into a loop', () =>
  inFunction(`
    #pragma omp parallel
    {
      #pragma omp master
      s = 1;
      #pragma omp for
      for (int i = 0; i < n; i++) a[i] = s; // race proven: s
      #pragma omp single
      s = 2;
      #pragma omp for
      for (int i = 0; i < n; i++) a[i] = s; // race none
      s = 0;
      #pragma omp for reduction(+:s)
      for (int i = 0; i < n; i++) s += a[i]; // race proven: s
    }`));

test('nowait reaches past a barrier that is skipped, and into the next round', () =>
  inFunction(`
    #pragma omp parallel
    {
      #pragma omp for nowait
      for (int i = 0; i < n; i++) a[i] = 1;
      if (n > 500) {
        #pragma omp barrier
      }
      #pragma omp for
      for (int i = 0; i < n; i++) b[i] = a[n - 1 - i]; // race proven: a
    }
    #pragma omp parallel
    for (int round = 0; round < 10; round++) {
      #pragma omp for
      for (int i = 1; i < n; i++) b[i] = a[i - 1];
      #pragma omp for nowait
      for (int i = 1; i < n; i++) a[i] = b[i]; // race proven: a
    }
    #pragma omp parallel
    for (int round = 0; round < 10; round++) {
      #pragma omp for nowait schedule(static)
      for (int i = 0; i < n; i++) a[i] += 1; // race none
    }`));

test('thread numbers tell apart only the threads of one team', () =>
  inFunction(`
    #pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) b[omp_get_thread_num()] += 1; // race proven: b
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race proven: b
      #pragma omp parallel
      b[omp_get_thread_num()] += 1;
    }`));

test('every thread runs all of a taskloop that is not under single', () =>
  inFunction(`
    #pragma omp parallel
    {
      #pragma omp taskloop
      for (int i = 0; i < n; i++) a[i] += 1; // race proven: a
    }
    #pragma omp parallel
    #pragma omp single
    #pragma omp taskloop
    for (int i = 0; i < n; i++) a[i] += 1; // race none`));

test('ordered blocks and chunks order what lies around them', () =>
  inFunction(`
    #pragma omp parallel for ordered
    for (int i = 1; i < n; i++) { // race none
      b[i] = 1;
      #pragma omp ordered
      a[i] = b[i - 1];
    }
    #pragma omp parallel for schedule(static, 4)
    for (int i = 0; i < n; i++) a[i / 4] += b[i]; // race none
    #pragma omp parallel for schedule(static, 4)
    for (int i = 0; i < n; i++) a[i / 8] += b[i]; // race proven: a`));

test('a cast in view overrides the types', () =>
  inFunction(`
    float *halves = (float *)a;
    for (int i = 0; i < n; i++) halves[2 * i + 2] = a[i]; // unknown
    #pragma omp parallel for
    for (int i = 0; i < n; i++) halves[2 * i + 2] = a[i]; // race unknown`));

test('Fortran: names of critical sections ignore case, and shared means shared', () =>
  checkLoops(
    'f90',
    `
    subroutine f(a, n, s)
      real :: a(n)
      !$omp parallel do
      do i = 1, n ! race none
        !$omp critical(total)
        s = s + a(i)
        !$omp end critical(total)
        !$omp critical(TOTAL)
        s = s + 1
        !$omp end critical(TOTAL)
      end do
      do concurrent (i = 1:n) shared(t) ! race proven: t
        t = a(i)
        a(i) = t * t
      end do
      do i = 1, 9 ! unknown
        call unseen(n)
        a(n + i) = 0
      end do
    end`,
  ));

test('a lock is held until it is released as often as it was taken, or by an inner loop', () =>
  inFunction(`
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race none
      omp_set_nest_lock(&lock); omp_set_nest_lock(&lock); omp_unset_nest_lock(&lock);
      s += a[i];
      omp_unset_nest_lock(&lock);
    }
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { // race proven: s
      omp_set_lock(&lock);
      for (int j = 0; j < 4; j++) { s++; if (j == 0) omp_unset_lock(&lock); }
    }`));

test('a ticket is new each time, and what a call out of view gives may be', () =>
  inFunction(`
    #pragma omp parallel for
    for (int i = 0; i < n; i++) if (a[i] > 0) { // race none
      int slot;
      #pragma omp atomic capture
      slot = k++;
      b[slot] = a[i];
    }
    #pragma omp parallel for
    for (int i = 0; i < n; i++) b[slot_of(i)] = a[i]; // race unknown
    for (int i = 0; i < n; i++) b[slot_of(i)] = a[i]; // unknown
    #pragma omp parallel
    {
      int mine;
      #pragma omp critical
      mine = k++;
      #pragma omp for
      for (int i = 0; i < n; i++) b[mine] += a[i]; // race none
    }`));

test('atomic objects do not race, and may deal out tickets or make a lock', async () => {
  await inFunction(`
    _Atomic int count; atomic_long total; _Atomic(int) next; volatile int flag;
    #pragma omp parallel for
    for (int i = 0; i < n; i++) { count++; total += i; next = count; } // race none
    #pragma omp parallel for
    for (int i = 0; i < n; i++) b[next++] = a[i]; // race unknown
    #pragma omp parallel for
    for (int i = 0; i < n; i++) if (count++ == 0) k = i; // race possible: k
    #pragma omp parallel for
    for (int i = 0; i < n; i++) flag++; // race proven: flag`);
  await checkLoops(
    'cpp',
    `std::atomic<int> next; std::atomic_flag busy; double a[1000], s;
    void f(int n) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) a[next.fetch_add(1)] = i; // race unknown
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { while (busy.test_and_set()) {} s += a[i]; busy.clear(); } // race possible: s
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { s += a[i]; next++; } // race proven: s
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { static const double root = sqrt(n); a[i] = root; } // race none
    }`,
  );
});

test('a thread number from before the team is one for all of it', () =>
  inFunction(`
    int thread = omp_get_thread_num();
    #pragma omp parallel for
    for (int i = 0; i < n; i++) b[thread] += a[i]; // race proven: b`));

test('the end of one round races with the loop of the next', () =>
  inFunction(`
    #pragma omp parallel
    for (int step = 0; step < n; step++) {
      #pragma omp for
      for (int i = 0; i < n; i++) a[i] += s; // race proven: s
      #pragma omp master
      s = step;
    }
    #pragma omp parallel
    for (int step = 0; step < n; step++) {
      #pragma omp for
      for (int i = 0; i < n; i++) a[i] += s; // race none
      #pragma omp single
      s = step;
    }`));

test('a lookup in a map races only if it inserts', () =>
  checkLoops(
    'cpp',
    `void f(std::map<int, double> &m) {
      double local[100];
      #pragma omp parallel for
      for (int i = 0; i < 100; i++) local[i] = m[i]; // race possible: m
      #pragma omp parallel for
      for (int i = 0; i < 100; i++) local[i] = m.at(i); // race none
      #pragma omp parallel for
      for (int i = 0; i < 100; i++) { local[i] = m[i]; m.erase(i); } // race proven: m
    }`,
  ));
