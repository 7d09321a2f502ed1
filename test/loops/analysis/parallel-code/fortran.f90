subroutine workshare_statements(a, b, n) ! none
  integer :: n
  real :: a(n), b(n), s
  !$omp parallel workshare
  a = b + 1
  s = sum(a)
  b = a * s
  !$omp end parallel workshare
end
subroutine workshare_nowait(a, b, n) ! proven: a
  integer :: n
  real :: a(n), b(n), mine
  !$omp parallel private(mine)
  !$omp workshare
  a = b + 1
  !$omp end workshare nowait
  mine = a(1)
  !$omp end parallel
end
subroutine array_by_all(a) ! proven: a
  real :: a(10)
  !$omp parallel
  a = 0
  !$omp end parallel
end
subroutine joined_words(a, s) ! proven: s
  real :: a(10), s
  !$omp paralleldo
  do i = 1, 10
    s = s + a(i)
  end do
  !$omp endparalleldo
end
subroutine split_words(a, s) ! none
  real :: a(10), s
  !$omp paral&
  !$omp&lel do reduc&
  !$omp&tion(+:s)
  do i = 1, 10
    s = s + a(i)
  end do
end
subroutine single_copyprivate(a) ! none
  use omp_lib
  real :: a(0:99), x
  !$omp parallel private(x)
  !$omp single
  read *, x
  !$omp end single copyprivate(x)
  a(omp_get_thread_num()) = x
  !$omp end parallel
end
subroutine columns(a, n) ! none
  use omp_lib
  integer :: n, me
  real :: a(n, *)
  !$omp parallel private(me)
  me = omp_get_thread_num() + 1
  a(:, me) = 0
  !$omp end parallel
end
subroutine implicit_external_number(a) ! none
  integer :: me, omp_get_thread_num
  real :: a(0:99)
  !$omp parallel private(me)
  me = 0
  !$ me = omp_get_thread_num()
  a(me) = 0
  !$omp end parallel
end
subroutine concurrent_value(a, last) ! lost-private: undefined
  real :: a(10), t, last
  do concurrent (i = 1:10)
    t = a(i)
    a(i) = t * t
  end do
  last = t
end
subroutine concurrent_locality(a, s) ! none
  real :: a(10), t, s
  do concurrent (i = 1:10) local(t) reduce(+:s)
    t = a(i)
    s = s + t
  end do
end
subroutine wrong_intrinsic(a, top) ! wrong-clause: reduction(max:top)
  real :: a(10), top
  !$omp parallel do reduction(min:top)
  do i = 1, 10
    top = max(top, a(i))
  end do
end
subroutine wrong_logical(a, ok) ! wrong-clause: reduction(.and.:ok)
  real :: a(10)
  logical :: ok
  !$omp parallel do reduction(.or.:ok)
  do i = 1, 10
    ok = ok .and. a(i) > 0
  end do
end
subroutine right_bits(k, mask) ! none
  integer :: k(10), mask
  !$omp parallel do reduction(ior:mask)
  do i = 1, 10
    mask = ior(mask, k(i))
  end do
end
subroutine map_from_the_start(p, n) ! none
  real, pointer :: p(:)
  !$omp target map(tofrom: p(:n))
  !$omp parallel do
  do i = 1, n
    p(i) = p(i) + 1
  end do
  !$omp end target
end
subroutine acc_shift(a) ! proven: a
  real :: a(10)
  !$acc parallel loop
  do i = 2, 10
    a(i) = a(i - 1)
  end do
end
subroutine acc_kernels_decide(a) ! none
  real :: a(10)
  !$acc kernels
  do i = 2, 10
    a(i) = a(i - 1)
  end do
  !$acc end kernels
end
subroutine tasks_in_order(x, y) ! none
  real :: x, y
  !$omp parallel
  !$omp single
  !$omp task depend(out: x)
  x = 1
  !$omp end task
  !$omp task depend(in: x)
  y = x
  !$omp end task
  !$omp end single
  !$omp end parallel
end
subroutine allocated_by_all(n) ! proven: w
  real, allocatable :: w(:)
  !$omp parallel
  allocate(w(n))
  !$omp end parallel
end
subroutine allocated_by_each(n) ! none
  real, allocatable :: w(:)
  !$omp parallel private(w)
  allocate(w(n))
  w = 0
  deallocate(w)
  !$omp end parallel
end
subroutine block_local(a) ! none
  use omp_lib
  real :: a(0:99)
  !$omp parallel
  block
    integer :: me
    me = omp_get_thread_num()
    a(me) = 1
  end block
end
program alone ! none
  integer :: x
  x = 2
  !$omp task shared(x)
  x = x + 1
  !$omp end task
  print *, x
end
subroutine fill(n, y)
  integer :: n
  real :: y(n)
  do i = 1, n
    y(i) = i
  end do
end
subroutine rows_by_their_start(z, n1, n2, n3, used) ! not proven
  integer :: used
  real :: z(n1, n2, n3)
  !$omp parallel do
  do k = 2, n3 - 1
    do j = 2, n2 - 1
      call fill(used, z(2, j, k))
    end do
  end do
end
subroutine raised_flag(a, found) ! proven: reduction(.or.:found)
  real :: a(10)
  logical :: found
  !$omp parallel do
  do i = 1, 10
    if (a(i) > 0 .and. .not. found) found = .true.
  end do
end
subroutine column_by_pointer(work, n) ! not proven
  use omp_lib
  real, target :: work(n, 0:63)
  real, pointer :: mine(:)
  !$omp parallel private(mine)
  mine => work(:, omp_get_thread_num())
  do i = 1, n
    mine(i) = 0
  end do
  !$omp end parallel
end
subroutine chunks_after_a_loop(s) ! possible: k
  integer :: i, k, s(0:24)
  do k = 1, 3
  end do
  !$omp parallel do schedule(static, k)
  do i = 0, 99
    s(i / 4) = s(i / 4) + 1
  end do
end subroutine
