double a[100], b[100];

void shift(void) {
  for (int i = 1; i <= 10; i++)
    a[i + 9] = a[i] + b[i];
}

double sum(int n, const double *v) {
  double s = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    s += v[i];
  return s;
}

void copy(int n, double *to, double *from) {
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
