// Put the cursor on a `for` line and press Ctrl+. to see its fixes, or run `tokenloop loops --fix` on a copy.
#define N 64

double field[N][N], row_sums[N];
int levels[N], histogram[8];

// The outer loop can take `parallel for`, with its clauses, and the inner one `simd`.
double sum_rows(int n) {
  double sum, largest = 0;
  int j;
  for (int i = 0; i < n; i++) {
    sum = 0;
    for (j = 0; j < n; j++)
      sum += field[i][j];
    row_sums[i] = sum;
    if (sum > largest)
      largest = sum;
  }
  return largest;
}

// The threads share `j`, so each skips elements of its rows. A clause cures that.
void scale(int n, double factor) {
  int j;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (j = 0; j < n; j++)
      field[i][j] *= factor;
}

// Two iterations may count into one bin. The order does not matter, so `atomic` cures that.
void count(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    histogram[levels[i]]++;
}

// State that `order` repeats no value, and this loop is parallel too.
void permute(int n, const int *restrict order, const double *restrict from, double *restrict to) {
  for (int i = 0; i < n; i++)
    to[order[i]] = from[i];
}
