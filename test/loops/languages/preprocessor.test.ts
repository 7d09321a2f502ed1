import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Lexer } from '../../../server/src/loops/languages/preprocessor/lexer';
import { Preprocessor } from '../../../server/src/loops/languages/preprocessor/preprocessor';
import { spell, tokenize } from '../../../server/src/loops/languages/preprocessor/tokens';
import { Translator } from '../../../server/src/loops/languages/preprocessor/translation';
import { runs } from '../../runs';
import { hostOver, mutationsOf, prefixesOf } from './sources';

function translate(text: string, files: Record<string, string> = {}, options = {}) {
  const translator = new Translator(hostOver(files), { predefined: () => [], isBuiltIn: (name) => name === 'stdio.h' });
  const { pieces, ...rest } = translator.translate({ path: '/p/main.c', language: 'c', text }, options);
  const tokens = pieces.flatMap((piece) => piece.tokens);
  return { ...rest, tokens, text: tokens.map((token) => token.text).join(' ') };
}

describe('macros', () => {
  test.each([
    ['#define N 4\n#define M (N+N)\nM', '( 4 + 4 )'],
    ['#define F(a,b) b a\nF((1,2),[3])', '[ 3 ] ( 1 , 2 )'],
    ['#define F(a) a\nF + F\n(1)', 'F + 1'],
    ['#define x x+1\n#define F(a) a\nF(x)', 'x + 1'],
    ['#define A B\n#define B A\nA B', 'A B'],
    ['#define G F\n#define F(a) <a>\nG(1)', '< 1 >'],
    ['#define F(a) a*G\n#define G(a) F(a)\nF(2)(9)', '2 * 9 * G'],
    ['#define S(a) #a\n#define N 4\nS(N  + "q")', '"N + \\"q\\""'],
    ['#define J(a,b) a##b\n#define K(a,b) J(a,b)\n#define N 4\nJ(x,N) K(x,N) J(,y) J(z,)', 'xN x4 y z'],
    ['#define J(a,b,c) [a##b##c]\nJ(1,,3) J(,,)', '[ 13 ] [ ]'],
    ['#define P(f,...) p(f, ##__VA_ARGS__)\nP(1) P(1,2,3)', 'p ( 1 ) p ( 1 , 2 , 3 )'],
    ['#define P(f,...) p(f __VA_OPT__(,) __VA_ARGS__)\nP(1) P(1,2)', 'p ( 1 ) p ( 1 , 2 )'],
    ['#define P(rest...) rest\nP(1,2)', '1 , 2'],
    ['#define N 1\n#undef N\nN', 'N'],
    ['a __attribute__((aligned(8), unused)) b __attribute__((c', 'a b ( ( c'],
    ['#define N /* a\nb */ 1 \\\r\n + 2 // c\nN', '1 + 2'],
    ['#define DO(x) _Pragma(#x)\n#define T 4\nDO(omp for collapse(T)) f', '#pragma omp for collapse(4) f'],
  ])('%j expands to %j', (text, expected) => expect(translate(text)).toMatchObject({ text: expected, problems: [] }));

  test('what a macro makes has the span of its use, and an argument keeps its own', () => {
    const text = '#define AT(i) a[i]\nx = AT(k + 1);';
    expect(
      translate(text)
        .tokens.map(({ start, end }) => text.slice(start, end))
        .join('|'),
    ).toBe('x|=|AT(k + 1)|AT(k + 1)|k|+|1|AT(k + 1)|;');
  });

  test('push_macro and pop_macro nest, also across headers that are not read again', () => {
    const files = { '/p/push.h': '#pragma push_macro("N")\n', '/p/pop.h': '#pragma pop_macro("N")\n' };
    const translator = new Translator(hostOver(files), { predefined: () => [], isBuiltIn: () => false });
    const values = (text: string) =>
      translator
        .translate({ path: '/p/main.c', language: 'c', text }, {})
        .pieces.flatMap(({ tokens }) => tokens.flatMap(({ kind, text }) => (kind === 'pragma' ? [] : [text])));
    const [push, pop] = ['#pragma push_macro("N")\n', '#include "pop.h"\nN\n'];
    const text = `#include "push.h"\n#define N 1\n${push}#define N 2\nN\n${pop}${pop}${pop}`;
    expect(values(text)).toEqual(['2', '1', 'N', 'N']);
    expect(values(text)).toEqual(['2', '1', 'N', 'N']);
    expect(values(text.replace(push, ''))).toEqual(['2', 'N', 'N', 'N']);
  });

  test('runaway expansion is refused, and the rest goes on', () => {
    const doubling = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join('');
    const nested = `${'F('.repeat(3000)}${')'.repeat(3000)}`;
    for (const use of ['M40', nested]) {
      expect(translate(`${doubling}#define F(a) a\n${use} M1`)).toMatchObject({
        text: '@ M0 M0',
        problems: [{ kind: 'limit' }],
      });
    }
  });
});

