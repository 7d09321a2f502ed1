// The C around random programs that sets their inputs and prints a hash of their results, as the interpreter does.
import { BUFFER_LENGTH, type Input } from '../loops/properties/programs/interpreter';
import { PRELUDE } from '../loops/properties/programs/print';

export const HARNESS = `
#define putchar record
int printf(const char *, ...);
${PRELUDE.join('\n')}
int stream, indices[41], buffers[3][${BUFFER_LENGTH}];
int *arrays[] = {a, b, (int *)grid, (int *)pairs, buffers[0], buffers[1], buffers[2]};
int sizes[] = {sizeof a, sizeof b, sizeof grid, sizeof pairs, sizeof buffers[0], sizeof buffers[1], sizeof buffers[2]};
int record(int value) { return stream = (stream * 31 + value) & 0xffff; }
#define EACH_ELEMENT for (int array = 0; array < 7; array++) for (int at = 0; at < sizes[array] / sizeof(int); at++)
void fill(int initial, int seed, int modulus) {
  g = initial, stream = 0;
  for (int at = 0; at < 41; at++) indices[at] = (at * 7 + seed) % modulus;
  EACH_ELEMENT arrays[array][at] = ((at + seed + array + 1) * (at + 3 * (seed + array + 1) + 1) + (at >> 1)) % 7 - 1;
}
void show(int result) {
  unsigned hash = (result * 31u + stream) * 31u + g;
  EACH_ELEMENT hash = hash * 31u + arrays[array][at];
  printf("%d\\n", (int)hash);
}`;

export function callOf(routine: string, { n, m, g, seed, p, q, hasDistinctIndices }: Input) {
  const pBase = p[0] === 'own' ? 'buffers[0]' : 'a';
  const qBase = { own: 'buffers[1]', p: pBase, b: 'b' }[q[0]];
  const values = `${n}, ${m}, ${pBase} + ${p[1]}, ${qBase} + ${q[1]}, buffers[2] + 20, indices + 8`;
  return `fill(${g}, ${seed}, ${hasDistinctIndices ? 41 : 2}); show(${routine}(${values}));`;
}

/** Gives a program's routines names of their own, so that many fit in one file. */
export const renamed = (text: string, id: number) => text.replace(/\b(lookup|update|kernel|entry)\b/g, `$1${id}`);
