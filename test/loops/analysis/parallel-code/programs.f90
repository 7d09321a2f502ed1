module st
  use omp_lib
  implicit none
  real :: a(1000), b(1000), m(100,100), s
  real, allocatable :: w(:)
  !$omp threadprivate(w)
  type :: grid
    real, allocatable :: u(:,:), v(:,:)
    real :: t
  end type
  integer(omp_lock_kind) :: lck
contains
subroutine tp(n) ! none
  integer :: n, i
  !$omp parallel do
  do i = 1, n
    w(1) = a(i); b(i) = w(1)
  end do
end
subroutine alloc_private(n) ! none
  integer :: n, i
  real, allocatable :: t(:)
  !$omp parallel private(t)
  allocate(t(n))
  !$omp do
  do i = 1, n
    t = a(i); b(i) = sum(t)
  end do
  deallocate(t)
  !$omp end parallel
end
subroutine comps(g, n) ! none
  type(grid) :: g
  integer :: n, i, j
  !$omp parallel do collapse(2)
  do j = 2, n; do i = 2, n
    g%v(i,j) = g%u(i-1,j) + g%u(i,j-1)
  end do; end do
end
subroutine comp_temp(g, n) ! proven
  type(grid) :: g
  integer :: n, i
  !$omp parallel do
  do i = 2, n
    g%t = a(i); b(i) = g%t
  end do
end
subroutine ws_shift(n) ! none
  integer :: n
  !$omp parallel workshare
  a(2:n) = a(1:n-1)
  s = sum(a)
  where (a > 0) b = a
  forall (integer :: i = 1:n) b(i) = b(n+1-i)
  !$omp end parallel workshare
end
subroutine arr_red(n) ! none
  integer :: n, i
  real :: h(10)
  h = 0
  !$omp parallel do reduction(+:h)
  do i = 1, n
    h(mod(i,10)+1) = h(mod(i,10)+1) + 1
  end do
end
subroutine internal_io(n) ! proven
  integer :: n, i
  character(20) :: name
  !$omp parallel do
  do i = 1, n
    write(name, '(i0)') i
    print *, name
  end do
end
subroutine rnd(n) ! not proven
  integer :: n, i
  real :: r
  !$omp parallel do private(r)
  do i = 1, n
    call random_number(r); a(i) = r
  end do
end
subroutine tl(n) ! not proven
  integer :: n, i
  !$omp parallel do
  do i = 1, n
    do while (.not. omp_test_lock(lck))
    end do
    s = s + 1
    call omp_unset_lock(lck)
  end do
end
recursive integer function fib(n) result(r) ! none
  integer :: n, x, y
  if (n < 2) then
    r = n
  else
    !$omp task shared(x)
    x = fib(n-1)
    !$omp end task
    !$omp task shared(y)
    y = fib(n-2)
    !$omp end task
    !$omp taskwait
    r = x + y
  end if
end
subroutine assumed(n) ! none
  integer :: n, i
  !$omp assume holds(n > 0)
  !$omp simd
  do i = 1, n
    a(i) = b(i)
  end do
  !$omp end assume
end
subroutine dc_local_arr(n) ! none
  integer :: n, i
  real :: t(3)
  do concurrent (i = 1:n) local(t)
    t = a(i); b(i) = sum(t)
  end do
end
subroutine dc_two(n) ! proven
  integer :: n, i, j
  do concurrent (i = 1:n, j = 1:n)
    a(i) = a(i) + m(i,j)
  end do
end
subroutine dc_reduce_wrong(n) ! wrong-clause
  integer :: n, i
  do concurrent (i = 1:n) reduce(+:s)
    s = s * a(i)
  end do
end
subroutine ptr_private(n) ! none
  integer :: n, j
  real, target, save :: q(100,100)
  real, pointer :: p(:)
  !$omp parallel do private(p)
  do j = 1, n
    p => q(:,j); p = 0
  end do
end
subroutine ptr_shared(n) ! proven
  integer :: n, j
  real, target, save :: q(100,100)
  real, pointer :: p(:)
  !$omp parallel do
  do j = 1, n
    p => q(:,j); p = 0
  end do
