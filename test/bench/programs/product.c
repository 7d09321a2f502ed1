// A product of matrices, as a textbook writes it, through pointers and with a size from the command line.
#include <stdio.h>
#include <stdlib.h>

void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 900;
  double *a = malloc(sizeof(double) * n * n), *b = malloc(sizeof(double) * n * n), *c = malloc(sizeof(double) * n * n);
  for (int i = 0; i < n * n; i++) {
    a[i] = i % 7;
    b[i] = i % 5;
  }
  multiply(n, a, b, c);
  double total = 0;
  for (int i = 0; i < n * n; i++)
    total += c[i] * (i % 3);
  printf("%.6e\n", total);
}
