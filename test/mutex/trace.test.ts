import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Trace } from '../../server/src/protocol/trace';
import {
  advance,
  cursorAtTime,
  describeEvent,
  eventAt,
  eventCount,
  formatValue,
  linksAt,
  messageAt,
  positionAt,
  readTrace,
  stateAt,
  valueOf,
  waitsFor,
} from '../../server/src/trace';
import { eventfulScenarios, example, ok, problemsOf, reportOf, traceOf } from './helpers';
import { runs } from '../runs';

const textbook = traceOf(example('textbook'));

test('an event names its rules, changes, messages and source line', () => {
  const event = eventAt(textbook, 2);
  expect(describeEvent(textbook, 2)).toBe('A receives Request(B) from B');
  expect(event.rules.map((rule) => textbook.algorithm.rules[rule].text.trim()).slice(0, 3)).toEqual([
    'on Request(j) {',
    'else if not thinking { next := j }',
    'father := j',
  ]);
  expect(event.time).toBe(2);
  expect(
    event.changes.map(({ field, before, after }) => [textbook.algorithm.fields[field].name, before, after]),
  ).toEqual([
    ['father', -1, 1],
    ['next', -1, 1],
  ]);
  expect(example('textbook').split('\n')[event.line! - 1]).toMatch(/B requests/);
  expect(messageAt(textbook, 0)).toMatchObject({
    label: 'Request(B)',
    route: [1, 0],
    sentAt: 1,
    arrival: 2,
    sentBy: 1,
    endedBy: 2,
  });
});

test('a state has the relation and the visited paths', () => {
  const state = stateAt(textbook, cursorAtTime(textbook, 5));
  expect(waitsFor(textbook, state).map(({ kind, reason }) => `${kind}: ${reason}`)).toEqual([
    "queue: B is A's next",
    "queue: C is B's father and next",
    "pointer: A is D's father",
    "pointer: A is E's father",
  ]);
  expect(state.visits.get(2)!.map(({ site }) => site)).toEqual([0, 1]);
});

test('a mutation shows in the text of its rule', () => {
  for (const mutation of ['forget-next', 'no-reversal', 'keep-father', 'keep-next', 'grant-while-busy', 'drop-token'])
    for (const algorithm of ['naimi-trehel', 'manet-repaired']) {
      const rulesOf = (statement: string) => traceOf(`sites 2 | algorithm ${algorithm} | ${statement}`).algorithm.rules;
      const mutated = rulesOf(`mutate ${mutation}`).filter((rule) => rule.mutated);
      expect([mutated[0].text.trim(), rulesOf('').some((rule) => rule.mutated)]).toEqual([
        `mutation ${mutation} {`,
        false,
      ]);
    }
});

test('seeking gives what playing from the start gives', () => {
  const trace = traceOf(`${example('manet-sweep').replace('30 requests', '8 requests')}\nmobility waypoint 20m/s`);
  expect(trace.snapshots.length).toBeGreaterThan(3);
  for (const state = stateAt(trace, 0); state.cursor < eventCount(trace); advance(trace, state))
    if (state.cursor % 97 === 0) expect(stateAt(trace, state.cursor)).toEqual(state);
});

test('radio links follow the drawn positions', () => {
  const trace = traceOf(
    'sites 12 | topology radio | mobility waypoint 20m/s pause 1s | workload think 10s, 3 requests each',
  );
  const { paths, range } = trace.network.radio!;
  for (let time = 0; time < 30_000; time += 1700) {
    const links = linksAt(trace, stateAt(trace, cursorAtTime(trace, time))).up!.map(String);
    const places = paths.map((path) => positionAt(path, time));
    places.forEach((a, site) =>
      places.slice(0, site).forEach((b, other) => {
        const distance = Math.hypot(a.x - b.x, a.y - b.y) / range;
        if (Math.abs(distance - 1) > 0.021) expect(links.includes(`${other},${site}`)).toBe(distance < 1);
      }),
    );
  }
});

