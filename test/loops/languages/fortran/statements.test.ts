import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkLoops } from '../../check';
import { checkBody } from './body';

describe('loops and jumps', () => {
  test('labelled loops may share their last statement', () =>
    checkBody(`
      do 10 j = 1, n ! parallel: private i
        if (j == 3) goto 10
        do 10 i = 2, n ! carried: flow c
          if (i == 5) goto 10
10    c(i, j) = c(i - 1, j)`));

  test('GOTO, in all its forms', () =>
    checkBody(`
      do 10 i = 1, n ! parallel: private t
        if (a(i)) 1, 2, 2
1       t = 1
        goto (3, 10), k
2       t = 2
3       a(i) = t
10    continue
      do 20 i = 1, n ! carried: control
        if (a(i) > 0) go to 30
        a(i) = 1
20    end do
30    assign 40 to m
      do i = 1, n ! carried: control
        a(i) = 0
        if (b(i) > 0) goto m, (40)
      end do
40    continue`));

  test('DO WHILE, and a DO that only EXIT ends', () =>
    checkBody(`
      i = 1
      do while (i <= n) ! carried: flow a, distance 1
        a(i + 1) = a(i)
        i = i + 1
      end do
      do ! carried: control
        if (a(i) > 0) exit
        i = i + 1
      end do`));

  test('bounds are read once, and a real index is counted', () =>
    checkBody(`
      do i = n, 1, -2 ! parallel
        a(i) = a(i - 1)
      end do
      do x = 0.5, 9.5 ! parallel: reduction + t
        t = t + x
      end do`));

  test('SELECT CASE runs one branch', () =>
    checkBody(`
      do i = 1, n ! parallel: private t
        select case (i)
        case default
          t = 0
        case (1, 3:5)
          t = 1
        case (9:)
          t = 2
        end select
        a(i) = t
      end do
      do i = 1, n ! parallel
        select case (i)
        case (4)
          b(1) = 0
        end select
      end do`));

  test('a long chain of ELSE IF', () =>
    checkBody(`
      do i = 1, n ! parallel: private t
        if (i == 0) then
          t = 0
          ${Array.from({ length: 12 }, (_, at) => `else if (k == ${at}) then; t = 1`).join('\n')}
        else
          t = 2
        end if
        a(i) = t
      end do`));

  test('BLOCK has its own names, and EXIT may leave it', () =>
    checkBody(`
      do i = 1, n ! parallel
        inner: block
          real :: t, w(k)
          t = a(i)
          if (t > 0) exit inner
          w(1) = t
          a(i) = w(1)
        end block inner
      end do`));

  test('ASSOCIATE fixes its subscripts on entry', () =>
    checkBody(`
      do j = 1, n ! parallel
        associate (column => c(:, j), next => j + 1)
          do i = 2, n ! carried: flow column, distance 0 1
            column(i) = column(i - 1) + next
          end do
        end associate
      end do
      do i = 1, n ! carried: output x
        k = 1
        associate (x => a(k))
          k = i
          x = b(k)
        end associate
      end do`));

  test('input, output and STOP', () =>
    checkBody(
      `do i = 1, n ! carried
         print '(f8.2)', (c(k, i), k = 1, n)
       end do
       do i = 1, n ! parallel: private line, private t
         write (line, '(i4)') i
         read (line, *) t
         a(i) = t
       end do
       do i = 1, n ! carried: control
         if (a(i) < 0) error stop 'negative'
       end do
       do i = 1, n ! carried
         call random_number(a(i))
       end do`,
      'character(len=20) :: line',
    ));
});

