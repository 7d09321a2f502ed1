import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIBRARY } from '../../../server/src/rules';
import { analyseScenario, parseScenario } from '../../../server/src/scenario';
import * as editing from '../../../server/src/scenario/editing';
import { runs } from '../../runs';

const TEXT = `algorithm mine {
  var busy: bool = false
  var line: queue of site = []
  timer retry
  message Ask(n: counter)
  procedure grant(j: site) { busy := true; append j to line }
  on request { send Ask(1) to holder; start retry }
  on Ask(n) from j { if not busy { grant(j) } }
  on timeout retry { enter }
  invariant calm: all i in sites: i.busy or i.line = [] else "{i} has a line"
}
algorithm yours extends mine {
  procedure grant(k: site) { busy := k = self }
}
sites 2
at 1 lose next ask
expect holds calm
`;

/** `|` marks the cursor, in a piece of TEXT or else in a new last line of its first block. */
function at(marked: string) {
  const plain = marked.replace('|', '');
  const text = TEXT.includes(plain) ? TEXT.replace(plain, marked) : TEXT.replace('\n}\n', `\n  ${marked}\n}\n`);
  return [analyseScenario(text.replace('|', '')), text.indexOf('|')] as const;
}

describe('completion', () => {
  test.each([
    ['inv|x', ['invariant', 'var', 'on'], ['send', 'busy']],
    ['on |x', ['release', 'Ask'], ['busy']],
    ['var y: |', ['counter', 'set'], ['busy']],
    ['on release { |x', ['send', 'grant', 'busy'], ['var', 'j']],
    ['on release { send |', ['Ask'], ['busy']],
    ['on release { cancel |', ['retry'], ['busy']],
    ['on release { let z = 1; busy := |', ['z', 'busy', 'holder', 'true'], ['j', 'send']],
    ['on suspect who { send Ask(1) to |', ['who', 'others'], ['n']],
    ['on release { if busy |', ['and'], ['busy']],
    ['invariant other: all a in sites: a.|', ['busy', 'hungry'], ['holder']],
    ['procedure grant(k: site) { busy := |k', ['k', 'line'], ['j']],
    ['extends |mine', ['mine', 'raymond'], []],
  ])('%s', (marked, wanted, unwanted) => {
    const labels = editing.completionsAt(...at(marked)).items.map(({ label }) => label);
    expect([
      wanted.filter((label) => !labels.includes(label)),
      unwanted.filter((label) => labels.includes(label)),
    ]).toEqual([[], []]);
  });

  test.each(['var |new', 'on Ask(|m', '# send |', 'on release { busy := false|'])('offers nothing at %s', (marked) =>
    expect(editing.completionsAt(...at(marked)).items).toEqual([]),
  );

  test('offers nothing that Enter could take at the end of a line of the library', () => {
    for (const text of LIBRARY.values()) {
      const analysis = analyseScenario(text);
      for (const match of text.matchAll(/\w$/gm)) {
        const { start, items } = editing.completionsAt(analysis, match.index + 1);
        const typed = new RegExp(`^${[...text.slice(start, match.index + 1)].join('.*')}`, 'i');
        expect(items.filter(({ label }) => typed.test(label))).toEqual([]);
      }
    }
  });
});

test.each([
  ['if not bu|sy', 'var busy: bool'],
  ['grant(|j) }', 'j: site'],
  ['send A|sk', 'message Ask(n: counter)'],
  ['next a|sk', 'message Ask(n: counter)'],
  ['to hol|der', 'holder: site'],
  ['holds ca|lm', 'invariant calm'],
  ['app|end', 'append'],
])('hover at %s', (marked, title) => expect(editing.explainAt(...at(marked))?.title).toBe(title));

test('a name leads to its declaration, also in a used file', () => {
  expect(editing.definitionAt(...at('{ bu|sy := k'))?.start).toBe(TEXT.indexOf('busy'));
  const text = 'use "a.nt"\nalgorithm b extends mine { on release { busy := false } }';
  expect(editing.definitionAt(analyseScenario(text, { 'a.nt': TEXT }), text.indexOf('busy'))).toMatchObject({
    start: TEXT.indexOf('busy'),
    file: { name: 'a.nt' },
  });
});

