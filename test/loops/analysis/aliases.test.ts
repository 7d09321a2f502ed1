import { test } from 'vitest';
import { checkLoops } from '../check';

test('pointers that may overlap give a condition that names them', () =>
  checkLoops(
    'c',
    `
    struct Grid { int n; double *cells; };
    int count;
    void f(int n, double *a, double *b, int *k, double **rows, struct Grid *g) {
      for (int i = 0; i < n; i++) // conditional: a and b do not overlap
        a[i] = b[i];
      for (int i = 0; i < n; i++) // parallel
        a[i] = k[i];
      for (int i = 0; i < n; i++) // conditional: the rows of rows do not overlap
        rows[i][0] = 0;
      for (int i = 0; i < g->n; i++) // parallel
        g->cells[i] = 0;
      for (int i = 0; i < count; i++) // conditional: k and count do not overlap
        k[i] = 0;
    }`,
  ));

test('fresh allocations, their rows, and swapped buffers are apart', () =>
  checkLoops(
    'c',
    `
    void f(int n, double *in) {
      double *u = malloc(n * sizeof *u), *v = malloc(n * sizeof *v);
      double **rows = malloc(n * sizeof *rows);
      for (int i = 0; i < n; i++) rows[i] = malloc(n * sizeof(double));
      for (int i = 0; i < n; i++) // parallel
        for (int j = 0; j < n; j++) rows[i][j] = in[j];
      for (int t = 0; t < n; t++) {
        for (int i = 1; i < n; i++) // parallel
          u[i] = v[i - 1];
        double *old = u; u = v; v = old;
      }
      rows[1] = rows[0];
      for (int i = 0; i < n; i++) // conditional
        rows[i][0] = i;
    }`,
  ));

test('the calls in view settle a static function, either way', () =>
  checkLoops(
    'c',
    `
    double x[99], y[99];
    static void apart(double *a, double *b) {
      for (int i = 0; i < 9; i++) // parallel
        a[i] = b[i];
    }
    static void through(double *a, double *b) { apart(a, b); }
    void open(double *a, double *b) {
      for (int i = 0; i < 9; i++) // conditional
        a[i] = b[i];
    }
    void shifted(double *a, double *b) {
      for (int i = 0; i < 9; i++) // carried: flow a, distance 1
        a[i] = b[i];
    }
    void f(void) { through(x, y); open(x, y); shifted(x + 1, x); }`,
  ));

test('an assignment in view overrides restrict', () =>
  checkLoops(
    'c',
    `
    double flat[99], *restrict p;
    void aim(void) {
      p = flat + 4;
      unseen();
      for (int i = 0; i < 50; i++) // carried: flow p
        p[i] = flat[i];
    }
    void elsewhere(void) {
      for (int i = 0; i < 50; i++) // conditional
        p[i] = flat[i];
    }`,
  ));

