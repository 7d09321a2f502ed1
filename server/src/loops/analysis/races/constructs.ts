import type { Directive } from '../../ir';
import type { Event, LoopInstance, RegionInstance, RoutineModel } from '../model/routine-model';

const LOOP_CONSTRUCTS = ['for', 'simd', 'distribute', 'taskloop', 'loop'];

export const isConstruct = ({ directive }: RegionInstance, ...names: string[]): boolean =>
  directive.constructs.some((construct) => names.includes(construct));

export const clausesNamed = (region: RegionInstance, ...names: string[]): RegionInstance['clauses'] =>
  region.clauses.filter(({ clause }) => names.includes(clause.name));

export function constantClause(region: RegionInstance, name: string): bigint | undefined {
  const value = clausesNamed(region, name)[0]?.value;
  return value?.isConstant ? value.constant : undefined;
}

/** The regions around a point, innermost first. */
export function regionsAround({ region }: Pick<Event, 'region'>): RegionInstance[] {
  return region ? [region, ...regionsAround({ region: region.parent })] : [];
}

/** The directive that stands on the loop, if it lets iterations run at the same time. */
export function directiveOn({ region, parent }: LoopInstance): RegionInstance | undefined {
  return region && region.loop === parent && isConstruct(region, ...LOOP_CONSTRUCTS) ? region : undefined;
}

/** The loops whose iterations the directive deals out, outermost first. */
export function associatedLoops(model: RoutineModel, region: RegionInstance): LoopInstance[] {
  const count = Number(constantClause(region, 'collapse') ?? 1n);
  const depth = region.loop?.depth ?? 0;
  const loops: LoopInstance[] = [];
  for (const loop of model.loops) {
    if (loop.region === region && loop.depth === depth + loops.length + 1 && loops.length < count) loops.push(loop);
  }
  return loops;
}

/** Who runs iterations of a loop at the same time. */
export interface Executors {
  kind: 'threads' | 'teams' | 'tasks' | 'lanes';
  /** The construct that starts them; absent if it is in some caller. */
  creator?: RegionInstance;
}

const isSerial = (region: RegionInstance): boolean =>
  constantClause(region, 'num_threads') === 1n ||
  clausesNamed(region, 'if').some(
    ({ clause, value }) => value?.isZero && (clause.modifier ?? 'parallel') === 'parallel',
  );

export function executorsOf(region: RegionInstance): Executors[] {
  const around = regionsAround({ region });
  const executors: Executors[] = [];
  const league = around.find((outer) => isConstruct(outer, 'teams'));
  const team = around.find((outer) => isConstruct(outer, 'parallel', 'teams', 'target'));
  const bindsToLeague =
    isConstruct(region, 'distribute') || (isConstruct(region, 'loop') && team && !isConstruct(team, 'parallel'));
  if (bindsToLeague && (!league || constantClause(league, 'num_teams') !== 1n))
    executors.push({ kind: 'teams', creator: league });
  if (isConstruct(region, 'for', 'loop') && (!team || (isConstruct(team, 'parallel') && !isSerial(team)))) {
    executors.push({ kind: 'threads', creator: team });
  }
  if (isConstruct(region, 'taskloop')) executors.push({ kind: 'tasks', creator: region });
  if (isConstruct(region, 'simd')) executors.push({ kind: 'lanes', creator: region });
  return executors;
}

/** Whether all threads wait for each other at the end of the construct. */
export function endsInBarrier(region: RegionInstance): boolean {
  return (
    isConstruct(region, 'barrier') ||
    (isConstruct(region, 'for', 'sections', 'single', 'workshare', 'loop') &&
      clausesNamed(region, 'nowait').length === 0)
  );
}

export const takesClauses = ({ dialect }: Directive): boolean => dialect === 'openmp';
