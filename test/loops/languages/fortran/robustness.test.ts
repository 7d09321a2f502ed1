import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Program } from '../../../../server/src/loops/ir';
import { visit } from '../../../../server/src/loops/ir/traverse';
import { analyse, checkLoops } from '../../check';
import { cuts, runs } from '../../../runs';
import { readerOf } from './reader';

const samples = ['examples', 'test/loops/languages/fortran/samples'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /\.f(?:90)?$/i.test(name))
    .map((name) => ({ name, extension: name.split('.')[1], text: readFileSync(`${folder}/${name}`, 'utf8') })),
);

function loopsIn({ routines }: Program) {
  const starts: number[] = [];
  for (const { routine, origin } of routines) {
    visit(routine.body, {
      statement: (node) => void (node.kind === 'loop' && !node.hidden && starts.push(origin! + node.keyword.start)),
    });
  }
  return starts;
}

function expectLocated(program: Program, text: string) {
  const offsets = [...loopsIn(program), ...program.problems.flatMap(({ span }) => [span.start, span.end])];
  expect(offsets.filter((offset) => !(offset >= 0 && offset <= text.length))).toEqual([]);
}

const PIECES = [...`()[],:=&!'"%*/;#\n\t 1`, '::', '=>', 'do ', 'end', 'end do', 'if (', 'contains', '!$omp ', 'é'];

describe.each(samples)('$name', ({ extension, text }) => {
  test('reads without problems', async () => expect((await analyse(extension, text)).problems).toEqual([]));

  test('every prefix reads', { timeout: 60_000 }, () => {
    const read = readerOf(extension);
    for (const length of cuts(text, 150)) expectLocated(read(text.slice(0, length)), text);
  });

  test('every mutation is analysed, and reads the same after the original', { timeout: 600_000 }, () => {
    const lines = text.split('\n').map((line) => `${line}\n`);
    const inserted = fc.oneof(fc.constantFrom('', ...PIECES), fc.constantFrom(...lines));
    const edit = fc.tuple(fc.integer({ min: 0, max: text.length }), fc.constantFrom(0, 0, 1, 1, 3, 12, 80), inserted);
    const read = readerOf(extension);
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
      const mutant = edits.reduce(
        (whole, [at, cut, piece]) => whole.slice(0, at) + piece + whole.slice(at + cut),
        text,
      );
      read(text);
      const program = read(mutant);
      expectLocated(program, mutant);
      expect(program).toEqual(readerOf(extension)(mutant));
      expect((await analyse(extension, mutant)).loops).toHaveLength(loopsIn(program).length);
    });
    return fc.assert(property, runs(10));
  });
});

describe('a half-typed file', () => {
  test('loses only the verdicts that the fault touches', async () => {
    const { problems } = await checkLoops(
      'f90',
      `subroutine s(a)
         real a(9), b(9
         do i = 1, 9 ! unknown: could not be read
           b(i) = 0
         end do
       subroutine t(a)
         real a(9)
         do i = 1, 9 ! unknown: ends where an expression should follow
           a(i) = a(i) +
         end do
         do i = 1 ! unknown: could not be read
         end do
         do i = 1, 9 ! parallel
           a(i) = 0
         end do
         do i = 1, 9 ! unknown: not closed in order
           if (a(i) > 0) then
         end do
         do i = 1, 9 ! unknown: not closed in order
           do j = 1, 9 ! unknown: not closed in order
         end do
       end`,
    );
    expect(problems.map(({ line }) => line)).toEqual([1, 2, 9, 11, 17, 19]);
  });
});

describe('limits', () => {
  const after = 'subroutine t(a)\nreal a(9)\ndo i = 1, 9 ! parallel\na(i) = 0\nend do\nend';
  test.each([
    ['nested constructs', 'if (x > 0) then\n'.repeat(5000) + 'do i = 1, 2\nend do\n' + 'end if\n'.repeat(5000)],
    ['nested logical IFs', `${'if (x > 0) '.repeat(2000)}x = 0\n`],
    ['nested parentheses', `x = ${'('.repeat(20_000)}1${')'.repeat(20_000)}\n`],
    ['a long sum', `x = ${'x + '.repeat(50_000)}1\n`],
    ['a long list of operands', `x = max(${'x, '.repeat(50_000)}1.0)\n`],
    ['many signs', `x = ${'-'.repeat(50_000)}1\n`],
    [
      'statement functions',
      `${Array.from({ length: 40 }, (_, k) => `f${k + 1}(x) = f${k}(x) + f${k}(x)\n`).join('')}y = f40(y)\n`,
    ],
  ])('%s are refused, and the rest is analysed', async (_, body) => {
    const { problems } = await checkLoops('f90', `subroutine s\n${body}end\n${after}`);
    expect(problems).toMatchObject([{ kind: 'limit' }]);
  });
});
