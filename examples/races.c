// Under an OpenMP directive the question is whether iterations race.

// `t` and `total` are shared: they need private(t) and reduction(+: total).
double energy(int n, const double *v) {
  double t, total = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    t = v[i] * v[i];
    total += t / 2;
  }
  return total;
}

void scale(int n, double *v, double factor) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    v[i] *= factor;
}
