import { describe, expect, test } from 'vitest';
import type { Directive, Loop } from '../../../../server/src/loops/ir';
import { visit } from '../../../../server/src/loops/ir/traverse';
import { checkLoops } from '../../check';
import { checkBody, checkFortran } from './body';
import { readerOf } from './reader';

function nodesIn(extension: string, text: string) {
  const [loops, directives]: [Loop[], (Directive & { text: string })[]] = [[], []];
  const { routines, problems } = readerOf(extension)(text);
  for (const { routine, origin } of routines) {
    visit(routine.body, {
      statement(node) {
        if (node.kind === 'loop') loops.push(node);
        if (node.kind !== 'region') return;
        const { start, end } = node.directive.span;
        directives.push({ ...node.directive, text: text.slice(origin! + start, origin! + end) });
      },
    });
  }
  return { loops, directives, problems };
}

describe('directives', () => {
  test('continue over lines, and span all of them', () => {
    const written = '!$OMP PARALLELDO & ! why\n  !$omp& private(t) &\n  !$omp reduction(+: S)';
    const { directives } = nodesIn('f90', `  ${written} ! note\ndo i = 1, 9\nend do\n!$omp endparallel do\nend`);
    expect(directives).toMatchObject([{ text: written, constructs: ['parallel', 'for'] }]);
    expect(directives[0].clauses).toMatchObject([
      { name: 'private', variables: [{ name: 't' }] },
      { name: 'reduction', modifier: '+', variables: [{ name: 'S' }] },
    ]);
  });

  test('take the clauses of their end', () => {
    const text =
      '!$omp parallel\n!$omp single\n!$omp end single copyprivate(x)\n!$omp do\ndo i = 1, 9\nenddo\n!$omp enddo nowait\n!$omp end parallel\nend';
    const { directives, problems } = nodesIn('f90', text);
    expect(problems).toEqual([]);
    expect(directives.map(({ clauses }) => clauses.map(({ name }) => name))).toEqual([[], ['copyprivate'], ['nowait']]);
  });

  test('the first section needs no directive', () => {
    const { directives } = nodesIn(
      'f90',
      '!$omp parallel sections\nx = 1\n!$omp section\ny = 1\n!$omp end parallel sections\nend',
    );
    expect(directives.map(({ constructs }) => constructs.join(' '))).toEqual([
      'parallel sections',
      'section',
      'section',
    ]);
  });

  test('in fixed form, with conditional lines', () =>
    checkLoops(
      'f',
      `      SUBROUTINE S(A, B)
      REAL A(99), B(0:99)
C$OMP PARALLEL DO
*$OMP&PRIVATE(T, ID)
      DO 10 I = 1, 99 ! race none
         ID = 0
C$       ID = OMP_GET_THREAD_NUM()
         T = A(I)
   10 B(ID) = T
c$omp parallel do
      DO 20 I = 1, 99 ! race proven: T
         T = A(I)
   20 B(I) = T
      END`,
    ));
});

describe('races', () => {
  test('inner indices are private, and atomic, critical and locks exclude', () =>
    checkBody(`
      !$omp parallel do
      do j = 1, n ! race none
        do i = 1, n
          c(i, j) = 0
        end do
        !$omp atomic
        t = t + 1
        !$omp atomic capture
        m = m + 1
        c(1, j) = m
        !$omp end atomic
        !$omp critical (one)
        u = u * 2 + 1
        !$omp end critical (one)
        call omp_set_lock(lock)
        v = v * 2 + 1
        call omp_unset_lock(lock)
      end do`));

  test('threadprivate, also of a COMMON block', () =>
    checkFortran(`
      subroutine s(a)
        real a(9)
        real, save :: u
        common /mine/ t
        common /ours/ v
        !$omp threadprivate(/mine/, u)
        !$omp parallel do
        do i = 1, 9 ! race none
          t = a(i); u = t; a(i) = u
        end do
        !$omp parallel do
        do i = 1, 9 ! race proven: v
          v = a(i); a(i) = v
        end do
        !$omp parallel do private(/ours/)
        do i = 1, 9 ! race none
          v = a(i); a(i) = v
        end do
      end`));

  test('DO CONCURRENT, with masks, several indices and locality', () =>
    checkBody(`
      do concurrent (integer :: i = 1:n, j = 1:n, i /= j) local(t) ! race none
        t = c(i, i)
        c(i, j) = t
      end do
      do concurrent (i = 1:n, j = 1:n) ! race proven: a
        a(i) = c(i, j)
      end do
      do concurrent (i = 1:n) reduce(+: u) ! race none
        u = u + a(i)
      end do`));
});

test('a loop says why it cannot take a directive', () => {
  const { loops } = nodesIn(
    'F90',
    `#define EACH(k) do k = 1, 9
     do 1 i = 1, 9
       do 1 j = 1, 9
1    continue
     do while (x > 0); end do
     do x = 1., 9.; end do
     x = 0; do i = 1, 9; end do
     EACH(i); end do
     do concurrent (i = 1:9)
       do j = 1, 9; end do
     end do
     contains
     pure subroutine s
       do k = 1, 9; end do
     end subroutine
     end`,
  );
  const reasons = [
    'same label',
    'integer index',
    'integer index',
    'start its line',
    'macro',
    'already',
    'inside DO',
    'PURE',
  ];
  expect(loops.map(({ directiveObstacle }) => directiveObstacle)).toEqual([
    undefined,
    ...reasons.map((reason) => expect.stringContaining(reason)),
  ]);
});
