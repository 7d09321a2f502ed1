import { expect, test } from 'vitest';
import { checkLoops } from '../check';

test('working space that a value passes through is no scratch', () =>
  checkLoops(
    'c',
    `
    static double row[100], kept[100];
    double peek(void) { return kept[3]; }
    void f(int n, int m, const int *restrict len, double (*restrict a)[100]) {
      for (int j = 0; j < n; j++) { // parallel: private row
        for (int i = 0; i < m; i++) row[i] = a[j][i];
        for (int i = 0; i < m; i++) a[j][i] = row[m - 1 - i];
      }
      for (int j = 0; j < n; j++) { // carried
        for (int i = 0; i < m; i++) kept[i] = a[j][i];
        for (int i = 0; i < m; i++) a[j][i] = kept[m - 1 - i];
      }
    }
    void g(int n, const int *restrict len, double (*restrict a)[100]) {
      double t[100] = {0};
      for (int j = 0; j < n; j++) { // carried: flow t
        for (int i = 0; i < len[j]; i++) t[i] = a[j][i];
        a[j][0] = t[5];
      }
      for (int j = 0; j < n; j++) { // carried: flow t
        if (len[j]) t[0] = a[j][0];
        a[j][1] = t[0];
      }
    }`,
  ));

test('working space that a callee names must be threadprivate', () =>
  checkLoops(
    'c',
    `
    static double work[4];
    static void load(const double *from) { for (int i = 0; i < 4; i++) work[i] = from[i]; }
    void f(int n, double (*restrict a)[4]) {
      for (int j = 0; j < n; j++) { // parallel: threadprivate work
        load(a[j]);
        a[j][0] = work[3];
      }
    }`,
  ));

test('arrays and flags are reductions only while nothing looks at the partial results', () =>
  checkLoops(
    'c',
    `
    int f(int n, const int *restrict key, int *restrict rank) {
      int h[64] = {0}, found = 0, code = 7;
      for (int i = 0; i < n; i++) h[key[i]]++; // parallel: reduction + h
      for (int i = 0; i < n; i++) rank[i] = h[key[i]]++; // conditional
      for (int i = 0; i < n; i++) { h[key[i]] += 2; h[key[i] / 2] *= 3; } // carried
      for (int i = 0; i < n; i++) if (key[i] < 0) found = 1; // parallel: reduction || found
      for (int i = 0; i < n; i++) if (key[i] < 0) code = 1; // carried
      return h[0] + found + code;
    }`,
  ));

test('an assertion counts only where it has been passed', () =>
  checkLoops(
    'c',
    `
    #include <assert.h>
    void f(int cells, int check, const int *restrict count, double *restrict v) {
      for (int c = 0; c < cells; c++) { // conditional: count[] <= 64
        if (check) assert(count[c] <= 64);
        for (int i = 0; i < count[c]; i++) v[64 * c + i] += 1;
      }
      for (int c = 0; c < cells; c++) { // conditional: count[] <= 64
        assert(count[c] <= 65);
        for (int i = 0; i < count[c]; i++) v[64 * c + i] += 1;
      }
    }`,
  ));

test('conditions on overlap are grouped, and keep their pairs', async () => {
  const { loops } = await checkLoops(
    'c',
    `
    void f(int n, double *a, double *b, double *c) {
      for (int i = 0; i < n; i++) a[i] = b[i] + c[i]; // conditional
    }`,
  );
  expect(loops[0].conditions).toMatchObject([
    {
      text: 'a, b and c do not overlap',
      pairs: [
        ['a', 'b'],
        ['a', 'c'],
      ],
    },
  ]);
});

