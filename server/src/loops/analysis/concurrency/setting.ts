// All that the search for races takes from the walk that ran the statements in order. While it stays the same, and so do
// the rough summaries of the callees, the search need not be made again.
import type { LoopFindings } from '../../../protocol/loops';
import type { Directive, Loop, Span } from '../../ir';
import type { RegionInstance, RoutineModel } from '../model/routine-model';
import { associatedLoops, directiveOn, isConstruct, regionsAround } from './directives';
import { type Contention, contentionIn } from './run/contention';

export interface Setting {
  /** Equal for equal settings of one routine. */
  key: string;
  contention: Contention;
  /** The routine has constructs that all the threads of its caller's team must meet. */
  isCalledByAll: boolean;
  /** It has those, or others that bind to that team. */
  isOrphaned: boolean;
  followsArraysOut: boolean;
  loops: DirectedLoop[];
}

/** One of the routine's own loops that has a directive on it. */
interface DirectedLoop {
  node: Loop;
  directive: Directive;
  /** Itself, and those that are collapsed with it. */
  associated: Loop[];
  /** What it would be without the directive. */
  findings: LoopFindings<Span> | undefined;
}

/** These bind to the team that is there already, and all its threads must meet them. */
const COLLECTIVE = ['for', 'sections', 'single', 'workshare', 'scope', 'barrier', 'distribute', 'loop'];

const isOrphan = (region: RegionInstance, ...names: string[]): boolean =>
  !region.inCallee &&
  names.includes(region.directive.constructs[0]) &&
  !regionsAround({ region: region.parent }).some((outer) => isConstruct(outer, 'parallel', 'teams', 'target'));

const isDeferring = (region: RegionInstance): boolean =>
  isOrphan(region, 'task', 'taskloop', 'master', 'masked') ||
  (isOrphan(region, 'target') && region.directive.clauses.some(({ name }) => name === 'nowait'));

const mayOutlastItself = ({ directive: { dialect, constructs } }: RegionInstance): boolean =>
  dialect !== 'openmp' || constructs.some((name) => /^(?:task|target)/.test(name));

export function settingOf(serial: RoutineModel, judged: ReadonlyMap<Loop, LoopFindings<Span>>): Setting {
  const { regions } = serial.trace;
  const contention = contentionIn(serial);
  const isCalledByAll = regions.some((region) => isOrphan(region, ...COLLECTIVE));
  const flags = {
    isCalledByAll,
    isOrphaned: isCalledByAll || regions.some(isDeferring),
    followsArraysOut: regions.some(mayOutlastItself),
  };
  const loops = serial.loops.flatMap((loop): DirectedLoop[] => {
    const region = loop.inCallee ? undefined : directiveOn(loop);
    if (!region) return [];
    const associated = associatedLoops(serial, region).map(({ node }) => node);
    return [{ node: loop.node, directive: region.directive, associated, findings: judged.get(loop.node) }];
  });
  const key = JSON.stringify([
    flags,
    [contention.scalars.keys(), contention.cells, contention.counters].map((names) => [...names]),
    loops.map(({ node, associated, findings }) => [
      node.span,
      associated.length,
      findings?.verdict,
      findings?.clauses,
      findings?.dependences,
    ]),
  ]);
  return { key, contention, loops, ...flags };
}
