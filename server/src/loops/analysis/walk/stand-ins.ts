// The trial of a nest's outermost loop runs every loop in it, in a state that stands for all its iterations. So when an
// inner loop is tried again on the way to being recorded, what its body did then can stand in for the body.
import type { Loop, Variable } from '../../ir';
import type { Base } from '../model/locations';
import type { IterationResult } from './iteration';
import type { Lessons } from './lessons';
import type { Store } from './memory';
import type { Change, Trial } from './trial';
import type { Walk } from './walk';

export interface StandIn {
  /** The scalars that the body sets. Those that each run makes anew are found again by their variables. */
  scalars: (Base | Variable)[];
  stores: readonly Store[];
}

/** A loop in a callee has one for each chain of calls that leads to it. */
export class StandIns {
  private readonly log: { lessons: Lessons; loop: Loop }[] = [];

  get mark(): number {
    return this.log.length;
  }

  /** They were made in a run that believed something false. */
  dropFrom(mark: number): void {
    for (const { lessons, loop } of this.log.splice(mark)) lessons.standIns.delete(loop);
  }

  /** Keeps one if the body only stores to objects that outlast the nest, and sets scalars that have no closed form. */
  learn(
    walk: Walk,
    loop: Loop,
    { changes, stores, exits }: Trial,
    { end, writtenByBody }: IterationResult,
    isCalm: boolean,
  ): void {
    const { lessons } = walk.frame;
    const isLasting = (store: Store): boolean => store.kind === 'store' && store.location.base.depth === 0;
    lessons.standIns.delete(loop);
    if (!isCalm || exits.length > 0 || !end.live || !stores.every(isLasting)) return;
    const scalars: StandIn['scalars'] = [];
    for (const [base, change] of changes) {
      if (!writtenByBody.has(base)) continue;
      const isNamed = walk.locate(base.variable!).base === base;
      if (mayHaveClosedForm(walk, base, change) || (!isNamed && base.depth > 0)) return;
      scalars.push(isNamed ? base.variable! : base);
    }
    lessons.standIns.set(loop, { scalars, stores });
    this.log.push({ lessons, loop });
  }
}

function mayHaveClosedForm({ symbols }: Walk, { variable }: Base, { step, head }: Change): boolean {
  const { kind } = variable!.type;
  if (kind === 'real') return false;
  return (kind !== 'integer' && kind !== 'boolean') || step !== undefined || symbols.infoOf(head)!.isUsed;
}

export function runStandIn(walk: Walk, { scalars, stores }: StandIn): void {
  walk.store(stores);
  for (const scalar of scalars) walk.forget('storage' in scalar ? walk.locate(scalar).base : scalar);
}
