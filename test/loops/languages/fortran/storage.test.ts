import { describe, expect, test } from 'vitest';
import { analyse, checkLoops } from '../../check';
import { checkBody, checkFortran } from './body';

describe('COMMON and EQUIVALENCE', () => {
  test('equivalenced names overlap where their offsets say', () =>
    checkBody(
      `do i = 1, 20 ! carried: flow, distance 1
         q(i) = p(i)
       end do
       do i = 1, 20 ! parallel
         far(i) = p(i)
       end do
       do i = 1, 10 ! parallel
         wide(i) = p(2 * i) + p(2 * i - 1)
       end do
       do i = 1, 9 ! carried: anti
         wide(i) = p(2 * i + 1)
       end do
       do j = 1, 4 ! parallel
         grid(:, j) = p(10 * j)
       end do`,
      `real p(40), q(20), far(20), grid(10, 4); double precision wide(20)
       equivalence (q(1), p(2)), (p(21), far), (wide, p, grid)`,
    ));

  test('equivalenced scalars are one', () =>
    checkBody(
      `do i = 1, n ! carried
         a(i) = x
         y = b(i)
       end do`,
      'equivalence (x, y)',
    ));

  test('units that lay a block out differently still share it', () =>
    checkFortran(`
      subroutine outer
        common /block/ t, x(10), y(10)
        do i = 1, 10 ! carried: flow, distance 1
          call set(i + 11)
          x(i) = y(i)
        end do
        do i = 1, 10 ! parallel
          call set(i + 10)
          x(i) = y(i)
        end do
        do i = 1, 10 ! parallel: lastprivate t
          t = x(i)
          y(i) = t
        end do
      end
      subroutine set(k)
        common /block/ u, z(20)
        z(k) = 0
      end`));

  test('a layout that cannot be worked out is trusted only where it is the same', async () => {
    const text = (other: string) => `
      subroutine outer
        use gone, only: m
        common x(m), y(m)
        do i = 1, 10 ! ${other === 'x(m), y(m)' ? 'parallel' : 'unknown: shares its storage'}
          x(i) = y(i + 1)
        end do
      end
      subroutine other
        use gone, only: m
        common ${other}
      end`;
    await checkLoops('f90', text('x(m), y(m)'));
    await checkLoops('f90', text('z(2 * m)'));
  });
});

