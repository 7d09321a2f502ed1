import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { enabledSteps, simulate, stepsScenario } from '../../server/src/mutex';
import { describeEvent, eventCount, withBranch } from '../../server/src/trace';
import type { Trace } from '../../server/src/protocol/trace';
import { eventfulScenarios, example, lines, ok, problemsOf, reportOf, traceOf } from './helpers';
import { runs } from '../runs';

const story = (trace: Trace) => trace.events.time.map((_, event) => describeEvent(trace, event));
const refusal = (text: string) => problemsOf(simulate({ text: lines(text) }));

describe('a steps block', () => {
  test('is followed exactly, a step a millisecond', () =>
    expect(reportOf('sites A, B | steps { B requests; deliver Request(B) to A; deliver Token to B }')).toMatchObject({
      order: ['B'],
      events: 3,
      time: 3,
      ended: 'until',
    }));

  test.each([
    ['B releases', 'B is thinking, so it cannot release.'],
    ['B requests; B requests', 'B is hungry, so it cannot request.'],
    ['B requests; deliver Token to B', 'No such message is in flight. Possible here: deliver Request(B) to A.'],
    ['cut A-B; B requests; deliver Request(B) to A', 'This message has no route.'],
    ['B requests via A', "B has no choice to make here, so 'via A' does not apply."],
    [
      'B requests; deliver Request(B) to A; A requests; deliver Request(A) to B',
      'Channels are FIFO, and an earlier message is ahead of this one. Possible here: deliver Token to B.',
    ],
    ['cycle; B requests', "The steps after 'cycle' do not lead back to the state in which they start."],
  ])('refuses %s', (steps, message) =>
    expect(refusal(`sites A, B | steps { ${steps} }`)).toEqual([expect.stringContaining(message)]),
  );

  test('locates a step that cannot be taken', () =>
    expect(refusal('sites 2 | steps { |   1 requests |   0 releases | }')).toEqual([
      '4:3: 0 is thinking, so it cannot release.',
    ]));

  test('an unfair cycle breaks nothing', () =>
    expect(reportOf('sites 2 | steps { 1 requests; cycle; 0 requests; 0 releases }').violations).toEqual([]));

  test('an expected violation that does not happen fails', () =>
    expect(reportOf('sites 2 | steps { 1 requests } | expect violation deadlock')).toMatchObject({
      passed: false,
      expectations: [{ actual: 'no violation' }],
    }));
});

describe('what if', () => {
  const recipe = { text: example('textbook') };

  test('lists the steps that could come next', () =>
    expect(ok(enabledSteps({ recipe, cursor: 2 })).steps.map(({ label }) => label)).toEqual([
      'deliver Request(B) to A',
      'A releases',
      'C requests',
      'D requests',
      'E requests',
    ]));

  test("C's request overtakes B's", () => {
    const early = withBranch(recipe, { cursor: 2, choice: { kind: 'request', subject: 2 } });
    const { report } = traceOf(recipe.text, withBranch(early, { cursor: 3, choice: { kind: 'deliver', subject: 1 } }));
    expect(report.order).toEqual(['A', 'C', 'B', 'D']);
  });

  test('a step that is not enabled is refused', () =>
    expect(problemsOf(simulate(withBranch(recipe, { cursor: 1, choice: { kind: 'release', subject: 3 } })))).toEqual([
      '1:1: The step chosen after event 1 is no longer possible.',
    ]));

  test('a steps scenario goes on by itself', () => {
    const trace = traceOf('sites 3 | steps { 1 requests; 2 requests }', {
      branches: [{ cursor: 2, choice: { kind: 'deliver', subject: 1 } }],
    });
    expect(trace.report).toMatchObject({ order: ['2', '1'], ended: 'quiet' });
  });

  test('any run, branched anywhere, keeps its past and saves as steps that replay it', () =>
    fc.assert(
      fc.property(eventfulScenarios, fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 2 }), (text, picks) => {
        let trace = traceOf(text);
        for (const [where, which] of picks) {
          const cursor = where % (eventCount(trace) + 1);
          const { steps } = ok(enabledSteps({ recipe: trace.recipe, cursor }));
          if (steps.length === 0) continue;
          const branched = traceOf(
            text,
            withBranch(trace.recipe, { cursor, choice: steps[which % steps.length].choice }),
          );
          expect(story(branched).slice(0, cursor)).toEqual(story(trace).slice(0, cursor));
          trace = branched;
        }
        const replayed = traceOf(ok(stepsScenario({ recipe: trace.recipe })).text);
        expect(story(replayed)).toEqual(story(trace));
        expect(replayed.report).toMatchObject({ sites: trace.report.sites, passed: true });
      }),
      runs(50),
    ));
});
