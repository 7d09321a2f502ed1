// Working code: each piece of memory is used by one thread.
double a[100];

void one_lane() {
  #pragma acc parallel loop num_gangs(1) num_workers(1) vector_length(1)
  for (int i = 1; i < 100; i++) // expect: no-proven-race
    a[i] = a[i - 1];
}

void own_counter() {
  int k = 0;
  auto next = [k]() mutable { return k++; };
  #pragma omp parallel for firstprivate(next)
  for (int i = 0; i < 100; i++) // expect: no-proven-race
    a[i] = next();
}
