import type { Routine } from '../ir';
import type { RoutineModel } from './model/routine-model';
import type { Remembered } from './questions';

const MAX_ACCESSES = 6000;

/** The last few walks, since two things are often wanted of one routine, one after the other. */
export class RecentWalks<T> {
  private readonly walks = new Map<Routine, Remembered<T>>();
  private accesses = 0;

  constructor(private readonly modelOf: (walk: T) => RoutineModel | undefined) {}

  get(routine: Routine): Remembered<T> | undefined {
    return this.walks.get(routine);
  }

  set(routine: Routine, walk: Remembered<T>): void {
    this.walks.set(routine, walk);
    this.accesses += this.sizeOf(walk);
    for (const [oldest, kept] of this.walks) {
      if (this.accesses <= MAX_ACCESSES || oldest === routine) break;
      this.accesses -= this.sizeOf(kept);
      this.walks.delete(oldest);
    }
  }

  private sizeOf({ value }: Remembered<T>): number {
    return this.modelOf(value)?.trace.accesses.length ?? 0;
  }
}
