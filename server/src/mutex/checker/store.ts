// The states found, in the order found, with a hash table over them. That order is also the search's queue.
import { NIL } from '../../protocol/trace';
import { bitsFor } from './codec';
import type { StateCodec } from './codec';

const CHUNK_BITS = 18;
const CHUNK_WORDS = 1 << CHUNK_BITS;
const MOST_WORDS = 2 ** 31 - CHUNK_WORDS;
const MOST_LOAD = 0.625;
/** Up to this size the table grows fourfold, since rebuilding it costs more than the space. */
const SMALL_TABLE = 2 ** 20;
/** About how many states to look up together. */
export const BATCH = 128;

/** Ends a search early. Its message completes "The search stopped because ...". */
export class SearchStopped extends Error {}

/** Counts the memory that a search takes, and stops it before it takes too much. */
export class Budget {
  bytes = 0;

  constructor(readonly mostBytes: number) {}

  allocate(words: number): Int32Array {
    if (this.bytes + 4 * words > this.mostBytes)
      throw new SearchStopped(`it reached its memory limit of ${Math.round(this.mostBytes / 2 ** 20)} MB`);
    this.bytes += 4 * words;
    return new Int32Array(words);
  }

  free(array: Int32Array): void {
    this.bytes -= array.byteLength;
  }
}

/** Before a state's words: its sleepers (see Stepper), and the id of the state from which it was first reached. */
export const HEADER = 2;
export const FIRST_ID = HEADER;

/** States to add. State k is `words` from starts[k] up to starts[k + 1]. */
export interface StateBatch {
  count: number;
  words: Int32Array;
  starts: Int32Array;
  parents: Int32Array;
  sleepers: Int32Array;
}

/** A state's id is where its words start. */
export class Store {
  count = 0;
  /** The id that the next state would get, if it fitted in the current chunk. */
  end = FIRST_ID;
  private readonly chunks: Int32Array[] = [];
  /** An entry is an id in the low `idBits`, and above them some of the hash, which spares most visits to the states. */
  private table: Int32Array;
  private hashes = new Int32Array(0);
  /** Keeps the compiler from dropping the reads in `prefetch`. */
  protected prefetched = 0;
  private idBits = CHUNK_BITS + 1;

  constructor(
    private readonly codec: StateCodec,
    private readonly budget: Budget,
  ) {
    this.table = new Int32Array(1024);
    this.chunks.push(new Int32Array(CHUNK_WORDS));
    budget.bytes += 4 * (this.table.length + CHUNK_WORDS);
  }

  chunkOf(id: number): Int32Array {
    return this.chunks[id >> CHUNK_BITS];
  }

  offsetOf(id: number): number {
    return id & (CHUNK_WORDS - 1);
  }

  parentOf(id: number): number {
    return this.chunkOf(id)[this.offsetOf(id) - 1];
  }

  sleepersOf(id: number): number {
    return this.chunkOf(id)[this.offsetOf(id) - 2];
  }

  /** The state found after this one, or `end`. */
  after(id: number): number {
    return this.following(id, this.codec.lengthOf(this.chunkOf(id)[this.offsetOf(id)]));
  }

  /** A state starts in a new chunk unless the longest possible would fit. */
  private following(id: number, length: number): number {
    const fits = this.offsetOf(id) + length + HEADER + this.codec.mostWords < CHUNK_WORDS;
    return HEADER + (fits ? id + length : (id | (CHUNK_WORDS - 1)) + 1);
  }

  /** Its id; or, if it is new, the complement of the place in the table where it belongs. */
  private probe(words: Int32Array, at: number, length: number, hash: number): number {
    const { table, idBits } = this;
    const mask = table.length - 1;
    const tag = tagOf(hash, idBits);
    for (let place = hash & mask; ; place = (place + 1) & mask) {
      const entry = table[place];
      if (entry === 0) return ~place;
      if ((entry ^ tag) >>> idBits !== 0) continue;
      const id = entry ^ tag;
      const chunk = this.chunkOf(id);
      const offset = this.offsetOf(id);
      let word = 0;
      while (word < length && chunk[offset + word] === words[at + word]) word++;
      if (word === length) return id;
    }
  }