describe('conditionals', () => {
  test.each([
    ['defined A && !defined(B) && A == 3', true],
    ['UNDEFINED || 0x10 != 020', false],
    ['-1 < 0u', false],
    ["1 ? 'a' == 97 : 1 / 0", true],
    ['2 + 3 * 4 << 1 == 28', true],
    ['9007199254740993 > 9007199254740992', true],
    ['__has_include("here.h") && !__has_include(<gone.h>) && !__has_feature(x)', true],
  ])('#if %s is %s', (condition, truth) => {
    const result = translate(`#if ${condition}\nyes\n#else\nno\n#endif`, { '/p/here.h': '' }, { defines: ['A=3'] });
    expect(result).toMatchObject({ text: truth ? 'yes' : 'no', problems: [] });
  });

  test('only the first true branch runs, and nothing inside a false one', () =>
    expect(translate("#if 0\n#if 1\ndon't\n#else\nb\n#endif\n#elif 1\nc\n#elif 1\nd\n#endif").text).toBe('c'));

  test.each(['#if 1 +\n#endif', '#ifdef A', '#endif', '#define', '#include', '/* open'])(
    '%j is a located problem',
    (text) => expect(translate(`x\n${text}`).problems).toMatchObject([{ kind: 'syntax', span: { start: 2 } }]),
  );
});

describe('includes', () => {
  test('are looked for beside the includer and then on the paths, and all tries are dependencies', () => {
    const files = { '/inc/a.h': '#include "sub/b.h"', '/inc/sub/b.h': '#pragma once\nb' };
    const text = '#include <stdio.h>\n#define A "a.h"\n#include A\n#include "a.h"\n#include "gone.h"';
    expect(translate(text, files, { includePaths: ['/inc'] })).toMatchObject({
      text: 'b',
      missingHeaders: ['gone.h'],
      dependencies: ['/inc/stdio.h', '/p/a.h', '/inc/a.h', '/inc/sub/b.h', '/p/gone.h', '/inc/gone.h'],
    });
  });

  test('a header that includes itself stops at the limit', () => {
    const { problems } = translate('#include "a.h"', { '/p/a.h': '#include "a.h"\n#include "a.h"' });
    expect(new Set(problems.map(({ kind }) => kind))).toEqual(new Set(['limit']));
  });
});

test('lines of another language keep their `//`', () => {
  const preprocessor = new Preprocessor(hostOver({}), { defines: ['WIDE'] });
  for (const line of ['#ifdef WIDE', '#define JOIN(a) a // a'])
    preprocessor.directive(tokenize(line, false), '/p/main.F');
  expect(spell(preprocessor.expander.expand(tokenize("s = JOIN('it''s')", false)))).toBe("s = 'it''s' // 'it''s'");
});

test('no prefix or mutation makes it throw, or point outside the text', () => {
  const sample = `#include "a.h"\n#define J(a, ...) a ## __VA_ARGS__ #a __VA_OPT__(,) \\\n F\n#define F(x) J(x, F(x))
#if defined(J) && (1 << 2 ? 'a' : 0)\nF(R"x(a)x") _Pragma("omp for") /* c */\n#elif F(1)\n#else\n#pragma omp F(2)\n#endif\n`;
  const holds = (text: string) => {
    const { tokens, problems } = translate(text, { '/p/a.h': '#define H 1' });
    for (const { start, end } of [...tokens, ...problems.map(({ span }) => span)]) {
      if (!(start >= 0 && start <= end && end <= text.length))
        expect.fail(`${start}..${end} in ${JSON.stringify(text)}`);
    }
  };
  prefixesOf(sample).forEach(holds);
  fc.assert(fc.property(mutationsOf(sample), holds), runs(1000));
});

test('tokenizing after an edit gives what tokenizing afresh does', () => {
  const sample = '#define A \\\n 1 /* a\n b */ + "s"\r\n  /* c */ x = \'c\'; // d\n\n'.repeat(30);
  const lexer = new Lexer();
  fc.assert(
    fc.property(mutationsOf(sample), (text) => JSON.stringify(lexer.tokenize(text)) === JSON.stringify(tokenize(text))),
    runs(500),
  );
});
