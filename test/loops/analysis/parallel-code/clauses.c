double a[100], b[100];
int counts[10];

double wrong_operator(int n) { // wrong-clause: reduction(*:p)
  double p = 1;
#pragma omp parallel for reduction(+ : p)
  for (int i = 0; i < n; i++) p *= a[i];
  return p;
}
double max_listed_as_min(int n) { // wrong-clause: reduction(max:top)
  double top = 0;
#pragma omp parallel for reduction(min : top)
  for (int i = 0; i < n; i++)
    if (a[i] > top) top = a[i];
  return top;
}
int bits_listed_as_sum(int n, int *x) { // wrong-clause: reduction(|:all)
  int all = 0;
#pragma omp parallel for reduction(+ : all)
  for (int i = 0; i < n; i++) all |= x[i];
  return all;
}
int sum_listed_as_bits(int n, int *x) { // wrong-clause: reduction(+:s)
  int s = 0;
#pragma omp parallel for reduction(^ : s)
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
int all_listed_as_any(int n, int *x) { // wrong-clause: reduction(&&:all)
  int all = 1;
#pragma omp parallel for reduction(|| : all)
  for (int i = 0; i < n; i++) all = all && x[i];
  return all;
}
int either_kind_of_or(int n, int *x) { // none
  int any = 0;
#pragma omp parallel for reduction(|| : any)
  for (int i = 0; i < n; i++) any |= x[i] > 0;
  return any;
}
double overwritten(int n) { // wrong-clause: overwrites `s`
  double s = 0;
#pragma omp parallel for reduction(+ : s)
  for (int i = 0; i < n; i++) s = a[i] * b[i];
  return s;
}
double operator_on_the_region(int n) { // wrong-clause: reduction(*:p)
  double p = 1;
#pragma omp parallel reduction(+ : p)
#pragma omp for
  for (int i = 0; i < n; i++) p *= a[i];
  return p;
}
void running_total(int n) { // wrong-clause: only one thread's share
  double s = 0;
#pragma omp parallel for reduction(+ : s)
  for (int i = 0; i < n; i++) {
    s += a[i];
    b[i] = s;
  }
}
void scan(int n) { // none
  double s = 0;
#pragma omp parallel for reduction(inscan, + : s)
  for (int i = 0; i < n; i++) {
    s += a[i];
#pragma omp scan inclusive(s)
    b[i] = s;
  }
}
void short_section(void) { // proven: only `counts[0:5]` is reduced
#pragma omp parallel for reduction(+ : counts[0 : 5])
  for (int i = 0; i < 100; i++) counts[i % 10]++;
}
void whole_section(int *key) { // none
#pragma omp parallel for reduction(+ : counts[:10])
  for (int i = 0; i < 100; i++) counts[key[i]]++;
}
void wrong_step(void) { // wrong-clause: linear(j:2)
  int j = 0;
#pragma omp simd linear(j : 1)
  for (int i = 0; i < 50; i++) {
    b[i] = a[j];
    j += 2;
  }
}
void short_map(int n, double *x) { // wrong-clause: only `x[0:n-1]` is mapped
#pragma omp target teams distribute parallel for map(tofrom : x[0 : n - 1])
  for (int i = 0; i < n; i++) x[i]++;
}
void not_copied_in(int n, double *x) { // wrong-clause: does not copy it there
#pragma omp target teams distribute parallel for map(from : x[0 : n])
  for (int i = 0; i < n; i++) x[i]++;
}
double not_copied_back(int n, double *x) { // wrong-clause: does not copy it back
#pragma omp target teams distribute parallel for map(to : x[0 : n])
  for (int i = 0; i < n; i++) x[i] = i;
  return x[0];
}
void right_maps(int n, double *x, double *y) { // none
#pragma omp target teams distribute parallel for map(to : x[:n]) map(from : y[:n])
  for (int i = 0; i < n; i++) y[i] = x[i];
}
void short_data_map(int n, double *x) { // wrong-clause: only `x[0:n-1]` is mapped
#pragma omp target data map(tofrom : x[0 : n - 1])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) x[i]++;
}