end
subroutine cond_comp(n) ! none
  integer :: n, id
  id = 1
  !$omp parallel firstprivate(id)
  !$ id = omp_get_thread_num() + 1
  a(id) = 0
  !$omp end parallel
end
subroutine end_nowait(n) ! proven
  integer :: n, i
  !$omp parallel
  !$omp single
  s = 1
  !$omp end single nowait
  !$omp do
  do i = 1, n
    a(i) = s
  end do
  !$omp end parallel
end
subroutine acc_k(n) ! proven
  integer :: n, i
  !$acc kernels
  !$acc loop independent
  do i = 2, n
    a(i) = a(i-1)
  end do
  !$acc end kernels
end
subroutine acc_sum(n) ! race
  integer :: n, i
  !$acc parallel loop copy(s)
  do i = 2, n
    s = s + a(i)
  end do
end
subroutine acc_arr(n) ! proven
  integer :: n, i
  real :: t(3)
  !$acc parallel loop
  do i = 2, n
    t(1) = a(i); b(i) = t(1)
  end do
end
subroutine strict_block(n) ! proven
  integer :: n
  !$omp parallel
  block
    s = s + n
  end block
end
subroutine cap(n) ! none
  integer :: n, i, k, me
  k = 0
  !$omp parallel do private(me)
  do i = 1, n
    !$omp atomic capture
    k = k + 1
    me = k
    !$omp end atomic
    a(me) = i
  end do
end
subroutine to_only(n) ! wrong-clause
  integer :: n, i
  !$omp target teams distribute parallel do map(to: a)
  do i = 1, n
    a(i) = i
  end do
  s = a(1)
end
subroutine to_only_out(n, x) ! wrong-clause
  integer :: n, i
  real, intent(out) :: x(n)
  !$omp target teams distribute parallel do map(to: x)
  do i = 1, n
    x(i) = i
  end do
end
subroutine conv(n) ! none
  integer :: n, i, it
  !$omp parallel private(it)
  do it = 1, 100
    !$omp single
    s = 0
    !$omp end single
    !$omp do reduction(max:s)
    do i = 1, n
      s = max(s, a(i))
    end do
    if (s < 1e-6) exit
    !$omp barrier
  end do
  !$omp end parallel
end
subroutine implied(n) ! none
  integer :: n, i, k
  !$omp parallel do
  do i = 1, n
    m(1:3, i) = [(real(k), k = 1, 3)]
    write(*,*) (m(k,i), k = 1, 3)
  end do
end
subroutine string_mode(n, x) ! not proven
  integer :: n, i
  character :: x
  !$omp parallel
  if (x == 'a') then
    !$omp do
    do i = 1, n
      a(i) = 1
    end do
    !$omp end do nowait
  end if
  if (x == 'b') then
    !$omp do
    do i = 1, n
      a(n+1-i) = 2
    end do
    !$omp end do nowait
  end if
  !$omp end parallel
end
subroutine real_mode(n, x) ! not proven
  integer :: n, i
  real :: x
  !$omp parallel do
  do i = 2, n
    if (x > 0.0) a(i) = 1
    if (x <= 0.0) b(i) = a(i-1)
  end do
end
subroutine private_array(n) ! uninitialised-private
  integer :: n, i
  real :: c(3)
  c = 2
  !$omp parallel do private(c)
  do i = 1, n
    a(i) = c(1)
  end do
end
subroutine flag_as_and(n, found) ! wrong-clause
  integer :: n, i
  logical :: found
  !$omp parallel do reduction(.and.:found)
  do i = 1, n
    if (a(i) > 0) found = .true.
  end do
end
subroutine setn(n) ! none
  integer :: n, i
  call omp_set_num_threads(4)
  !$omp parallel
  do i = omp_get_thread_num() + 1, n, 4
    a(i) = 0
  end do
  !$omp end parallel
end
subroutine last_index(n) ! none
  integer :: n, i
  !$omp parallel
  !$omp do lastprivate(i)
  do i = 1, n - 1
    a(i) = b(i) + b(i+1)
  end do
  !$omp end parallel
  a(i) = b(i)
end
end module
