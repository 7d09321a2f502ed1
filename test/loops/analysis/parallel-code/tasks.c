#include <omp.h>
#include <stdlib.h>
double a[100], b[100], m[8][8], g;
struct node { struct node *next, *left, *right; int value; };

static int fib(int n) { // not proven
  int x, y;
  if (n < 2) return n;
#pragma omp task shared(x)
  x = fib(n - 1);
#pragma omp task shared(y)
  y = fib(n - 2);
#pragma omp taskwait
  return x + y;
}
static int hasty_fib(int n) { // proven: x; No `taskwait`
  int x, y;
  if (n < 2) return n;
#pragma omp task shared(x)
  x = hasty_fib(n - 1);
#pragma omp task shared(y)
  y = hasty_fib(n - 2);
  return x + y;
}
int run_both(void) { // not proven
  int sum;
#pragma omp parallel
#pragma omp single
  sum = fib(9) + hasty_fib(9);
  return sum;
}
void no_team_in_view(void) { // possible: if this function is called from a parallel region
#pragma omp task
  g = 1;
  g = 2;
}
void chain(void) { // none
#pragma omp parallel
#pragma omp single
  for (int i = 1; i < 100; i++) {
#pragma omp task depend(in : a[i - 1]) depend(out : a[i])
    a[i] = a[i - 1] + 1;
  }
}
void broken_chain(void) { // proven: a
#pragma omp parallel
#pragma omp single
  for (int i = 1; i < 100; i++) {
#pragma omp task depend(out : a[i])
    a[i] = a[i - 1] + 1;
  }
}
void wavefront(void) { // none
#pragma omp parallel
#pragma omp single
  for (int i = 1; i < 8; i++)
    for (int j = 1; j < 8; j++) {
#pragma omp task depend(in : m[i - 1][j], m[i][j - 1]) depend(out : m[i][j])
      m[i][j] = m[i - 1][j] + m[i][j - 1];
    }
}
void blocks(void) { // none
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 100; i += 10) {
#pragma omp task depend(out : a[i : 10])
    for (int j = i; j < i + 10; j++) a[j] = j;
#pragma omp task depend(in : a[i : 10])
    for (int j = i; j < i + 10; j++) b[j] = a[j];
  }
}
void two_readers_that_write(void) { // proven: g
#pragma omp parallel
#pragma omp single
  {
#pragma omp task depend(in : g)
    g++;
#pragma omp task depend(in : g)
    g++;
  }
}
void shared_index(void) { // proven: i
  int i;
#pragma omp parallel
#pragma omp single
  for (i = 0; i < 100; i++) {
#pragma omp task
    a[i] = 0;
  }
}
void grandchild(void) { // proven: g; wait only for that other task
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
    {
#pragma omp task
      g = 1;
    }
#pragma omp taskwait
    a[0] = g;
  }
}
void group(void) { // none
#pragma omp parallel
#pragma omp single
  {
#pragma omp taskgroup
    {
#pragma omp task
      {
#pragma omp task
        g = 1;
      }
    }
    a[0] = g;
  }
}
void no_group(void) { // proven: a; With `nogroup`
#pragma omp parallel
#pragma omp single
  {
#pragma omp taskloop nogroup
    for (int i = 0; i < 100; i++) a[i] = i;
    g = a[5];
  }
}
void reduce_in_tasks(void) { // none
  int s = 0;
#pragma omp parallel
#pragma omp single
  {
#pragma omp taskgroup task_reduction(+ : s)
    for (int i = 0; i < 100; i++) {
#pragma omp task in_reduction(+ : s)
      s += i;
    }
    g = s;
  }
}
void walk_list(struct node *head) { // not proven
#pragma omp parallel
#pragma omp single
  for (struct node *p = head; p; p = p->next) {
#pragma omp task firstprivate(p)
    p->value++;
  }
}
void walk_tree(struct node *p) { // not proven
  if (!p) return;
#pragma omp task
  walk_tree(p->left);
#pragma omp task
  walk_tree(p->right);
  p->value++;
}
void copies_of_a_buffer(void) { // none
#pragma omp parallel
#pragma omp single
  for (int i = 0; i < 100; i++) {
    double *buffer = malloc(80);
    buffer[0] = i;
#pragma omp task
    {
      a[i] = buffer[0];
      free(buffer);
    }
  }
}
void device_runs_on(void) { // proven: a; With `nowait`
#pragma omp target map(tofrom : a) nowait
  a[0] = 1;
  g = a[0];
}
void device_waited_for(void) { // none
#pragma omp target map(tofrom : a) nowait depend(out : a)
  a[0] = 1;
#pragma omp taskwait
  g = a[0];
}
void doacross(int n) { // none
#pragma omp parallel for ordered(1)
  for (int i = 1; i < n; i++) {
#pragma omp ordered depend(sink : i - 1)
    a[i] += a[i - 1];
#pragma omp ordered depend(source)
  }
}
void doacross_posts_early(int n) { // proven: a; `sink`
#pragma omp parallel for ordered(1)
  for (int i = 1; i < n; i++) {
#pragma omp ordered depend(sink : i - 1)
#pragma omp ordered depend(source)
    a[i] += a[i - 1];
  }
}
void detached(omp_event_handle_t event) { // unknown: no rule for `detach`
#pragma omp parallel
#pragma omp single
  {
#pragma omp task detach(event)
    g = 1;
    g = 2;
  }
}
int main(void) { // none
  int x = 0;
#pragma omp task shared(x)
  x++;
  return x;
}
void undeferred_in_a_grandchild(void) { // proven: another task makes
  int x;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task shared(x)
#pragma omp task shared(x)
#pragma omp task shared(x) if (0)
    x = 1;
#pragma omp taskwait
    x = 2;
  }
}
void task_after_ordered(void) { // none
  int x[100], y[100];
#pragma omp parallel for ordered
  for (int i = 1; i < 100; i++) {
#pragma omp ordered
    x[i] = i;
#pragma omp task
    y[i] = x[i - 1];
  }
}
