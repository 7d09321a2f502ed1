#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#define N 1000
double a[N], b[N], c[N], m[N][N], s; int k, idx[N], cnt, flag; omp_lock_t lock;
typedef struct node { struct node *next, *left, *right; double v; } node;
int fib(int n) { // none
  int x, y;
  if (n < 2) return n;
  #pragma omp task shared(x)
  x = fib(n - 1);
  #pragma omp task shared(y)
  y = fib(n - 2);
  #pragma omp taskwait
  return x + y;
}
int visits;
void count_tree(node *t) { // race
  if (!t) return;
  visits++;
  #pragma omp task
  count_tree(t->left);
  #pragma omp task
  count_tree(t->right);
  #pragma omp taskwait
}
static int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); }
void recursive_pure(void) { // none
  #pragma omp parallel for
  for (int i = 0; i < N; i++) a[i] = fact(i % 10);
}
void lost_result(int n) { // lost-private
  int x = 0;
  #pragma omp parallel
  #pragma omp single
  {
    #pragma omp task firstprivate(x)
    x = n;
    #pragma omp taskwait
    k = x;
  }
}
void swap_outside(int steps) { // none
  double *u = malloc(N * 8), *v = malloc(N * 8);
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i < N - 1; i++) v[i] = u[i - 1] + u[i + 1];
    double *w = u; u = v; v = w;
  }
}
void swap_by_all(int steps, double *u, double *v) { // proven
  #pragma omp parallel
  for (int t = 0; t < steps; t++) {
    #pragma omp for
    for (int i = 1; i < N - 1; i++) v[i] = u[i - 1] + u[i + 1];
    double *w = u; u = v; v = w;
  }
}
void flip(int steps) { // none
  static double g[2][N];
  for (int t = 0; t < steps; t++) {
    #pragma omp parallel for
    for (int i = 1; i < N - 1; i++) g[(t + 1) % 2][i] = g[t % 2][i - 1] + g[t % 2][i + 1];
  }
}
void red_black(int n, int colour) { // none
  #pragma omp parallel for
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2) m[i][j] = m[i - 1][j] + m[i + 1][j] + m[i][j - 1];
}
void floyd(int n) { // race
  for (int p = 0; p < n; p++)
    #pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) m[i][j] = fmin(m[i][j], m[i][p] + m[p][j]);
}
void lu(int n, double *A) { // none
  for (int p = 0; p < n; p++)
    #pragma omp parallel for
    for (int i = p + 1; i < n; i++) {
      A[i * n + p] /= A[p * n + p];
      for (int j = p + 1; j < n; j++) A[i * n + j] -= A[i * n + p] * A[p * n + j];
    }
}
void pitch(int h, int w, int lda, double *A) { // not proven
  #pragma omp parallel for
  for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) A[i * lda + j] = 0;
}
void rows(int n) { // none
  double **r = malloc(n * sizeof *r);
  for (int i = 0; i < n; i++) r[i] = malloc(n * 8);
  #pragma omp parallel for
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) r[i][j] = i + j;
}
void blocks_overlap(int n) { // race
  #pragma omp parallel
  {
    int id = omp_get_thread_num(), nt = omp_get_num_threads();
    int ch = n / nt, lo = id * ch, hi = lo + ch;
    for (int i = lo; i <= hi; i++) a[i] += i;
  }
}
void nthreads_by_all(void) { // proven
  int nt;
  #pragma omp parallel
  { nt = omp_get_num_threads(); a[omp_get_thread_num()] = nt; }
}
void nthreads_by_zero(void) { // none
  int nt;
  #pragma omp parallel
  { if (omp_get_thread_num() == 0) nt = omp_get_num_threads(); }
  k = nt;
}
void local_hist(int n) { // none
  int h[256] = {0};
  #pragma omp parallel
  {
    int own[256]; memset(own, 0, sizeof own);
    #pragma omp for nowait
    for (int i = 0; i < n; i++) own[idx[i] & 255]++;
    #pragma omp critical
    for (int j = 0; j < 256; j++) h[j] += own[j];
  }
}
void thread_rows(int n, int bins) { // none
  int *h = calloc(omp_get_max_threads() * 256, sizeof(int));
  #pragma omp parallel
  {
    int *own = h + 256 * omp_get_thread_num();
    #pragma omp for
    for (int i = 0; i < n; i++) own[idx[i] & 255]++;
  }
}
void histogram(int n) { // race
  int h[256] = {0};
  #pragma omp parallel for
  for (int i = 0; i < n; i++) h[idx[i] & 255]++;
}
void test_lock_ignored(int n) { // race
  #pragma omp parallel for
  for (int i = 0; i < n; i++) { int got = omp_test_lock(&lock); s += 1; if (got) omp_unset_lock(&lock); }
}
void uses_rand(int n) { // race
  #pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = rand();
}
void shared_seed(int n) { // proven
  unsigned seed = 1;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = rand_r(&seed);
}
void shared_buffer(int n) { // proven
  char text[64];
  #pragma omp parallel for
  for (int i = 0; i < n; i++) { sprintf(text, "%d", i); puts(text); }
}
void private_pointer(int n) { // proven
  double *w = malloc(80);
  #pragma omp parallel for firstprivate(w)
  for (int i = 0; i < n; i++) { w[0] = a[i]; b[i] = w[0]; }
}
void bitfields(void) { // race
  struct { unsigned x : 4, y : 4; } f;
  #pragma omp parallel sections
  {
    #pragma omp section
    f.x = 1;
    #pragma omp section
    f.y = 2;
  }
}
void free_early(int n) { // race
  double *w = malloc(n * 8);
  #pragma omp parallel
  {
    #pragma omp for nowait
    for (int i = 0; i < n; i++) w[i] = i;
    #pragma omp single
    free(w);
  }
}
void list_shared(node *head) { // proven
  node *p;
  #pragma omp parallel
  #pragma omp single
  for (p = head; p; p = p->next) {
    #pragma omp task
    p->v *= 2;
  }
}
void iter_dep(int n) { // unknown: iterator
  #pragma omp parallel
  #pragma omp single
  {
    for (int i = 0; i < n; i++) {
      #pragma omp task depend(out: a[i])
      a[i] = i;
    }
    #pragma omp task depend(iterator(j = 0:n), in: a[j])
    for (int i = 0; i < n; i++) s += a[i];
  }
}
void double_checked(int n) { // race
  double best = 0;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) if (a[i] > best) {
    #pragma omp critical
    if (a[i] > best) best = a[i];
  }
}
void while_err(int n) { // proven
  double err = 1;
  #pragma omp parallel
  while (err > 1e-6) {
    #pragma omp single
    err = 0;
    #pragma omp for reduction(+: err)
    for (int i = 0; i < n; i++) err += a[i];
  }
}
void tree(int n) { // none
  for (int d = 1; d < n; d *= 2) {
    #pragma omp parallel for
    for (int i = 0; i < n - d; i += 2 * d) a[i] += a[i + d];
  }
}
void halves(int n) { // none
  for (int h = n / 2; h > 0; h /= 2) {
    #pragma omp parallel for
    for (int i = 0; i < h; i++) a[i] += a[i + h];
  }
}
void sieve(int n, char *p) { // none
  for (int q = 2; q * q < n; q++) if (p[q]) {
    #pragma omp parallel for
    for (int j = q * q; j < n; j += q) p[j] = 0;
  }
}
void forces(int n) { // proven
  #pragma omp parallel for
  for (int i = 0; i < n; i++) for (int j = i + 1; j < n; j++) { b[i] += a[j]; b[j] -= a[i]; }
}
void periodic(int n) { // proven
  #pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = a[(i + 1) % n];
}
void rotate(int n, int r) { // not proven
  #pragma omp parallel for
  for (int i = 0; i < n; i++) b[(i + r) % n] = a[i];
}
void flat(int w, int h) { // none
  #pragma omp parallel for
  for (int p = 0; p < w * h; p++) m[p / w][p % w] = p;
}
void nested_sum(int n) { // proven
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    #pragma omp parallel for reduction(+: s)
    for (int j = 0; j < n; j++) s += m[i][j];
  }
}
void acc_async(int n) { // possible: `async` queue
  #pragma acc parallel loop async(1)
  for (int i = 0; i < n; i++) a[i] = i;
  #pragma acc parallel loop async(2)
  for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
  #pragma acc wait
}
void acc_async_same(int n) { // none
  #pragma acc parallel loop async(1)
  for (int i = 0; i < n; i++) a[i] = i;
  #pragma acc parallel loop async(1)
  for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
  #pragma acc wait
}
void acc_two_gang_loops(int n) { // possible: Gangs do not wait
  #pragma acc parallel
  {
    #pragma acc loop gang
    for (int i = 0; i < n; i++) a[i] = i;
    #pragma acc loop gang
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
  }
}
void acc_short_copy(double *p) { // wrong-clause
  #pragma acc parallel loop copy(p[0:10])
  for (int i = 0; i < 20; i++) p[i] += 1;
}
void typo(int n) { // unknown
  #pragma omp paralel for
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
}
void lone_unknown(void) { // unknown
  #pragma omp frobnicate
  k++;
}
void lone_standalone(void) { // unknown
  #pragma omp interop init(targetsync: k)
}
void seq_flag(void) { // not proven
  int ready = 0, data = 0;
  #pragma omp parallel sections num_threads(2)
  {
    #pragma omp section
    { data = 1;
      #pragma omp atomic write seq_cst
      ready = 1; }
    #pragma omp section
    { int r = 0;
      while (!r) {
        #pragma omp atomic read seq_cst
        r = ready;
      }
      k = data; }
  }
}
void plain_flag(void) { // race
  int ready = 0, data = 0;
  #pragma omp parallel sections num_threads(2)
  {
    #pragma omp section
    { data = 1; ready = 1; }
    #pragma omp section
    { while (!ready) ; k = data; }
  }
}
void update_nowait(int n) { // unknown: target update nowait
  #pragma omp target data map(a)
  {
    #pragma omp target
    for (int i = 0; i < n; i++) a[i] = i;
    #pragma omp target update from(a) nowait
    s = a[0];
    #pragma omp taskwait
  }
}
void sections_lastprivate(void) { // none
  int x;
  #pragma omp parallel sections lastprivate(x)
  {
    #pragma omp section
    x = 1;
    #pragma omp section
    x = 2;
  }
  k = x;
}
void region_private_lost(void) { // lost-private
  int x = 0;
  #pragma omp parallel private(x)
  { x = omp_get_thread_num(); }
  k = x;
}
void c11_builtin(int n) { // none
  #pragma omp parallel for
  for (int i = 0; i < n; i++) { __sync_fetch_and_add(&cnt, 1); __atomic_fetch_add(&k, 1, __ATOMIC_RELAXED); }
}
void conditional_last(int n) { // none
  int last = -1;
  #pragma omp parallel for lastprivate(conditional: last)
  for (int i = 0; i < n; i++) if (a[i] > 0) last = i;
  k = last;
}
void unconditional_last(int n) { // wrong-clause
  int last = -1;
  #pragma omp parallel for lastprivate(last)
  for (int i = 0; i < n; i++) if (a[i] > 0) last = i;
  k = last;
}
void max_as_sum(int n) { // wrong-clause
  double best = 0;
  #pragma omp parallel for reduction(+: best)
  for (int i = 0; i < n; i++) if (a[i] > best) best = a[i];
  s = best;
}
void argmax(int n) { // proven
  double best = 0; int at = 0;
  #pragma omp parallel for reduction(max: best)
  for (int i = 0; i < n; i++) if (a[i] > best) { best = a[i]; at = i; }
  k = at;
}
void prefix(int n) { // none
  static double part[65];
  #pragma omp parallel
  {
    int id = omp_get_thread_num(); double t = 0;
    #pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++) { t += a[i]; b[i] = t; }
    part[id + 1] = t;
    #pragma omp barrier
    double off = 0;
    for (int j = 0; j <= id; j++) off += part[j];
    #pragma omp for schedule(static)
    for (int i = 0; i < n; i++) b[i] += off;
  }
}
int solutions;
static int ok(int *q, int r, int c) { for (int i = 0; i < r; i++) if (q[i] == c) return 0; return 1; }
void queens(int n, int r, int *q) { // race
  if (r == n) { solutions++; return; }
  for (int c = 0; c < n; c++) {
    #pragma omp task
    { int b[16]; for (int i = 0; i < r; i++) b[i] = q[i]; b[r] = c; if (ok(b, r, c)) queens(n, r + 1, b); }
  }
  #pragma omp taskwait
}
void atomic_queens(int n, int r) { // not proven
  if (r == n) {
    #pragma omp atomic
    solutions++;
    return; }
  for (int c = 0; c < n; c++) {
    #pragma omp task
    atomic_queens(n, r + 1);
  }
  #pragma omp taskwait
}
int forgetful_fib(int n) { // lost-private
  int x = 0, y = 0;
  if (n < 2) return n;
  #pragma omp task
  x = forgetful_fib(n - 1);
  y = forgetful_fib(n - 2);
  #pragma omp taskwait
  return x + y;
}
void builtin_and_plain(int n) { // proven: Only one of the two
  #pragma omp parallel for
  for (int i = 0; i < n; i++) { __sync_fetch_and_add(&cnt, 1); idx[i] = cnt; }
}
void acc_waits(int n) { // none
  #pragma acc parallel loop async(1)
  for (int i = 0; i < n; i++) a[i] = i;
  #pragma acc wait(1)
  #pragma acc parallel loop async(2)
  for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
  #pragma acc parallel loop wait(2)
  for (int i = 0; i < n; i++) b[i] += 1;
}
void acc_same_gang(int n) { // none
  for (int t = 0; t < 10; t++) {
    #pragma acc parallel
    {
      #pragma acc loop gang
      for (int i = 0; i < n; i++) a[i] = i;
      #pragma acc loop gang
      for (int i = 0; i < n; i++) b[i] = a[i];
    }
  }
}
static int calls;
static int counting_fact(int n) { calls++; return n < 2 ? 1 : n * counting_fact(n - 1); }
void impure_recursion(void) { // race: calls
  #pragma omp parallel for
  for (int i = 0; i < N; i++) a[i] = counting_fact(i % 10);
}
void stop_before_taskwait(int n) { // none
int k, i, j;
#pragma omp parallel
#pragma omp single nowait
 for (k=0;k<n;k++) {
   s = a[k];
   for (i=k+1;i<n;i++)
     #pragma omp task firstprivate(i)
     { a[i] = 1; }
   if (s > 100) exit(1);
   #pragma omp taskwait
 }
}
void stop_in_task(int n) { // none
#pragma omp parallel
#pragma omp single nowait
 for (int k=0;k<n;k++) {
   s = a[k];
   for (int i=k+1;i<n;i++)
     #pragma omp task firstprivate(i)
     { if (a[i] < 0) exit(1); a[i] = 1; }
   #pragma omp taskwait
 }
}
void stop_before_barrier(int n) { // none
#pragma omp parallel
 {
  for (int k=0;k<n;k++) {
   #pragma omp master
   a[0] = k;
   if (s > k) exit(1);
   #pragma omp barrier
   double x = a[0];
   for (int j = 0; j < k; j++) if (s > j) exit(1);
   #pragma omp barrier
  }
 }
}
void break_before_barrier(int n) { // none
#pragma omp parallel
 {
  for (int k=0;k<n;k++) {
   #pragma omp master
   a[0] = k;
   #pragma omp barrier
   double x = a[0];
   if (x > 3) break;
   #pragma omp barrier
  }
 }
}
void break_skips_barrier(int n) { // proven
#pragma omp parallel
 {
  for (int k=0;k<n;k++) {
   #pragma omp master
   a[0] = k;
   #pragma omp barrier
   double x = a[0];
   if (a[1] > 3) break;
   #pragma omp barrier
  }
  #pragma omp master
  a[0] = 0;
 }
}
void stop_skips_nothing(int n) { // none
#pragma omp parallel
 {
  for (int k=0;k<n;k++) {
   #pragma omp master
   a[0] = k;
   #pragma omp barrier
   double x = a[0];
   if (a[1] > 3) exit(1);
   #pragma omp barrier
  }
  #pragma omp master
  a[0] = 0;
 }
}
void converges_with_break(int n) { // none
 double err = 1; int done = 0;
#pragma omp parallel
 {
  while (1) {
   #pragma omp single
   err = 0;
   #pragma omp for reduction(+:err)
   for (int i = 0; i < n; i++) err += a[i];
   if (err < 1e-6) break;
   #pragma omp barrier
  }
 }
}
void stop_before_ordered(int n) { // none
   #pragma omp parallel for ordered
   for (int i = 1; i < n; i++) {
     a[i] = i;
     if (i > s) exit(1);
     #pragma omp ordered
     printf("%f", a[i-1]);
   }
}
void ranges_by_argument(int n, int lo, int hi, int mid) { // not proven
   #pragma omp parallel sections
   {
   #pragma omp section
   for (int i = lo; i < mid; i++) a[i] = 0;
   #pragma omp section
   for (int i = hi; i < n; i++) a[i] = 0;
   }
}
void periodic_rows(int n, int w, int h) { // not proven
   #pragma omp parallel for
   for (int j = 0; j < w; j++) { a[j] = a[(h-2)*w + j]; a[(h-1)*w + j] = a[w + j]; }
}
void in_parallel(int n) { // none
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    if (omp_in_parallel()) {
      #pragma omp atomic
      s += 1;
    } else s += 1;
  }
}
void set_one(int n) { // none
  omp_set_num_threads(1);
  #pragma omp parallel for
  for (int i = 0; i < n; i++) s += 1;
}
void teams_no_red(int n) { // proven: on `teams`
  double t = 0;
  #pragma omp target teams map(t)
  #pragma omp distribute parallel for reduction(+: t)
  for (int i = 0; i < n; i++) t += a[i];
}
void fixed_stride(int n) { // none
  omp_set_num_threads(4);
  #pragma omp parallel
  for (int i = omp_get_thread_num(); i < n; i += 4) a[i] = 0;
}
void param_stride(int n, int T) { // none
  omp_set_num_threads(T);
  #pragma omp parallel
  for (int i = omp_get_thread_num(); i < n; i += T) a[i] = 0;
}
void two_threads(void) { // none
  omp_set_num_threads(2);
  #pragma omp parallel
  if (omp_get_thread_num() == 0) s = 1; else k = 1;
}
void stride_from_caller(int n, int T) { // possible: size of the team
  #pragma omp parallel
  for (int i = omp_get_thread_num(); i < n; i += T) a[i] = 0;
}
void producer(int n) { // not proven
  #pragma omp parallel sections
  {
    #pragma omp section
    for (int i = 0; i < n; i++) { a[i] = i;
      #pragma omp critical
      cnt = i + 1; }
    #pragma omp section
    for (int i = 0; i < n; ) { int t;
      #pragma omp critical
      t = cnt;
      while (i < t) s += a[i++]; }
  }
}
void lock_all(int n) { // unknown
  static omp_lock_t locks[2];
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 2; j++) omp_set_lock(&locks[j]);
    s += 1;
    for (int j = 0; j < 2; j++) omp_unset_lock(&locks[j]);
  }
}
void size_before_the_team(int n) { // possible: omp_get_num_threads
  int step = omp_get_num_threads();
  #pragma omp parallel
  for (int i = omp_get_thread_num(); i < n; i += step) a[i] = 0;
}
void written_for_two(void) { // possible: num_threads
  #pragma omp parallel
  if (omp_get_thread_num() == 0) s = 1; else k = 1;
}
void size_set_on_one_path(int n, int serial) { // proven
  if (serial) omp_set_num_threads(1);
  #pragma omp parallel for
  for (int i = 0; i < n; i++) s += 1;
}
void coloured(int n, int c) { // possible
  #pragma omp parallel for
  for (int i = 1; i < n; i++) if (idx[i] == c) a[i] = a[i - 1];
}
#define MANY(x) x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x x
static void large_step(void) { // none
  #pragma omp for
  for (int i = 0; i < N; i++) { MANY(a[i] += b[N - 1 - i] * c[i];) }
}
static void large_open_step(void) { // none
  #pragma omp for nowait
  for (int i = 0; i < N; i++) { MANY(b[i] += c[N - 1 - i] * c[i];) }
}
void steps_with_barriers(void) { // none
  #pragma omp parallel
  { large_step(); large_step(); large_open_step(); }
}
void step_after_nowait(void) { // proven: b
  #pragma omp parallel
  { large_step(); large_open_step(); large_step(); }
}
void step_after_master(void) { // proven: c
  #pragma omp parallel
  {
    large_step();
    #pragma omp master
    c[N - 1] = 1;
    large_step();
  }
}
void read_before_step(void) { // proven: a
  #pragma omp parallel
  { double first = a[0]; large_step(); }
}
void leaves_two_loops(int n) { // not proven
  #pragma omp parallel
  for (int r = 0; r < n; r++) {
    for (int q = 0; q < 3; q++) {
      #pragma omp single
      s = q;
      if (s > k) goto out;
      #pragma omp barrier
    }
    continue;
  out: break;
  }
}
