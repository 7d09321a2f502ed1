// The states found, in the order found, with a hash table over them. That order is also the search's queue.
import { NIL } from '../../protocol/trace';
import { SearchStopped } from './budget';
import type { Budget } from './budget';
import { widened } from './state';
import type { State, StateList } from './state';

const CHUNK_BITS = 14;
const CHUNK_STATES = 1 << CHUNK_BITS;
const MOST_LOAD = 0.625;
/** Up to this size the table grows eightfold, since rebuilding it costs more than the space. */
const SMALL_TABLE = 2 ** 19;
const LARGEST_TABLE = 2 ** 30;
/** About how many states to look up together. */
export const BATCH = 256;

/** `width` words for each state. */
interface Chunk {
  words: Int32Array;
  width: number;
}

/** States to add, and the sleepers of each (see Stepper). */
export interface StateBatch {
  successors: StateList;

  sleepers: Int32Array;
}

/** A state's id is its place in the order, from 0. */
export class Store {
  count = 0;
  private readonly chunks: Chunk[] = [];
  /** An entry is one more than an id, and above that some of the hash, which spares most visits to the states. */
  private table: Int32Array = new Int32Array(1024);
  private hashes = new Int32Array(BATCH);
  /** Keeps the compiler from dropping the reads in `prefetch`. */
  protected prefetched = 0;
  /** By chunk. Those of a chunk that has been visited are used again. */
  private readonly sleepers: Int32Array[] = [];
  private spentSleepers = 0;

  constructor(private readonly budget: Budget) {}

  load(id: number, state: State): State {
    const { words, width } = this.chunks[id >> CHUNK_BITS];
    return state.unpack(words, (id & (CHUNK_STATES - 1)) * width, width);
  }

  /** Only until a successor of a later state is added. */
  sleepersOf(id: number): number {
    return this.sleepers[id >> CHUNK_BITS][id & (CHUNK_STATES - 1)];
  }

  /** Its id; or, if it is new, the complement of the place in the table where it belongs. */
  private probe(words: Int32Array, at: number, width: number, hash: number): number {
    const { table } = this;
    const mask = table.length - 1;
    for (let place = hash & mask; ; place = (place + 1) & mask) {
      const entry = table[place];
      if (entry === 0) return ~place;
      if (((entry ^ hash) & ~mask) === 0 && this.matches((entry & mask) - 1, words, at, width))
        return (entry & mask) - 1;
    }
  }

  private matches(id: number, words: Int32Array, at: number, width: number): boolean {
    const { words: stored, width: storedWidth } = this.chunks[id >> CHUNK_BITS];
    const start = (id & (CHUNK_STATES - 1)) * storedWidth;
    let difference = 0;
    for (let word = 0; word < width || word < storedWidth; word++)
      difference |= (word < width ? words[at + word] : 0) ^ (word < storedWidth ? stored[start + word] : 0);
    return difference === 0;
  }

  /** NIL if it is not here. */
  find({ words, width }: StateList, index: number): number {
    return Math.max(NIL, this.probe(words, index * width, width, hashOf(words, index * width, width)));
  }

  /** Adds those that are new. False if one had to be left out because there are `most` states already.
   * The states before `visited` are done with. */
  addAll({ successors, sleepers }: StateBatch, visited: number, most: number): boolean {
    const { count, words, width } = successors;
    if (this.hashes.length < count) this.hashes = new Int32Array(2 * count);
    while (this.count + count > MOST_LOAD * this.table.length) this.growTable();
    const { hashes, table } = this;
    for (let index = 0; index < count; index++) hashes[index] = hashOf(words, index * width, width);
    this.prefetch(count);
    for (let index = 0; index < count; index++) {
      const found = this.probe(words, index * width, width, hashes[index]);
      if (found >= 0) continue;
      if (this.count >= most) return false;
      this.append(words, index * width, width, visited, sleepers[index]);
      table[~found] = (hashes[index] & -table.length) | this.count;
    }
    return true;
  }

  /** Much of a search is waiting for memory. Reads that do not depend on each other wait at the same time. */
  private prefetch(count: number): void {
    const { table, hashes } = this;
    const mask = table.length - 1;
    let sum = 0;
    for (let index = 0; index < count; index++) sum ^= table[hashes[index] & mask];
    this.prefetched = sum & 1;
  }

  private append(words: Int32Array, at: number, width: number, visited: number, sleepers: number): void {
    const number = this.count >> CHUNK_BITS;
    const place = this.count & (CHUNK_STATES - 1);
    if (place === 0) this.addChunk(width, visited);
    const chunk = this.chunks[number];
    if (chunk.width < width) this.widen(chunk, width);
    const stored = chunk.words;
    const start = place * chunk.width;
    for (let word = 0; word < width; word++) stored[start + word] = words[at + word];
    this.sleepers[number][place] = sleepers;
    this.count++;
  }

  private addChunk(width: number, visited: number): void {
    const { budget } = this;
    // The first chunk is always allowed, so that even a stopped search has its first state.
    const allocate = (words: number): Int32Array => (this.count === 0 ? new Int32Array(words) : budget.allocate(words));
    const words = allocate(CHUNK_STATES * width);
    const isSpent = this.spentSleepers < visited >> CHUNK_BITS;
    this.sleepers.push(isSpent ? this.sleepers[this.spentSleepers++] : allocate(CHUNK_STATES));
    this.chunks.push({ words, width });
  }

  private widen(chunk: Chunk, width: number): void {
    const words = this.budget.allocate(CHUNK_STATES * width);
    this.budget.free(chunk.words);
    chunk.words = widened(chunk.words, this.count & (CHUNK_STATES - 1), chunk.width, width, words);
    chunk.width = width;
  }

  private growTable(): void {
    const { budget, hashes } = this;
    if (this.table.length === LARGEST_TABLE)
      throw new SearchStopped('its states filled the largest table that it can address');
    const table = budget.allocate((this.table.length <= SMALL_TABLE ? 8 : 2) * this.table.length);
    const mask = table.length - 1;
    budget.free(this.table);
    this.table = table;
    for (let first = 0; first < this.count; first += BATCH) {
      const count = Math.min(BATCH, this.count - first);
      const { words, width } = this.chunks[first >> CHUNK_BITS];
      const start = (first & (CHUNK_STATES - 1)) * width;
      for (let index = 0; index < count; index++) hashes[index] = hashOf(words, start + index * width, width);
      this.prefetch(count);
      for (let index = 0; index < count; index++) {
        let place = hashes[index] & mask;
        while (table[place] !== 0) place = (place + 1) & mask;
        table[place] = (hashes[index] & ~mask) | (first + index + 1);
      }
    }
  }
}

/** From the last word to the first, so that padding changes nothing. */
function hashOf(words: Int32Array, at: number, width: number): number {
  let hash = 0;
  for (let word = width - 1; word >= 0; word--) {
    hash = Math.imul(hash ^ words[at + word], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 16);
}
