! A product of matrices in the wrong order, and a recurrence down each column of the result.
module layers
  implicit none
contains
  subroutine multiply(n, a, b, c)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n, n), b(n, n)
    real(8), intent(out) :: c(n, n)
    integer :: i, j, k
    do i = 1, n
      do j = 1, n
        c(i, j) = 0
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine damp(n, c)
    integer, intent(in) :: n
    real(8), intent(inout) :: c(n, n)
    integer :: i, j
    do j = 1, n
      do i = 2, n
        c(i, j) = (c(i, j) + 1) / (c(i - 1, j) + 2)
      end do
    end do
  end subroutine
end module

program main
  use layers
  implicit none
  integer :: n, i, j, step
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  n = 700 + command_argument_count()
  allocate(a(n, n), b(n, n), c(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(i + j, 7)
      b(i, j) = mod(i * j, 5)
    end do
  end do
  call multiply(n, a, b, c)
  do step = 1, 100
    call damp(n, c)
  end do
  print '(es14.6)', sum(c)
end program
