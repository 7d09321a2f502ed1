#include <vector>
#include <map>
#include <unordered_map>
#include <string>
#include <random>
#include <algorithm>
#include <numeric>
#include <execution>
#include <mutex>
#include <atomic>
#include <iostream>
#include <complex>
#include <omp.h>
#include <Kokkos_Core.hpp>
using std::vector;
void pushes(int n, vector<int> &v) { // proven
  #pragma omp parallel for
  for (int i = 0; i < n; i++) v.push_back(i);
}
void merges(int n, vector<int> &v) { // none
  #pragma omp parallel
  {
    vector<int> own;
    #pragma omp for nowait
    for (int i = 0; i < n; i++) own.push_back(i);
    #pragma omp critical
    v.insert(v.end(), own.begin(), own.end());
  }
}
void per_thread(int n) { // none
  vector<vector<int>> all(omp_get_max_threads());
  #pragma omp parallel for
  for (int i = 0; i < n; i++) all[omp_get_thread_num()].push_back(i);
}
void counts(const vector<int> &k, std::map<int, int> &m) { // race
  #pragma omp parallel for
  for (size_t i = 0; i < k.size(); i++) m[k[i]]++;
}
void shared_engine(vector<double> &v) { // race
  std::mt19937 g(1); std::uniform_real_distribution<double> d(0, 1);
  #pragma omp parallel for
  for (size_t i = 0; i < v.size(); i++) v[i] = d(g);
}
void own_engine(vector<double> &v) { // none
  #pragma omp parallel
  {
    std::mt19937 g(omp_get_thread_num()); std::uniform_real_distribution<double> d(0, 1);
    #pragma omp for
    for (size_t i = 0; i < v.size(); i++) v[i] = d(g);
  }
}
void range_for(vector<double> &v) { // none
  #pragma omp parallel for
  for (auto &x : v) x *= 2;
}
void iterators(vector<double> &v) { // none
  #pragma omp parallel for
  for (auto it = v.begin(); it < v.end(); ++it) *it *= 2;
}
void guard(int n, double &s) { // none
  std::mutex m;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) { std::lock_guard<std::mutex> g(m); s += i; }
}
void own_mutex(int n, double &s) { // proven
  #pragma omp parallel for
  for (int i = 0; i < n; i++) { std::mutex m; std::lock_guard<std::mutex> g(m); s += i; }
}
void prints(int n) { // none
  #pragma omp parallel for
  for (int i = 0; i < n; i++) std::cout << i << "\n";
}
struct Grid { vector<double> d; int w; double total; double &at(int i, int j) { return d[i * w + j]; }
  void sum(int h) { // proven
    #pragma omp parallel for
    for (int i = 0; i < h; i++) total += at(i, 0);
  }
  void clear(int h) { // none
    #pragma omp parallel for
    for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) at(i, j) = 0;
  }
};
void scratch_copy(int n, vector<double> &out) { // none
  vector<double> w(10);
  #pragma omp parallel for firstprivate(w)
  for (int i = 0; i < n; i++) { w[0] = i; out[i] = w[0]; }
}
void declared(int n) { // none
  vector<int> v;
  #pragma omp declare reduction(merge : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))
  #pragma omp parallel for reduction(merge: v)
  for (int i = 0; i < n; i++) v.push_back(i);
}
void each_index(vector<int> &ids, vector<double> &v) { // not proven
  std::iota(ids.begin(), ids.end(), 0);
  std::for_each(std::execution::par, ids.begin(), ids.end(), [&](int i) { v[i] = 0; });
}
void each_iota_shift(int n, vector<double> &v) { // unknown: for_each in this form
  auto r = std::views::iota(0, n);
  std::for_each(std::execution::par_unseq, r.begin(), r.end(), [&](int i) { v[i] = v[i + 1]; });
}
void each_using(vector<double> &v) { // race
  using namespace std::execution; double s = 0;
  std::for_each(par, std::begin(v), std::end(v), [&s](double x) { s += x; });
}
void each_mutex(vector<double> &v) { // none
  double s = 0; std::mutex m;
  std::for_each(std::execution::par, v.begin(), v.end(), [&](double x) { std::scoped_lock l(m); s += x; });
}
void transform_two(vector<double> &a, vector<double> &b, vector<double> &c) { // race
  int n = 0;
  std::transform(std::execution::par, a.begin(), a.end(), b.begin(), c.begin(), [&](double x, double y) { n++; return x + y; });
}
void transform_shift(vector<double> &a) { // race
  std::transform(std::execution::par, a.begin(), a.end() - 1, a.begin() + 1, [](double x) { return 2 * x; });
}
void generate_(vector<int> &a) { // race
  int n = 0;
  std::generate(std::execution::par, a.begin(), a.end(), [&] { return n++; });
}
void k_range(Kokkos::View<double *> v, int n) { // proven
  Kokkos::parallel_for("x", Kokkos::RangePolicy<>(1, n), KOKKOS_LAMBDA(int i) { v(i) = v(i - 1); });
}
void k_md(Kokkos::View<double **> v, int n) { // none
  Kokkos::parallel_for("x", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {n, n}), KOKKOS_LAMBDA(int i, int j) { v(i, j) = 0; });
}
void k_local(int n) { // proven
  Kokkos::View<double *> v("v", n), w("w", 1);
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { w(0) += v(i); });
}
using Vec = Kokkos::View<double *>;
void k_alias(int n) { // proven
  Vec v("v", n); Vec w = v;
  Kokkos::parallel_for(n - 1, KOKKOS_LAMBDA(int i) { w(i) = v(i + 1); });
}
void k_reduce_outer(Vec v, int n) { // proven
  double s = 0;
  Kokkos::parallel_reduce(n, [&](int i, double &part) { s += v(i); }, s);
}
void k_reducer(Vec v, int n) { // none
  double s;
  Kokkos::parallel_reduce("m", n, KOKKOS_LAMBDA(int i, double &m) { if (v(i) > m) m = v(i); }, Kokkos::Max<double>(s));
}
void k_atomic(Vec v, Vec h, int n) { // none
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&h(0), v(i)); });
}
void k_atomic_view(Kokkos::View<double *, Kokkos::MemoryTraits<Kokkos::Atomic>> h, int n) { // not proven
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { h(0) += 1; });
}
void k_serial(Vec v, int n) { // not proven
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Serial>(1, n), KOKKOS_LAMBDA(int i) { v(i) = v(i - 1); });
}
struct Shift { Vec v; KOKKOS_INLINE_FUNCTION void operator()(int i) const { v(i) = v(i + 1); } };
void k_functor(Vec v, int n) { // proven
  Kokkos::parallel_for(n, Shift{v});
}
void k_team(Vec v, int n) { // not proven
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, Kokkos::AUTO), KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type &t) { v(t.league_rank()) = 0; });
}
void k_policy_var(Vec v, int n) { // proven
  Kokkos::RangePolicy<> p(0, n);
  Kokkos::parallel_for("x", p, KOKKOS_LAMBDA(int i) { v(i) = v(i + 1); });
}
void k_scan(Vec v, int n) { // not proven
  Kokkos::parallel_scan(n, KOKKOS_LAMBDA(int i, double &p, bool last) { p += v(i); if (last) v(i) = p; });
}
template <class T> void tsum(const vector<T> &v, T &s) { // proven
  #pragma omp parallel for
  for (size_t i = 0; i < v.size(); i++) s += v[i];
}
void in_lambda(int n) { // proven
  int c = 0;
  auto work = [&] { 
    #pragma omp parallel
    c++;
  };
  work();
}
void strings(int n) { // proven
  std::string s;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) s += "x";
}
