// The library against figures from a separate implementation of the rules, and against the textbooks' laws.
import { expect, test } from 'vitest';
import { judge } from '../../server/src/mutex';
import { checked, ok, reportOf } from '../mutex/helpers';
import { TEXTBOOK, textbook } from './textbook';

test.each([
  ['naimi-trehel | sites 3', '154/264', '1432/2779'],
  ['raymond | sites 3 | topology links 0-1, 0-2', '136/237', '854/1705'],
  ['suzuki-kasami | sites 3', '589/1610', '15110/48061'],
  ['ricart-agrawala | sites 3', '2049/5488', '25674/71372'],
  ['lamport | sites 2', expect.any(String), '1656/2623'],
])('%s has the known states and transitions', (system, ...counts) =>
  expect(
    [1, 2].map((requests) => {
      const options = { properties: ['mutual-exclusion', 'deadlock'], reduction: false };
      const { report } = checked(`algorithm ${system} | check requests ${requests}`, options);
      return report.result === 'holds' && `${report.states}/${report.transitions}`;
    }),
  ).toEqual(counts),
);

test.each([
  ['naimi-trehel', 3.98, 3.81],
  ['raymond | topology tree', 9.57, 3.87],
  ['suzuki-kasami', 29.99, 31],
  ['ricart-agrawala', 60, 60],
  ['lamport', 90, 90],
  ['coordinator', 3, 3],
])('%s on 31 sites sends the known messages, under light load and saturated', (system, ...known) =>
  ['sequential 2500 requests', 'think 0ms, 40 requests each'].forEach((workload, load) => {
    const { messagesPerEntry } = reportOf(`algorithm ${system} | sites 31 | workload ${workload}`);
    expect(Math.abs(messagesPerEntry / known[load] - 1)).toBeLessThan(0.02);
  }),
);

test.each([
  ['lamport | sites 2 | channels unordered', 'mutual-exclusion', 4],
  ['naimi-trehel | sites 3 | check crashes 1', 'deadlock', 2],
  ['naimi-trehel | sites 3 | check losses 1', 'token-count', 3],
  ['naimi-trehel-recovering | sites 2 | check suspicions 1', 'mutual-exclusion', 5],
  ['maekawa-basic | sites 2', 'deadlock', 8],
])('%s breaks %s in %i steps, which replay', (system, property, length) => {
  const { report, counterexamples } = checked(`algorithm ${system}`, { properties: [property] });
  expect(report.properties).toMatchObject([{ result: 'violated', steps: { length } }]);
  expect(reportOf(counterexamples[0].scenario).expectations).toMatchObject([{ passed: true }]);
});

test.each([
  'naimi-trehel-recovering | sites 3 | check crashes 2',
  'maekawa | sites 2 | check requests 2',
  'token-ring | sites 4 | check requests unbounded',
  'coordinator | sites 3 | check requests unbounded',
])('%s holds', (system) => expect(checked(`algorithm ${system}`).report.result).toBe('holds'));

test.each(TEXTBOOK)('%s, written as a user would, does what is expected of it', (name) => {
  const { expectations, undecided, violations } = ok(judge({ text: textbook(name) }));
  expect([
    expectations.length > 0,
    ...expectations.filter(({ passed }) => !passed),
    ...undecided,
    ...violations,
  ]).toEqual([true]);
});
