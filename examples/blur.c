// A slow program to speed up: see docs/tutorial-loops.md.
#include <stdio.h>

#define N 1000
static double image[N][N], filter[N][N], blurred[N][N], brightest[N];

static void blur(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        blurred[i][j] += filter[i][k] * image[k][j];
}

static void findBrightest(void) {
  for (int i = 1; i < N; i++)
    brightest[i] = blurred[i][i] > brightest[i - 1] ? blurred[i][i] : brightest[i - 1];
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      image[i][j] = i * j % 256;
      filter[i][j] = 1.0 / (1 + (i - j) * (i - j));
    }
  blur();
  findBrightest();
  printf("%.17g\n", brightest[N - 1]);
}
