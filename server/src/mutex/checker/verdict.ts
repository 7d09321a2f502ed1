// The bounds of a verdict, as data and in words.
import type { CheckReport } from '../../protocol/check';
import { formatCount } from '../../scenario/limits';
import type { Scenario } from '../../scenario/model';
import type { Statement } from '../../scenario/syntax';
import { listOf } from '../../scenario/vocabulary';
import { plural } from '../properties/catalogue';

const TIMED: Statement['kind'][] = [
  'latency',
  'hold',
  'until',
  'at',
  'loss',
  'workload',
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

export function boundsOf(scenario: Scenario, reduction: boolean): CheckReport['bounds'] {
  const { algorithm, mutation, channels, topology } = scenario;
  return {
    algorithm,
    mutation,
    sites: scenario.sites.length,
    tokens: scenario.holders.length,
    requests: scenario.checkRequests,
    channels,
    topology,
    fairness: 'weak fairness for each delivery and each release; no site has to request',
    reduction,
  };
}

/** `judged` are the lines of the expectations that the search decides. */
export function ignoredIn({ statements, text, topology }: Scenario, judged: number[]): CheckReport['ignored'] {
  return statements
    .filter(
      ({ kind, span }) =>
        (TIMED.includes(kind) && !judged.includes(span.line)) || (RADIO.includes(kind) && topology !== 'radio'),
    )
    .map(({ span }) => ({ line: span.line, text: text.slice(span.start, span.end).split(/[\r\n]/, 1)[0] }));
}

function headline({ result, properties, stopped }: CheckReport): string {
  const named = (verdict: string): string[] =>
    properties.filter((property) => property.result === verdict).map(({ name }) => name);
  const unfinished = stopped ? ` ${stopped} Not decided: ${listOf(named('incomplete'), 'and')}.` : '';
  if (result === 'violated') return `Violated: ${listOf(named('violated'), 'and')}.${unfinished}`;
  if (result === 'incomplete') return `Incomplete.${unfinished}`;
  return `Holds: no interleaving breaks ${properties.length === 1 ? properties[0].name : `any of the ${properties.length} properties`}.`;
}

export function summaryOf(report: CheckReport): string {
  const { bounds, ignored } = report;
  const system = [
    bounds.algorithm + (bounds.mutation ? ` with ${bounds.mutation}` : ''),
    plural(bounds.sites, 'site'),
    plural(bounds.tokens, 'token'),
    bounds.requests === 'unbounded' ? 'unbounded requests' : `at most ${plural(bounds.requests, 'request')} a site`,
    `${bounds.channels === 'fifo' ? 'FIFO' : 'unordered'} channels`,
    `${bounds.topology} topology`,
    'no faults',
  ];
  const shown = ignored.slice(0, IGNORED_SHOWN).map(({ line, text }) => `${text} (line ${line})`);
  if (ignored.length > shown.length) shown.push(`${formatCount(ignored.length - shown.length)} more`);
  return [
    headline(report),
    `Bounds: ${system.join(', ')}.`,
    `Fairness: ${bounds.fairness}.`,
    `Searched ${formatCount(report.states)} states and ${formatCount(report.transitions)} transitions, ${bounds.reduction ? 'with' : 'without'} symmetry reduction.`,
    ...(shown.length > 0 ? [`Ignored: ${shown.join('; ')}.`] : []),
  ].join('\n');
}
