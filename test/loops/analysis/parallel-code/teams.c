#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
double a[100], b[100], g;
int hits, flag;

void plain_update(void) { // proven: hits
#pragma omp parallel
  hits++;
}
void single_then_read(void) { // none
#pragma omp parallel
  {
#pragma omp single
    g = 1;
    double mine = g;
  }
}
void single_nowait(void) { // proven: g; `nowait` takes away the barrier at the end of `single`
#pragma omp parallel
  {
#pragma omp single nowait
    g = 1;
    double mine = g;
  }
}
void masked_has_no_barrier(void) { // proven: g; no barrier at the end of `masked`
#pragma omp parallel
  {
#pragma omp masked
    g = 1;
    double mine = g;
  }
}
void two_filters(void) { // proven: g
#pragma omp parallel
  {
#pragma omp masked filter(0)
    g = 1;
#pragma omp masked filter(1)
    g = 2;
  }
}
void two_masters(void) { // none
#pragma omp parallel
  {
#pragma omp master
    g = 1;
#pragma omp master
    g = 2;
  }
}
void two_sections(void) { // proven: g; Different threads run the sections
#pragma omp parallel sections
  {
    g = 1;
#pragma omp section
    b[0] = g;
  }
}
void halves(void) { // none
#pragma omp parallel sections
  {
#pragma omp section
    for (int i = 0; i < 50; i++) a[i] = 0;
#pragma omp section
    for (int i = 50; i < 100; i++) a[i] = 1;
  }
}
void scope_reduces(void) { // none
  int s = 0;
#pragma omp parallel
#pragma omp scope reduction(+ : s)
  s++;
}
void scope_shares(void) { // proven: s
  int s = 0;
#pragma omp parallel
#pragma omp scope
  s++;
}
void combined_single(void) { // none
#pragma omp parallel single
  g++;
}
void atomic_covers_only_its_target(void) { // proven: v
  int v;
#pragma omp parallel
#pragma omp atomic capture
  v = hits++;
}
void atomic_and_critical(void) { // proven: hits; does not exclude
#pragma omp parallel
  {
#pragma omp atomic
    hits++;
#pragma omp critical
    hits++;
  }
}
void two_names(void) { // proven: hits; have different names
#pragma omp parallel
  {
#pragma omp critical(one)
    hits++;
#pragma omp critical(other)
    hits--;
  }
}
void test_outside_critical(int n) { // proven: g; Only one of the two is under `critical`
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    if (a[i] > g) {
#pragma omp critical
      if (a[i] > g) g = a[i];
    }
}
void blocks_by_hand(int n, double *x) { // not proven
#pragma omp parallel
  {
    int me = omp_get_thread_num(), all = omp_get_num_threads();
    int from = me * n / all, to = (me + 1) * n / all;
    for (int i = from; i < to; i++) x[i] = 0;
  }
}
void chunks_by_hand(int n, double *x) { // none
#pragma omp parallel
  {
    int me = omp_get_thread_num(), chunk = n / omp_get_num_threads();
    for (int i = me * chunk; i < (me + 1) * chunk; i++) x[i] = 0;
  }
}
void cyclic_by_hand(int n, double *x) { // none
#pragma omp parallel
  {
    int me = omp_get_thread_num(), all = omp_get_num_threads();
    for (int i = me; i < n; i += all) x[i] = 0;
  }
}
void partial_sums(int n) { // none
  double part[64];
  int count;
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    if (me == 0) count = omp_get_num_threads();
    part[me] = 0;
#pragma omp for
    for (int i = 0; i < n; i++) part[me] += a[i];
#pragma omp single
    for (int t = 0; t < count; t++) g += part[t];
  }
}
void shared_thread_number(void) { // proven: me
  int me;
#pragma omp parallel
  {
    me = omp_get_thread_num();
    printf("%d\n", me);
  }
}
void neighbour_without_barrier(void) { // proven: a; Put a `barrier` between them
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    a[me] = 1;
    b[me] = a[me + 1];
  }
}
void own_buffer(int n) { // none
#pragma omp parallel
  {
    double *mine = malloc(n * sizeof(double));
    memset(mine, 0, n * sizeof(double));
#pragma omp for nowait
    for (int i = 0; i < n; i++) mine[i / 2] += a[i];
#pragma omp critical
    for (int i = 0; i < n; i++) b[i] += mine[i];
    free(mine);
  }
}
void swap_in_single(int n, double *x, double *y) { // not proven
#pragma omp parallel
  for (int t = 0; t < 10; t++) {
#pragma omp for
    for (int i = 1; i < n - 1; i++) y[i] = x[i - 1] + x[i + 1];
#pragma omp single
    {
      double *old = x;
      x = y;
      y = old;
    }
  }
}
void swap_own_pointers(int n, double *x, double *y) { // not proven
#pragma omp parallel firstprivate(x, y)
  for (int t = 0; t < 10; t++) {
#pragma omp for
    for (int i = 1; i < n - 1; i++) y[i] = x[i - 1] + x[i + 1];
    double *old = x;
    x = y;
    y = old;
  }
}
void converge(int n) { // proven: error
  double error = 1;
#pragma omp parallel
  while (error > 1e-6) {
#pragma omp single
    error = 0;
#pragma omp for reduction(+ : error)
    for (int i = 0; i < n; i++) error += a[i];
  }
}
void converge_with_barrier(int n) { // none
  double error = 1;
#pragma omp parallel
  while (error > 1e-6) {
#pragma omp barrier
#pragma omp single
    error = 0;
#pragma omp for reduction(+ : error)
    for (int i = 0; i < n; i++) error += a[i];
  }
}
void copyprivate_value(void) { // none
  int x;
#pragma omp parallel private(x)
  {
#pragma omp single copyprivate(x)
    x = rand();
    a[omp_get_thread_num()] = x;
  }
}
void one_thread(void) { // none
#pragma omp parallel num_threads(1)
  hits++;
}
void test_lock(omp_lock_t *lock) { // unknown
#pragma omp parallel
  {
    while (!omp_test_lock(lock)) {}
    hits++;
    omp_unset_lock(lock);
  }
}
void test_lock_once(omp_lock_t *lock) { // none
#pragma omp parallel
  if (omp_test_lock(lock)) {
    hits++;
    omp_unset_lock(lock);
  }
}
void lock_a_bin(int n, int *key, omp_lock_t *locks) { // none
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int k = key[i];
    omp_set_lock(&locks[k]);
    a[k]++;
    omp_unset_lock(&locks[k]);
  }
}
void first_to_come(void) { // none
#pragma omp parallel
  {
    int turn;
#pragma omp atomic capture
    turn = hits++;
    if (turn == 0) g = 1;
  }
}
void first_by_flag(void) { // not proven
#pragma omp parallel
  {
    int isFirst = 0;
#pragma omp critical
    if (!flag) flag = isFirst = 1;
    if (isFirst) g = 1;
  }
}
void tree_sum(void) { // not proven
#pragma omp parallel
  {
    int me = omp_get_thread_num(), all = omp_get_num_threads();
    for (int step = 1; step < all; step *= 2) {
      if (me % (2 * step) == 0 && me + step < all) a[me] += a[me + step];
#pragma omp barrier
    }
  }
}
void turns(void) { // none
#pragma omp parallel
  for (int t = 0; t < omp_get_num_threads(); t++) {
    if (t == omp_get_thread_num()) g += t;
#pragma omp barrier
  }
}
void last_thread(void) { // none
#pragma omp parallel
  if (omp_get_thread_num() == omp_get_num_threads() - 1) g = 1;
}
void by_switch(void) { // none
#pragma omp parallel
  switch (omp_get_thread_num()) {
  case 0: g = 1; break;
  case 1: hits = 1; break;
  }
}
void flush_handshake(int n) { // possible: the hand-written wait on `flag`
#pragma omp parallel sections
  {
    {
      a[0] = b[0] = g = 1;
#pragma omp flush
      flag = 1;
#pragma omp flush(flag)
    }
#pragma omp section
    {
      while (!flag) {
#pragma omp flush(flag)
      }
#pragma omp flush
      hits = a[0] + b[0] + g;
    }
  }
}
void unknown_directive(void) { // unknown: no rule for `frobnicate`
#pragma omp parallel
  {
#pragma omp frobnicate
    hits++;
  }
}
void unknown_clause(void) { // unknown: no rule for `sideways`
#pragma omp parallel sideways(hits)
  hits++;
}
void elsewhere(void);
void call_out_of_view(void) { // unknown: elsewhere
#pragma omp parallel
  elsewhere();
}
void unset_private(void) { // uninitialised-private: x
  int x = 1;
#pragma omp parallel private(x)
  a[omp_get_thread_num()] = x;
}
void league(void) { // proven: hits; only within one team
#pragma omp target teams map(tofrom : hits)
#pragma omp critical
  hits++;
}
void cancel_search(int n) { // none
  int at = -1;
#pragma omp parallel
#pragma omp for
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) {
#pragma omp atomic write
      at = i;
#pragma omp cancel for
    }
