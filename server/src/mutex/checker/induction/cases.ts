// Goes through all states without listing them. A value is decided only when something reads it, so one case stands
// for every state that agrees on what was read. When an invariant fails, the search goes straight back to the last
// decision that had a part in that (conflict-directed backjumping).

/** A set of decisions is a word, with a bit for each level of the stack. All from this level on share the last bit. */
const SHARED_LEVEL = 30;
const EVERY_DECISION = -1;

const bitOf = (level: number): number => 1 << Math.min(level, SHARED_LEVEL);

interface Decision {
  cell: number;
  index: number;
  count: number;
  /** The decisions that had a part in the failures of its earlier values. */
  blamed: number;
}

export class Cases {
  /** The decisions that have been read since this was set to 0. */
  read = 0;
  /** Oldest first. */
  private readonly stack: Decision[] = [];
  private readonly levels: (number | undefined)[] = [];

  get depth(): number {
    return this.stack.length;
  }

  /** The decisions that the last `advance` may have changed. */
  get changed(): number {
    return -bitOf(Math.max(0, this.stack.length - 1));
  }

  /** Which of its `count` values the cell has in this case. */
  pick(cell: number, count: number): number {
    const level = (this.levels[cell] ??= this.stack.push({ cell, index: 0, count, blamed: 0 }) - 1);
    this.read |= bitOf(level);
    return this.stack[level].index;
  }

  isDecided(cell: number): boolean {
    return this.levels[cell] !== undefined;
  }

  /** Goes to the next case that differs in a `blamed` decision, and keeps the first `kept`. False if there is none. */
  advance(kept: number, blamed = EVERY_DECISION): boolean {
    const { stack } = this;
    while (stack.length > kept) {
      const top = stack[stack.length - 1];
      if (blamed & bitOf(stack.length - 1)) {
        blamed = top.blamed |= blamed;
        if (++top.index < top.count) return true;
      }
      this.levels[top.cell] = undefined;
      stack.pop();
    }
    return false;
  }
}