test('any run has a trace that reads back, ends in its report, and keeps FIFO channels in order', () =>
  fc.assert(
    fc.property(eventfulScenarios, (text) => {
      const trace = traceOf(text);
      expect(ok(readTrace(JSON.stringify(trace))).trace).toEqual(trace);
      const { watched, unwatched, violations, passed } = trace.report;
      expect({ ...reportOf(text), watched, unwatched, violations, passed }).toEqual(trace.report);
      const end = stateAt(trace, Infinity);
      for (const [site, name] of trace.sites.entries())
        expect(formatValue(trace.sites, trace.algorithm.fields[1], valueOf(trace, end, site, 'father'))).toBe(
          trace.report.sites[name].father ?? 'nil',
        );
      if (trace.network.channels === 'unordered') return;
      const lastEnded = new Map<string, number>();
      trace.messages.endedBy.forEach((event, id) => {
        const channel = `${trace.messages.from[id]} ${trace.messages.to[id]}`;
        if (event >= 0) expect(event).toBeGreaterThan(lastEnded.get(channel) ?? -1);
        lastEnded.set(channel, event < 0 ? Infinity : event);
      });
    }),
    runs(40),
  ));

test('a long run keeps the start of its trace, and claims to have watched only the cheap properties', () => {
  const trace = traceOf('sites 2 | workload sequential 70000 requests');
  expect([trace.truncated, eventCount(trace), trace.report.entries]).toEqual([true, 200_000, 70_000]);
  expect(trace.report.watched).toEqual(['mutual-exclusion', 'token-count', 'deadlock']);
  expect(readTrace(JSON.stringify(trace)).ok).toBe(true);
});

describe('a trace file', () => {
  const json = JSON.stringify(
    traceOf(
      'algorithm manet-2 | sites 3 | topology radio | at 5 2 requests | at 6 cut 0-1 | at 7 lose next Token | at 8 1 requests',
    ),
  );

  test.each([
    [json.slice(0, 500), 'This is not a whole JSON file'],
    ['[]', 'This is not a Tokenloop trace'],
    [json.replace('"version":2', '"version":3'), 'This trace has version 3'],
    [json.replace('"timed":true', '"timed":3'), "The trace is damaged at 'timed'"],
    [json.replace('"to":[', '"to":[9,'), "its 'messages' do not agree"],
  ])('is refused with its cause (%#)', (text, cause) =>
    expect(problemsOf(readTrace(text))).toEqual([expect.stringContaining(cause)]),
  );

  test('may start with a byte-order mark', () => expect(readTrace(`\uFEFF${json}`).ok).toBe(true));

  function useFully(trace: Trace) {
    for (let cursor = 0; cursor < eventCount(trace); cursor++) {
      const { changes, sent } = eventAt(trace, cursor);
      const state = stateAt(trace, cursor);
      const words = [
        describeEvent(trace, cursor),
        ...changes.map(({ field, after }) => formatValue(trace.sites, trace.algorithm.fields[field], after)),
        ...[...sent, ...state.inFlight].map((id) => messageAt(trace, id).label),
        ...waitsFor(trace, state).flatMap(({ from, to }) => [trace.sites[from], trace.sites[to]]),
        ...(linksAt(trace, state).up ?? []).flat().map((site) => trace.sites[site]),
      ];
      expect(words.map(String).join()).not.toContain('undefined');
    }
  }

  const first = readFileSync('test/mutex/stored/moving.v1.trace.json', 'utf8');

  test.each([
    [2, json],
    [1, first],
  ])('of version %i that is damaged is refused, or else can be used', (_, json) => {
    const values = [...json.matchAll(/-?\d+(\.\d+)?|null|true|\[[^[\]{}]*\]/g)];
    const damage = fc.constantFrom('-1', '-3', '0', '2', '7', '0.5', '1e9', '1e999', 'null', '[]', '[7]', '{}', '"x"');
    fc.assert(
      fc.property(fc.nat(values.length - 1), damage, (which, replacement) => {
        const { index, 0: old } = values[which];
        const outcome = readTrace(json.slice(0, index) + replacement + json.slice(index + old.length));
        if (outcome.ok) useFully(outcome.trace);
        else expect(outcome.problems).toHaveLength(1);
      }),
      runs(60),
    );
    for (let length = 0; length < json.length; length += 97) expect(readTrace(json.slice(0, length)).ok).toBe(false);
  });
});
