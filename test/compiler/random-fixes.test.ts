import fc from 'fast-check';
import { expect, test } from 'vitest';
import { everyEdit, fixAll } from '../loops/advice/fixing';
import { programs } from '../loops/properties/programs/generate';
import { INPUTS } from '../loops/properties/programs/inputs';
import { ifValid, type Input, Interpreter } from '../loops/properties/programs/interpreter';
import { PRELUDE, printProgram } from '../loops/properties/programs/print';
import type { Program } from '../loops/properties/programs/tree';
import { runs } from '../runs';
import { callOf, HARNESS, renamed } from './program-harness';
import { expectSerialResult, run } from './threads';

interface Variant {
  program: Program;
  text: string;
  inputs: Input[];
}

/** Runs them all in one executable, on libgomp and under ThreadSanitizer, against the interpreter. */
function expectInterpretersResults(variants: Variant[]) {
  const calls = variants.flatMap(({ program, text, inputs }, id) =>
    inputs.flatMap((input) => {
      const hash = ifValid(() => new Interpreter(program).run(input));
      return hash === undefined
        ? []
        : { text, hash, call: callOf(`${program.entry ? 'entry' : 'kernel'}${id}`, input) };
    }),
  );
  const routines = variants.map(({ text }, id) => renamed(text.split('\n').slice(PRELUDE.length).join('\n'), id));
  const main = [
    'extern void *stdout;',
    'int main(void) {',
    'setbuf(stdout, 0);',
    ...calls.map(({ call }) => call),
    '}',
  ];
  const files = { 'programs.c': [HARNESS, ...routines, ...main].join('\n') };
  for (const build of ['libgomp', 'sanitised'] as const) {
    const { stdout, stderr } = run(files, build);
    const hashes = stdout.split('\n');
    const wrong = calls.filter(({ hash }, at) => hashes[at] !== String(hash));
    expect(wrong.length, `${build}: ${wrong[0]?.call}\n${wrong[0]?.text}\n${stderr}`).toBe(0);
    expect(stderr).toBe('');
  }
}

const count = (variants: Variant[], pattern: RegExp) => variants.filter(({ text }) => pattern.test(text)).length;

test('new directives keep the results of random C programs', async () => {
  const variants: Variant[] = [];
  for (const program of fc.sample(programs, runs(400))) {
    const original = printProgram(program).text;
    const { text } = await fixAll('program.c', original);
    if (text === original) continue;
    expect((await fixAll('program.c', text)).text).toBe(text);
    const vectorised = (await everyEdit('program.c', original)).filter(({ title }) => title.includes('simd'));
    variants.push(...[{ text }, ...vectorised].map((edit) => ({ program, text: edit.text, inputs: INPUTS })));
  }
  for (const kind of [/parallel for/, /simd/, / private\(/, /reduction\(/])
    expect(count(variants, kind), String(kind)).toBeGreaterThan(3);
  expectInterpretersResults(variants);
});

test('repairs give random C programs under a bare directive their serial results', async () => {
  // A directive is its author's word that the arguments are apart.
  const inputs = INPUTS.filter(({ p, q }) => p[0] === 'own' && q[0] === 'own');
  const variants: Variant[] = [];
  for (const program of fc.sample(programs, runs(400))) {
    const directed = (await fixAll('program.c', printProgram(program).text)).text;
    // Each program has one loop at most that lacks its clauses, and no other fault.
    const bare = directed.replace(/(#pragma omp parallel for) .*/, '$1');
    if (bare === directed) continue;
    const repairs = (await everyEdit('program.c', bare)).filter(({ title }) => !title.includes('#pragma'));
    variants.push(...repairs.map(({ text }) => ({ program, text, inputs })));
  }
  expect(variants.length).toBeGreaterThan(10);
  expectInterpretersResults(variants);
});

const pick = fc.constantFrom;
const operand = pick('a(i)', 'b(i)', 'a(i + 1)', 'i', 'n', 't', 'k', 'w(1)', 'a(k)', '2');
const value = fc.oneof(
  operand,
  fc.tuple(operand, pick('+', '-'), operand).map((parts) => `(${parts.join(' ')})`),
);
const assignment = fc
  .tuple(
    pick(
      ...[
        'b(i) = @',
        'b(i) = @',
        'a(i) = @',
        'b(k) = @',
        't = @',
        't = @',
        'w(1) = @',
        'w(2) = w(2) + @',
        's = s + @',
        's = s - @',
      ],
      ...[
        's = max(s, @)',
        'if (@ < s) s = @',
        's = iand(s, @)',
        's = ior(@, s)',
        's = ieor(s, @)',
        'k = k + 1',
        'k = k + inc',
      ],
      ...[
        'l = l .and. @ > 1',
        'l = @ > 8 .or. l',
        'l = l .neqv. @ > 3',
        'l = l .eqv. @ > 3',
        'if (@ > 4) cycle',
        'if (@ > 4) t = i',
      ],
    ),
    value,
  )
  .map(([statement, term]) => statement.replaceAll('@', term));
const statements = fc.array(assignment, { minLength: 1, maxLength: 3 });
const inner = statements.map((body) => [
  'do j = 1, inc',
  ...body.map((line) => line.replace('b(i)', 'c(j, i)')),
  'end do',
]);
const fortranRoutines = fc.record({
  header: pick('1, n', '1, n', 'n, 1, -1', '2, n, 3', '1, 6', '1, n, inc + 1'),
  body: fc.tuple(statements, fc.oneof(fc.constant([]), fc.constant([]), inner)).map((parts) => parts.flat()),
  kept: fc.subarray(['t', 'k', 'i', 'j', 'w(2)'], { maxLength: 2 }),
});

test.each(['f90', 'f'])('new directives keep the results of random Fortran routines (.%s)', async (extension) => {
  const path = `routines.${extension}`;
  const pairs: [string, string][] = [];
  for (const [id, { header, body, kept }] of fc.sample(fortranRoutines, runs(150)).entries()) {
    const lines = [
      `subroutine f${id}(n, inc, a, b, c, r)`,
      'implicit integer (a-k, m-z), logical (l)',
      'dimension a(*), b(*), c(2, 9), w(2)',
      't = 3; k = 1; s = 5; j = 0; w = 1; l = inc > 0',
      `do i = ${header}`,
      ...body,
      'end do',
      `r = ${['s', 'merge(1, 0, l)', ...kept].join(' + ')}`,
      'end',
    ];
    const original = lines.map((line) => `      ${line}\n`).join('');
    const { text } = await fixAll(path, original);
    if (text !== original) pairs.push([original, text]);
  }
  const calls = pairs.map(([text]) => `call try(${/f\d+/.exec(text)![0]})`);
  const driver = `program driver
    ${calls.map((call) => `external ${/f\d+/.exec(call)![0]}`).join('\n')}
    ${calls.join('\n')}
    end
    subroutine try(f)
      integer :: a(200), b(200), c(2, 9), r
      do n = 0, 9, 3
        a = [(mod(i * 7, 11), i = 1, 200)]; b = 4; c = 0
        call f(n, mod(n / 3, 3), a, b, c, r)
        print *, r, sum(a * [(i, i = 1, 200)]), sum(b * [(i, i = 1, 200)]), c
      end do
    end`;
  const version = (at: number) => ({ [path]: pairs.map((pair) => pair[at]).join(''), 'driver.f90': driver });
  for (const clause of ['lastprivate(', 'linear(', 'reduction(.', 'reduction(i'])
    expect(version(1)[path]).toContain(clause);
  expectSerialResult(version(0), version(1));
});
