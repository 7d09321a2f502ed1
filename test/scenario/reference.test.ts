import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyseScenario, STATEMENT_KEYWORDS } from '../../server/src/scenario';
import { run } from '../bridge/helpers';
import { checked } from '../mutex/helpers';

const reference = ['nt-language', 'sweeps', 'loops-on-sites']
  .map((page) => readFileSync(`docs/${page}.md`, 'utf8'))
  .join('\n');
const examples = [...reference.matchAll(/```nt\r?\n(.*?)```/gs)].map(([, text]) => text);

test.each(examples)('example %# of the reference does what it says', (text) => {
  const { problems, scenario } = analyseScenario(text);
  expect(problems).toEqual([]);
  const needsCheck = !scenario!.steps && scenario!.expectations.some(({ kind }) => kind === 'violation');
  const { expectations } = needsCheck ? checked(text).report : run(text);
  expect(expectations.map(({ passed }) => passed)).toEqual(scenario!.expectations.map(() => true));
});

test('the reference shows every statement', () =>
  expect(STATEMENT_KEYWORDS.filter((keyword) => !reference.includes(`\`${keyword}`))).toEqual([]));
