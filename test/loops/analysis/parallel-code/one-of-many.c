// Code in which only one thread gets to an access, and code that only looks as if it did.
#include <omp.h>
double a[1000], m[100][100], sum;
int keys[1000], found, count;
_Thread_local int own;

void search(int key) { // possible: found
  #pragma omp parallel for
  for (int i = 0; i < 1000; i++) if (keys[i] == key) found = i;
}
void search_reals(double key) { // possible: found
  #pragma omp parallel for
  for (int i = 0; i < 1000; i++) if (a[i] == key) found = i;
}
void counts_matches(int key) { // proven: count
  #pragma omp parallel for
  for (int i = 0; i < 1000; i++) if (keys[i] == key) count++;
}
void last_positive(void) { // proven: found
  #pragma omp parallel for
  for (int i = 0; i < 1000; i++) if (a[i] > 0) found = i;
}
void elects(void) { // not proven
  #pragma omp parallel for
  for (int i = 0; i < 1000; i++) if (__sync_bool_compare_and_swap(&count, 0, 1)) found = i;
}
void sums_chunks(int n, int size) { // possible: size
  #pragma omp parallel for schedule(static, size)
  for (int i = 0; i < n; i++) a[i / size] += 1;
}
void one_threads_copy(void) { // proven: own
  int *p = &own;
  #pragma omp parallel
  *p += 1;
}
void each_threads_copy(void) { // none
  #pragma omp parallel
  { int *p = &own; *p += 1; }
}
void copies_by_hand(void) { // unknown
  int *p = &own;
  #pragma omp parallel
  own = *p;
}
void wavefront(void) { // not proven
  #pragma omp parallel
  #pragma omp single
  for (int i = 1; i < 100; i++)
    for (int j = 1; j < 100; j++) {
      #pragma omp task depend(in: m[i - 1][j], m[i][j - 1]) depend(out: m[i][j])
      m[i][j] = m[i - 1][j] + m[i][j - 1] + m[i - 1][j - 1];
    }
}
void wavefront_in_rows_only(void) { // proven: m
  #pragma omp parallel
  #pragma omp single
  for (int i = 1; i < 100; i++)
    for (int j = 1; j < 100; j++) {
      #pragma omp task depend(in: m[i][j - 1]) depend(out: m[i][j])
      m[i][j] = m[i - 1][j] + m[i][j - 1];
    }
}
void lanes_of_a_reduction(void) { // possible: sum
  #pragma omp parallel for reduction(+: sum)
  for (int i = 0; i < 100; i++) {
    #pragma omp simd
    for (int j = 0; j < 100; j++) sum += m[i][j];
  }
}
void bins(const double *x) { // possible: tests
  #pragma omp parallel for
  for (int bin = 0; bin < 4; bin++)
    for (int i = 0; i < 1000; i++) if (x[i] >= bin && x[i] < bin + 1) a[i] += 1;
}
void configure(void);
void one_thread_until_configured(void) { // race
  omp_set_num_threads(1);
  configure();
  #pragma omp parallel
  count++;
}
void scalar_on_the_device(void) { // race
  double t = 0;
  #pragma acc parallel loop copy(t)
  for (int i = 0; i < 1000; i++) { t = a[i]; a[i] = t * t; }
}
void no_jump_ahead(const int *done) { // not proven
  #pragma omp parallel
  {
    for (int r = 0; r < 3; r++) {
      #pragma omp barrier
      if (done[r]) break;
      #pragma omp single nowait
      a[r] = 1;
    }
    keys[omp_get_thread_num()] = a[0];
  }
}
void next_round_has_waited(const int *done) { // not proven
  #pragma omp parallel
  #pragma omp single
  for (int r = 0; r < 2; r++) {
    a[r] += 1;
    #pragma omp task depend(out: sum)
    a[r + 1] = 1;
    if (done[r]) break;
    #pragma omp taskwait depend(in: sum)
  }
}
