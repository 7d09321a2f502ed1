// The points of a sweep, and the scenario at each.
import type { SweepParameter, SweepReport, SweepRow } from '../protocol/sweep';
import { spellSite } from './lexer';
import { SCENARIO_LIMITS } from './limits';
import { numberedSites } from './model';
import type { Scenario } from './model';
import type { Distribution, SweepValue, Topology } from './syntax';

export type SweepPoint = [SweepParameter, SweepValue][];

/** Every combination; the last parameter varies fastest. With no `sweep`, the scenario itself is the one point. */
export function sweepPoints(sweeps: Scenario['sweeps']): SweepPoint[] {
  return sweeps.reduce<SweepPoint[]>(
    (points, { parameter, values }) =>
      points.flatMap((point) => values.map((value): SweepPoint => [...point, [parameter, value]])),
    [[]],
  );
}

/** Independent runs take their seeds from a block that no other seed uses. */
export function seedsOf({ seed, runs, independent }: Scenario): SweepReport['seeds'] {
  const first = independent ? seed * SCENARIO_LIMITS.runs : seed;
  return { first, last: first + runs - 1, independent };
}

export function scenarioAt(base: Scenario, point: SweepPoint): Scenario {
  const scenario = point.reduce(
    (sofar, [parameter, value]) => ({ ...sofar, ...changeOf(sofar, parameter, value) }),
    base,
  );
  const overrides = { ...base.overrides };
  for (const [parameter, value] of point) {
    if (parameter === 'tokens')
      overrides.token = `token at ${scenario.holders.map((site) => spellSite(scenario.sites[site])).join(', ')}`;
    else if (parameter === 'sites' || parameter === 'range') overrides[parameter] = `${parameter} ${value}`;
    else if (parameter === 'topology' && scenario.topology !== 'links')
      overrides.topology = `topology ${labelOf(parameter, value)}`;
  }
  return { ...scenario, overrides };
}

function changeOf(scenario: Scenario, parameter: SweepParameter, value: SweepValue): Partial<Scenario> {
  switch (parameter) {
    case 'algorithm':
      return { algorithm: scenario.sweptAlgorithms.find(({ name }) => name === value) };
    case 'sites':
      return { sites: numberedSites(value as number) };
    case 'tokens':
      return { holders: firstHolders(scenario.holders, value as number) };
    case 'latency':
    case 'hold':
    case 'loss':
      return { [parameter]: value };
    case 'think':
    case 'rate':
    case 'requests':
      return { workload: { ...scenario.workload!, [parameter]: value } };
    case 'range':
    case 'speed':
      return { radio: { ...scenario.radio, [parameter]: value } };
    case 'topology':
      return value as Topology;
  }
}

/** Those written in the scenario first, then the lowest other sites. */
export function firstHolders(written: number[], count: number): number[] {
  return [...new Set([...written, ...Array(count).keys()])].slice(0, count);
}

export function labelsOf(point: SweepPoint): SweepRow['parameters'] {
  return Object.fromEntries(point.map(([parameter, value]) => [parameter, labelOf(parameter, value)]));
}

/** As in "sites 8, algorithm raymond". */
export function describePoint(labels: SweepRow['parameters']): string {
  return Object.entries(labels)
    .map((pair) => pair.join(' '))
    .join(', ');
}

function labelOf(parameter: SweepParameter, value: SweepValue): string | number {
  if (parameter === 'loss') return Number((100 * (value as number)).toPrecision(15));
  if (typeof value !== 'object') return value;
  if (!('topology' in value)) return durationLabel(value);
  const { topology, degree } = value;
  return topology === 'clusters' || degree !== 2 ? `${topology} ${degree}` : topology;
}

function durationLabel(value: Distribution): string | number {
  if (value.kind === 'fixed') return value.value;
  return value.kind === 'uniform' ? `uniform(${value.low}ms, ${value.high}ms)` : `exponential(${value.mean}ms)`;
}
