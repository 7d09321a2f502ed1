// The power method on a sparse matrix. Its rows are far too short for threads.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int rows, *start, *column;
  double *value;
} Matrix;

static void apply(const Matrix *m, const double *x, double *y) {
  for (int i = 0; i < m->rows; i++) {
    double sum = 0;
    for (int k = m->start[i]; k < m->start[i + 1]; k++)
      sum += m->value[k] * x[m->column[k]];
    y[i] = sum;
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 50000, width = 9;
  Matrix m = {n, malloc(sizeof(int) * (n + 1)), malloc(sizeof(int) * n * width), malloc(sizeof(double) * n * width)};
  double *x = malloc(sizeof(double) * n), *y = malloc(sizeof(double) * n), norm = 0;
  for (int i = 0; i <= n; i++)
    m.start[i] = i * width;
  for (int i = 0; i < n; i++) {
    x[i] = 1;
    for (int k = m.start[i]; k < m.start[i + 1]; k++) {
      m.column[k] = (i + k % width * 31) % n;
      m.value[k] = 1 + k % 4;
    }
  }
  for (int step = 0; step < 1500; step++) {
    apply(&m, x, y);
    norm = 0;
    for (int i = 0; i < n; i++)
      norm += y[i] * y[i];
    norm = sqrt(norm);
    for (int i = 0; i < n; i++)
      x[i] = y[i] / norm;
  }
  printf("%.6e\n", norm);
}
