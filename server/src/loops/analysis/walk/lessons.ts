import type { Call, Loop } from '../../ir';
import type { Base } from '../model/locations';
import type { Store } from './memory';
import type { StandIn } from './stand-ins';

interface Lesson {
  changing: Base[];
  /** The ids of the pointers that leave their rows. */
  wandering: string[];
  stores: Iterable<[string, Store]>;
}

/**
 * What trials of a frame's loops had to be repeated for. An inner loop is tried in each run of the loops around it, so
 * without this the runs would double at each level. To begin a trial with more changes than it needs is always safe.
 */
export class Lessons {
  private loops?: Map<Loop, Lesson> = undefined;
  private callees?: Map<Call, Lessons> = undefined;
  readonly standIns = new Map<Loop, StandIn>();

  about(loop: Loop): Lesson | undefined {
    return this.loops?.get(loop);
  }

  /** Only what was made outside all loops is the same object in the next run. */
  learn(loop: Loop, changing: Iterable<Base>, wandering: Iterable<Base>, stores: Lesson['stores'] = []): void {
    (this.loops ??= new Map()).set(loop, {
      changing: [...changing].filter(({ depth }) => depth === 0),
      wandering: [...wandering].map(({ variable }) => variable!.id),
      stores: [...stores].filter(([, store]) =>
        store.kind === 'store' ? store.location.base.depth === 0 : store.kind === 'exposed',
      ),
    });
  }

  inside(call: Call): Lessons {
    const callees = (this.callees ??= new Map<Call, Lessons>());
    return callees.get(call) ?? callees.set(call, new Lessons()).get(call)!;
  }
}
