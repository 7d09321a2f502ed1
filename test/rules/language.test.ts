import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, exportPromela, simulate } from '../../server/src/mutex';
import { LIBRARY } from '../../server/src/rules';
import { analyseScenario } from '../../server/src/scenario';
import { checked, reportOf } from '../mutex/helpers';
import { runs } from '../runs';
import { TEXTBOOK, textbook } from './textbook';

const around = (rules: string) => `sites 3\nat 0 1 requests\nalgorithm a {\n${rules}\nenter when true\n}`;
const problemsIn = (text: string) =>
  analyseScenario(text).problems.map(
    ({ span, message }) => `${text.slice(span.start, span.end).slice(0, 20)}: ${message}`,
  );

test.each([
  ['var x: counter = 0; on request { for (n, j) in {(2, self), (5, holder)} { x := x + n * index(j) } }', 2],
  ['var x: (counter, site) = (1, self); on request { x[0] := x[0] + 1 }', [2, '1']],
  ['var x: map of counter = 7; on request { x := 1; reset x[self] }', [1, 7, 1]],
  ['var x: set of site = sites - holder', ['1', '2']],
  ['var x: bool = all i, j in sites: i = j or i < j or j < i', true],
  ['var x: counter = 0; on request { for j in sites { for j in {j} { x := x + index(j) } } }', 3],
  ['var x: -9..9 = -7 / 2 + -7 mod 2', -3],
  ['var x: counter = 0; procedure start { x := x + 1 }; on request { start\nstart; start() }', 3],
  [
    'var x: set of site = sites; procedure remove(j: site) { remove (j) from x }; on request { remove(self) }',
    ['0', '2'],
  ],
  ['var status: counter = 4; var x: counter = status', 4],
])('%s gives %j', (rules, x) => expect(reportOf(around(rules)).sites[1].x).toEqual(x));

test.each([
  ['var x: int = 0', "int: There is no type 'int'. Write 'counter'"],
  ['var x: bool = true; on request { x = false }', "=: '=' compares. To give a variable a value, write ':='."],
  [
    'var waiting: bool = true; on request { wiating := false }',
    "wiating: 'wiating' is not declared. Did you mean 'waiting'?",
  ],
  ['on request { while true { } }', "while: There is no 'while'"],
  ['procedure p { q }; procedure q { p }', "q: This call leads back to 'q'"],
  ['message M; on request { send M to self }', 'send M to self: M is sent, but nothing handles it.'],
  ['var x: bool = true; on request { x := holder.x }', "holder.x: A site cannot read 'holder.x'"],
  ['ghost var g: bool = true; on request { if g { enter } }', "g: 'g' is a ghost"],
  ['var q: queue of site = []; on request { q := q + [self] }', 'q + [self]: A queue is changed by'],
  ['var t: (bool, bool) = (true, true); invariant i: t[2]', '2: Pick a part of this tuple by a number from 0 to 1.'],
  ['var n: counter = 0; message M(n: counter); on M(n) { }', "n: 'n' hides the variable of line 4"],
])('%s is explained', (rules, message) =>
  expect(problemsIn(around(rules))).toEqual([expect.stringContaining(message)]),
);

describe('a text that nobody has vetted', () => {
  const numbered = (count: number, write: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => write(index)).join('\n');

  test.each([
    ['characters', `# ${'x'.repeat(100_000)}`],
    ['depth', `var x: bool = ${'('.repeat(5000)}true${')'.repeat(5000)}`],
    ['length of a chain', `var x: counter = 0${' + 1'.repeat(5000)}`],
    ['number of bound names', `var x: bool = all ${'j, '.repeat(5000)}j in sites: true`],
    ['nesting of blocks', `on request { ${'if true { '.repeat(3000)}${'}'.repeat(3000)} }`],
    ['declarations', numbered(101, (index) => `var x${index}: bool = true`)],
    ['size of a type', `var x: ${'set of '.repeat(30)}site = {}`],
    ['number', 'var x: counter = 99999999999'],
    [
      'doubling of procedures',
      `${numbered(40, (index) => `procedure p${index} { p${index + 1}; p${index + 1} }`)}\nprocedure p40 { }`,
    ],
  ])('is refused past the limit on %s', (_, rules) =>
    expect(analyseScenario(around(rules)).problems.map(({ code }) => code)).toContain('limit'),
  );

  test.each([
    ['var x: counter = 2; on request { for a in sites { for b in sites { x := x * x } } }', 'grows past'],
    [
      `var q: queue of site = [self]; on request { ${'for j in q { append j to q }; '.repeat(20)} }`,
      'a queue grows past',
    ],
  ])('%s is stopped, and proves nothing', (rules, reason) => {
    expect(reportOf(around(rules))).toMatchObject({ ended: 'limit', warnings: [expect.stringContaining(reason)] });
    expect(checked(around(rules).replace('enter when true', 'enter when false')).report.result).toBe('incomplete');
  });

  test('may use any name, since none becomes code', () => {
    const rules =
      'var __proto__: bool = true; var constructor: counter = 1; message rows; on rows { }; invariant toString "\'); throw 1; //": __proto__';
    expect(reportOf(around(rules)).sites[1]).toMatchObject({ constructor: 1 });
    expect(checked(around(rules), { properties: ['toString'] }).report.result).toBe('holds');
  });

  test('can be mangled without a crash or a hang', () => {
    const texts = [
      ...[...LIBRARY.values()].map((text) => `sites 2\nworkload sequential 3 requests\n${text}`),
      ...TEXTBOOK.map(textbook),
    ];
    const pieces = texts.map((text) => text.replace(/#.*\n/g, '\n').split(/(?<=\W)|(?=\W)/));
    const signs = fc.constantFrom(
      '{',
      '}',
      '(',
      '[',
      '"',
      ';',
      ',',
      '\r',
      '\uD800',
      '{}',
      '[]',
      '-',
      '2147483647',
      'nil',
    );
    const texting = fc.constantFrom(...pieces).chain((original) => {
      // A word in place of a word often parses, and so reaches the types and the engines.
      const words = [...original.keys()].filter((at) => /\w/.test(original[at]));
      const swap = fc.tuple(
        fc.constantFrom(...words),
        fc.constant(1),
        fc.constantFrom(...words.map((at) => original[at])),
      );
      const damage = fc.tuple(fc.nat(original.length), fc.nat(2), signs);
      return fc
        .array(fc.oneof({ arbitrary: swap, weight: 3 }, damage), { minLength: 1, maxLength: 2 })
        .map((edits) =>
          edits.reduce((parts, [at, removed, added]) => parts.toSpliced(at, removed, added), original).join(''),
        );
    });
    let valid = 0;
    fc.assert(
      fc.property(texting, (text) => {
        const { problems, scenario } = analyseScenario(text);
        for (const { span } of problems) expect(span.start <= span.end && span.end <= text.length).toBe(true);
        if (!scenario) return;
        valid++;
        simulate({ text, trace: false }, { monitor: () => false });
        check({ text, maxStates: 50 });
        exportPromela({ text });
      }),
      runs(150),
    );
    expect(valid).toBeGreaterThan(3);
  });
});
