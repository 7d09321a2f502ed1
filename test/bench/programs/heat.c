// Heat spreads over a plate. The loops were ported from Fortran, and still run down the columns.
#include <stdio.h>

#define N 1000
static double now[N][N], next[N][N];

static void step(void) {
  for (int j = 1; j < N - 1; j++)
    for (int i = 1; i < N - 1; i++)
      next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      now[i][j] = next[i][j];
}

int main(void) {
  for (int j = 0; j < N; j++)
    now[0][j] = 100;
  for (int t = 0; t < 200; t++)
    step();
  printf("%.6e\n", now[10][N / 2]);
}