describe('arrays', () => {
  test('sections', () =>
    checkBody(`
      do j = 1, n ! parallel
        c(:, j) = c(n:1:-1, j) + sum(b)
      end do
      do j = 2, n ! carried: flow c, distance 1
        c(2:, j) = c(:n - 1, j - 1)
      end do
      do i = 1, n, 4 ! parallel
        a(i:i + 3) = 0
      end do
      do i = 1, n, 4 ! carried: output a
        a(i:i + 4) = 0
      end do
      do i = 1, n ! carried: flow a
        a(i) = maxval(a)
      end do
      do i = 1, n ! parallel
        a(i) = size(a) + lbound(a, 1)
      end do`));

  test('a work array is private only if it is set before it is read', () =>
    checkBody(
      `do j = 1, n ! parallel: private w
         w = c(1:9, j)
         c(1:9, j) = w(9:1:-1)
       end do
       do j = 1, n ! carried: flow v
         where (c(1:9, j) > 0) v = 1
         c(1:9, j) = v
       end do
       do j = 1, n ! carried: flow u
         u(1) = 0
         forall (k = 2:9) u(k) = u(k - 1) + 1
         c(1:9, j) = u
       end do`,
      'real :: u(9), v(9), w(9)',
    ));

  test.each([
    ['parallel: private t', 't = c(1:8, j); c(1:8, j) = sqrt(abs(t)) + (t * 2)', ''],
    ['carried: flow t', 't = c(1:8, j); c(1:8, j) = t / sum(t)', ''],
    ['carried: flow t', 't = c(1:8, j); c(1:8, j) = t(8:1:-1)', ''],
    ['carried: flow t', 't = c(1:8, j); c(1:8, j) = reversed', ''],
    ['carried: flow t', 't(1:8) = c(1:8, j); c(1:8, j) = t(1)', ''],
    ['carried: flow t', 't = c(1:8, j); where (t > maxval(t) / 2) c(1:8, j) = 0', ''],
    ['parallel: private t', 't = 1; elsewhere; t = 2', 'c(1:8, j) = t'],
    ['carried: flow t', 't(1:8) = 1; elsewhere; t(8:1:-1) = 2', 'c(1:8, j) = t'],
  ])('a masked store supplies only the elements under its mask: %s for %s', (verdict, masked, afterwards) =>
    checkBody(
      `do j = 1, n ! ${verdict}
         associate (reversed => t(8:1:-1))
           where (c(1:8, j) > 0)
             ${masked}
           end where
         end associate
         ${afterwards}
       end do`,
      'real :: t(8)',
    ),
  );

  test('vector subscripts may repeat', async () => {
    const { loops } = await checkBody(
      `do i = 1, n
         a(idx + i) = 0
       end do
       do i = 1, n
         a([i, i + 1]) = 0
       end do
       do j = 1, n ! parallel
         c(idx, j) = 0
       end do`,
      'integer :: idx(4)',
    );
    expect(loops.slice(0, 2).map(({ verdict }) => verdict)).toEqual(['unknown', 'unknown']);
  });

  test('an array hides the intrinsic of its name', () =>
    checkBody(
      `do i = 2, 9 ! carried: flow sin
         sin(i) = sin(i - 1)
       end do
       do i = 1, n ! unknown: cos
         a(i) = cos(a(i))
       end do
       do i = 1, n ! parallel: reduction max t
         t = max(t, abs(tan(a(i))))
       end do`,
      'real :: sin(9); external cos',
    ));

  test('logical reductions', () =>
    checkBody(
      `do i = 1, n ! parallel: reduction ^ odd, reduction && every
         odd = odd .neqv. a(i) > 0
         every = every .and. a(i) > 0
       end do
       do i = 1, 2 ! parallel
         if (i == 1 .eqv. i < 2) a(i) = 0
         if (i == 1 .neqv. i < 2) a(3) = 0
       end do`,
      'logical :: odd, every',
    ));

  test('substrings', () =>
    checkBody(
      `do i = 1, 20 ! parallel
         s(i:i) = achar(iachar(s(i:i)) + 1)
       end do
       do i = 2, 20 ! carried: flow s
         s(i:i) = s(i - 1:i - 1)
       end do`,
      'character*20 s',
    ));

  test('statement functions are seen through', () =>
    checkBody(
      `do i = 1, n ! parallel
         a(twice(i)) = a(twice(i) + 1)
       end do
       do i = 2, n ! carried: flow b
         b(i) = before(i)
       end do`,
      'integer twice; twice(k) = 2 * k; before(k) = b(k - 1)',
    ));

  test('a stride is a condition', () =>
    checkBody(`
      iy = 1
      if (k < 0) iy = (-n + 1) * k + 1
      do i = 1, n ! conditional: k != 0
        a(iy) = a(iy) * 2 + b(i)
        iy = iy + k
      end do`));
});

test.each(readdirSync('examples').filter((name) => name.endsWith('.f90')))('%s says what it shows', async (name) => {
  const { problems } = await checkLoops('f90', readFileSync(`examples/${name}`, 'utf8'));
  expect(problems).toEqual([]);
});
