import type { Routine } from '../ir';
import type { RoutineModel } from './model/routine-model';
import type { Remembered } from './questions';

const MAX_ACCESSES = 16_000;

/** The last few walks, since two things are often wanted of one routine, one after the other. */
export class RecentWalks<T extends { model: RoutineModel } | undefined> {
  private readonly walks = new Map<Routine, Remembered<T>>();
  private accesses = 0;

  get(routine: Routine): Remembered<T> | undefined {
    return this.walks.get(routine);
  }

  set(routine: Routine, walk: Remembered<T>): void {
    this.take(routine);
    this.walks.set(routine, walk);
    this.accesses += this.sizeOf(walk);
    for (const oldest of this.walks.keys()) {
      if (this.accesses <= MAX_ACCESSES || oldest === routine) break;
      this.take(oldest);
    }
  }

  /** As `get`, for the last time. */
  take(routine: Routine): Remembered<T> | undefined {
    const walk = this.walks.get(routine);
    if (walk) this.accesses -= this.sizeOf(walk);
    this.walks.delete(routine);
    return walk;
  }

  private sizeOf({ value }: Remembered<T>): number {
    return value?.model.trace.accesses.length ?? 0;
  }
}
