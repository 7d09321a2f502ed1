// Chooses sizes at which a small run shows what the verdict says.
import { SHOWN } from '../../../protocol/explain';
import type { Unknown } from '../../math/polynomial';
import type { LoopInstance } from '../model/routine-model';
import { SmallRun } from './small-run';
import type { Collision, Subject } from './subject';

export interface SizedRun {
  sizes: Map<string, number>;
  run: SmallRun;
  collisions: Collision[];
}

const USUAL_BOUND = 6;
const ALTERNATIVES = [1, USUAL_BOUND, 4 * USUAL_BOUND];
const ENOUGH_ITERATIONS = 4;
const MAX_SEARCH_WORK = 20_000;

/** The sizes that are not `wanted` do not depend on those that are, so adjusting one moves no other. */
export function runAtSizes(subject: Subject, wanted: Record<string, number>): SizedRun {
  const usual = bestRun(subject);
  const chosen = Object.entries(wanted).filter(([, value]) => Number.isSafeInteger(value));
  return chosen.length > 0 ? runWith(subject, new Map([...usual.sizes, ...chosen])) : usual;
}

/** Starts from a guess, and makes the one change that helps most, while any does. */
function bestRun(subject: Subject): SizedRun {
  let best = runWith(subject, new Map());
  const seen = Object.entries(subject.chief?.witness?.parameters ?? {});
  const changes = [
    ...[...best.sizes.keys()]
      .filter((name) => name !== SHOWN.name)
      .flatMap((name) => ALTERNATIVES.map((value): [string, number][] => [[name, value]])),
    seen.map(([name, value]): [string, number] => [name, Number(value)]),
  ];
  let work = best.run.work;
  for (let start: SizedRun | undefined; start !== best;) {
    start = best;
    for (const change of changes) {
      if (faultsOf(subject, best) === 0 || work > MAX_SEARCH_WORK) return best;
      const candidate = runWith(subject, new Map([...start.sizes, ...change]));
      work += candidate.run.work;
      if (faultsOf(subject, candidate) < faultsOf(subject, best)) best = candidate;
    }
  }
  return best;
}

/** Disagreeing with the verdict is worse than any shortage of iterations. */
function faultsOf(subject: Subject, { run, collisions }: SizedRun): number {
  const isCarried = collisions.some((collision) => subject.roleOf(collision) === 'carried');
  const shortage = (loop: LoopInstance | undefined): number => {
    const ticks = new Set(run.visits.filter((visit) => visit.loop === loop).map(({ indices }) => indices.at(-1)));
    return loop ? Math.max(0, ENOUGH_ITERATIONS - ticks.size) : 0;
  };
  const isEmpty = run.touches.length === 0 && subject.accesses.length > 0;
  const disagrees = isEmpty || isCarried !== (subject.chief !== undefined);
  return (disagrees ? 3 * ENOUGH_ITERATIONS : 0) + shortage(subject.loop) + shortage(subject.inner);
}

function runWith(subject: Subject, given: Map<string, number>): SizedRun {
  const { model, loop, accesses, inner, chief } = subject;
  const sizes = new Map<string, number>();
  const guess = guesser(subject);
  const shown = Math.min(SHOWN.most, Math.max(SHOWN.least, given.get(SHOWN.name) ?? (inner ? 6 : 12)));
  const run = new SmallRun(model, loop, accesses, {
    shown,
    landmarks: ({ index }) =>
      [chief?.witness?.source, chief?.witness?.sink].flatMap((indices) =>
        index && indices && Object.hasOwn(indices, index.base.name) ? BigInt(indices[index.base.name]) : [],
      ),
    valueOfInput(unknown) {
      const name = model.symbols.info(unknown).name!;
      if (!sizes.has(name)) sizes.set(name, given.get(name) ?? guess(unknown));
      return BigInt(sizes.get(name)!);
    },
  });
  return { sizes: sizes.set(SHOWN.name, shown), run, collisions: subject.collisionsIn(run.touches) };
}

/** The witness's value, with a little room if it ends a loop. */
function guesser({ model, loop, chief }: Subject): (unknown: Unknown) => number {
  const ends = model.symbols.behind(
    model.loops.filter(({ nest }) => nest.includes(loop)).flatMap(({ last }) => last ?? []),
  );
  return (unknown) => {
    const { name = '', origin } = model.symbols.info(unknown);
    const seen = Number(origin === 'counter' ? chief?.witness?.source[name] : chief?.witness?.parameters[name]);
    const isSeen = Number.isSafeInteger(seen);
    if (origin !== 'counter' && ends.has(unknown)) return Math.max(isSeen ? seen + 2 : 0, USUAL_BOUND);
    return isSeen ? seen : 1;
  };
}
