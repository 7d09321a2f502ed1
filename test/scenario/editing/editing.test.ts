import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIBRARY } from '../../../server/src/rules';
import { analyseScenario, parseScenario } from '../../../server/src/scenario';
import * as editing from '../../../server/src/scenario/editing';
import { STATEMENTS } from '../../../server/src/scenario/editing/reference';
import { cuts, runs } from '../../runs';

const EXAMPLES = readdirSync('examples')
  .filter((name) => name.endsWith('.nt'))
  .map((name) => readFileSync(`examples/${name}`, 'utf8'));
const SAMPLES = [...EXAMPLES, ...Object.values(STATEMENTS).map(({ example }) => `${example}\n`)];

/** `|` marks the cursor. */
const analysedAt = (marked: string) => [analyseScenario(marked.replace('|', '')), marked.indexOf('|')] as const;
const format = (text: string) => editing.formatScenario(parseScenario(text));

test("the reference's examples parse", () => {
  expect(SAMPLES.flatMap((text) => parseScenario(text).problems)).toEqual([]);
});

describe('completion', () => {
  const SITES = ['A', '"b c"'];
  const FAULTS = ['crash', 'recover', 'cut', 'join'];
  test.each([
    ['lat|', Object.keys(STATEMENTS)],
    ['algorithm manet-|', [...LIBRARY.keys()]],
    ['TOKEN |', ['at']],
    ['token at A, |', SITES],
    ['token at "b|', SITES],
    ['father "b c" |', ['is']],
    ['fathers |', ['nearest']],
    ['at 5ms |', [...SITES, ...FAULTS, 'lose']],
    ['at 5ms A |', ['requests', 'suspects']],
    ['at 5ms cut A-|', SITES],
    ['topology links A-B, B-|', SITES],
    ['workload think uniform(1ms, 2ms), 5 requests |', ['each']],
    ['expect |', ['order', 'messages', 'entries', 'wait', 'all', 'holds', 'violation']],
    ['steps {\n  A |\n}', ['requests', 'releases', 'times', 'suspects']],
    ['steps {\n  |\n}', [...SITES, 'deliver', 'lose', ...FAULTS, 'cycle']],
    ['steps { A requests; deliver Request(|', SITES],
    ['steps {\n  deliver Request(A) |\n}', ['to', 'from']],
    ['token at A |', []],
    ['# token at |', []],
    ['loop i from 1 to 9 {\n  |\n}', []],
  ])('%j', (line, expected) => {
    const { items } = editing.completionsAt(...analysedAt(`sites A, "b c"\n${line}`));
    expect(items.map(({ label }) => label)).toEqual(expected);
  });

  test('offers nothing at the end of a whole line, where Enter would take it', () => {
    const typed =
      'sites Oslo, Os\nlatency 1ms\nuntil 10s\nhold 5ms\nalgorithm manet-2\ntoken at Os\nat 1 Os requests\n';
    for (const text of [
      typed,
      ...SAMPLES.map((sample) => (/^sites/m.test(sample) ? sample : `sites A, B, C\n${sample}`)),
    ])
      for (const { index } of text.matchAll(/\n/g)) {
        const line = text.slice(0, index);
        if (/(^|[\n{)}])$/.test(line)) continue;
        expect(editing.completionsAt(analyseScenario(line), index).items.length, line).toBe(0);
        expect(editing.completionsAt(analyseScenario(`${line} `), index + 1, true).items.length, line).toBe(0);
      }
  });

  test('replaces the whole of a hyphenated name', () => {
    expect(editing.completionsAt(...analysedAt('mutate keep-n|')).start).toBe('mutate '.length);
  });
});

test.each([
  ['sites 2\nlat|ency', 'for each hop'],
  ['sites 2\nchannels fi|fo', 'keep their order'],
  ['sites 2\nmutate forget-n|ext', 'does not record'],
  ['sites A, B\nfather B is A\nat 1s B| requests', 'One of 2 sites. Its first father is A. It requests at 1000ms.'],
])('hover explains %j', (marked, expected) => {
  const explanation = editing.explainAt(analyseScenario(marked.replace('|', '')), marked.indexOf('|'));
  expect(explanation?.meaning).toContain(expected);
});

