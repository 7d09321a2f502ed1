import type { LoopFindings } from '../../protocol/loops';
import type { Race } from '../../protocol/races';
import type { Loop, Span } from '../ir';
import type { CallFacts } from './call-sites';
import { Findings } from './dependences/findings';
import type { RoutineModel } from './model/routine-model';
import { findRaces } from './races';
import { type ScopedFact, StatedFacts } from './stated-facts';
import { judgeLoop } from './verdict';
import type { SharedArgument } from './walk';

const RACE_ORDER = [null, 'none', 'unknown', 'possible', 'proven'];

export interface Judgement {
  loops: Map<Loop, LoopFindings<Span>>;
  /** Those that belong to no loop. */
  races: Race<Span>[];
}

/** Judges a routine's loops for any call, and again for a call in view whose arguments overlap. */
export function* judgeRoutine(
  walk: (shared: SharedArgument[]) => RoutineModel,
  facts: ScopedFact[],
  calls: CallFacts,
  assumeNoOverlap: boolean,
): Generator<void, Judgement> {
  function* judge(model: RoutineModel): Generator<void, Map<Loop, LoopFindings<Span>>> {
    const stated = new StatedFacts(model, facts, assumeNoOverlap);
    const judged = new Map<Loop, LoopFindings<Span>>();
    for (const loop of model.loops.filter(({ inCallee, node }) => !inCallee && !node.hidden)) {
      judged.set(loop.node, judgeLoop(new Findings(model, loop, stated)));
      yield;
    }
    for (const [node, report] of findRaces(model, stated, calls, judged)) Object.assign(judged.get(node) ?? {}, report);
    return judged;
  }
  const model = walk([]);
  const judged = yield* judge(model);
  if (calls.shared.length === 0) return { loops: judged, races: [] };
  const parameters = calls.shared
    .flatMap(({ position, sameAs }) => [sameAs, position])
    .map((at) => model.routine.parameters[at]);
  const cause = `A call in this file makes ${[...new Set(parameters.map(({ name }) => name))].join(' and ')} overlap.`;
  for (const [node, overlapping] of yield* judge(walk(calls.shared))) {
    let found = judged.get(node) ?? overlapping;
    const { race, races } = found;
    if (overlapping.verdict === 'carried' && found.verdict !== 'carried')
      found = { ...overlapping, reason: `${overlapping.reason} ${cause}`, race, races };
    if (RACE_ORDER.indexOf(overlapping.race) > RACE_ORDER.indexOf(race)) {
      found.race = overlapping.race;
      found.races = overlapping.races.map((one) => ({ ...one, message: `${one.message} ${cause}` }));
    }
    judged.set(node, found);
  }
  return { loops: judged, races: [] };
}
