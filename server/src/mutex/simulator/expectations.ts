// Judges a scenario's expectations by one run.
import type { ExpectationResult } from '../../protocol/simulation';
import type { Comparison, Expected } from '../../scenario';
import type { Run } from './run';
import type { Simulation } from './simulation';
import { unservedSites } from './stuck';
import { nameSites } from './words';

const COMPARISONS: Record<Comparison, (actual: number, bound: number) => boolean> = {
  '<=': (actual, bound) => actual <= bound,
  '<': (actual, bound) => actual < bound,
  '=': (actual, bound) => actual === bound,
  '>': (actual, bound) => actual > bound,
  '>=': (actual, bound) => actual >= bound,
};

interface Finding {
  passed: boolean;
  actual: string;
  /** More of the run could not change it. */
  isFinal: boolean;
}

export interface RunVerdict {
  /** Without those that only a check can decide. */
  expectations: ExpectationResult[];
  /** An `expect violation` was judged, so the expectations alone decide. */
  excused: boolean;
  passed: boolean;
}

export function judgeRun({ simulation, ended }: Run): RunVerdict {
  const expectations: ExpectationResult[] = [];
  let excused = false;
  for (const expected of simulation.scenario.expectations) {
    const finding = find(expected, simulation);
    if (!finding) continue;
    const { line, text } = expected;
    const { passed, actual, isFinal } = finding;
    excused ||= expected.kind === 'violation';
    expectations.push(
      isFinal || ended !== 'limit'
        ? { line, passed, actual, text }
        : { line, passed: false, undecided: true, actual: `${actual} when the run was cut off`, text },
    );
  }
  const isMet = expectations.every(({ passed, undecided }) => passed || undecided);
  return { expectations, excused, passed: isMet && (excused || simulation.watcher.violations.length === 0) };
}

function find(expected: Expected, simulation: Simulation): Finding | null {
  const { measures, scenario, watcher } = simulation;
  const { order, entries, traffic } = measures;
  switch (expected.kind) {
    case 'order': {
      const shown = order.slice(0, expected.sites.length + 10).map((site) => scenario.sites[site]);
      const agrees = order.every((site, entry) => site === expected.sites[entry]);
      return {
        passed: agrees && entries === expected.sites.length,
        actual: entries === 0 ? 'no entries' : shown.join(', ') + (entries > shown.length ? ', …' : ''),
        isFinal: !agrees,
      };
    }
    case 'messages':
    case 'entries': {
      const { comparison, count } = expected;
      const actual = expected.kind === 'entries' ? entries : traffic.total;
      const isFinal = actual > count || (actual === count && (comparison === '<' || comparison === '>='));
      return { passed: COMPARISONS[comparison](actual, count), actual: String(actual), isFinal };
    }
    case 'messages-per-entry':
    case 'wait': {
      if (entries === 0) return { passed: false, actual: 'no entries', isFinal: false };
      const [actual, bound, unit] =
        expected.kind === 'wait'
          ? [measures.waits.summary()[expected.statistic], expected.time, ' ms']
          : [traffic.total / entries, expected.count, ''];
      // The waits of those who were served say nothing of a site that never was.
      const unserved = expected.kind === 'wait' && simulation.due === 0 ? unservedSites(simulation) : [];
      const isEndless = unserved.length > 0;
      return {
        passed: COMPARISONS[expected.comparison](isEndless ? Infinity : actual, bound),
        actual: isEndless
          ? `${nameSites(scenario.sites, unserved)} never served`
          : `${Number(actual.toPrecision(7))}${unit}`,
        isFinal: false,
      };
    }
    case 'all-served': {
      const unserved = unservedSites(simulation);
      return {
        passed: unserved.length === 0,
        actual: unserved.length === 0 ? 'all served' : `${nameSites(scenario.sites, unserved)} unserved`,
        isFinal: false,
      };
    }
    case 'violation': {
      const violated = watcher.violations.map(({ property }) => property);
      const passed = violated.some((name) => name.toLowerCase() === expected.property.toLowerCase());
      // Steps are there to show it. Any other run that does not show it proves nothing.
      if (!passed && !scenario.steps) return null;
      return {
        passed,
        actual: violated.length === 0 ? 'no violation' : `${violated.join(', ')} violated`,
        isFinal: passed,
      };
    }
    case 'holds':
      return null;
  }
}
