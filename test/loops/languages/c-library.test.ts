import { describe, test } from 'vitest';
import { checkLoops } from '../check';

describe('the C library', () => {
  test('maths is pure, but may store through pointers', () =>
    checkLoops(
      'c',
      `
      double f(int n, double *restrict a, double *restrict b) {
        double top = 0, whole = 0;
        for (int i = 0; i < n; i++)  // parallel: reduction max top
          top = fmax(top, fabs(a[i]));
        for (int i = 0; i < n - 1; i++)  // carried: flow a
          b[i] = modf(a[i], &a[i + 1]);
        return top + whole;
      }`,
    ));

  test('output, input and rand are effects', () =>
    checkLoops(
      'c',
      `
      void f(int n, double *a) {
        for (int i = 0; i < n; i++) printf("%f", a[i]);  // carried
        for (int i = 0; i < n; i++) scanf("%lf", &a[i]);  // carried
        for (int i = 0; i < n; i++) a[i] = rand();  // carried
      }
      void g(double *a) {
        int n = 1;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) a[i + 1] = a[i];  // carried: flow a
      }`,
    ));

  test('block copies touch just their elements', () =>
    checkLoops(
      'c',
      `
      void f(int n, double *restrict a, double *restrict b) {
        for (int i = 0; i < n; i++)  // parallel
          memcpy(a + 4 * i, b, 4 * sizeof(double));
        for (int i = 0; i < n; i++)  // carried: output a
          memset((void *)&a[4 * i], 0, sizeof *a * 5);
        for (int i = 1; i < n; i++)  // carried: flow a
          memmove(&a[i], &a[i - 1], sizeof a[0]);
      }
      double grid[8][8];
      void rows(void) {
        for (int i = 0; i < 8; i++)  // parallel
          memset(grid[i], 0, sizeof grid[i]);
        for (int i = 0; i < 7; i++)  // carried: output grid
          memset(grid[i], 0, 2 * sizeof grid[i]);
      }`,
    ));

  test('a block that ends inside an element leaves the rest of it', () =>
    checkLoops(
      'c',
      `
      void f(int n, char *restrict p, int *restrict out) {
        int t = 0, u[2] = {0}, whole;
        for (int i = 0; i < n; i++) { memcpy(&t, p + i, 3); out[i] = t; t = i << 24; }  // carried: flow t
        for (int i = 0; i < n; i++) { memset(u, i, 6); out[i] = u[1]; u[1] = -1; }  // carried: flow u
        for (int i = 0; i < n; i++) { memcpy(&whole, p + i, 4); out[i] = whole; }  // parallel: private whole
      }`,
    ));

  test.each([
    ['parallel: private b', 'snprintf(b, sizeof b, "%d", i); out[i] = strlen(b);'],
    ['parallel: private b', 'sprintf(b, "%d", i); out[i] = b[0];'],
    ['carried: output b', 'sprintf(b, "%d", i); out[i] = b[2];'],
    ['parallel: firstprivate b', 'strncpy(b, names[i], 2); out[i] = atoi(b);'],
    ['parallel', 'sprintf(names[i], "%d", i);'],
    ['parallel', 'snprintf(&flat[16 * i], 16, "%d", i);'],
    ['parallel', 'strncpy(flat + 16 * i, names[i], 16);'],
    ['unknown: how many elements', 'sprintf(&flat[16 * i], "%d", i);'],
    ['carried: output flat', 'strcpy(flat, names[i]);'],
    ['carried: flow x', 'sscanf(names[i], "%d", &x); out[i] = x;'],
    ['carried: flow y', 'if (sscanf(names[i], "%d %d", &x, &y) >= 1) out[i] = x + y;'],
    ['parallel: private x, private y', 'if (sscanf(names[i], "%d %d", &x, &y) == 2) out[i] = x + y;'],
    ['parallel: private b, private c', 'if (sscanf(names[i], "%s %c", b, &c) == 2) out[i] = strlen(b) + c;'],
    ['parallel', 'sscanf(names[i], "%d", &out[i]);'],
    ['unknown: how many elements', 'sscanf(names[i], "%s", &flat[i]);'],
  ])('text fills only as much as it is long: %s for %s', (verdict, body) =>
    checkLoops(
      'c',
      `
      char names[100][16], flat[1600];
      void f(int n, int *restrict out) {
        char b[16] = {0}, c;
        int x = 0, y = 0;
        for (int i = 0; i < n; i++) { ${body} }  // ${verdict}
      }`,
    ),
  );

  test("a compiler's built-in function is known only by its own name", () =>
    checkLoops(
      'c',
      `
      int popcount(int);
      void prefetch(double *);
      void f(int n, double *a, int *restrict out) {
        for (int i = 0; i < n; i++) { __builtin_prefetch(a + i); out[i] = __builtin_popcountl(i); }  // parallel
        for (int i = 0; i < n; i++) out[i] = popcount(i);  // unknown: popcount
        for (int i = 0; i < n; i++) prefetch(a + i);  // unknown: prefetch
      }`,
    ));

  test('allocations are distinct objects', () =>
    checkLoops(
      'c',
      `
      void f(int n, double *restrict out) {
        double *a = malloc(n * sizeof *a), *b = (double *)calloc(n, sizeof(double));
        for (int i = 1; i < n; i++)  // parallel
          a[i] = b[i - 1];
        for (int i = 0; i < n; i++) {  // parallel
          double *work = malloc(sizeof *work);
          *work = a[i];
          out[i] = *work;
          free(work);
        }
      }`,
    ));
});

test('a loop that looks at what the library sets on the side is not parallel', () =>
  checkLoops(
    'c',
    `
    #include <math.h>
    void f(int n, double *restrict a, double *restrict b) {
      for (int i = 0; i < n; i++) a[i] = lgamma(b[i]) * signgam; // unknown: signgam
      for (int i = 0; i < n; i++) { a[i] = log(b[i]); if (errno) a[i] = 0; } // unknown: errno
      for (int i = 0; i < n; i++) { errno = 0; a[i] = log(b[i]); if (errno) a[i] = 0; } // unknown: errno
      for (int i = 0; i < n; i++) a[i] = log(b[i]) + lgamma(b[i]); // parallel
    }`,
  ));

test('a file may be opened beside a loop', () =>
  checkLoops(
    'c',
    `void f(double *a) {
      FILE *out = fopen("a", "w");
      for (int i = 0; i < 9; i++) a[i] = i; // parallel
      fprintf(out, "%f", a[0]);
    }`,
  ));

test('vector intrinsics reach as many bytes as their names say', () =>
  checkLoops(
    'c',
    `
    void f(float *restrict a, int *restrict k, int n) {
      for (int i = 0; i < n; i += 8) // parallel
        _mm256_storeu_ps(a + i, _mm256_add_ps(_mm256_loadu_ps(a + i), _mm256_set1_ps(1)));
      for (int i = 0; i < n; i += 4) _mm256_storeu_ps(&a[i], _mm256_setzero_ps()); // carried
      for (int i = 0; i < n; i += 4) _mm_storeu_si128((__m128i *)(k + i), _mm_set1_epi32(i)); // parallel
      for (int i = 0; i < n; i++) _mm_store_ss(a + i, _mm_load_ss(a + i)); // parallel
      for (int i = 0; i < n; i++) a[i] = _mm_cvtss_f32(_mm_i32gather_ps(a, _mm_set1_epi32(i), 4)); // unknown: gather
    }`,
  ));
