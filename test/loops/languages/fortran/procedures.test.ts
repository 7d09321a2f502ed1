import { describe, expect, test } from 'vitest';
import { checkLoops } from '../../check';
import { checkFortran } from './body';

const files = {
  '/project/kinds.f90': 'module kinds\n integer, parameter :: dp = kind(1d0), half = 50\nend module',
  '/project/grid.f90': `module grid
    use kinds
    implicit none
    real(dp) :: field(2 * half), hidden(9)
    integer :: calls
    private :: hidden
  contains
    subroutine clear(i)
      integer, intent(in) :: i
      field(i) = 0
    end subroutine
    subroutine counted(i)
      integer, intent(in) :: i
      call clear(i / 2)
    end subroutine
  end module`,
};

describe('modules', () => {
  test('of other files give their arrays, constants and procedures', () =>
    checkFortran(
      `subroutine s(a)
         use grid, f => field
         real :: a(9)
         do i = 1, half ! parallel
           f(i + half) = f(i)
           call clear(i)
         end do
         do i = 1, half ! carried: output field
           call counted(i)
         end do
         do i = 1, 9 ! unknown: hidden
           a(i) = hidden(i)
         end do
       end`,
      files,
    ));

  test('a missing one is named, and intrinsic ones are known', async () => {
    const { problems } = await checkLoops(
      'f90',
      `subroutine s(a)
         use, intrinsic :: iso_fortran_env
         use gone
         implicit none
         real(real64) :: a(9)
         integer :: i
         do i = 1, 9 ! unknown: the module gone
           a(i) = table(i)
         end do
         do i = 1, cells ! parallel
           a(i) = a(i) * gravity
         end do
       end`,
    );
    expect(problems).toMatchObject([{ kind: 'missing-file', line: 3 }]);
  });

  test('modules that use each other come to an end', () =>
    checkFortran(`
      module one
        use two
      end
      module two
        use one
      contains
        subroutine s(a)
          real a(9)
          do i = 1, 9 ! parallel
            a(i) = x
          end do
        end
      end`));

  test('a submodule sees its parent', () =>
    checkFortran(`
      module parent
        real, private :: w(9)
        interface
          module subroutine shift(a)
            real :: a(9)
          end subroutine
        end interface
      end module
      submodule (parent) child
      contains
        module procedure shift
          do i = 2, 9 ! carried: flow a
            a(i) = a(i - 1) + w(i)
          end do
        end procedure
      end submodule`));
});

