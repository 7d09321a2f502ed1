// Spin searches the exported model, and must find what the checker finds, in as many states.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportPromela } from '../../server/src/mutex';
import { LIBRARY } from '../../server/src/rules';
import { analyseScenario } from '../../server/src/scenario';
import { checked, example, lines, ok } from '../mutex/helpers';
import { runs } from '../runs';
import { generate } from '../rules/generated';
import { interpret } from '../rules/interpreter';
import { textbook } from '../rules/textbook';
import { temporaryFolder } from '../temporary';

/** The model has two states before the system's first. */
const SETTING_UP = 2;

function spin(text: string, properties?: string[], options = '') {
  const cwd = temporaryFolder({ 'model.pml': ok(exportPromela({ text: lines(text), properties })).model });
  // Without -o2, Spin leaves variables that are never read out of its states.
  const command = `spin -o2 ${options} -a model.pml && gcc -w -DSAFETY -o pan pan.c && ./pan -m200000 -w20`;
  const output = execFileSync('sh', ['-c', command], { cwd, encoding: 'utf8' });
  expect(output).not.toContain('too small');
  return {
    error: /^pan:1: (.*)/m.exec(output)?.[1],
    states: Number(/(\d+) states, stored/.exec(output)![1]) - SETTING_UP,
  };
}

function safetyOf(text: string, chosen?: string[]) {
  const { properties } = analyseScenario(lines(text)).scenario!.algorithm;
  const eventual = properties.filter(({ kind }) => kind === 'leads-to').map(({ name }) => name);
  return checked(text, { properties: chosen, except: ['progress', ...eventual], reduction: false }).report;
}

function expectAgreement(text: string, chosen?: string[], options = '') {
  const { properties, result, states } = safetyOf(text, chosen);
  const found = spin(text, chosen, options);
  if (result !== 'violated')
    return expect({ result, ...found }, text).toEqual({ result: 'holds', error: undefined, states });
  const suspects = properties.filter(({ result }) => result !== 'holds').map(({ name }) => name.replaceAll('-', '_'));
  expect(found.error, text).toMatch(new RegExp(`^assertion violated.*(${suspects.join('|')})`));
}

test.each([...LIBRARY.keys()])('%s', (name) =>
  expectAgreement(
    `algorithm ${name} | sites ${['lamport', 'manet-repaired'].includes(name) ? '2 | check requests 2' : 3}`,
  ),
);

test.each([
  'sites 3 | check requests unbounded | channels unordered',
  'sites 3 | check crashes 1',
  'sites 3 | mutate keep-father',
  'sites A, B, C | topology links A-B',
  'algorithm raymond | sites 4 | topology line | token at 1',
  'algorithm lamport | sites 2 | channels unordered',
  'algorithm naimi-trehel-recovering | sites 3 | check crashes 2',
  'algorithm naimi-trehel-recovering | sites 2 | check suspicions 1',
  'algorithm naimi-trehel-recovering | sites 4 | topology line | check crashes 1',
  'algorithm manet-repaired | sites 3 | topology line | token at 0, 2 | father 1 is 2',
])('%s', (text) => expectAgreement(text));

test('the lemmas of the induction, which use relations and messages in flight', () =>
  expectAgreement(example('induction')));

test.each(['lamport-queue', 'retrying-coordinator', 'singhal'])('%s', (name) => expectAgreement(textbook(name)));

test('a model that runs out of room says so, and fails no assertion', () =>
  expect(spin('algorithm ricart-agrawala | sites 3', undefined, '-DMESSAGES=3').error).toMatch(/^invalid end state/));

test('names and texts stay out of the code', () =>
  expectAgreement(`sites "*/ a", "b\\\\" | algorithm odd extends coordinator { var timeout: bool = false; var é: bool = true; var N: counter = 0
    invariant pan "*/": é # */ ??/
  }`));

test('generated algorithms', () =>
  fc.assert(
    fc.property(fc.noShrink(fc.nat()), (seed) => {
      const algorithm = generate(seed);
      fc.pre(interpret(algorithm, 3000) !== null);
      const { text } = algorithm;
      const report = safetyOf(text);
      fc.pre(!report.stopped?.includes('left out'));
      // Spin stops at a violation, so only properties that hold let the states be compared.
      const holding = report.properties.filter(({ result }) => result === 'holds').map(({ name }) => name);
      expectAgreement(text, holding.length > 0 && seed % 3 > 0 ? holding : undefined, '-DMESSAGES=60');
    }),
    runs(8),
  ));