#pragma omp cancellation point for
  }
}
void counts_that_may_agree(int n, int size) { // possible: unless the two loops have equally many iterations
#pragma omp parallel
  {
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp for schedule(static)
    for (int i = 0; i < size - 2; i++) b[i] = a[i];
  }
}
void counts_that_differ(int n) { // proven: Take `nowait` off
#pragma omp parallel
  {
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp for schedule(static)
    for (int i = 0; i < n - 2; i++) b[i] = a[i];
  }
}
void reads_anothers_buffer(void) { // unknown: a pointer that was not followed
  double *table[2];
#pragma omp parallel num_threads(2)
  {
    double own[1] = {0};
    int me = omp_get_thread_num();
    table[me] = own;
#pragma omp barrier
    own[0] = 1;
    a[me] = table[1 - me][0];
#pragma omp barrier
  }
}
void reads_it_after_a_barrier(void) { // none
  double *table[2];
#pragma omp parallel num_threads(2)
  {
    double own[1] = {1};
    int me = omp_get_thread_num();
    table[me] = own;
#pragma omp barrier
    a[me] = table[1 - me][0];
#pragma omp barrier
  }
}
void reads_anothers_scalar(void) { // unknown: a pointer that was not followed
  int *last;
#pragma omp parallel
  {
    int own = 0;
#pragma omp critical
    last = &own;
#pragma omp barrier
    own = 1;
    a[omp_get_thread_num()] = *last;
#pragma omp barrier
  }
}