  /** NIL if it is not here. */
  find(words: Int32Array, at: number, length: number): number {
    return Math.max(NIL, this.probe(words, at, length, hashOf(words, at, length)));
  }

  /** Adds those that are new. False if one had to be left out because there are `most` states already. */
  addAll({ count, words, starts, parents, sleepers }: StateBatch, most: number): boolean {
    if (this.hashes.length < count) this.hashes = new Int32Array(2 * count);
    const { hashes } = this;
    for (let index = 0; index < count; index++)
      hashes[index] = hashOf(words, starts[index], starts[index + 1] - starts[index]);
    this.prefetch(hashes, count);
    for (let index = 0; index < count; index++) {
      const length = starts[index + 1] - starts[index];
      const found = this.probe(words, starts[index], length, hashes[index]);
      if (found > 0) continue;
      if (this.count >= most) return false;
      this.table[~found] = tagOf(hashes[index], this.idBits) | this.end;
      this.append(words, starts[index], length, parents[index], sleepers[index]);
    }
    return true;
  }

  /** Most of a search is waiting for memory. Reads that do not depend on each other wait at the same time. */
  private prefetch(hashes: Int32Array, count: number): void {
    const { table } = this;
    const mask = table.length - 1;
    let sum = 0;
    for (let index = 0; index < count; index++) sum ^= table[hashes[index] & mask];
    this.prefetched = sum & 1;
  }

  private append(words: Int32Array, at: number, length: number, parent: number, sleepers: number): void {
    const id = this.end;
    if (id >> CHUNK_BITS === this.chunks.length) this.addChunk();
    const chunk = this.chunkOf(id);
    const offset = this.offsetOf(id);
    chunk[offset - 2] = sleepers;
    chunk[offset - 1] = parent;
    for (let word = 0; word < length; word++) chunk[offset + word] = words[at + word];
    this.end = this.following(id, length);
    if (++this.count > MOST_LOAD * this.table.length)
      this.rebuildTable((this.table.length <= SMALL_TABLE ? 4 : 2) * this.table.length);
    else if (this.end >>> this.idBits !== 0) this.rebuildTable(this.table.length);
  }

  private addChunk(): void {
    if (this.end > MOST_WORDS) throw new SearchStopped('its states filled the 8 GB that it can address');
    this.chunks.push(this.budget.allocate(CHUNK_WORDS));
  }

  private rebuildTable(size: number): void {
    const old = this.table;
    const table = (this.table = size === old.length ? old.fill(0) : this.budget.allocate(size));
    if (table !== old) this.budget.free(old);
    const idBits = (this.idBits = Math.min(31, bitsFor(this.end) + 3));
    const ids = new Int32Array(BATCH);
    const hashes = new Int32Array(BATCH);
    for (let id = FIRST_ID; id < this.end;) {
      let count = 0;
      for (; count < BATCH && id < this.end; count++) {
        const chunk = this.chunkOf(id);
        const length = this.codec.lengthOf(chunk[this.offsetOf(id)]);
        ids[count] = id;
        hashes[count] = hashOf(chunk, this.offsetOf(id), length);
        id = this.following(id, length);
      }
      this.prefetch(hashes, count);
      for (let index = 0; index < count; index++) {
        let place = hashes[index] & (size - 1);
        while (table[place] !== 0) place = (place + 1) & (size - 1);
        table[place] = tagOf(hashes[index], idBits) | ids[index];
      }
    }
  }
}

function hashOf(words: Int32Array, at: number, length: number): number {
  let hash = 0;
  for (let word = 0; word < length; word++) {
    hash = Math.imul(hash ^ words[at + word], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 16);
}

function tagOf(hash: number, idBits: number): number {
  return hash & (-1 << idBits);
}
