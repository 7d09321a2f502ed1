// What a lecturer or a student may write, beside the algorithm itself.
import { expect, test } from 'vitest';
import { judge, judgeSubmission, simulate } from '../../server/src/mutex';
import { checked, lines, problemsOf, reportOf } from './helpers';

test.each(['invariant x: false', 'on suspect j { }', 'token held when true, carried by T'])(
  "'%s' outside its block is not dropped",
  (stray) => {
    const text = `algorithm a extends coordinator { }\n${stray}\nsites many more`;
    const error = expect.stringMatching(/line 2 of a\.nt: .* belongs between the braces/);
    expect(judgeSubmission({ text: 'sites 2' }, { text, name: 'a.nt' }, {})).toEqual({ unfit: error });
    expect(problemsOf(simulate({ text: 'use "a.nt"\nsites 2', files: { 'a.nt': text } }))).toEqual([error]);
  },
);

test('a rule that goes wrong fails a test that names another property', () =>
  expect(
    judge({ text: lines('algorithm a { on release { enter }; enter when true } | sites 1 | expect holds deadlock') }),
  ).toMatchObject({
    violations: [expect.stringMatching(/^rule-fault/)],
  }));

test('a new ghost handler runs beside the inherited one, unless it changes the same ghost', () => {
  const violated = (body: string) =>
    checked(`sites 2 | check requests 2 | algorithm a extends naimi-trehel {
      ghost var left: bool = false
      ghost on release { ${body} }
      invariant stays: not left
    }`).report.properties.flatMap(({ name, result }) => (result === 'violated' ? name : []));
  expect(violated('left := true')).toEqual(['stays']);
  expect(violated('reset turned')).toContain('no-revisit');
  expect(violated('')).toContain('no-revisit');
});

test('an induction looks past a number of messages that the invariant forbids', () => {
  const text = 'sites 2 | algorithm a { message M; on M { }; invariant not-one: (count M in flight) != 1 }';
  expect(checked(text, { inductive: true }).report.induction!.counterexamples).toMatchObject([{ rule: 'on M' }]);
});

test('a check names the block and the bounds that it does not use', () => {
  const text = 'algorithm a { enter when true } | algorithm coordinator | sites 2 | check requests 2';
  const ignored = (inductive: boolean) => checked(text, { inductive }).report.ignored.map(({ line }) => line);
  expect([ignored(false), ignored(true)]).toEqual([[1], [1, 4]]);
});

test('an algorithm that notices crashes is not blamed for the crashed site', () => {
  const recovering = 'algorithm naimi-trehel-recovering | sites 3 | expect all served';
  for (let time = 0; time < 60; time += 3)
    for (const second of ['', `at ${time + 1} crash 1`]) {
      const report = reportOf(
        `${recovering} | warmup 2 requests | workload sequential 30 requests | at ${time} crash 0 | ${second}`,
      );
      expect(report).toMatchObject({ entries: 30, passed: true, figures: { overtaking: 0 } });
    }
  for (let time = 0; time < 60; time += 7) {
    const crashes = `at ${time} crash 0 | at ${time + 5} crash 1`;
    const report = reportOf(`${recovering} | warmup 20 requests | workload think 5ms, 5 requests each | ${crashes}`);
    expect(report).toMatchObject({ entries: 5, passed: true });
  }
  expect(reportOf(`${recovering} | workload think 5ms, 5 requests each | at 22 crash 0`).passed).toBe(true);
  expect(
    reportOf(`${recovering} | workload sequential 30 requests | at 0 crash 0 | at 0 crash 1 | at 0 crash 2`).entries,
  ).toBe(0);
});

test('a site may be called like a verb, and messages may differ in case alone', () => {
  expect(reportOf('sites A, suspects, times | at 1 crash suspects | at 2 cut times-A').crashed).toEqual(['suspects']);
  const rules = 'message GO; message Go; on request { send GO to self; send Go to self }; on GO { enter }; on Go { }';
  expect(reportOf(`algorithm a { ${rules} } | sites 1 | at 0 lose next Go | at 1 0 requests`).entries).toBe(1);
});

test.each(['crash 1', 'cut 1-0'])('a guard that reads the network is tried again after %s', (fault) => {
  const rules = 'message M; on request { send M to self }; on M when size(neighbours) = 1 { enter }';
  const report = reportOf(`algorithm a { ${rules} } | sites 3 | at 0 0 requests | at 10 ${fault}`);
  expect(report).toMatchObject({ entries: 1, wait: { max: 10 } });
});

test('with timers, a run that stays stuck behind a crashed eater is a deadlock, as in a check', () => {
  const text = 'algorithm a extends coordinator { timer t; on timeout t { } } | sites 2';
  const { violations } = reportOf(`${text} | at 0 1 requests | at 5 crash 1 | at 6 0 requests`);
  expect(violations).toMatchObject([{ property: 'deadlock' }]);
});
