import type { LoopFindings } from '../../protocol/loops';
import type { Loop, Span } from '../ir';
import { areApartAtCalls, type CallFacts } from './call-sites';
import { askToSpare, type KnownApart, sparedElsewhere } from './dependences/aliases';
import { Findings } from './dependences/findings';
import type { LoopInstance, RoutineModel } from './model/routine-model';
import { findRaces } from './races';
import { type ScopedFact, StatedFacts } from './stated-facts';
import { judgeLoop } from './verdict';
import type { SharedArgument } from './walk';

const RACE_ORDER = [null, 'none', 'unknown', 'possible', 'proven'];

const outcomeOf = ({ verdict, conditions, clauses }: LoopFindings<Span>): string =>
  JSON.stringify([verdict, conditions, clauses]);

/** Judges a routine's loops for any call, and again for a call in view whose arguments overlap. */
export function* judgeRoutine(
  walk: (shared: SharedArgument[], isWary?: boolean) => RoutineModel,
  facts: ScopedFact[],
  calls: CallFacts,
  assumeNoOverlap: boolean,
): Generator<void, Map<Loop, LoopFindings<Span>>> {
  const areApart: KnownApart = (first, second) => areApartAtCalls(calls, first, second);
  function* judge(model: RoutineModel, shared: SharedArgument[]): Generator<void, Map<Loop, LoopFindings<Span>>> {
    const stated = new StatedFacts(model, facts, assumeNoOverlap);
    let wary: RoutineModel | undefined;

    /** A store elsewhere in the nest becomes a condition only if the verdict needs it to have spared a value. */
    function judgeInNest(loop: LoopInstance): LoopFindings<Span> {
      const findings = new Findings(model, loop, stated);
      const found = judgeLoop(findings, areApart);
      const spared =
        found.verdict === 'parallel' || found.verdict === 'conditional' ? sparedElsewhere(findings, areApart) : [];
      if (spared.length === 0) return found;
      wary ??= walk(shared, true);
      const twin = wary.loops.find(({ node, inCallee }) => node === loop.node && !inCallee);
      const doubted = twin && new Findings(wary, twin, new StatedFacts(wary, facts, assumeNoOverlap));
      if (doubted && outcomeOf(judgeLoop(doubted, areApart)) === outcomeOf(found)) return found;
      const conditional = new Findings(model, loop, stated);
      for (const pair of spared) askToSpare(conditional, pair);
      return judgeLoop(conditional, areApart);
    }

    const judged = new Map<Loop, LoopFindings<Span>>();
    for (const loop of model.loops.filter(({ inCallee, node }) => !inCallee && !node.hidden)) {
      judged.set(loop.node, judgeInNest(loop));
      yield;
    }
    for (const [node, report] of findRaces(model, stated, calls, judged)) Object.assign(judged.get(node) ?? {}, report);
    return judged;
  }
  const model = walk([]);
  const judged = yield* judge(model, []);
  if (calls.shared.length === 0) return judged;
  const parameters = calls.shared
    .flatMap(({ position, sameAs }) => [sameAs, position])
    .map((at) => model.routine.parameters[at]);
  const cause = `A call in this file makes ${[...new Set(parameters.map(({ name }) => name))].join(' and ')} overlap.`;
  for (const [node, overlapping] of yield* judge(walk(calls.shared), calls.shared)) {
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
  return judged;
}