test('a flag may be tested before it is set', () =>
  checkLoops(
    'c',
    `
    int f(int n, const int *restrict a, int *restrict b) {
      int found = 0, ok = 1, seen = 0, first = 0;
      for (int i = 0; i < n; i++) if (!found && a[i] > 3) found = 1; // parallel: reduction || found
      for (int i = 0; i < n; i++) if (a[i]) { b[i] = 0; if (ok) ok = 0; } // parallel: reduction && ok
      for (int i = 0; i < n; i++) if (seen && a[i]) seen = 1; else if (a[i] > 9) seen = !seen; // carried
      for (int i = 0; i < n; i++) if (!first) { first = 1; b[i] = 1; } // carried
      return found + ok + seen + first;
    }`,
  ));

test('a call that clears an array as one long row sets all of it', () =>
  checkLoops(
    'f90',
    `
    subroutine clear(x, n)
      real x(n)
      do i = 1, n
        x(i) = 0
      end do
    end
    subroutine f(a)
      real a(3, 99), t(3, 4)
      do j = 1, 99 ! parallel: lastprivate t
        call clear(t, 12)
        t(2, 3) = t(2, 3) + a(1, j)
        a(:, j) = t(:, 3)
      end do
      do j = 1, 99 ! carried
        call clear(t, 7)
        t(2, 3) = t(2, 3) + a(1, j)
        a(:, j) = t(:, 3)
      end do
    end`,
  ));

test('updates that a leading dimension keeps apart are no reduction', () =>
  checkLoops(
    'f90',
    `
    subroutine f(a, lda, m)
      real a(9999)
      do j = 0, 9 ! conditional: lda >= m
        do i = 1, m
          a(i + j * lda) = 2 * a(i + j * lda)
        end do
      end do
    end`,
  ));

test('a callee that is handed one block of an array stays in that block', () =>
  checkLoops(
    'f90',
    `
    subroutine add(block, s)
      real block(2, 2)
      s = block(1, 1) + block(2, 1) + block(1, 2) + block(2, 2)
    end
    subroutine whole(a)
      real a(99), t(2, 2, 3)
      do j = 1, 99 ! parallel: private t
        t(:, :, 2) = a(j)
        call add(t(1, 1, 2), a(j))
      end do
    end
    subroutine shifted(a)
      real a(99), t(2, 2, 3)
      do j = 1, 99 ! carried: flow t
        t(:, :, 2) = a(j)
        call add(t(2, 1, 2), a(j))
        t(1, 1, 3) = a(j)
      end do
    end`,
  ));

test('like terms cancel in a condition', () =>
  checkLoops(
    'c',
    `
    void f(double *a, int low, int n) {
      for (int j = 0; j < 99; j++) // conditional: low >= -4
        for (int i = low; i <= n; i++) a[j * (n + 5) + i] = 0;
    }`,
  ));

test('a private container would be empty, so it is copied, and it cannot be threadprivate', () =>
  checkLoops(
    'cpp',
    `
    #include <vector>
    struct Work { std::vector<double> v; };
    double b[100];
    static std::vector<double> shared;
    static double load(int j) { shared[0] = j; return shared[0]; }
    void f() {
      std::vector<double> t(8);
      Work w{t};
      shared.assign(4, 0);
      for (int j = 0; j < 100; j++) { t[0] = j; b[j] = t[0]; } // parallel: firstprivate t
      for (int j = 0; j < 100; j++) { w.v[0] = j; b[j] = w.v[0]; } // parallel: firstprivate w
      for (int j = 0; j < 100; j++) b[j] = load(j); // carried
    }`,
  ));

test('an allocatable is not allocated in a threadprivate copy, and a private one takes its new size with it', () =>
  checkLoops(
    'f90',
    `
    module m
      type space
        real, allocatable :: v(:)
      end type
      real, allocatable :: w(:)
      type(space) :: s
    contains
      real function viaw(j)
        w(1) = j; viaw = w(1)
      end function
      real function vias(j)
        s%v(1) = j; vias = s%v(1)
      end function
      subroutine work(b)
        real :: b(100)
        real, allocatable :: t(:), u(:)
        do j = 1, 100 ! carried
          b(j) = viaw(j)
        end do
        do j = 1, 100 ! carried
          b(j) = vias(j)
        end do
        do j = 1, 100 ! parallel: private u
          u = [1., 2.] * j; b(j) = u(1)
        end do
        do j = 1, 100 ! carried
          t = [1., 2.] * j; b(j) = t(1)
        end do
        print *, size(t)
      end subroutine
    end module
    program p
      use m
      real :: b(100)
      allocate(w(4), s%v(4))
      call work(b)
    end`,
  ));

