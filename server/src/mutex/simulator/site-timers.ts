/** At most one timer a site, in a binary heap of sites, by time and then by sequence. */
export class SiteTimers {
  size = 0;
  readonly times: Float64Array;
  readonly sequences: Int32Array;
  readonly heap: Int32Array;

  constructor(sites: number) {
    this.times = new Float64Array(sites);
    this.sequences = new Int32Array(sites);
    this.heap = new Int32Array(sites);
  }

  /** Its entry in `times` must be set. */
  add(site: number, sequence: number): void {
    const { heap, times } = this;
    this.sequences[site] = sequence;
    let index = this.size++;
    // The newest loses every tie.
    for (; index > 0 && times[site] < times[heap[(index - 1) >> 1]]; index = (index - 1) >> 1)
      heap[index] = heap[(index - 1) >> 1];
    heap[index] = site;
  }

  removeFirst(): void {
    if (--this.size > 0) this.sink(this.heap[this.size]);
  }

  private sink(site: number): void {
    const { heap, size } = this;
    let index = 0;
    for (let child = 1; child < size; child = 2 * index + 1) {
      if (child + 1 < size && this.precedes(heap[child + 1], heap[child])) child++;
      if (!this.precedes(heap[child], site)) break;
      heap[index] = heap[child];
      index = child;
    }
    heap[index] = site;
  }

  private precedes(a: number, b: number): boolean {
    const { times, sequences } = this;
    return times[a] < times[b] || (times[a] === times[b] && sequences[a] < sequences[b]);
  }
}
