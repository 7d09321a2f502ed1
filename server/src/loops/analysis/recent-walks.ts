import type { Routine } from '../ir';
import type { RoutineModel } from './model/routine-model';
import type { Remembered } from './questions';

/** The last few walks, since two things are often wanted of one routine, one after the other. */
export class RecentWalks<T> {
  private readonly walks = new Map<Routine, Remembered<T>>();
  private accesses = 0;

  constructor(
    private readonly modelOf: (walk: T) => RoutineModel | undefined,
    private readonly maxAccesses: number,
  ) {}

  get(routine: Routine): Remembered<T> | undefined {
    return this.walks.get(routine);
  }

  set(routine: Routine, walk: Remembered<T>): void {
    this.walks.set(routine, walk);
    this.accesses += this.sizeOf(walk);
    for (const oldest of this.walks.keys()) {
      if (this.accesses <= this.maxAccesses || oldest === routine) break;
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
    return this.modelOf(value)?.trace.accesses.length ?? 0;
  }
}
