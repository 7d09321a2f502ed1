// What a finished run amounts to.
import type { LoopReport, PlainValue, SimulationReport } from '../../protocol/simulation';
import { NIL } from '../../protocol/trace';
import type { Type, Value } from '../../rules';
import { ignoredBy } from '../../scenario';
import { itemType, siteLabel } from '../../trace';
import { unsettled } from '../figures/settling';
import { NS_PER_MS } from '../random';
import { judgeRun } from './expectations';
import type { Run } from './run';
import type { Simulation } from './simulation';
import { StuckExplainer, unservedSites } from './stuck';

const ENTRIES_REPORTED = 1000;
const SITES_EXPLAINED = 100;

export const UNFINISHED_WARM_UP = 'The warm-up did not finish, so nothing was measured.';

export function reportOf(run: Run, loop: LoopReport | null): SimulationReport {
  const { simulation, ended, endTime } = run;
  const { scenario, algorithm, measures, watcher, network } = simulation;
  const { traffic, entries, waits } = measures;
  const names = scenario.sites;
  const unserved = unservedSites(simulation);
  const { expectations, passed } = judgeRun(run);
  const drifts = measures.drifts();
  const warnings = (['messages', 'wait'] as const).flatMap(
    (figure) => (drifts[figure] && unsettled(figure, [drifts[figure]])) ?? [],
  );
  return {
    algorithm: algorithm.name,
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
    warnings: [
      ...(simulation.limitReached ? [simulation.limitReached] : []),
      ...(measures.since === null ? [UNFINISHED_WARM_UP] : warnings),
    ],
    unserved: unserved.map((site) => names[site]),
    stuck: explainStuck(simulation, unserved),
    crashed: names.filter((_, site) => network.crashed[site]),
    sites: finalVariables(simulation),
    watched: watcher.watched().map(({ name }) => name),
    unwatched: watcher.unwatched(),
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

function finalVariables({ scenario: { sites }, algorithm, machine }: Simulation): SimulationReport['sites'] {
  const plain = (type: Type, value: Value): PlainValue => {
    if (typeof value !== 'number') return value.map((item, index) => plain(itemType(type, index), item));
    if (type.kind === 'site') return value === NIL ? null : siteLabel(sites, value);
    return type.kind === 'enum' ? type.members[value] : type.kind === 'bool' ? value === 1 : value;
  };
  const variables = algorithm.variables.filter(({ role }) => role !== 'ghost');
  const variablesOf = (site: number): SimulationReport['sites'][string] =>
    Object.fromEntries(
      variables.map(({ name, type, slot }) => [name, plain(type, machine.rows[site * machine.width + slot])]),
    );
  return Object.fromEntries(sites.map((name, site) => [name, variablesOf(site)]));
}
