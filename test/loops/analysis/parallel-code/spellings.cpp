#include <algorithm>
#include <atomic>
#include <execution>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>
#define PARALLEL_FOR _Pragma("omp parallel for")
#define OMP(x) _Pragma(#x)
double a[100], s;

void by_macro() { // proven: s
  PARALLEL_FOR
  for (int i = 0; i < 100; i++) s += a[i];
}
void by_stringising() { // none
  OMP(omp parallel for reduction(+ : s))
  for (int i = 0; i < 100; i++) s += a[i];
}
void by_attribute() { // proven: s
  [[omp::directive(parallel for)]]
  for (int i = 0; i < 100; i++) s += a[i];
}
void by_sequence() { // none
  [[omp::sequence(directive(parallel), directive(for reduction(+ : s)))]]
  for (int i = 0; i < 100; i++) s += a[i];
}
void by_using() { // proven: s
  [[using omp: directive(parallel)]] {
    s++;
  }
}
void settled_metadirective() { // proven: s
#pragma omp metadirective when(user = {condition(1)} : parallel for) otherwise(simd reduction(+ : s))
  for (int i = 0; i < 100; i++) s += a[i];
}
void open_metadirective(int n) { // unknown: metadirective
#pragma omp metadirective when(user = {condition(n > 9)} : parallel for)
  for (int i = 0; i < 100; i++) s += a[i];
}
void on_tiles() { // proven: a
#pragma omp parallel for
#pragma omp tile sizes(4)
  for (int i = 1; i < 100; i++) a[i] = a[i - 1];
}
void on_unrolled() { // none
#pragma omp parallel for
#pragma omp unroll partial(2)
  for (int i = 0; i < 100; i++) a[i / 2] += 1;
}
void acc_loop() { // proven: a
#pragma acc parallel loop
  for (int i = 1; i < 100; i++) a[i] = a[i - 1];
}
void acc_reduces() { // none
#pragma acc parallel loop reduction(+ : s) copyin(a[0 : 100])
  for (int i = 0; i < 100; i++) s += a[i];
}
void acc_inside_region() { // proven: a
#pragma acc data copy(a)
#pragma acc parallel
  {
#pragma acc loop gang
    for (int i = 0; i < 100; i++) a[i / 2] += 1;
  }
}
void acc_atomic() { // none
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) {
#pragma acc atomic update
    a[i / 2] += 1;
  }
}
void acc_inner_reduction(double (*m)[100]) { // none
#pragma acc parallel loop gang
  for (int i = 0; i < 100; i++) {
    double t = 0;
#pragma acc loop vector reduction(+ : t)
    for (int j = 0; j < 100; j++) t += m[i][j];
    a[i] = t;
  }
}
void each_sums(std::vector<double> &v) { // proven: total
  double total = 0;
  std::for_each(std::execution::par, v.begin(), v.end(), [&](double x) { total += x; });
}
void each_scales(std::vector<double> &v) { // none
  std::for_each(std::execution::par_unseq, v.begin(), v.end(), [](double &x) { x *= 2; });
}
void each_in_order(std::vector<double> &v) { // none
  double total = 0;
  std::for_each(std::execution::seq, v.begin(), v.end(), [&](double x) { total += x; });
}
void each_under_a_mutex(std::vector<double> &v) { // not proven
  double total = 0;
  std::mutex guard;
  std::for_each(std::execution::par, v.begin(), v.end(), [&](double x) {
    std::lock_guard<std::mutex> held(guard);
    total += x;
  });
}
void each_with_an_atomic(std::vector<int> &v) { // none
  std::atomic<int> total{0};
  std::for_each(std::execution::par, v.begin(), v.end(), [&](int x) { total += x; });
}
void each_appends(std::vector<int> &v, std::vector<int> &kept) { // proven: kept
  std::for_each(std::execution::par, v.begin(), v.end(), [&](int x) { kept.push_back(x); });
}
void each_by_name(std::vector<double> &v) { // proven: total
  double total = 0;
  auto add = [&](double x) { total += x; };
  std::for_each(std::execution::par, std::begin(v), std::end(v), add);
}
void each_n(double *x, int n) { // proven: s
  std::for_each_n(std::execution::par, x, n, [](double y) { s += y; });
}
void transform_counts(std::vector<double> &v, std::vector<double> &w) { // proven: calls
  int calls = 0;
  std::transform(std::execution::par, v.begin(), v.end(), w.begin(), [&](double x) { return x + calls++; });
}
void transform_in_place(std::vector<double> &v) { // none
  std::transform(std::execution::par, v.begin(), v.end(), v.begin(), [](double x) { return x * x; });
}
void scoped_lock_in_a_loop(std::mutex &guard) { // not proven
#pragma omp parallel for
  for (int i = 0; i < 100; i++) {
    std::scoped_lock held(guard);
    s += a[i];
  }
}
void kokkos_shifts(Kokkos::View<double *> x, int n) { // proven: x
  Kokkos::parallel_for("shift", n, KOKKOS_LAMBDA(const int i) { x(i) = x(i + 1); });
}
void kokkos_adds(Kokkos::View<double *> x, Kokkos::View<double *> y, int n) { // none
  Kokkos::parallel_for(Kokkos::RangePolicy<>(0, n), KOKKOS_LAMBDA(const int i) { y(i) += x(i); });
}
void kokkos_reduces(Kokkos::View<double *> x, int n) { // none
  double total;
  Kokkos::parallel_reduce("sum", n, KOKKOS_LAMBDA(const int i, double &part) { part += x(i); }, total);
}
void kokkos_atomic(Kokkos::View<double *> x, int n) { // not proven
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(const int i) { Kokkos::atomic_add(&x(0), 1.0); });
}
void kokkos_two_indices(Kokkos::View<double **> m, Kokkos::View<double *> y, int n) { // proven: y
  Kokkos::parallel_for(Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}),
                       KOKKOS_LAMBDA(const int i, const int j) { y(i) += m(i, j); });
}
