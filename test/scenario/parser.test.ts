import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, simulate } from '../../server/src/mutex';
import { analyseScenario, locate, parseScenario } from '../../server/src/scenario';
import { lines } from '../mutex/helpers';
import { cuts, runs } from '../runs';

const modelOf = (text: string) => analyseScenario(lines(text)).scenario!;
const problemsIn = (text: string) =>
  analyseScenario(lines(text)).problems.map((problem) => {
    const { line, column, message } = locate(lines(text), problem);
    return `${line}:${column}: ${message}`;
  });

describe('statements', () => {
  test.each([
    ['250us', 0.25],
    ['1.1s', 1100],
    ['7', 7],
    ['5 ms', 5],
    ['.5MS', 0.5],
    ['2e3µs', 2],
  ])('the duration %s is %f ms', (text, value) =>
    expect(modelOf(`sites 1 | hold ${text}`).hold).toEqual({ kind: 'fixed', value }),
  );

  test('come in any order and any case', () =>
    expect(modelOf('TOKEN AT b, c | At 1 Lose Next reject | Sites a, b, c | Algorithm MANET-2')).toMatchObject({
      algorithm: { name: 'manet-2' },
      holders: [1, 2],
      actions: [{ kind: 'lose', message: 'Reject' }],
    }));

  test('describe a radio network', () =>
    expect(
      modelOf('sites 2 | topology radio | area 1km by 500 m | place 1 at 10m, 20m | mobility waypoint 5 m/s pause 2s')
        .radio,
    ).toEqual({
      width: 1000,
      height: 500,
      range: 175,
      places: new Map([[1, { x: 10, y: 20 }]]),
      speed: 5,
      pause: { kind: 'fixed', value: 2000 },
    }));

  test('a site may be named like a keyword or a unit', () =>
    expect(
      modelOf('sites crash, s, loop | at 1 crash requests | at 2 s requests | at 3 crash crash').actions,
    ).toMatchObject([
      { kind: 'request', site: 0 },
      { time: 2, site: 1 },
      { kind: 'crash', site: 0 },
    ]));

  test('names are in any script, and equal however their accents are encoded', () =>
    expect(modelOf('sites Zoe\u0308, 東京, 𝒜, 🙂, "a #b", __proto__ | token at Zoë').sites).toEqual([
      'Zoë',
      '東京',
      '𝒜',
      '🙂',
      'a #b',
      '__proto__',
    ]));

  test('a loop block is kept whole', () => {
    const block = 'loop i from 1 to 3 {  # }\n  loop j from 1 to 2 { a[i] = j }\n}';
    expect(modelOf(`sites 2\n${block}\nat 1 0 requests`)).toMatchObject({
      loop: { text: block, span: { line: 2 } },
      actions: [{ line: 5 }],
    });
  });

  test('tokens say what they were taken for', () =>
    expect(
      parseScenario('algorithm manet-1\nat 1 cut A-B').tokens.flatMap(({ text, role }) =>
        role ? [`${text} ${role}`] : [],
      ),
    ).toEqual(['algorithm keyword', 'manet-1 name', 'at keyword', 'cut keyword', 'A site', 'B site']));
});