describe('pointers and allocatables', () => {
  test('only pointers and targets may overlap', () =>
    checkFortran(`
      subroutine s(n, p, q, t, u, plain)
        real, pointer :: p(:), q(:)
        real, target :: t(:), u(:)
        real :: plain(n)
        do i = 1, n ! conditional: p and q do not overlap
          p(i) = q(i)
        end do
        do i = 1, n ! conditional: t and u do not overlap
          t(i) = u(i)
        end do
        do i = 1, n ! parallel
          p(i) = plain(i + 1)
        end do
      end`));

  test('a pointer is followed to its target', () =>
    checkBody(
      `p => t(2:)
       do i = 1, 50 ! carried: flow p, distance 1
         p(i) = t(i)
       end do
       p => t(51:)
       do i = 1, 50 ! parallel
         p(i) = t(i)
       end do
       g => grid
       do j = 1, 9 ! parallel
         g(:, j) = grid(:, j)
       end do
       do j = 1, 9 ! parallel: private p
         p => grid(:, j)
         p = 0
       end do`,
      'real, target :: t(100), grid(9, 9); real, pointer :: p(:), g(:, :)',
    ));

  test('a pointer with bounds of its own is not taken for its target', async () => {
    const { loops } = await checkBody(
      `p(0:) => t
       do i = 1, 50
         p(i) = t(i)
       end do
       do i = 1, 50 ! parallel
         t(i) = 0
       end do`,
      'real, target :: t(100); real, pointer :: p(:)',
    );
    expect(loops[0].verdict).not.toBe('parallel');
  });

  test('allocatables are arrays of their own, whose size may change', async () => {
    const { loops } = await checkBody(
      `allocate (x(0:n), y(n, n), stat=k)
       do i = 1, n ! carried: flow x, distance 1
         x(i) = x(i - 1)
       end do
       do j = 1, size(y, 2) ! parallel
         y(:, j) = x(j)
       end do
       do i = 1, n ! parallel: private w
         allocate (w(i))
         w = 1
         a(i) = sum(w)
         deallocate (w)
       end do
       do i = 1, n
         allocate (w(n - i))
         a(i + size(w)) = 0
         deallocate (w)
       end do`,
      'real, allocatable :: x(:), y(:, :), w(:)',
    );
    expect(loops[3].verdict).not.toBe('parallel');
  });

  test('a subscript that leaves the column of an allocatable reaches the next', () =>
    checkBody(
      `allocate (y(n, n))
       do j = 2, n ! carried
         do i = 1, n
           y(i, j) = y(i - 1, j)
         end do
       end do`,
      'real, allocatable :: y(:, :)',
    ));

  test('a pointer to a section counts from 1, whatever its target does', async () => {
    const loop = (before: string) => `allocate (q(0:99)); ${before}; p => q(:)
      do i = 1, 99
        p(i) = q(i)
      end do
      do i = 1, 99 ! parallel
        p(i) = 0
      end do`;
    const { loops } = await checkBody(loop(''), 'real, pointer :: p(:), q(:)');
    expect(loops[0].verdict).toBe('carried');
    const rebased = await analyse('f90', `real, pointer :: p(:), q(:)\n${loop('p => q')}\nend`);
    expect(rebased.loops[0].verdict).not.toBe('parallel');
  });

  test('asking for a shape depends on what changes it, and on nothing else', () =>
    checkFortran(`
      module m
        type :: row
          real, allocatable :: v(:)
        end type
        type :: handle
          integer :: id
        contains
          final :: release
        end type
      contains
        subroutine clear(w)
          real, allocatable, intent(out) :: w(:)
        end subroutine
        subroutine opens
          type(handle) :: h
        end subroutine
        subroutine s(rows, w, a)
          type(row) :: rows(9)
          real, allocatable :: w(:)
          real :: a(9)
          do i = 1, 8 ! carried: anti
            rows(i)%v = [1.0]
            a(i) = size(rows(i + 1)%v)
          end do
          do i = 1, 8 ! carried: anti
            call clear(rows(i)%v)
            if (allocated(rows(i + 1)%v)) a(i) = 0
          end do
          do i = 1, 8 ! parallel
            rows(1)%v(i) = size(rows(1)%v)
            w(i) = size(w)
          end do
          do i = 1, 8 ! carried
            if (allocated(w)) a(i) = 1
            call clear(w)
          end do
          do i = 1, 8 ! unknown: runs procedures of its own
            call opens
          end do
        end subroutine
      end module`));

  test('components', () =>
    checkFortran(`
      module shapes
        type :: base
          real :: x, y
          real, allocatable :: own(:)
          real, pointer :: shared(:) => null()
        end type
        type, extends(base) :: point
          complex :: z
        end type
      contains
        subroutine s(n, p)
          type(point) :: p(n)
          do i = 2, n ! parallel
            p(i)%x = p(i - 1)%y
            p(i)%own(1) = 0
            p(i)%z%re = 1
          end do
          do i = 2, n ! carried: flow p
            p(i)%base%x = p(i - 1)%x
          end do
          do i = 1, n ! carried: flow p
            p(i)%x = sum(p%x)
          end do
          do i = 1, n ! conditional
            p(i)%shared(1) = 0
          end do
          do i = 2, n ! carried: flow p, distance 1
            p(1)%own(i) = p(1)%own(i - 1)
          end do
          do i = 1, n ! parallel
            p(i) = point(1.0, 2.0)
          end do
        end subroutine
      end module`));
});