test('a site is defined by its name, or by the count', () => {
  expect(editing.definitionAt(...analysedAt('token at |B\nsites A, B'))).toEqual({ start: 20, end: 21, line: 2 });
  expect(editing.definitionAt(...analysedAt('sites 3\ntoken at |2'))).toEqual({ start: 6, end: 7, line: 1 });
  expect(editing.definitionAt(...analysedAt('sites 3\ntoken at |3'))).toBeUndefined();
});

test.each([
  [
    'sites A, |B\nat 1 cut A-B # B\nsteps { deliver Request("B") to A }',
    'Zoë',
    'sites A, Zoë\nat 1 cut A-Zoë # B\nsteps { deliver Request(Zoë) to A }',
  ],
  ['sites |at\ntoken at at', 'my site', 'sites "my site"\ntoken at "my site"'],
  ['sites |A', '5', 'sites "5"'],
  ['sites |A, B', 'B', "There is already a site 'B'."],
  ['sites |A', 'nil', "'nil' stands for no site, so it cannot name one."],
  ['sites |A\ntokn at A', 'B', 'Mend line 2 first.'],
  ['si|tes A', 'B', 'Only a site, or a name that your rules declare, can be renamed.'],
  ['sites 2\ntoken at |1', 'B', "These sites are numbered. Name them first, as in 'sites A, B, C'."],
])('renaming in %j to %s', (marked, name, expected) => {
  const [analysis, offset] = analysedAt(marked);
  const { syntax } = analysis;
  const edits = editing.rename(analysis, offset, name);
  const result =
    typeof edits === 'string'
      ? edits
      : edits.reduceRight(
          (text, { span, text: piece }) => text.slice(0, span.start) + piece + text.slice(span.end),
          syntax.text,
        );
  expect(result).toBe(expected);
});

test('the outline has sites and steps beneath their statements', () => {
  const outline = editing.outlineOf(parseScenario('sites A,  B\nsteps {\n  B requests\n}\n'));
  expect(outline.map(({ label, children }) => [label, ...children.map(({ label }) => label)])).toEqual([
    ['sites A, B', 'A', 'B'],
    ['steps', 'B requests'],
  ]);
});

describe('formatting', () => {
  test.each([
    ['\n\n SITES A ,B#x  \n\n\n\nlatency uniform ( 1ms,2ms )', 'sites A, B  #x\n\nlatency uniform(1ms, 2ms)\n'],
    ['at 1ms A requests\r\nat 100ms   cut A - B\r\n', 'at 1ms   A requests\r\nat 100ms cut A-B\r\n'],
    ['steps{\nB  requests\n     }', 'steps {\n  B requests\n}\n'],
    ['loop i from 1 to 9 {\nif i>1 {\na[i]=1 # {\n}\n }', 'loop i from 1 to 9 {\n  if i>1 {\n    a[i]=1 # {\n  }\n}\n'],
    ['sites  2\ntokn   at ,A', 'sites 2\ntokn   at ,A\n'],
  ])('%j', (text, expected) => expect(format(text)).toBe(expected));

  test('keeps the meaning of any text, and settles at once', () => {
    const meaning = (text: string) =>
      JSON.stringify(parseScenario(text).statements, (key, value) =>
        key === 'span' || key === 'block' ? undefined : key === 'text' ? value.replace(/\s/g, '') : value,
      );
    const insertion = fc.tuple(fc.nat(), fc.constantFrom(' ', '\t', '\n', '#', '{', '}', '"', '-', ',', 'e', '😀'));
    const mutated = fc
      .tuple(fc.constantFrom(...SAMPLES), fc.array(insertion, { maxLength: 4 }))
      .map(([text, insertions]) =>
        insertions.reduce((text, [place, piece]) => [...text].toSpliced(place % text.length, 0, piece).join(''), text),
      );
    const property = fc.property(mutated, (text) => {
      expect(meaning(format(text))).toBe(meaning(text));
      expect(format(format(text))).toBe(format(text));
    });
    fc.assert(property, runs(300));
  });
});

test('an example that is cut off can be completed, explained and outlined', () => {
  for (const sample of SAMPLES) {
    for (const end of cuts(sample)) {
      const analysis = analyseScenario(sample.slice(0, end));
      expect(editing.completionsAt(analysis, end).start).toBeLessThanOrEqual(end);
      expect(editing.explainAt(analysis, end)?.title).not.toBe('');
      expect(editing.outlineOf(analysis.syntax).map(({ label }) => label)).not.toContain('');
    }
  }
});
