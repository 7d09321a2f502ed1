import type { LoopFindings } from '../../protocol/loops';
import type { Race } from '../../protocol/races';
import type { Loop, Routine, Span } from '../ir';
import type { CallFacts } from './call-sites';
import { type RoutineRaces, type Setting, settingOf, withOverlap } from './concurrency';
import { Findings } from './dependences/findings';
import type { RoutineModel } from './model/routine-model';
import type { StatedFacts } from './stated-facts';
import { judgeLoop } from './verdict';
import { type ModelManner, outlineOf, type SharedArgument } from './walk';

/** What is found of parallel code that belongs to no loop. */
export interface OutsideLoops {
  races: Race<Span>[];
  unknownRegions: { directive: Span; raceReason: string }[];
}

export interface Judgement extends OutsideLoops {
  loops: Map<Loop, LoopFindings<Span>>;
}

/** The ways to look at one routine. `shared` has the arguments that are taken to overlap. */
export interface Examination {
  routine: Routine;
  calls: CallFacts;
  walk(manner: ModelManner): RoutineModel;
  factsIn(model: RoutineModel): StatedFacts;
  racesIn(setting: Setting, shared: SharedArgument[]): Generator<void, RoutineRaces>;
}

/** Judges a routine for any call, and again for a call in view whose arguments overlap. */
export function* judgeRoutine({ routine, walk, factsIn, calls, racesIn }: Examination): Generator<void, Judgement> {
  function* judgeLoops(model: RoutineModel): Generator<void, Judgement['loops'] | undefined> {
    const stated = factsIn(model);
    const judged = new Map<Loop, LoopFindings<Span>>();
    for (const loop of model.loops.filter(({ inCallee, node }) => !inCallee && !node.hidden)) {
      judged.set(loop.node, judgeLoop(new Findings(model, loop, stated)));
      if (loop.trace.lacksDetail) return undefined;
      yield;
    }
    return judged;
  }
  function* judge(shared: SharedArgument[], maySketch = true): Generator<void, [Judgement['loops'], RoutineRaces]> {
    const model = walk({ shared, maySketch });
    const judged = yield* judgeLoops(model);
    if (!judged) return yield* judge(shared, false);
    if (!outlineOf(routine).hasDirectives) return [judged, { loops: new Map(), regions: [] }];
    return [judged, yield* racesIn(settingOf(model, judged), shared)];
  }
  const [loops, anyCall] = yield* judge([]);
  let races = anyCall;
  if (calls.shared.length > 0) {
    const parameters = calls.shared
      .flatMap(({ position, sameAs }) => [sameAs, position])
      .map((at) => routine.parameters[at]);
    const cause = `A call in this file makes ${[...new Set(parameters.map(({ name }) => name))].join(' and ')} overlap.`;
    const [overlappingLoops, overlappingRaces] = yield* judge(calls.shared);
    for (const [node, overlapping] of overlappingLoops) {
      const found = loops.get(node);
      if (!found) loops.set(node, overlapping);
      else if (overlapping.verdict === 'carried' && found.verdict !== 'carried')
        loops.set(node, { ...overlapping, reason: `${overlapping.reason} ${cause}` });
    }
    races = withOverlap(anyCall, overlappingRaces, cause);
  }
  for (const [node, report] of races.loops) Object.assign(loops.get(node) ?? {}, report);
  const unknownRegions = races.regions.flatMap(({ directive, raceReason }) =>
    raceReason ? [{ directive, raceReason }] : [],
  );
  return { loops, races: races.regions.flatMap((region) => region.races), unknownRegions };
}
