// What a finished run amounts to.
import type { ExpectationResult, LoopReport, SimulationReport } from '../../protocol/simulation';
import { NIL, STATUSES } from '../../protocol/trace';
import type { FieldDeclaration, FieldValue } from '../../protocol/trace';
import { siteLabel } from '../../trace';
import type { Comparison, Expected } from '../../scenario';
import { nameSites } from '../properties/catalogue';
import { NS_PER_MS } from '../random';
import { fieldValue } from './recorder';
import type { Run } from './run';
import type { Simulation } from './simulation';
import { StuckExplainer, unservedSites } from './stuck';

const ENTRIES_REPORTED = 1000;
const SITES_EXPLAINED = 100;

const COMPARISONS: Record<Comparison, (actual: number, bound: number) => boolean> = {
  '<=': (actual, bound) => actual <= bound,
  '<': (actual, bound) => actual < bound,
  '=': (actual, bound) => actual === bound,
  '>': (actual, bound) => actual > bound,
  '>=': (actual, bound) => actual >= bound,
};

export function reportOf({ simulation, recorder, ended }: Run, loop: LoopReport | null): SimulationReport {
  const { scenario, algorithm, transport, watcher, entries } = simulation;
  const names = scenario.sites;
  const unserved = unservedSites(simulation);
  const expectations = scenario.expectations
    .filter(({ kind }) => kind !== 'violation' || scenario.steps)
    .map((expected) => ({ line: expected.line, ...judge(expected, simulation, unserved), text: expected.text }));
  const violationsAreExpected = scenario.expectations.some(({ kind }) => kind === 'violation');
  return {
    algorithm: scenario.algorithm,
    seed: scenario.seed,
    ended: ended ?? 'until',
    time: (ended === 'until' && simulation.timed ? simulation.deadline : simulation.lastEventTime) / NS_PER_MS,
    events: simulation.events,
    entries,
    order: simulation.order.slice(0, ENTRIES_REPORTED).map((site) => names[site]),
    messages: {
      total: transport.total,
      byType: Object.fromEntries(algorithm.messages.map(({ name }, type) => [name, transport.byType[type]])),
      hops: transport.hops,
      lost: simulation.disturbances.lost,
    },
    messagesPerEntry: entries === 0 ? 0 : transport.total / entries,
    wait: simulation.waits.summary(),
    unserved: unserved.map((site) => names[site]),
    stuck: explainStuck(simulation, unserved),
    sites: finalVariables(simulation),
    watched: watcher.watched(recorder !== null && !recorder.trace.truncated),
    violations: watcher.violations.map(({ property, time, message }) => ({ property, time, message })),
    expectations,
    passed: expectations.every(({ passed }) => passed) && (violationsAreExpected || watcher.violations.length === 0),
    loop,
  };
}

function explainStuck(simulation: Simulation, unserved: number[]): SimulationReport['stuck'] {
  if (unserved.length === 0) return [];
  const explainer = new StuckExplainer(simulation);
  return unserved
    .slice(0, SITES_EXPLAINED)
    .map((site) => ({ site: simulation.scenario.sites[site], reason: explainer.explain(site) }));
}

function finalVariables(simulation: Simulation): SimulationReport['sites'] {
  const names = simulation.scenario.sites;
  const plain = ({ type }: FieldDeclaration, value: FieldValue): string | string[] | boolean | null => {
    if (Array.isArray(value)) return value.map((site) => names[site]);
    if (type === 'site') return value === NIL ? null : siteLabel(names, value);
    return type === 'status' ? STATUSES[value] : value === 1;
  };
  const variablesOf = (site: number): SimulationReport['sites'][string] =>
    Object.fromEntries(
      simulation.algorithm.fields.map((field, index) => [
        field.name,
        plain(field, fieldValue(simulation, site, index)),
      ]),
    );
  return Object.fromEntries(names.map((name, site) => [name, variablesOf(site)]));
}

function judge(
  expected: Expected,
  simulation: Simulation,
  unserved: number[],
): Pick<ExpectationResult, 'passed' | 'actual'> {
  const { order, entries, scenario } = simulation;
  switch (expected.kind) {
    case 'order': {
      const shown = order.slice(0, expected.sites.length + 10).map((site) => scenario.sites[site]);
      return {
        passed: entries === expected.sites.length && expected.sites.every((site, entry) => site === order[entry]),
        actual: entries === 0 ? 'no entries' : shown.join(', ') + (entries > shown.length ? ', …' : ''),
      };
    }
    case 'messages':
    case 'entries': {
      const actual = expected.kind === 'entries' ? entries : simulation.transport.total;
      return { passed: COMPARISONS[expected.comparison](actual, expected.count), actual: String(actual) };
    }
    case 'all-served':
      return {
        passed: unserved.length === 0,
        actual: unserved.length === 0 ? 'all served' : `${nameSites(scenario.sites, unserved)} unserved`,
      };
    case 'violation': {
      const violated = simulation.watcher.violations.map(({ property }) => property);
      return {
        passed: violated.includes(expected.property),
        actual: violated.length === 0 ? 'no violation' : `${violated.join(', ')} violated`,
      };
    }
  }
}
