const BODIES = [
  (k: number) => `a[i][j] = b[i][j] * ${k}.0 + c[j][i];`,
  (k: number) => `a[i][j] = a[i - 1][j] + b[i][j + ${k % 5}];`,
  (k: number) => `b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / ${k + 4};`,
  (k: number) => `v[i] += a[i][j] * w[j + ${k % 7}];`,
  (k: number) => `c[i][2 * j] = c[i][2 * j + 1] - ${k};`,
  (k: number) => `c[i][j] = c[i][j + ${1 + (k % 9)}] * w[i];`,
];

const LINES_A_FUNCTION = 10;

/** A C file of about this many lines. Every function differs, and has a nest of two loops and a single loop. */
export function loopNests(lines: number): string {
  const functions = Array.from(
    { length: lines / LINES_A_FUNCTION },
    (_, k) => `void kernel${k}(int n) {
  for (int i = 1; i < n; i++) {
    for (int j = 1; j < ${k % 4 === 0 ? 'i' : 100 + (k % 300)}; j++) {
      ${BODIES[k % BODIES.length](k)}
    }
  }
  for (int i = 0; i < ${k + 20}; i++)
    w[i + ${k % 3 === 0 ? 9 : 0}] = w[i] + v[i] * ${k};
}
`,
  );
  return ['#define N 1024', 'double a[N][N], b[N][N], c[N][N], v[8 * N], w[8 * N];', ...functions].join('\n');
}
