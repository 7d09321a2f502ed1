/** Thrown through the search when its budget is spent. One instance, as nobody reads its stack. */
const EXHAUSTED = new Error('The work budget is spent');

/** Work, counted roughly in constraints handled. Not time, so that an input always gets the same answer. */
export class Budget {
  constructor(private left: number) {}

  spend(work: number): void {
    if ((this.left -= work) < 0) throw EXHAUSTED;
  }

  /** Runs a search on at most `share` of what is left; `undefined` if that was not enough. */
  attempt<Result>(search: () => Result, share = 1): Result | undefined {
    const reserve = Math.max(0, this.left) * (1 - share);
    this.left -= reserve;
    try {
      return search();
    } catch (error) {
      if (error === EXHAUSTED) return undefined;
      throw error;
    } finally {
      this.left += reserve;
    }
  }
}
