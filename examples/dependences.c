// Hover over a `for` to see the working. Change N to 9, and the first mark goes.
#define N 10

double a[100], b[100], grid[64][64];

// Iteration 10 reads a[10], which iteration 1 wrote.
void shift(void) {
  for (int i = 1; i <= N; i++) {
    a[i + 9] = b[i];
    b[i] = a[i];
  }
}

// Even elements are written and odd ones read: the GCD test keeps them apart.
void interleave(void) {
  for (int i = 0; i < 50; i++)
    a[2 * i] = a[2 * i + 1];
}

// The rows must go in order, but each row is parallel.
void wavefront(void) {
  for (int i = 1; i < 64; i++)
    for (int j = 0; j < 63; j++)
      grid[i][j] = grid[i - 1][j] + grid[i - 1][j + 1];
}

double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

// Parallel unless a caller passes arrays that overlap.
void axpy(int n, double alpha, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += alpha * x[i];
}
