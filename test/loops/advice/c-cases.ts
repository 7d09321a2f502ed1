// What `--fix` does to C and C++. Each case defines `long f(int n)`, for 0 <= n <= 64; `not fixed:` marks a refusal.

export const C_PRELUDE = ' long a[200], b[200], grid[64][64];';

/** The body of `f`, after the declarations in `outside`. */
const f = (body: string, outside = '') => `${C_PRELUDE}${outside}\n long f(int n) {${body}\n }`;

export const C_CASES = {
  'the outermost parallel loop gets every clause': f(`
   int i, j; long t, sum = 3, top = -5, mask = 0;
+  #pragma omp parallel for private(j, t) reduction(+:sum) reduction(max:top) reduction(^:mask)
   for (i = 0; i < n; i++)
     for (j = 0; j < n; j++) {
       t = a[i] * b[j];
       grid[i][j] = t;
       sum -= t;
       if (t > top) top = t;
       mask ^= t;
     }
   return sum + top + mask;`),
  'inside a carried loop, the inner one gets it': f(`
   for (int i = 1; i < n; i++)
+    #pragma omp parallel for
     for (int j = 0; j < n - 1; j++)
       grid[i][j] = grid[i - 1][j + 1] + 1;
   return 0;`),
  'a last value survives a loop with no iterations': f(`
   long t = 7, u = 8;
+  #pragma omp parallel for firstprivate(t) lastprivate(t)
   for (int i = 0; i < n; i++) { t = a[i]; b[i] = t; }
+  #pragma omp parallel for lastprivate(u)
   for (int i = 0; i < 9; i++) { u = a[i]; b[i] += u; }
   return t * 100 + u;`),
  'an index that is read afterwards needs a loop that surely runs': f(`
   int i = -1, j = -1;
   for (i = 2; i < n; i++) a[i] = 1; // not fixed: is read after the loop
   if (n > 2)
+    #pragma omp parallel for lastprivate(j)
     for (j = 2; j < n; j += 3) b[j] = 1;
   return i * 100 + j;`),
  'inductions are linear, with the step as it is written': f(
    `
   int k = 1, m = 150, stride = n % 3, saved = stride; long *p = a; unsigned gap = 1; long far = 100;
   stride = 9;
+  #pragma omp parallel for linear(m:-(saved + 1)) linear(k:STEP) linear(p)
   for (int i = 0; i < n / 2; i++) { b[k] = m; k += STEP; m -= saved + 1; *p++ = i; }
   gap += n;
   for (int i = 0; i < n; i++) { b[i] += far; far -= gap; } // not fixed: step of \`far\`
+  #pragma omp parallel for linear(k:2)
   for (int i = 0; i < n; i++) { const int hop = 2; a[i] += k; k += hop; }
   return k + m + (p - a) + stride + far;`,
    '\n #define STEP 3',
  ),
  'an element accumulates in an array section': f(
    `
   int k = n % 4;
   grid[k][2] = 0;
+  #pragma omp parallel for reduction(+:grid[k:1][2:1]) reduction(|:b[7:1])
   for (int i = 0; i < n; i++) { grid[k][2] += a[i]; b[7] |= a[i]; }
   for (int i = 1; i < n; i++) b[0] += b[i]; // not fixed: cannot be listed
   for (int i = 0; i < n; i++) stats.total += a[i]; // not fixed: cannot be listed
   for (int i = 0; i < n; i++) b[n - 1] += a[i]; // not fixed: even when the loop does not
   sum(n, b + 9, a);
   return stats.total;`,
    `
 struct { long total; } stats;
 void sum(int n, long *restrict out, const long *restrict in) {
   *out = 0;
+  #pragma omp parallel for reduction(+:out[0:1])
   for (int i = 0; i < n; i++) *out += in[i];
 }`,
  ),
  'a logical reduction takes only truth values': f(`
   int all = 1, five = 5;
+  #pragma omp parallel for reduction(&&:all)
   for (int i = 0; i < n; i++) all = a[i] > 0 && all;
   for (int i = 0; i < n; i++) five = five && a[i] > 0;
   return all + 10 * five;`),
  'a work array is private, unless it is huge': f(`
   long w[4], huge[200000];
+  #pragma omp parallel for private(w)
   for (int i = 0; i < n; i++) { w[0] = a[i]; w[1] = b[i]; a[i] = w[0] * w[1]; }
   for (int i = 0; i < n; i++) { huge[0] = a[i]; b[i] = huge[0]; } // not fixed: stack
   return 0;`),
  'a loop that does not start its line gets a line of its own': f(`
-  if (n > 9) for (int i = 0; i < n; i++) a[i] = i;
+  if (n > 9)
+  #pragma omp parallel for
+  for (int i = 0; i < n; i++) a[i] = i;
   else
+    #pragma omp parallel for
     for (int i = 0; i < n; i++) a[i] = -i;
   if (n == 5) goto done;
   b[0] = 1;
-  done: for (int i = 1; i < n; i++) b[i] = i;
+  done:
+  #pragma omp parallel for
+  for (int i = 1; i < n; i++) b[i] = i;
   return 0;`),
  'only the canonical form takes a directive': f(
    `
   int i = 0, j, first = 1;
   while (i < n) { a[i] = 1; i++; } // not fixed: needs a \`for\`
   for (i = 0, j = 1; i < n; i++) a[i] += j; // not fixed: setting one index
   for (i = 0; i < n && i < 9; i++) a[i] += 2; // not fixed: only compares
   for (i = 0; i < n; i++) { a[i] += 3; i += 1; } // not fixed: changes \`i\`
   for (i = first; i < n; i++) { first = a[i]; b[i] = first; } // not fixed: header reads \`first\`
   for (i = j++; i < n; i++) a[i] += 4; // not fixed: side effect
   for (i = 0; i < 1; i++) a[i] += 5; // not fixed: fewer than two
   for (i = 10; i < 5; i--) a[i] += 5; // not fixed: fewer than two
   EACH(k) a[k] += 6; // not fixed: inside a macro
   return j;`,
    '\n #define EACH(x) for (int x = 0; x < n; x++)',
  ),
  'no jump may leave, not even one that is never taken': f(`
   for (int i = 0; i < n; i++) { if (i < 0) break; a[i] = 1; } // not fixed: A jump leaves
   for (int i = 0; i < n; i++) { a[i] += 1; if (i == n - 1) return 1; } // not fixed: A jump leaves
+  #pragma omp parallel for
   for (int i = 0; i < n; i++) { if (a[i] > 1) continue; switch (i) { case 1: b[i] = 0; break; } }
   return 0;`),
  'other pragmas and other builds are respected': f(
    `
   #pragma GCC ivdep
   for (int i = 0; i < n; i++) a[i] += 1; // not fixed: Another pragma
   HINT
   for (int i = 0; i < n; i++) a[i] += 2; // not fixed: A macro
   for (int i = 0; i < n; i++) { // not fixed: preprocessor lines
     a[i] += 3;
 #ifdef RUNNING_TOTAL
     a[i + 1] += a[i];
 #endif
   }
   #pragma scop
+  #pragma omp parallel for
   for (int i = 0; i < n; i++) a[i] += 4;
   return 0;`,
    `
 #define HINT
 void other(int n) {
 #ifdef THREADS
   #pragma omp parallel for
 #endif
   for (int i = 0; i < n; i++) b[i] = 0; // not fixed: not part of this build
 }`,
  ),
  'threads have their own thread-local variables': f(
    `
   scale = 3;
   for (int i = 0; i < n; i++) a[i] *= scale; // not fixed: own \`scale\`
   return 0;`,
    '\n _Thread_local long scale;',
  ),
  'the address of a copy must not outlive the loop': f(`
   long t, *p = a;
   for (int i = 0; i < 8; i++) { t = a[i]; p = &t; b[i] = t; }
   return p == &t;`),
  'nothing nests, be it through a call': f(
    `
+  #pragma omp parallel for
   for (int i = 0; i < n; i++) fill(i, n);
   #pragma omp parallel default(none) shared(n, a)
   #pragma omp single
   for (int i = 0; i < n; i++) a[i] = 2; // not fixed: inside a parallel construct
   for (int i = 0; i < n; i++) // not fixed: holds a parallel construct
     #pragma omp parallel for
     for (int j = 0; j < n; j++) grid[i][j] += 1;
   return 0;`,
    `
 void fill(int i, int n) {
   for (int j = 0; j < n; j++) grid[i][j] = i - j;
 }`,
  ),
  'a long directive is continued': f(`
   long the_first_long_name = 0, the_second_long_name = 1, the_third_long_name, the_fourth_long_name;
+  #pragma omp parallel for private(the_third_long_name, the_fourth_long_name) \\
+      reduction(+:the_first_long_name) reduction(&:the_second_long_name)
   for (int i = 0; i < n; i++) {
     the_third_long_name = a[i];
     the_fourth_long_name = b[i];
     the_first_long_name += the_third_long_name;
     the_second_long_name &= the_fourth_long_name;
   }
   return the_first_long_name + the_second_long_name;`),
  'missing clauses go before a comment': f(`
   int j; long t, sum = 0;
-  #pragma omp parallel for /* rows */ // of the grid
+  #pragma omp parallel for private(j, t) reduction(+:sum) /* rows */ // of the grid
   for (int i = 0; i < n; i++)
     for (j = 0; j < n; j++) { t = grid[i][j]; sum += t * t; }
   return sum;`),
  'a variable moves out of the wrong clause': f(`
   long t, sum = 0, last = 0, scale = 3;
-  #pragma omp parallel for default(none) shared(a, t, n), shared(sum)
+  #pragma omp parallel for default(none) shared(a, n) private(t) reduction(+:sum)
   for (int i = 0; i < n; i++) { t = a[i]; sum += t; }
-  #pragma omp parallel for private(last) schedule(static)
+  #pragma omp parallel for schedule(static) firstprivate(last) lastprivate(last)
   for (int i = 0; i < n; i++) { last = a[i]; b[i] = last; }
-  #pragma omp parallel for private(scale, t)
+  #pragma omp parallel for private(t) firstprivate(scale)
   for (int i = 0; i < n; i++) { t = a[i]; b[i] += scale * t; }
   return sum + last;`),
  'a worksharing loop is repaired inside its region': f(`
   long t, sum = 0;
   #pragma omp parallel
   {
-    #pragma omp for nowait
+    #pragma omp for
     for (int i = 0; i < n; i++) a[i] = i;
-    #pragma omp for
+    #pragma omp for private(t) reduction(+:sum)
     for (int i = 0; i < n; i++) { t = a[i + 1]; sum += t; }
-    #pragma omp for nowait
+    #pragma omp for
     for (int i = 0; i < n; i++) b[i] = i;
     #pragma omp single
     a[0] = b[3];
   }
   return sum;`),
  'a loop that is ignored is left alone': f(`
   // tokenloop: ignore
   for (int i = 0; i < n; i++) a[i] = 1;
   return 0;`),
};

