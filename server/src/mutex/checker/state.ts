// A state is a list of codes (see Parts): one for each owner, and then one for each message in flight.
// Packed, a code takes a byte for each seven bits. No such byte is zero, so zeros can pad a state to any number of words.
// Most codes take one byte. Four of those are moved at once, in loops whose length the processor can predict.

/** More than any state has. */
const MOST_CODES = 1200;
/** By how many codes are left, plus an offset: the bytes of a word that they fill. */
const OFFSET = 8 * MOST_CODES;
const FILLED_BYTES = Int32Array.from({ length: OFFSET + MOST_CODES }, (_, at) =>
  at - OFFSET >= 4 ? -1 : 2 ** (8 * Math.max(0, at - OFFSET)) - 1,
);

export class State {
  /** What lies beyond `length` means nothing. */
  readonly codes: Int32Array;
  length = 0;

  /** With the usual room it can be packed and unpacked. */
  constructor(room = OFFSET) {
    this.codes = new Int32Array(room);
  }

  set({ codes, length }: State): this {
    for (let at = 0; at < length; at++) this.codes[at] = codes[at];
    this.length = length;
    return this;
  }

  /** Small, for keeping. */
  copy(): State {
    return new State(this.length).set(this);
  }

  /** For use as a key. */
  toString(): string {
    return this.codes.subarray(0, this.length).join();
  }

  /** Fills `width` words. False if they are too few. */
  pack(words: Int32Array, at: number, width: number): boolean {
    const { codes, length } = this;
    let all = 0;
    for (let word = 0, index = 0; word < width; word++, index += 4) {
      const a = codes[index];
      const b = codes[index + 1];
      const c = codes[index + 2];
      const d = codes[index + 3];
      all |= a | b | c | d;
      words[at + word] = (a | (b << 8) | (c << 16) | (d << 24)) & FILLED_BYTES[OFFSET + length - index];
    }
    return all < 128 ? length <= 4 * width : this.packSlowly(words, at, at + width);
  }

  private packSlowly(words: Int32Array, at: number, end: number): boolean {
    const { codes, length } = this;
    let word = 0;
    let shift = 0;
    for (let index = 0, rest = 0; index < length || rest !== 0;) {
      if (at === end) return false;
      const code = rest !== 0 ? rest : codes[index++];
      rest = code >> 7;
      word |= (rest === 0 ? code : (code & 127) | 128) << shift;
      shift += 8;
      if (shift < 32) continue;
      words[at++] = word;
      word = shift = 0;
    }
    for (; at < end; word = 0) words[at++] = word;
    return true;
  }

  unpack(words: Int32Array, at: number, width: number): this {
    const { codes } = this;
    let all = 0;
    let length = 4 * width;
    for (let index = 0; index < width; index++) {
      const word = words[at + index];
      codes[4 * index] = word & 255;
      codes[4 * index + 1] = (word >> 8) & 255;
      codes[4 * index + 2] = (word >> 16) & 255;
      codes[4 * index + 3] = word >>> 24;
      length -= Math.clz32(word) >> 3;
      all |= word;
    }
    this.length = (all & 0x80808080) === 0 ? length : this.joinBytes(length);
    return this;
  }

  /** Returns how many codes they make. */
  private joinBytes(bytes: number): number {
    const { codes } = this;
    let length = 0;
    for (let at = 0, code = 0, shift = 0; at < bytes; at++) {
      const byte = codes[at];
      code |= (byte & 127) << shift;
      shift += 7;
      if (byte > 127) continue;
      codes[length++] = code;
      code = shift = 0;
    }
    return length;
  }
}

/** Packed states in a row, each `width` words long. The width grows to fit the longest. */
export class StateList {
  count = 0;
  width = 1;
  words: Int32Array = new Int32Array(256);

  push(state: State): void {
    if ((this.count + 1) * this.width > this.words.length) this.reshape(this.width);
    while (!state.pack(this.words, this.count * this.width, this.width)) this.reshape(this.width + 1);
    this.count++;
  }

  private reshape(width: number): void {
    this.words = widened(this.words, this.count, this.width, width, new Int32Array(2 * (this.count + 1) * width));
    this.width = width;
  }
}

/** Copies `count` records into wider ones. */
export function widened(from: Int32Array, count: number, width: number, wider: number, into: Int32Array): Int32Array {
  for (let record = 0; record < count; record++)
    for (let word = 0; word < width; word++) into[record * wider + word] = from[record * width + word];
  return into;
}