describe('renaming', () => {
  function renamed(marked: string, name: string) {
    const [analysis, offset] = at(marked);
    const edits = editing.rename(analysis, offset, name);
    if (typeof edits === 'string') return edits;
    return edits.reduceRight(
      (text, { span, text: piece }) => text.slice(0, span.start) + piece + text.slice(span.end),
      analysis.syntax.text,
    );
  }

  test.each([
    ['var bu|sy', /busy/g],
    ['gra|nt(k', /grant/g],
    ['send A|sk', /ask/gi],
    ['all |i', /\bi\b/g],
    ['holds ca|lm', /calm/g],
    ['extends mi|ne', /\bmine/g],
    ['from |j', /(?<=from |grant\()j(?!:)/g],
  ])('at %s changes every mention and no other', (marked, mentions) =>
    expect(renamed(marked, 'fresh')).toBe(TEXT.replace(mentions, 'fresh')),
  );

  test.each([
    ['var bu|sy', 'line', /already declared/],
    ['from |j', 'a b', /cannot be a name/],
    ['var li|ne', 'holder', /./],
    ['to hol|der', 'boss', /belongs to the language/],
    ['on release { bu|sy := }', 'other', /Mend line 11 first/],
  ])('at %s to %s is refused', (marked, name, reason) => {
    expect(renamed(marked, name)).toMatch(reason);
    expect(renamed(marked, name)).not.toContain('algorithm mine');
  });

  test('an inherited name is refused', () => {
    const text = 'algorithm a extends raymond { procedure serve { } }';
    expect(editing.rename(analyseScenario(text), text.indexOf('serve'), 'x')).toMatch(/must keep its name/);
  });
});

test('the outline has the declarations beneath their algorithm', () => {
  const [{ label, children }] = editing.outlineOf(parseScenario(TEXT));
  expect([label, ...children.map((child) => child.label)]).toEqual([
    'algorithm mine',
    'var busy: bool',
    'var line: queue of site',
    'timer retry',
    'message Ask(n: counter)',
    'procedure grant(j: site)',
    'on request',
    'on Ask(n) from j',
    'on timeout retry',
    'invariant calm',
  ]);
});

describe('formatting', () => {
  const format = (text: string) => editing.formatScenario(parseScenario(text));

  test('leaves the library as it is, and restores its indentation', () => {
    for (const text of LIBRARY.values()) expect(format(text.replace(/^ +/gm, ''))).toBe(text);
  });

  test('sets the spaces', () =>
    expect(format('algorithm a{\nvar x:set  of site={}\n\n\non request{ x:=x+{self} ;enter }\n   }')).toBe(
      'algorithm a {\n  var x: set of site = {}\n\n  on request { x := x + {self}; enter }\n}\n',
    ));

  test('keeps the values in steps readable', () => {
    const text = 'steps {\n  deliver M({A, B}, [1, -2]) to A\n}\nstate { A.x = {}; A.y = (1, nil) }\n';
    expect(format(text)).toBe(text);
  });

  test('keeps the tokens of any text, and nothing fails on it', () => {
    const tokensOf = (text: string) =>
      parseScenario(text).tokens.flatMap(({ block }) => block?.tokens.map((token) => token.text.trim()) ?? []);
    const piece = fc.constantFrom(' ', '\n', '#', '{', '}', '"', '-', ':', '.', '=', '1', '(');
    const edits = fc.array(fc.tuple(fc.nat(TEXT.length), fc.nat(3), piece), { maxLength: 3 });
    fc.assert(
      fc.property(edits, fc.nat(TEXT.length), (changes, offset) => {
        const text = changes.reduce(
          (sofar, [place, cut, added]) => sofar.slice(0, place) + added + sofar.slice(place + cut),
          TEXT,
        );
        expect(tokensOf(format(text))).toEqual(tokensOf(text));
        const analysis = analyseScenario(text);
        editing.completionsAt(analysis, offset);
        editing.explainAt(analysis, offset);
        editing.rename(analysis, offset, 'fresh');
        expect(
          editing.outlineOf(analysis.syntax).flatMap(({ children }) => children.map(({ label }) => label)),
        ).not.toContain('');
      }),
      runs(60),
    );
  });
});