test('a store elsewhere in the nest is a condition once the nest has read a value that it may change', () =>
  checkLoops(
    'c',
    `
    struct Shift { int by; };
    int gap, b[100];
    void known(int m, int *p) {
      for (int t = 0; t < 2; t++) {
        gap = 0;
        for (int j = 0; j < m; j++) p[j] = 1;
        for (int i = 0; i < 50; i++) // conditional: p and gap do not overlap
          b[i + gap] = b[i] + 1;
      }
    }
    void unread(int m, int *p) {
      gap = 0;
      for (int t = 0; t < 2; t++) {
        for (int j = 0; j < m; j++) p[j] = 1;
        for (int i = 0; i < 50; i++) // parallel
          b[i] = 1;
      }
    }
    void copied(int m, int *p, struct Shift *s) {
      for (int t = 0; t < m; t++) {
        int before = s->by;
        p[t] = 1;
        int after = s->by;
        for (int i = 0; i < 50; i++) // conditional: p and s do not overlap
          b[i + after] = b[i + before];
      }
    }
    void unstrided(int m, int *p) {
      for (int t = 0; t < m; t++) {
        gap = 0;
        *p = 1;
        int copy = gap;
        for (int i = 0; i < 50; i++) // conditional: p and gap do not overlap
          b[i + copy] = b[i] + 1;
      }
    }
    void element(int m, int *p, int *shifts) {
      for (int t = 0; t < m; t++) {
        int before = shifts[t];
        p[t] = 1;
        int after = shifts[t];
        for (int i = 0; i < 50; i++) // conditional: p and shifts do not overlap
          b[i + after] = b[i + before];
      }
    }
    void real(int m, double *p, double *scale) {
      for (int t = 0; t < m; t++) {
        int before = *scale > 0;
        p[t] = 1;
        int after = *scale > 0;
        for (int i = 0; i < 50; i++) // conditional: p and scale do not overlap
          b[i + after] = b[i + before];
      }
    }
    void bounded(int m, int *p) {
      if (gap > 50) return;
      for (int t = 0; t < 2; t++) {
        for (int i = 0; i < gap; i++) // conditional: p and gap do not overlap
          b[i + 50] = b[i];
        for (int j = 0; j < m; j++) p[j] = 60;
      }
    }
    void stated(int m, int *p) {
      gap = 0;
      // tokenloop: assume no-overlap(p, gap)
      for (int t = 0; t < m; t++) {
        p[t] = 1;
        for (int i = 0; i < 50; i++) // parallel
          b[i + gap] = b[i] + 1;
      }
    }`,
  ));

test('a loop that may overwrite the pointer that it stores through is judged', () =>
  checkLoops(
    'c',
    `
    int *row, b[100];
    void f(int **rows, int m) {
      for (int t = 0; t < m; t++) { // carried
        *rows = 0;
        for (int j = 0; j < m; j++) // parallel
          b[j] = 0;
        row[0]++;
      }
    }`,
  ));

test('an assignment to a global may change what a pointer reads', () =>
  checkLoops(
    'c',
    `
    int gap, b[100];
    void f(int *p) {
      int before = *p;
      gap = 1;
      int after = *p;
      for (int i = 0; i < 50; i++) // carried
        b[i + after] = b[i + before];
    }`,
  ));

test('a global that a loop counts with is not known after it, if the loop may store to it', () =>
  checkLoops(
    'c',
    `
    int count, b[100];
    void f(int *p) {
      count = 0;
      for (int t = 0; t < 1; t++) {
        count++;
        p[t] = 2;
      }
      for (int i = 0; i < 50; i++) // unknown: the value of \`count\` is not known
        b[i + count] = b[i + 1];
    }`,
  ));

test('a pointer may be at a lone real unless each iteration indexes it differently', () =>
  checkLoops(
    'c',
    `
    double s;
    void f(int n, int m, int step, double *b) {
      for (int i = 0; i < n; i++) s += b[i];  // parallel: reduction + s
      for (int i = 0; i < n; i++) s += b[i * step];  // conditional: s and b do not overlap
      for (int i = 0; i < n; i++) s += b[i / 2];  // conditional: s and b do not overlap
      for (int i = 0; i < n; i++)  // conditional: s and b do not overlap
        for (int j = 0; j < m; j++) s += b[j];
      for (int i = 0; i < n; i++)  // parallel
        for (int j = 0; j < m; j++) b[i * m + j] *= s;
    }`,
  ));

test('a local that has not escaped is out of reach, and an escaped one only of older pointers', () =>
  checkLoops(
    'c',
    `
    double *found(void), *kept;
    void f(double *old) {
      double quiet[50], lent[50], *p = found();
      kept = lent;
      for (int i = 1; i < 50; i++) quiet[i] = p[i - 1]; // parallel
      for (int i = 1; i < 50; i++) lent[i] = old[i - 1]; // parallel
      for (int i = 1; i < 50; i++) lent[i] = p[i - 1]; // conditional: lent and p do not overlap
    }`,
  ));

test('a copy of a record shares the targets of its pointers', () =>
  checkLoops(
    'c',
    `
    #include <stdlib.h>
    struct Field { double *v, *w; };
    double other[50];
    void f(void) {
      struct Field old, new;
      old.v = malloc(400);
      old.w = malloc(400);
      for (int i = 1; i < 50; i++) old.w[i] = old.v[i - 1]; // parallel
      new = old;
      for (int i = 1; i < 50; i++) new.v[i] = old.v[i - 1]; // carried: flow new.v
    }
    void given(struct Field s) {
      s.v = malloc(400);
      for (int i = 1; i < 50; i++) s.w[i] = other[i - 1]; // conditional
    }`,
  ));