test('a copy will not do if its size or its address is needed after the loop', () =>
  checkLoops(
    'cpp',
    `
    #include <vector>
    double b[100], *at[100];
    double sized() {
      std::vector<double> t;
      for (int j = 0; j < 100; j++) { t.assign(4, j); b[j] = t[0]; } // carried
      t[0] = 1;
      return t[0];
    }
    double addressed() {
      double x;
      for (int j = 0; j < 100; j++) { x = j; b[j] = x; at[j] = &x; } // carried
      return *at[3];
    }`,
  ));

test.each([
  ['t = [1., 2., 3.] * j', 't(:) = 1; b(1) = sum(t)', true],
  ['t = [1., 2., 3.] * j', 'deallocate(t)', false],
  ['t(:) = j', 't(:) = 1; b(1) = sum(t)', false],
  ['t = j', 't(:) = 1; b(1) = sum(t)', false],
])('`%s` and later `%s` guess that an allocatable keeps its size: %s', async (inside, after, guesses) => {
  const { loops } = await checkLoops(
    'f90',
    `
    subroutine work(b)
      real :: b(100)
      real, allocatable :: t(:)
      allocate(t(2))
      do j = 1, 100 ! parallel
        ${inside}; b(j) = t(1)
      end do
      ${after}
    end subroutine`,
  );
  expect(loops[0].reason.includes('guess: the loop leaves `t` with the size that it had')).toBe(guesses);
});

test.each([
  ['W(int n = 0) {}', 'parallel: private w'],
  ['W(int) {}', 'parallel: firstprivate w'],
  ['W() = delete; W(int) {}', 'parallel: firstprivate w'],
  ['W(int) {} Sized part{1}; W() = default;', 'parallel: private w'],
  ['W(int) : part(1) {} Sized part; W() = default;', 'parallel: firstprivate w'],
  ['W() {} W(int) {} W(const W &) = delete;', 'parallel: private w'],
  ['W(int) {} W(const W &) = delete;', 'carried'],
  ['W(int) {} W(W &&) = default;', 'carried'],
  ['W(int) {} private: W(const W &);', 'carried'],
  ['W(int) {} std::unique_ptr<int> owned;', 'carried'],
  ['W(int) {} std::mutex lock;', 'carried'],
])('a clause needs its constructor: with `%s` the loop is %s', (members, expected) =>
  checkLoops(
    'cpp',
    `
    #include <memory>
    #include <mutex>
    struct Sized { Sized(int) {} };
    struct W { double v[2]; ${members} };
    double b[100];
    void f() {
      W w(1);
      for (int j = 0; j < 100; j++) { w.v[0] = j; b[j] = w.v[0]; } // ${expected}
    }`,
  ),
);

test('a pointer that outlives the loop must not be left pointing into a copy', () =>
  checkLoops(
    'c',
    `
    double b[100], *kept;
    double array(int k) {
      double t[2], *p = b;
      for (int j = 0; j < 100; j++) { t[0] = j; t[1] = j; b[j] = t[0]; p = t; } // carried
      return p[k];
    }
    double scalar(void) {
      double x, *p = b;
      for (int j = 0; j < 100; j++) { x = j; b[j] = x; p = &x; } // carried
      return *p;
    }
    void global(void) {
      static double t[2];
      for (int j = 0; j < 100; j++) { t[0] = j; b[j] = t[0]; kept = &t[1]; } // carried
    }
    void dying(void) {
      double t[2], *p;
      for (int j = 0; j < 100; j++) { p = t; p[0] = j; b[j] = t[0]; } // parallel: private p
    }`,
  ));