export const CPP_CASES = {
  'containers, iterators and references': f(
    `
   std::vector<long> v(a, a + n);
   long total = 0, &alias = b[3];
   std::complex<double> z = 0;
+  #pragma omp parallel for reduction(+:total)
   for (long &x : v) { x *= 2; total += x; }
+  #pragma omp parallel for
   for (auto it = v.begin(); it != v.end(); ++it) *it += 1;
+  #pragma omp parallel for reduction(+:alias)
   for (int i = 0; i < n; i++) alias += v[i];
   auto out = v.begin();
   for (int i = 0; i < n; i++) *out++ = i; // not fixed: only integers and C pointers
   for (int i = 0; i < n; i++) z += double(a[i]); // not fixed: class type
   auto count = [&](int m) {
+    #pragma omp parallel for reduction(+:total)
     for (int i = 0; i < m; i++) total += i;
   };
   count(n);
   Tally tally;
   tally.add(n);
   return total + long(z.real()) + tally.total + triangle(n);`,
    `
 #include <complex>
 #include <vector>
 struct Tally {
   long total = 0;
   void add(int n) {
     for (int i = 0; i < n; i++) total += i; // not fixed: not a variable
   }
 };
 constexpr int triangle(int n) {
   int sum = 0;
   for (int i = 0; i < n; i++) sum += i; // not fixed: constexpr
   return sum;
 }`,
  ),
};
