! Parallel loops with and without races. Hover over a DO statement to see the verdict.
module sums
  implicit none

contains

  ! All threads update one `total`. The cure is reduction(+:total).
  real function racy_sum(a) result(total)
    real, intent(in) :: a(:)
    integer :: i

    total = 0
    !$omp parallel do
    do i = 1, size(a) ! race proven: total
      total = total + a(i)
    end do
  end function

  real function safe_sum(a) result(total)
    real, intent(in) :: a(:)
    integer :: i

    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, size(a) ! race none
      total = total + a(i)
    end do
  end function

  ! The initialiser makes `square` SAVEd, so all threads share it.
  subroutine add_square(x)
    real, intent(inout) :: x
    real :: square = 0

    square = x * x
    x = x + square
  end subroutine

  subroutine add_squares(a)
    real, intent(inout) :: a(:)
    integer :: i

    !$omp parallel do
    do i = 1, size(a) ! race proven: square
      call add_square(a(i))
    end do
  end subroutine

  ! DO CONCURRENT is a promise that the compiler does not check.
  subroutine shift(a)
    real, intent(inout) :: a(:)
    integer :: i

    do concurrent (i = 2:size(a)) ! race proven: a
      a(i) = a(i - 1)
    end do
  end subroutine

end module
