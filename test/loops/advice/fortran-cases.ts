// What `--fix` does to Fortran. Each case defines `f(n, a, b, r)`, for 0 <= n <= 64; `not fixed:` marks a refusal.

const free = (body: string, inside = '') =>
  ` subroutine f(n, a, b, r)\n   integer :: n, a(200), b(200), r, i, j, k, t${body}${inside}\n end subroutine`;

export const FREE_FORM_CASES = {
  'operators are spelled for their types': free(`
   integer :: low, bits, flips
   logical :: every, some
   low = 99; bits = -1; flips = 0; every = .true.; some = .false.
+  !$omp parallel do private(t) reduction(min:low) reduction(iand:bits) reduction(ieor:flips) &
+  !$omp& reduction(.and.:every) reduction(.or.:some)
   rows: do i = 1, n
     t = a(i) + 1
     low = min(low, t)
     bits = iand(bits, t)
     flips = ieor(flips, t)
     every = every .and. t > 1
     some = some .or. t > 5
   end do rows
   r = low + bits + flips + merge(100, 0, every) + merge(1000, 0, some)`),
  'inductions, last values and work arrays': free(`
   integer :: inc, w(2)
   k = 1; t = 7; inc = mod(n, 3)
+  !$omp parallel do private(w) firstprivate(t) lastprivate(t) linear(k:inc + 1)
   do i = n, 1, -1
     w(1) = a(i)
     t = w(1) + k
     b(i) = t
     k = k + inc + 1
   end do
   r = k * 100 + t`),
  'an element accumulates only if the whole array can': free(`
   integer :: sums(2), max
   type tally
     integer :: total
   end type
   type(tally) :: s
   sums = 1; s%total = 0; max = 0
+  !$omp parallel do reduction(+:sums)
   do i = 1, n
     sums(2) = sums(2) + a(i)
   end do
   do i = 1, n ! not fixed: cannot be listed
     b(1) = b(1) + a(i)
   end do
   do i = 1, n ! not fixed: cannot be listed
     s%total = s%total + a(i)
   end do
   do i = 1, n ! not fixed: hides the intrinsic
     if (a(i) > max) max = a(i)
   end do
   r = sums(2) + s%total + max`),
  'some variables and places take no directive': free(
    `
   namelist /settings/ t
   do i = 1, n ! not fixed: namelist
     t = a(i)
     b(i) = t
   end do
   r = 0; do i = 1, n; a(i) = a(i) + 1; end do ! not fixed: does not start its line
   !GCC$ unroll 2
   do i = 1, n ! not fixed: Another directive
     a(i) = a(i) + 2
   end do
   do j = 1, n ! not fixed: is read after the loop
     a(j) = a(j) + 3
   end do
   r = j
   call add(n, a)
   call clear(n, b)`,
    `
 contains
   subroutine add(m, x, total)
     integer :: m, x(*), l
     integer, optional :: total
     do l = 1, m ! not fixed: may be absent
       if (present(total)) total = total + x(l)
     end do
   end subroutine
   pure subroutine clear(m, x)
     integer, intent(in) :: m
     integer, intent(inout) :: x(*)
     integer :: l
     do l = 2, m ! not fixed: PURE
       x(l) = 0
     end do
   end subroutine`,
  ),
  'a directive is repaired across its lines': free(`
   r = 0
-  !$omp parallel do shared(a, t, &
-  !$omp&   r, n) ! squares
+  !$omp parallel do shared(a, &
+  !$omp&   n) private(t) reduction(+:r) ! squares
   do i = 1, n
     t = a(i)
     r = r + t * t
   end do
   !$omp end parallel do
   !$omp parallel
   !$omp do
   do i = 1, n
     a(i) = i
   end do
-  !$omp end do nowait
+  !$omp end do
   !$omp do
   do i = 1, n
     b(i) = a(i + 1)
   end do
   !$omp end parallel`),
};

const fixed = (body: string) =>
  `       SUBROUTINE F(N, A, B, R)\n       INTEGER N, A(*), B(*), R, I, J, T${body}\n       END`;

export const FIXED_FORM_CASES = {
  'the sentinel is in column 1, and nothing passes column 72': fixed(`
       INTEGER LARGEST, SMALLEST, TEMPORARY
       R = 0
       LARGEST = 0
       SMALLEST = 9
+!$OMP PARALLEL DO PRIVATE(T, J, TEMPORARY) REDUCTION(+:R)
+!$OMP& REDUCTION(MAX:LARGEST) REDUCTION(MIN:SMALLEST)
       DO 10 I = 1, N
          T = A(I)
          DO 10 J = 1, N
             TEMPORARY = T * B(J)
             R = R + TEMPORARY
             LARGEST = MAX(LARGEST, TEMPORARY)
             SMALLEST = MIN(SMALLEST, TEMPORARY)
    10 CONTINUE
    20 DO 30 I = 1, N ! not fixed: has a label
          A(I) = A(I) + 1
    30 CONTINUE
       IF (A(1) .LT. 9 .AND. N .GT. 0) GO TO 20
       R = R + LARGEST + SMALLEST`),
  'a repair continues a line that is full, or numbered': fixed(`
       R = 0
 C$OMP PARALLEL DO SCHEDULE(STATIC) SHARED(A, B, N) IF(N .GT. 1)
+C$OMP& REDUCTION(+:R)
       DO 10 I = 1, N
          R = R + A(I)
    10 CONTINUE
 C$OMP PARALLEL DO                                                       SEQ00010
+C$OMP& PRIVATE(T)
       DO 20 I = 1, N
          T = A(I)
          B(I) = T
    20 CONTINUE`),
};
