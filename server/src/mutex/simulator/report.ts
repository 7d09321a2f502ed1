// What a finished run amounts to.
import type { LoopReport, SimulationReport } from '../../protocol/simulation';
import { NIL, STATUSES } from '../../protocol/trace';
import type { FieldDeclaration, FieldValue } from '../../protocol/trace';
import { siteLabel } from '../../trace';
import { ignoredBy } from '../../scenario';
import { unsettled } from '../figures/settling';
import { NS_PER_MS } from '../random';
import { judgeRun } from './expectations';
import { fieldValue } from './recorder';
import type { Run } from './run';
import type { Simulation } from './simulation';
import { StuckExplainer, unservedSites } from './stuck';

const ENTRIES_REPORTED = 1000;
const SITES_EXPLAINED = 100;

export const UNFINISHED_WARM_UP = 'The warm-up did not finish, so nothing was measured.';

export function reportOf(run: Run, loop: LoopReport | null): SimulationReport {
  const { simulation, recorder, ended, endTime } = run;
  const { scenario, algorithm, measures, watcher, network } = simulation;
  const { traffic, entries, waits } = measures;
  const names = scenario.sites;
  const unserved = unservedSites(simulation);
  const { expectations, passed } = judgeRun(run);
  const watched = watcher.watched(recorder !== null && !recorder.trace.truncated);
  const drifts = measures.drifts();
  const warnings = (['messages', 'wait'] as const).flatMap(
    (figure) => (drifts[figure] && unsettled(figure, [drifts[figure]])) ?? [],
  );
  return {
    algorithm: scenario.algorithm,
    seed: scenario.seed,
    ended: ended ?? 'until',
    time: endTime / NS_PER_MS,
    events: simulation.events,
    entries,
    order: measures.order.slice(0, ENTRIES_REPORTED).map((site) => names[site]),
    messages: {
      total: traffic.total,
      byType: Object.fromEntries(algorithm.messages.map(({ name }, type) => [name, traffic.byType[type]])),
      hops: traffic.hops,
      lost: traffic.lost,
    },
    messagesPerEntry: entries === 0 ? 0 : traffic.total / entries,
    wait: waits.summary(),
    figures: measures.figures(endTime, loop?.speedup ?? null),
    waitHistogram: waits.histogram(),
    warnings: measures.since === null ? [UNFINISHED_WARM_UP] : warnings,
    unserved: unserved.map((site) => names[site]),
    stuck: explainStuck(simulation, unserved),
    crashed: names.filter((_, site) => network.crashed[site]),
    sites: finalVariables(simulation),
    watched,
    unwatched: watcher.watched(true).filter((name) => !watched.includes(name)),
    violations: watcher.violations.map(({ property, time, message }) => ({ property, time, message })),
    expectations,
    ignored: ignoredBy(
      'simulate',
      scenario,
      expectations.map(({ line }) => line),
    ),
    passed,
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
