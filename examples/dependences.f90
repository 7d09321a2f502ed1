! Each loop is marked with its verdict. Hover over a DO statement to see why.
module stencils
  implicit none
  private
  public :: smooth, running_total, strided_update, column_norms

contains

  ! Every element depends on the old values only, which stay in another array.
  subroutine smooth(old, new)
    real, intent(in) :: old(:)
    real, intent(out) :: new(:)
    integer :: i

    do i = 2, size(old) - 1 ! parallel
      new(i) = (old(i - 1) + old(i) + old(i + 1)) / 3
    end do
  end subroutine

  ! Each iteration reads what the one before it wrote.
  subroutine running_total(a)
    real, intent(inout) :: a(:)
    integer :: i

    do i = 2, size(a) ! carried: flow a, distance 1
      a(i) = a(i) + a(i - 1)
    end do
  end subroutine

  ! With a stride of 0, all iterations would meet in one element.
  subroutine strided_update(n, x, y, stride)
    integer, intent(in) :: n, stride
    real, intent(in) :: x(n)
    real, intent(inout) :: y(*)
    integer :: i

    do i = 1, n ! conditional: stride != 0
      y(1 + (i - 1) * stride) = x(i)
    end do
  end subroutine

  ! The outer loop needs a copy of `squares` for each thread; the inner one sums into it.
  subroutine column_norms(a, norms)
    real, intent(in) :: a(:, :)
    real, intent(out) :: norms(:)
    real :: squares
    integer :: i, j

    do j = 1, size(a, 2) ! parallel: private squares
      squares = 0
      do i = 1, size(a, 1) ! parallel: reduction + squares
        squares = squares + a(i, j)**2
      end do
      norms(j) = sqrt(squares)
    end do
  end subroutine

end module
