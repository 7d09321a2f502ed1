import { describe, expect, test } from 'vitest';
import { analyse, checkLoops } from '../../check';

const verdicts = async (...input: Parameters<typeof analyse>) => {
  const { loops, problems } = await analyse(...input);
  expect(problems).toEqual([]);
  return loops.map(({ verdict }) => verdict);
};

const fixed = (...body: string[]) =>
  ['      SUBROUTINE S(N, A)', '      REAL A(*)', ...body, '      END', ''].join('\n');

describe('fixed form', () => {
  test('blanks mean nothing, and any case will do', () =>
    checkLoops(
      'f',
      fixed(
        '      D O 1 0 i = 1, N ! carried: flow, distance 9',
        '         a (I + 9) = A(i)',
        '  1 0 CON TINUE',
        '      DO20I=1,N ! parallel',
        '20    A(I)=0',
      ),
    ));

  test('a full stop for the comma makes an assignment', async () =>
    expect(await verdicts('f', fixed('      DO 10 I = 1.5', '   10 A(I) = 0'))).toEqual([]));

  test('continuations run over comments and split names', async () => {
    const text = fixed('      DO 10 I = 1,', 'C     a comment', '', '     $N', '   10 A(I) = A(IN', '     !DEX) ! why');
    const [{ dependences }] = (await analyse('f', text)).loops;
    expect(dependences[0].sink).toMatchObject({ line: 7, column: 14, endLine: 8, endColumn: 11 });
  });

  test('what stands past column 72 is ignored', async () => {
    const line = (tail: string) => '   10 A(I) = A(I)'.padEnd(72) + tail;
    expect(await verdicts('f', fixed('      DO 10 I = 2, N'.padEnd(72) + 'SEQ00010', line('+A(I-1)')))).toEqual([
      'parallel',
    ]);
  });

  test('code that runs across column 72 shows that the lines are long', async () => {
    const line = `   10 A(I) = ${'1.0+'.repeat(15)}A(I-1)`;
    expect(await verdicts('f', fixed('      DO 10 I = 2, N', line))).toEqual(['carried']);
  });

  test('a tab leads to the statement, and a digit after it continues one', async () =>
    expect(await verdicts('f', fixed('\tDO 10 I = 2, N', '10\tA(I) =', '\t1 A(I-1)'))).toEqual(['carried']));

  test('Hollerith constants and formats may hold any character', async () => {
    const lines = [
      "      DATA K /4HA'(;/",
      "    5 FORMAT (5HDON'T, 2H;))",
      '      REAL*8 HX',
      '      DO 10 I = 1, N',
      '   10 A(I) = 0',
    ];
    expect(await verdicts('f', fixed(...lines))).toEqual(['parallel']);
  });

  test('an array may be named like a function', async () => {
    const text = fixed('      REAL FUNCTIONS(N)', '      DO 10 I = 2, N', '   10 FUNCTIONS(I) = FUNCTIONS(I-1)');
    expect(await verdicts('f', text)).toEqual(['carried']);
  });

  test('the form is told by the text where the name does not say, and by the option always', async () => {
    const free = 'subroutine s(a)\nreal a(9)\ndo i = 1, 9\ncall t(a)\nend do\nend\n';
    expect(await verdicts('f', free)).toEqual(['unknown']);
    expect(
      await verdicts('f90', fixed('C     x', '      DO 1 I = 1, N', '    1 A(I) = 0'), { fortranForm: 'fixed' }),
    ).toEqual(['parallel']);
    expect((await analyse('f', free, { fortranForm: 'fixed' })).problems[0].message).toContain('fixed form');
  });
});

describe('free form', () => {
  const text = `subroutine s(n, a)
  real :: a(n); character(20) :: note
  do i = 2, & ! comment
     ! another
     n
    note = 'it''s ! no &
      &comment; really'; a(i) = a(i&
      &-1)
  end do
end`;

  test('continuations, strings and semicolons', async () => expect(await verdicts('f90', text)).toEqual(['carried']));

  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${text}`],
    ['accents in comments', text.replaceAll('another', 'é 😀 İ')],
    ['capitals', text.toUpperCase()],
  ])('%s changes nothing', async (_, variant) => {
    const [{ dependences, ...loop }] = (await analyse('f90', variant)).loops;
    expect(loop).toMatchObject({ line: 3, column: 3, endLine: 9, verdict: 'carried' });
    expect(dependences[0].source).toMatchObject({ line: 7, column: 26 });
  });

  test('no word is reserved', () =>
    checkLoops(
      'f90',
      `integer do(9), if(9), end, real, while
       do while = 1, 9 ! parallel: private end
         end = while; real = end
         if (if(real) > 0) do(end) = 1
       end do
       end`,
    ));
});

describe('other files', () => {
  test('macros, conditionals and headers', () =>
    checkLoops(
      'F90',
      `#include "sizes.h"
#define AT(k) a(k + SHIFT)
subroutine s(a)
  real :: a(*)
  do i = 1, N ! carried: flow, distance 3
#ifdef SERIAL
    if (i > 1.and.N > 0) AT(i) = a(i)
#else
    a(i) = 0
#endif
  end do
end`,
      {
        defines: ['SERIAL'],
        files: { '/project/sizes.h': "/* it's\n   C */\n#define N 100 /* many */\n#define SHIFT \\\n 3\n" },
      },
    ));

  test('INCLUDE brings declarations, and its loops are not listed', async () => {
    const files = {
      '/project/c.inc': '      PARAMETER (M = 5)\n      COMMON /C/ B(99)\n',
      '/project/l.inc': '      DO J = 1, 2\n      ENDDO\n',
    };
    const text = fixed(
      "      INCLUDE 'c.inc'",
      '      DO 10 I = 1, M',
      "      INCLUDE 'l.inc'",
      '   10 B(I + M) = B(I)',
    );
    expect(await verdicts('f', text, { files })).toEqual(['parallel']);
  });

  test('a missing file casts doubt on undeclared names only', async () => {
    const { problems } = await checkLoops(
      'f',
      fixed(
        "      INCLUDE 'gone.inc'",
        '      DO 10 I = 1, N ! unknown: gone.inc, which was not found',
        '   10 B(I) = 0',
        '      DO 20 I = 1, M ! parallel',
        '   20 A(I) = SQRT(PI)',
      ),
    );
    expect(problems).toMatchObject([{ kind: 'missing-file', line: 3 }]);
  });

  test('a file that includes itself is refused', async () => {
    const files = { '/project/me.inc': "include 'me.inc'\ninclude 'me.inc'\n" };
    const { problems } = await analyse('f90', "include 'me.inc'\nend", { files });
    expect(problems).toMatchObject([{ kind: 'limit', line: 1 }]);
  });
});
