#include <algorithm>
#include <execution>
#include <mutex>
#include <numeric>
#include <shared_mutex>
#include <vector>
int count, table[8];
std::mutex mutex;
std::shared_mutex readers;
static bool fill() { for (int k = 0; k < 8; k++) table[k] = k; return true; }

void guard_with_no_name() { // proven: count
  #pragma omp parallel for
  for (int i = 0; i < 100; i++) { std::lock_guard<std::mutex>{mutex}; count++; }
}
void readers_and_writer(std::vector<int> &v) { // not proven
  #pragma omp parallel for
  for (int i = 0; i < 100; i++)
    if (i % 2) { std::shared_lock<std::shared_mutex> lock(readers); v[i] = count; }
    else { std::unique_lock<std::shared_mutex> lock(readers); count++; }
}
void other_librarys_guard(QMutex *m) { // not proven
  #pragma omp parallel for
  for (int i = 0; i < 100; i++) { QMutexLocker locker(m); count++; }
}
void fills_on_first_use(std::vector<int> &v) { // unknown: initialiser of a static
  #pragma omp parallel for
  for (int i = 0; i < 100; i++) { static bool isFilled = fill(); v[i] = table[i % 8]; }
}
void named_thread_local() { // none
  thread_local int own;
  auto add = [&] { own++; };
  #pragma omp parallel
  add();
}
void reference_to_thread_local() { // proven
  thread_local std::vector<int> own(10);
  auto &first = own;
  #pragma omp parallel
  first[0]++;
}
void policy_in_a_variable(std::vector<int> &v) { // unknown: for_each
  auto policy = std::execution::par;
  std::for_each(policy, v.begin(), v.end(), [](int x) { count += x; });
}
void serial_policy(std::vector<int> &v) { // none
  std::for_each(std::execution::seq, v.begin(), v.end(), [](int x) { count += x; });
}
int result_is_used(std::vector<int> &v) { // unknown: transform_reduce
  return std::transform_reduce(std::execution::par, v.begin(), v.end(), 0, std::plus<>(), [](int x) { return count++; });
}
void counts_in_a_capture(std::vector<int> &v) { // unknown: generate
  std::generate(std::execution::par, v.begin(), v.end(), [k = 0]() mutable { return k++; });
}
void guards_any_lock(SpinLock &spin) { // not proven
  #pragma omp parallel for
  for (int i = 0; i < 100; i++) { std::lock_guard<SpinLock> lock(spin); count++; }
}
void locks_later() { // not proven
  #pragma omp parallel for
  for (int i = 0; i < 100; i++) { std::unique_lock<std::mutex> lock(mutex, std::defer_lock); lock.lock(); count++; }
}
void never_locks() { // race: count
  #pragma omp parallel for
  for (int i = 0; i < 100; i++) { std::unique_lock<std::mutex> lock(mutex, std::defer_lock); count++; }
}