describe('problems', () => {
  test.each([
    ['latncy 1ms', "2:1: There is no statement 'latncy'. Did you mean 'latency'?"],
    ['channels fifio', "2:10: Expected 'fifo' or 'unordered', not 'fifio'. Did you mean 'fifo'?"],
    ['mutate forget_next', "2:8: naimi-trehel has no mutation 'forget_next'. Did you mean 'forget-next'?"],
    ['at 1 Alcie requests', "2:6: There is no site 'Alcie'. The sites are Alice, B and C. Did you mean 'Alice'?"],
    ['at 1 B reqests', "2:8: Expected 'requests', not 'reqests'. Did you mean 'requests'?"],
    ['at 1 Alice rquests', "2:12: Expected 'requests', not 'rquests'. Did you mean 'requests'?"],
    ['at 1 Alice asks', "2:12: Expected 'requests', not 'asks'."],
    ['at 1 Rose rquests', "2:11: Expected 'requests', not 'rquests'. Did you mean 'requests'?"],
    [
      'at 1 crsh B',
      "2:6: Expected a site that requests, or one of crash, recover, cut, join, lose, not 'crsh'. Did you mean 'crash'?",
    ],
    [
      'algorithm manet-2 | at 0 lose next Reject | sweep algorithm manet-1, manet-2',
      "3:16: manet-1 has no message 'Reject'. Choose Request, Token or Information.",
    ],
    [
      'algorithm manet-1 | father B is Alice | sweep tokens 1, 2',
      "3:1: This has no effect where 'sweep tokens' gives B a token.",
    ],
    ['warmup 5 requests', "2:1: 'warmup' has no effect without a workload."],
    ['latency B-C 2ms | latency C-B 3ms', "3:1: 'latency B-C' is already given on line 2."],
    ['at 1 lose next Reject', "2:16: naimi-trehel has no message 'Reject'. Choose Request or Token."],
    ['hold', "2:1: Expected a duration such as 5ms, uniform(…) or exponential(…) after 'hold'."],
    ['hold 5kg', "2:6: Expected a duration such as 5ms, not '5kg'."],
    ['until -1', "2:7: Expected a duration such as 5ms, not '-'."],
    ['hold 1e400', "2:6: '1e400' is too large."],
    ['hold uniform(5, 1)', '2:6: Write the shorter duration first.'],
    ['loss 0.1', "2:6: Expected a percentage such as 1%, not '0.1'."],
    ['seed 1 | seed 2', "3:1: 'seed' is already given on line 2."],
    [
      'token at B, C',
      "2:1: naimi-trehel starts from one holder. Several need an algorithm that reads 'holders', such as manet-repaired.",
    ],
    ['father Alice is B', '2:1: Alice starts with the token, so it has no father.'],
    ['father B is C | father C is B', '2:1: The fathers of B lead back to it, and never to the token.'],
    ['topology links B-B', '2:18: A link joins two different sites.'],
    ['range 5m', "2:1: 'range' has no effect without 'topology radio'."],
    ['sweep sites 2, 8 | token at C', "3:10: There is no site 'C' when the sweep has 2 sites."],
    ['sweep think 1s', "2:1: To sweep 'think', add a workload such as 'workload think 1s, 30 requests each'."],
    ['steps { deliver Request to B }', '2:17: Write this message as Request(j).'],
    ['\u200Bseed 2', '2:1: Expected a statement, not the invisible character U+200B.'],
    ['// note', "2:1: Expected a statement, not '/'. A comment starts with #."],
  ])('%s', (statement, problem) => expect(problemsIn(`sites Alice, B, C | ${statement}`)).toEqual([problem]));

  test.each([
    ['', "1:1: Say which sites there are, as in 'sites 5' or 'sites A, B, C'."],
    ['sites 0 | token at A', '1:7: This must be from 1 to 100,000.'],
    ['sites 10,000', '1:7: Write the number of sites without a comma.'],
    ['sites 2001 | topology radio', '1:1: A radio network has at most 2,000 sites.'],
    ['sites A, A', "1:10: 'A' is listed twice."],
    ['sites Zo\uFFFD', "1:9: Expected the end of the line, not '\uFFFD'. Save the file as UTF-8."],
    ['s\0i\0', '1:1: This is not UTF-8 text. Save the file as UTF-8.'],
    ['\uFEFFsites 𝒜, B C', "1:13: Expected the end of the line, not 'C'."],
  ])('%j', (text, problem) => expect(problemsIn(text)).toEqual([problem]));

  test('a file past the limit is refused', () =>
    expect(problemsIn('#'.repeat(8_000_001))).toEqual(['1:1: A scenario has at most 8,000,000 characters.']));

  test('there are at most a hundred', () => expect(problemsIn('oops\n'.repeat(5000))).toHaveLength(100));

  test('a bad line or an unclosed block costs only itself', () => {
    const { statements, problems } = parseScenario(
      lines('sites 2 | hold | steps { |  0 requests |  oops | seed 2 | loop i from 1 to 2 { | runs 3'),
    );
    expect(statements.map(({ kind }) => kind)).toEqual(['sites', 'steps', 'seed', 'runs']);
    expect(problems.map(({ span }) => span.line).sort()).toEqual([2, 3, 5, 7]);
  });
});

describe('the examples', () => {
  const examples = readdirSync('examples')
    .filter((name) => name.endsWith('.nt'))
    .map((name) => readFileSync(`examples/${name}`, 'utf8'));
  const meaning = (text: string) =>
    JSON.stringify(modelOf(text), (key, value) =>
      ['text', 'start', 'end', 'block'].includes(key) ? undefined : value?.listing ? value.name : value,
    );

  test('have no problems', () => expect(examples.flatMap(problemsIn)).toEqual([]));

  test('mean the same as people save them', () => {
    for (const text of examples)
      for (const variant of [
        `\uFEFF${text}`,
        text.replaceAll('\n', '\r\n'),
        text.replaceAll('\n', '\r'),
        text.replaceAll(' ', '\t'),
        text.replaceAll(' ', '\u00A0'),
        text.replaceAll('\n', ' # caf\uFFFD\n'),
        text.trimEnd(),
      ])
        expect(meaning(variant)).toBe(meaning(text));
  });

  function survives(text: string) {
    const { problems, scenario } = analyseScenario(text);
    expect(scenario === null).toBe(problems.some(({ severity }) => severity === 'error'));
    for (const { span } of problems)
      expect(span.start >= 0 && span.start <= span.end && span.end <= text.length).toBe(true);
  }

  test('can be cut off anywhere', () => {
    for (const text of examples) for (const length of cuts(text)) survives(text.slice(0, length));
  });

  test('can be mangled without a crash or a hang', () => {
    const pieces = examples.map((text) =>
      text
        .replace(/#.*\n/g, '')
        .replace(/\d{4,}/g, '9')
        .split(/(?<=\W)|(?=\W)/),
    );
    const piece = fc.oneof(
      fc.constantFrom(...new Set(pieces.flat())),
      fc.constantFrom('{', '}', '"', ';', '0', '\r', '\uD800', 'steps {', 'loop ', '1e99'),
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), piece), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(fc.constantFrom(...pieces), edits, (original, changes) => {
        const text = changes
          .reduce((parts, [at, removed, added]) => parts.toSpliced(at % parts.length, removed, added), original)
          .join('');
        survives(text);
        simulate({ text, trace: false }, { monitor: () => false });
        check({ text, maxStates: 20 });
      }),
      runs(300),
    );
  });
});