test('restrict promises nothing after its function or block has ended', () =>
  checkLoops(
    'c',
    `
    int gap, b[100];
    static void set(int *restrict p) { *p = 1; }
    static int *same(int *restrict p) { return p; }
    void stored(int *p) {
      gap = 0;
      set(p);
      for (int i = 0; i < 50; i++) b[i + gap] = b[i]; // unknown: the value of \`gap\` is not known
    }
    void returned(int *p) {
      int *q = same(p);
      for (int i = 1; i < 50; i++) q[i] = b[i - 1]; // conditional
    }
    void copied(int *p) {
      int *q;
      { int *restrict inner = p; q = inner; }
      for (int i = 1; i < 50; i++) q[i] = b[i - 1]; // conditional
    }`,
  ));

test('a pure function may return a pointer into its argument', () =>
  checkLoops(
    'c',
    `
    double *middle(double *);
    void f(void) {
      // tokenloop: assume pure(middle)
      double line[50], *p = middle(line);
      for (int i = 0; i < 20; i++) p[i] = line[i]; // conditional
    }`,
  ));

test('members of different names are apart, unless a union joins them', () =>
  checkLoops(
    'c',
    `
    struct Point { double x, y; };
    union Either { double x, y; };
    void f(int n, struct Point *p, struct Point *q, union Either *u, union Either *v) {
      for (int i = 1; i < n; i++) p[i].x = q[i - 1].y; // parallel
      for (int i = 1; i < n; i++) p[i].x = q[i - 1].x; // conditional
      for (int i = 1; i < n; i++) u[i].x = v[i - 1].y; // conditional
    }`,
  ));

test('an array is not its own row, unless the code makes it so', () =>
  checkLoops(
    'js',
    `
    function rows(a, i, n) {
      for (let j = 0; j < n; j++) a[i][j] = 0; // parallel
    }
    function members(p, n) {
      for (let j = 0; j < n; j++) p.a[j + 1] = p.next.a[j]; // conditional
    }
    function knot(a, b, i, n) {
      a[n] = a;
      for (let j = 0; j < n; j++) a[i][j] = 0; // conditional
    }`,
  ));

test('what a wrapper of malloc returns is new, unless the wrapper keeps it', () =>
  checkLoops(
    'c',
    `
    #include <stdlib.h>
    void *last;
    static void *checked(size_t size) { void *p = malloc(size); if (!p) exit(1); return p; }
    static void *noted(size_t size) { return last = malloc(size); }
    void f(int n, double **other) {
      double *a = checked(8 * n), *b = noted(8 * n), **rows = checked(8 * n);
      for (int i = 0; i < n; i++) rows[i] = checked(8);
      for (int i = 1; i < n; i++) a[i] = other[0][i - 1]; // parallel
      for (int i = 1; i < n; i++) rows[i][0] = other[0][i - 1]; // parallel
      for (int i = 1; i < n; i++) b[i] = other[0][i - 1]; // conditional
    }`,
  ));

