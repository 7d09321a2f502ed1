module m
  use iso_fortran_env, only: dp => real64
  type :: t
    real(dp), allocatable :: v(:)
    class(t), pointer :: next => null()
  contains
    procedure :: add
    generic :: operator(+) => add
  end type
  enum, bind(c)
    enumerator :: lo = 1, hi
  end enum
  interface g
    pure subroutine e(x)
      real, intent(out) :: x(:)
    end subroutine
  end interface
contains
  elemental integer function add(a, b) result(k)
    class(t), intent(in) :: a, b
    k = size(a%v) + ubound(b%v, dim=1)
  end function
  subroutine s(p, c, o)
    class(t), target :: p(0:)
    real :: c(:, :)
    logical, optional :: o
    top: do concurrent (i=lo:hi, j=1:2, i > j) local(x)
      call g(c(i, :))
      if (present(o)) cycle top
    end do top
    !$omp parallel
    !$omp do collapse(1) &
    !$omp& schedule(static, hi)
    do i = 1, p(0) + p(1)
      associate (w => p(i)%v(2:))
        where (w > 0)
          w = [(k, k=1, 3)]
        elsewhere
          w(1:2) = 0
        end where
      end associate
    end do
    !$omp end do nowait
    !$omp end parallel
    do while (x < 1)
      select type (q => p(1)%next)
      type is (t)
        allocate (real(dp) :: q%v(9))
      end select
      block
        real :: z(i)
        forall (k=1:i) z(k) = sum(c, mask=c > k)
      end block
      p(1)%next => p(2); x = 1
    end do
  end subroutine
end module
