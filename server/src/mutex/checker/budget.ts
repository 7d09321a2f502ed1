/** Ends a search early. Its message completes "The search stopped because ...". */
export class SearchStopped extends Error {}

/** Objects live on a heap that is smaller than the memory, and a thread that fills it dies. */
const MOST_HEAP_BYTES = 2 ** 30;

/** Counts the memory that a search takes, and stops it before it takes too much. */
export class Budget {
  bytes = 0;
  /** False once the search is over: tracing a counterexample may take a little more. */
  enforced = true;
  private heapBytes = 0;

  constructor(readonly mostBytes: number) {}

  private spend(bytes: number): void {
    if (this.enforced && this.bytes + bytes > this.mostBytes)
      throw new SearchStopped(`it reached its memory limit of ${Math.round(this.mostBytes / 2 ** 20)} MB`);
    this.bytes += bytes;
  }

  spendOnHeap(estimate: number): void {
    this.spend(estimate);
    if ((this.heapBytes += estimate) > MOST_HEAP_BYTES && this.enforced)
      throw new SearchStopped('its sites and messages took too many different values');
  }

  allocate(words: number): Int32Array {
    this.spend(4 * words);
    return new Int32Array(words);
  }

  free(array: Int32Array): void {
    this.bytes -= array.byteLength;
  }
}

/** A list of integers that grows within a budget. */
export class Stack {
  size = 0;
  items: Int32Array;

  constructor(private readonly budget: Budget) {
    this.items = budget.allocate(1024);
  }

  push(item: number): void {
    if (this.size === this.items.length) {
      const larger = this.budget.allocate(2 * this.size);
      larger.set(this.items);
      this.budget.free(this.items);
      this.items = larger;
    }
    this.items[this.size++] = item;
  }

  pop(): number {
    return this.items[--this.size];
  }
}
