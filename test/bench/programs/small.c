// Millions of calls on a few numbers each. Every loop here is parallel or nearly so, and none should get threads.
#include <stdio.h>
#include <stdlib.h>

static void rotate(int n, double *restrict to, const double *restrict from) {
  for (int i = 0; i < n; i++)
    to[i] = 0.5 * from[n - 1 - i] + i;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 12;
  double *a = calloc(n, sizeof(double)), *b = calloc(n, sizeof(double));
  for (int step = 0; step < 20000000; step++) {
    rotate(n, b, a);
    rotate(n, a, b);
  }
  printf("%.6e\n", a[1]);
}
