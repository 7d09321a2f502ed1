import type { Input } from './interpreter';

const POINTERS: Pick<Input, 'p' | 'q'>[] = [
  { p: ['own', 20], q: ['own', 20] },
  { p: ['own', 20], q: ['p', 21] },
  { p: ['own', 20], q: ['own', 20] },
  { p: ['a', 1], q: ['b', 2] },
  { p: ['a', 2], q: ['p', 2] },
];

/** A fixed spread of sizes, data and overlaps; the lengths of the cycles are coprime. */
export const INPUTS: Input[] = Array.from({ length: 20 }, (_, seed) => ({
  n: [4, 3, 6, 2, 5, 1, 3, 0, 7][seed % 9],
  m: [2, 1, 3, 0, 4, -1, 6][seed % 7],
  g: [1, 0, 3, 2][seed % 4],
  seed,
  ...POINTERS[seed % POINTERS.length],
  hasDistinctIndices: seed % 2 === 0,
}));