test('a pointer that is chosen before the loop is one of its targets throughout', () =>
  checkLoops(
    'c',
    `
    void f(int n, int c, int d, int *flag, double *x, double *y, int *k, int *m) {
      double *p = c ? x : y, *q = c ? y : x;
      for (int i = 0; i < n; i++) p[i] *= 2; // parallel
      for (int i = 0; i < n; i++) if (c > 1) x[i] = 0; else if (c < 0) y[i] = 1; // parallel
      for (int i = 0; i < n; i++) p[i] = q[i]; // conditional
      for (int i = 0; i < n; i++) (i % 2 ? x : y)[i] = i; // conditional
      for (int i = 0; i < n; i++) if (flag[i]) x[i] = 0; else y[i] = 1; // conditional
      for (int i = 0; i < n; i++) { if (c) x[i] = 0; if (d) y[i] = 1; } // conditional
      for (int i = 0; i < n; i++) if (x[0] > y[i]) x[i + 1] = 0; else y[i] = 1; // conditional
      for (int i = 0; i < n; i++) if (*flag) k[i] = 0; else m[i] = 1; // conditional
      for (int i = 0; i < n; i++) { if (c) x[i] = 0; else y[i] = 1; c = !c; } // carried
    }
    void threads(int n, double *x, double *y) {
      #pragma omp parallel
      {
        double *p = omp_get_thread_num() ? x : y;
        #pragma omp for
        for (int i = 0; i < n; i++) p[i] = i; // conditional
      }
    }
    void g(int n, int c, int *restrict out, int *gap, int *k, double *restrict a) {
      *gap = 0;
      for (int t = 0; t < 2; t++) {
        int by = *gap;
        for (int i = 0; i < n; i++) // unknown
          if (c) { k[i] = 1; a[i + by] = a[i] + 1; } else out[i] = *gap;
      }
    }`,
  ));

test('a fact may name the places that the pointers were taken from, unless they may have traded them', () =>
  checkLoops(
    'c',
    `
    double *u, *v, *get(void);
    void unseen(void);
    void together(int n) {
      double *p = u, *q = v;
      unseen();
      // tokenloop: assume no-overlap(u, v)
      for (int i = 0; i < n; i++) p[i] = q[i + 1]; // parallel
    }
    void apart(int n) {
      double *p = u;
      unseen();
      // tokenloop: assume no-overlap(u, v)
      for (int i = 0; i < n; i++) p[i] = v[i + 1]; // conditional: p and v do not overlap
    }
    void setAgain(int n) {
      double *p = u, *q = v;
      u = get();
      // tokenloop: assume no-overlap(u, v)
      for (int i = 0; i < n; i++) p[i] = q[i + 1]; // conditional: p and q do not overlap
    }
    void unnamed(int n, double **p, double *b, double *c) {
      *p = get();
      // tokenloop: assume no-overlap(a pointer, b)
      for (int i = 0; i < n; i++) (*p)[i] = b[i + 1]; // parallel
      // tokenloop: assume no-overlap(a pointer, b)
      for (int i = 0; i < n; i++) c[i] = b[i + 1]; // conditional: c and b do not overlap
    }
    static void put(double **p, int i, double x) { (*p)[i] = x; }
    void nameless(int n, double **p, double *b) {
      *p = get();
      for (int i = 0; i < n; i++) put(p, i, b[i + 1]); // unknown: a store through a pointer in
    }`,
  ));

test('the elements of two casts line up only if their types do', () =>
  checkLoops(
    'c',
    `
    typedef struct { int first, second; } Pair;
    int table[64];
    void f(int n, int *p) {
      for (int i = 0; i < n; i++) { ((char *)p)[i] = 1; ((Pair *)p)[i].second = 2; } // unknown
      for (int i = 0; i < n; i++) { ((Pair *)p)[i].first = 1; ((Pair *)p)[i].second = 2; } // parallel
      for (int i = 0; i < n; i++) ((char *)p)[i] = ((const unsigned char *)p)[i] + 1; // parallel
      for (int i = 0; i < n; i++) { table[i + 2] = 1; ((Pair *)p)[i].second = 2; } // conditional
    }`,
  ));

test('elements that are moved into an optional keep their address', () =>
  checkLoops(
    'cpp',
    `
    #include <optional>
    #include <vector>
    void f(int n) {
      std::vector<int> v(64);
      int *p = v.data();
      std::optional<std::vector<int>> moved = std::move(v);
      for (int i = 0; i < n; i++) p[i] = moved.value()[i + 1]; // conditional
    }`,
  ));

test('a comma passes on an object whose class is not known', () =>
  checkLoops(
    'cpp',
    `
    #include <vector>
    struct Holder { std::vector<int> &held; };
    void f(int n, int t) {
      std::vector<int> v(64);
      decltype(auto) same = (v);
      Holder holder{(t++, same)};
      for (int i = 0; i < n; i++) v[i] = holder.held[i + 1]; // conditional
    }`,
  ));
