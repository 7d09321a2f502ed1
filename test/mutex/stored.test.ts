// What users saved with a release must open in every later one, and a seed must keep giving the same run.
// Add files to stored/, and never rewrite one.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Trace } from '../../server/src/protocol/trace';
import { describeEvent, holdsToken, readTrace, stateAt, statusOf, valueOf, waitsFor } from '../../server/src/trace';
import { run } from '../bridge/helpers';
import { ok, traceOf } from './helpers';

const stored = (name: string) => readFileSync(`test/mutex/stored/${name}`, 'utf8');

/** Messages and reasons may be reworded. */
const withoutProse = (report: object) =>
  JSON.parse(
    JSON.stringify(report, (key, value) => (['message', 'reason', 'watched'].includes(key) ? undefined : value)),
  );

/** What the replay shows at each cursor. */
const storyOf = (trace: Trace) =>
  trace.events.time.map((_, event) => {
    const state = stateAt(trace, event + 1);
    const sites = trace.sites.map((_, site) => [
      statusOf(trace, state, site),
      holdsToken(trace, state, site),
      valueOf(trace, state, site, 'father'),
    ]);
    // The ad hoc algorithms have since got a relation of their own.
    const waits = trace.algorithm.name === 'naimi-trehel' ? waitsFor(trace, state) : [];
    return [describeEvent(trace, event), sites, waits.map(({ from, to }) => [from, to])];
  });

test.each(readdirSync('test/mutex/stored').filter((name) => name.endsWith('.trace.json')))(
  '%s opens, and its scenario still gives the same run',
  (name) => {
    const opened = ok(readTrace(stored(name))).trace;
    const { recipe } = opened;
    expect(readTrace(JSON.stringify(opened)).ok).toBe(true);
    if (!opened.loop) expect(storyOf(opened)).toEqual(storyOf(traceOf(recipe.text)));
    expect(run(recipe.text)).toMatchObject(withoutProse(JSON.parse(stored(name)).report));
  },
);

test('the report of a run keeps its fields', () =>
  expect(run(stored('answers/simulate.nt'))).toMatchObject(withoutProse(JSON.parse(stored('answers/simulate.json')))));

const digest = (value: unknown) => createHash('sha1').update(JSON.stringify(value)).digest('hex').slice(0, 12);
const VARIABLES = ['father', 'next', 'hasToken', 'status', 'pinned', 'spares'];

function summaryOf(text: string) {
  const { report, events, messages } = traceOf(text);
  const { order, wait, unserved } = report;
  const { total, hops, lost, byType } = report.messages;
  return {
    text,
    ended: report.ended,
    time: report.time,
    entries: report.entries,
    messages: total,
    violations: report.violations
      .map(({ property, time }) => `${property} ${time}`)
      .sort()
      .join(', '),
    events: digest([
      events.time,
      events.kind,
      events.site,
      events.subject,
      messages.from,
      messages.to,
      messages.sentBy,
    ]),
    figures: digest([order, wait.mean, wait.p95, wait.max, hops, lost, Object.entries(byType).sort(), unserved]),
    variables: digest(Object.values(report.sites).map((site) => VARIABLES.map((name) => site[name]))),
  };
}

test('the first four algorithms and their mutations run as they did, event for event', () => {
  for (const line of stored('answers/runs.jsonl').trim().split('\n')) {
    const released = JSON.parse(line);
    expect(summaryOf(released.text)).toEqual(released);
  }
});
