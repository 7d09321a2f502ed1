import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loopWorkload } from '../../server/src/bridge';
import { judge } from '../../server/src/mutex';
import { DECLARATION_KEYWORDS, GIVENS, STATEMENT_KEYWORDS as RULE_KEYWORDS } from '../../server/src/rules';
import { analyseScenario, STATEMENT_KEYWORDS } from '../../server/src/scenario';
import { checked, ok } from '../mutex/helpers';

const PAGES = ['nt-language', 'sweeps', 'loops-on-sites', 'rules', 'checker', 'course', 'tutorial-algorithm'];
const page = (name: string) => readFileSync(`docs/${name}.md`, 'utf8');
const blocksIn = (text: string, language: string) =>
  [...text.matchAll(new RegExp(`\`\`\`${language}\\r?\\n(.*?)\`\`\``, 'gs'))].map(([, block]) => block);

test.each(PAGES.flatMap((name) => blocksIn(page(name), 'nt').map((text, index) => [index + 1, name, text] as const)))(
  'example %i of %s does what it says',
  (_, __, text) => {
    const { problems, scenario } = analyseScenario(text);
    expect(problems).toEqual([]);
    const { expectations, violations } = ok(judge({ text }, { loopWorkload }));
    expect([...expectations.map(({ passed, actual }) => passed || actual), ...violations]).toEqual(
      scenario!.expectations.map(() => true),
    );
  },
);

test('the tutorial quotes what the checker says', () => {
  const [scenarios, outputs] = ['nt', 'text'].map((language) => blocksIn(page('tutorial-algorithm'), language));
  for (const [index, output] of outputs.entries()) {
    const { summary, report } = checked(scenarios[index]);
    const [{ name, message, steps }] = report.properties;
    const counterexample = [`${name}: ${message}`, ...steps.map((step, at) => `  ${at + 1}. ${step}`)].join('\n');
    expect(message ? counterexample : summary).toContain(output.trim());
  }
  expect(checked(scenarios[1].replace('if eating', 'if not thinking')).report.properties).toMatchObject([
    { result: 'holds' },
    { name: 'deadlock', steps: { length: 4 } },
    {},
  ]);
});

test('the reference shows every statement', () =>
  expect(STATEMENT_KEYWORDS.filter((keyword) => !PAGES.some((name) => page(name).includes(`\`${keyword}`)))).toEqual(
    [],
  ));

test('the reference of the rules shows every word', () =>
  expect(
    [...DECLARATION_KEYWORDS, ...RULE_KEYWORDS, ...GIVENS.keys()].filter(
      (word) => !new RegExp(`[\`.]${word}\\b`).test(page('rules')),
    ),
  ).toEqual([]));