describe('calls', () => {
  test('arguments: sections, keywords, optional ones and assumed shapes', () =>
    checkFortran(`
      module m
      contains
        subroutine fill(x, value, extra)
          real, intent(out) :: x(:)
          real, intent(in) :: value
          real, optional :: extra
          do k = 1, size(x) ! parallel
            x(k) = value
          end do
          if (present(extra)) extra = value
        end subroutine
        subroutine s(n, a, c, t)
          real :: a(n), c(n, n)
          do j = 1, n ! parallel
            call fill(c(:, j), 0.0)
          end do
          do i = 1, n ! parallel
            call fill(value=a(i), x=c(i, :))
          end do
          do i = 1, n, 2 ! parallel
            call fill(a(i:i + 1), 0.0)
          end do
          do i = 1, n, 2 ! carried: output a
            call fill(a(i:i + 2), 0.0)
          end do
          do j = 1, n ! parallel: lastprivate t
            call fill(c(:, j), 0.0, t)
          end do
        end subroutine
      end module`));

  test('an element hands over the rest of its array', () =>
    checkFortran(`
      subroutine s(n, a, z)
        real a(*)
        complex z(*)
        do i = 1, n ! carried: output a
          call pair(a(i))
        end do
        do i = 1, n, 2 ! parallel
          call pair(a(i))
        end do
        do i = 1, n ! unknown: another type
          call pair(z(i))
        end do
      end
      subroutine pair(x)
        real x(2)
        x = 0
      end`));

  test('PURE is trusted out of view, but may read what the loop writes', () =>
    checkFortran(`
      module m
        real :: table(9)
        interface
          pure real function f(x)
            real, intent(in) :: x
          end function
          elemental subroutine g(x, y)
            real, intent(in) :: x
            real, intent(out) :: y
          end subroutine
        end interface
      contains
        subroutine s(a)
          real :: a(9), t
          do i = 1, 9 ! parallel: private t
            t = 0
            call g(a(i), t)
            a(i) = f(t)
          end do
          do i = 1, 9 ! unknown: may read the module
            table(i) = f(a(i))
          end do
        end subroutine
      end module`));

  test('PURE out of view may read any shared variable, however the loop comes to write it', () =>
    checkFortran(`
      module m
        real :: table(9) = 0, plain(9)
        integer :: step
        interface
          pure real function f(x)
            real, intent(in) :: x
          end function
          elemental subroutine g(x, y)
            real, intent(in) :: x
            real, intent(out) :: y
          end subroutine
        end interface
      contains
        pure real function wrapped(x)
          real, intent(in) :: x
          wrapped = f(x)
        end function
        pure subroutine put(x, y)
          real, intent(in) :: x
          real, intent(out) :: y
          y = x
        end subroutine
        subroutine s(a, p)
          real :: a(9)
          real, pointer :: p(:)
          real, save :: own(9)
          real, allocatable :: heap(:)
          allocate (heap(9))
          do i = 1, 9 ! unknown: may read the module
            table(i) = f(a(i))
          end do
          do step = 1, 9 ! unknown: may read the module
            a(step) = f(a(step))
          end do
          do i = 1, 9 ! unknown: may read the module
            plain(i) = wrapped(a(i))
          end do
          do i = 1, 9 ! unknown: may read the module
            call put(f(a(i)), plain(i))
          end do
          do i = 1, 9 ! unknown: may read the module
            p(i) = f(a(i))
          end do
          do i = 1, 9 ! parallel
            own(i) = wrapped(table(i))
            heap(i) = f(own(i))
          end do
        end subroutine
      end module`));

  test('generic names, operators and bindings select their procedure', () =>
    checkFortran(`
      module m
        type :: counter
          integer :: n
        contains
          procedure :: bump
        end type
        integer :: last
        interface touch
          module procedure touch_real, touch_integer
        end interface
        interface operator(+)
          module procedure add
        end interface
        interface assignment(=)
          module procedure set
        end interface
      contains
        subroutine touch_real(x)
          x = 0
        end subroutine
        subroutine touch_integer(k)
          last = k
        end subroutine
        subroutine bump(self)
          class(counter) :: self
          self%n = 2 * self%n + 1
        end subroutine
        integer function add(p, q)
          type(counter), intent(in) :: p, q
          add = p%n + q%n
        end function
        subroutine set(p, k)
          type(counter), intent(out) :: p
          integer, intent(in) :: k
          last = k
        end subroutine
        subroutine s(a, cs, any)
          real :: a(9)
          type(counter) :: cs(9)
          class(counter) :: any(9)
          do i = 1, 9 ! parallel
            call touch(a(i))
            call cs(i)%bump()
            a(i) = cs(i) + cs(i)
          end do
          do i = 1, 9 ! carried: output last
            call touch(i)
          end do
          do i = 1, 9 ! carried: output last
            cs(i) = i
          end do
          do i = 1, 9 ! unknown: may override
            call any(i)%bump
          end do
        end subroutine
      end module`));

  test('SAVE, also where an initialiser or DATA implies it', () =>
    checkFortran(
      ['save w', 'real :: w = 0', 'data w /0.0/', 'real w']
        .map(
          (declaration, at) => `
            subroutine run${at}(a)
              real a(9)
              do i = 1, 9 ! ${at < 3 ? 'carried' : 'parallel'}
                call step${at}(a(i))
              end do
            end
            subroutine step${at}(x)
              ${declaration}
              w = x
              x = w * w
            end`,
        )
        .join(''),
    ));

  test('a host is followed unless its internal procedures use its variables', () =>
    checkFortran(`
      subroutine s(a)
        real :: a(9)
        do i = 1, 9 ! parallel
          a(i) = apart(a(i))
        end do
        do i = 1, 9 ! unknown: shares its variables
          a(i) = shared(a(i))
        end do
      end
      function apart(x)
        apart = twice(x)
      contains
        function twice(x)
          twice = 2 * x
        end function
      end
      function shared(x)
        shared = twice()
      contains
        function twice()
          twice = 2 * x
        end function
      end`));

  test('a callee that is handed an element may be known to keep to its column, or to step along a row', () =>
    checkFortran(`
      subroutine s(n, m, a, lda, lengths)
        real :: a(lda, *)
        integer :: lengths(n)
        do j = 1, n ! conditional: lda >= m
          call scale(m, a(1, j), 1)
        end do
        do j = 1, n ! conditional: lengths[] <= lda
          call scale(lengths(j), a(1, j), 1)
        end do
        do i = 1, m ! conditional
          call scale(n, a(i, 1), lda)
        end do
        do j = 1, n ! carried
          call scale(lda + 1, a(1, j), 1)
        end do
        do j = 1, n ! carried
          call scale(n, a(1, j), lda)
        end do
        ! tokenloop: assume in-bounds(a)
        do j = 1, n ! parallel: given in-bounds(a)
          call scale(lengths(j), a(1, j), 1)
        end do
      end
      subroutine scale(n, x, step)
        integer :: step
        real :: x(*)
        do i = 0, n - 1
          x(1 + i * step) = 2 * x(1 + i * step)
        end do
      end`));

  test('a real pointer may lead to a part of a complex number', () =>
    checkFortran(`
      subroutine s(z)
        complex, target :: z(9)
        real, pointer :: p(:)
        p => z%re
        do i = 1, 8 ! conditional
          z(i + 1) = p(i)
        end do
      end`));

  test('an empty dimension starts at 1', () =>
    checkFortran(`
      subroutine s(a, n)
        real :: a(99), empty(5:4), full(5:6)
        do i = 1, 9 ! carried: flow a, distance 4
          a(i + 5) = a(i + lbound(empty, 1))
        end do
        do i = 1, 9 ! parallel
          a(i + 5) = a(i + lbound(full, 1))
        end do
      end`));

  test("an internal procedure shares its host's variables", () =>
    checkFortran(`
      program p
        real :: a(9)
        do i = 1, 9 ! carried: flow previous
          call step(a(i))
        end do
        do i = 1, 9 ! parallel
          call clear(i)
        end do
        print *, previous
      contains
        subroutine step(x)
          x = previous
          previous = x + 1
        end subroutine
        subroutine clear(k)
          a(k) = 0
        end subroutine
      end program`));

  test('a dummy procedure is not the routine of its name, and alternate returns jump', () =>
    checkFortran(`
      subroutine s(a, f)
        real a(9)
        do i = 1, 9 ! unknown: chosen while the program runs
          a(i) = f(a(i))
        end do
        do i = 1, 9 ! carried: control
          call check(a(i), *9)
        end do
9     end
      function f(x)
        f = x
      end
      subroutine check(x, *)
        if (x > 0) return 1
      end`));
});
