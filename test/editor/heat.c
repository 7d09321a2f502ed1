#define N 1000
double u[N][N], next[N][N], source[N][N];
double conductivity(double temperature);

void clear(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      next[i][j] = 0.5 * u[i][j] + source[i][j];
}

void sum_columns(void) {
  for (int j = 0; j < N; j++)
    for (int i = 1; i < N; i++)
      u[i][j] = u[i - 1][j] + source[i][j];
}

void relax(void) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      u[i][j] = (u[i - 1][j + 1] + u[i][j - 1] + u[i + 1][j]) / 3;
}

void heat(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      next[i][j] = conductivity(u[i][j]);
}
