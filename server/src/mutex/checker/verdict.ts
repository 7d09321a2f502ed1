// The bounds of a verdict, as data and in words.
import type { CheckReport } from '../../protocol/check';
import { describeLine, formatCount, listOf, plural, remoteAccessIn } from '../../rules';
import type { Scenario, Statement } from '../../scenario';
import { NO_ROUTE } from '../network/network';
import type { System } from './system';

const TIMED: Statement['kind'][] = [
  'latency',
  'hold',
  'until',
  'at',
  'loss',
  'workload',
  'warmup',
  'mobility',
  'steps',
  'sweep',
  'runs',
  'expect',
  'loop',
  'distribute',
];
const RADIO: Statement['kind'][] = ['seed', 'area', 'range', 'place'];
const IGNORED_SHOWN = 12;

export function boundsOf(
  { scenario, algorithm, faults, timeoutsLast }: System,
  reduction: boolean,
): CheckReport['bounds'] {
  const owed = [
    'each delivery',
    'each release',
    ...(algorithm.handles('timeout') ? [`each running timer${timeoutsLast ? ' that keeps coming due' : ''}`] : []),
    ...(algorithm.handles('suspect') && faults.crashes > 0 ? ['each suspicion of a crashed site'] : []),
  ];
  return {
    algorithm: algorithm.name,
    mutation: algorithm.mutation,
    sites: scenario.sites.length,
    tokens: scenario.holders.length,
    requests: scenario.checkRequests,
    channels: scenario.channels,
    topology: scenario.topology,
    fairness: `weak fairness for ${listOf(owed, 'and')}; no site has to request`,
    reduction,
    ...scenario.checkFaults,
    timeouts: algorithm.handles('timeout') ? scenario.checkTimeouts : null,
  };
}

export function skippingIn({ program, timeoutsLast }: System): string {
  if (timeoutsLast) return "none, because under 'check timeouts last' any step can disable a timer";
  const remote = remoteAccessIn(program);
  return `steps of different sites that commute${remote ? `, but not where ${describeLine(remote)} touches another site` : ''}`;
}

/** `judged` are the lines of the expectations that the search decides. */
export function ignoredIn(
  { statements, text, topology, algorithm }: Scenario,
  judged: number[],
  inductive = false,
): CheckReport['ignored'] {
  return statements
    .filter((statement) => {
      const { kind, span } = statement;
      if (kind === 'definition') return !algorithm.blocks.includes(statement.block);
      if (kind === 'check') return inductive && (statement.bound === 'requests' || statement.bound === 'timeouts');
      return (
        (TIMED.includes(kind) && !judged.includes(span.line)) ||
        (RADIO.includes(kind) && topology !== 'radio') ||
        ((kind === 'father' || kind === 'fathers') && !algorithm.readsParents)
      );
    })
    .map(({ span }) => ({ line: span.line, text: text.slice(span.start, span.end).split(/[\r\n]/, 1)[0] }));
}

export function namesWith({ properties }: CheckReport, verdict: string): string {
  return listOf(
    properties.filter(({ result }) => result === verdict).map(({ name }) => name),
    'and',
  );
}

function headline(report: CheckReport): string {
  const { result, properties, stopped } = report;
  const unfinished = stopped ? ` ${stopped} Not decided: ${namesWith(report, 'incomplete')}.` : '';
  if (result === 'violated') return `Violated: ${namesWith(report, 'violated')}.${unfinished}`;
  if (result === 'incomplete') return `Incomplete.${unfinished}`;
  return `Holds: no interleaving breaks ${properties.length === 1 ? properties[0].name : `any of the ${properties.length} properties`}.`;
}

function faultsOf({ crashes, losses, suspicions }: CheckReport['bounds'], { algorithm }: System): string {
  const faults = [
    ...(crashes > 0 ? [`${crashes} ${crashes === 1 ? 'crash' : 'crashes'}`] : []),
    ...(losses > 0 ? [plural(losses, 'lost message')] : []),
    ...(suspicions > 0
      ? [
          plural(suspicions, 'false suspicion') +
            (algorithm.handles('suspect') ? '' : " (without 'on suspect', they change nothing)"),
        ]
      : []),
  ];
  return faults.length === 0 ? 'no faults' : `at most ${listOf(faults, 'and')}`;
}

function cutOffLines(system: System): string[] {
  const { sites, holders } = system.scenario;
  const { distances } = system.networkWithout(0).spreadFrom(holders);
  const cutOff = sites.filter((_, site) => distances[site] === NO_ROUTE);
  if (cutOff.length === 0) return [];
  const outcome = system.program.tokenHeld
    ? `, so ${cutOff.length === 1 ? 'it' : 'they'} can never be served`
    : ', so no message passes between them';
  return [`Network: no route leads from ${listOf(cutOff)} to ${listOf(holders.map((site) => sites[site]))}${outcome}.`];
}

/** `states` says which states are covered, if not those that the bound on requests allows. */
export function describeBounds(system: System, states?: string): string {
  const bounds = boundsOf(system, false);
  const requests =
    bounds.requests === 'unbounded' ? 'unbounded requests' : `at most ${plural(bounds.requests, 'request')} a site`;
  const parts = [
    bounds.algorithm + (bounds.mutation ? ` with ${bounds.mutation}` : ''),
    plural(bounds.sites, 'site'),
    ...(system.program.tokenHeld ? [plural(bounds.tokens, 'token')] : []),
    states ?? requests,
    `${bounds.channels === 'fifo' ? 'FIFO' : 'unordered'} channels`,
    `${bounds.topology} topology`,
    faultsOf(bounds, system),
    ...(bounds.timeouts
      ? [bounds.timeouts === 'last' ? 'timers fire only when no other step is due' : 'timers fire at any time']
      : []),
  ];
  return `Bounds: ${parts.join(', ')}.`;
}

export function ignoredLines({ ignored }: Pick<CheckReport, 'ignored'>): string[] {
  const shown = ignored.slice(0, IGNORED_SHOWN).map(({ line, text }) => `${text} (line ${line})`);
  if (ignored.length > shown.length) shown.push(`${formatCount(ignored.length - shown.length)} more`);
  return shown.length > 0 ? [`Ignored: ${shown.join('; ')}.`] : [];
}

export function summaryOf(report: CheckReport, system: System): string {
  const { bounds, reductions } = report;
  return [
    headline(report),
    describeBounds(system),
    ...cutOffLines(system),
    `Fairness: ${bounds.fairness}.`,
    `Searched ${plural(report.states, 'state')} and ${plural(report.transitions, 'transition')}, ${bounds.reduction ? 'with' : 'without'} symmetry reduction.`,
    ...(reductions ? [`Symmetry: ${reductions.symmetry}.`, `Skipped: ${reductions.skipping}.`] : []),
    ...ignoredLines(report),
  ].join('\n');
}
