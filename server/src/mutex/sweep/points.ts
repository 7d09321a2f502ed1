// The points of a sweep, and the scenario at each.
import type { SweepParameter, SweepRow } from '../../protocol/sweep';
import { numberedSites } from '../../scenario';
import type { Distribution, Scenario, SweepValue } from '../../scenario';
import type { AlgorithmName } from '../algorithms';

export type SweepPoint = [SweepParameter, SweepValue][];

/** Every combination; the last parameter varies fastest. With no `sweep`, the scenario itself is the one point. */
export function sweepPoints({ sweeps }: Scenario): SweepPoint[] {
  return sweeps.reduce<SweepPoint[]>(
    (points, { parameter, values }) =>
      points.flatMap((point) => values.map((value): SweepPoint => [...point, [parameter, value]])),
    [[]],
  );
}

export function scenarioAt(base: Scenario, point: SweepPoint): Scenario {
  return point.reduce(
    (scenario, [parameter, value]) => ({ ...scenario, ...changeOf(scenario, parameter, value) }),
    base,
  );
}

function changeOf(scenario: Scenario, parameter: SweepParameter, value: SweepValue): Partial<Scenario> {
  switch (parameter) {
    case 'algorithm':
      return { algorithm: value as AlgorithmName };
    case 'sites':
      return { sites: numberedSites(value as number) };
    case 'tokens':
      return { holders: firstHolders(scenario.holders, value as number) };
    case 'latency':
    case 'hold':
      return { [parameter]: value };
    case 'think':
      return { workload: { ...scenario.workload!, think: value as Distribution } };
    case 'range':
    case 'speed':
      return { radio: { ...scenario.radio, [parameter]: value } };
  }
}

/** Those written in the scenario first, then the lowest other sites. */
function firstHolders(written: number[], count: number): number[] {
  return [...new Set([...written, ...Array(count).keys()])].slice(0, count);
}

export function labelsOf(point: SweepPoint): SweepRow['parameters'] {
  return Object.fromEntries(point.map(([parameter, value]) => [parameter, labelOf(value)]));
}

function labelOf(value: SweepValue): string | number {
  if (typeof value !== 'object') return value;
  if (value.kind === 'fixed') return value.value;
  return value.kind === 'uniform' ? `uniform(${value.low}ms, ${value.high}ms)` : `exponential(${value.mean}ms)`;
}
