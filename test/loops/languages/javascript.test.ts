import { describe, expect, test } from 'vitest';
import { marksOf } from '../../../server/src/loops/report';
import { analyse, checkLoops } from '../check';

describe.each(['js', 'ts', 'tsx'])('in .%s', (extension) => {
  const check = (text: string) => checkLoops(extension, text);

  test('counted loops', () =>
    check(`
function f(a, b, n, lo, hi) {
  for (let i = 1; i < a.length; i++) a[i] = a[i - 1] + 1; // carried: flow a, distance 1
  for (var i = 0; i < n; i += 2) a[i] = a[i + 1]; // parallel
  for (let i = lo; i < hi; i++) a[i] *= 2; // parallel
  for (let i = 0; i < n; i++) a[i] = b[i]; // conditional: a and b do not overlap
  for (let i = 0, j = a.length - 1; 2 * i < a.length - 1; i++, j--) [a[i], a[j]] = [a[j], a[i]]; // parallel
  let k = n;
  while (k--) a[k] = 0; // parallel
  outer: for (let i = 0; i < n; i++) // parallel
    for (let j = 0; j < n; j++) if (j > i) continue outer; // carried: control
}`));

  test('division is real unless it is rounded', () =>
    check(`
function f(a) {
  const n = a.length;
  for (let i = 0; i < n / 2; i++) a[i] = a[i] + a[n - 1 - i]; // parallel
  for (let i = 0; i < n >> 1; i++) a[i] = a[n - 1 - i]; // parallel
  for (let i = 0; i < n; i++) a[Math.floor(i / 2)] = i; // carried: output a
  for (let i = -1; i < 1; i++) a[Math.floor(i / 2) + 1] = i; // parallel
  for (let i = -1; i < 1; i++) a[((i / 2) | 0) + 1] = i; // carried: output a
  for (let i = -1; i < 2; i += 2) a[(i % 2) + 1] = i; // parallel
  for (let i = 0; i < n; i++) a[i / 2] = i; // unknown
  for (let x = 0; x < n; x += 0.1) a[0] += x; // carried
}`));
});

const check = (text: string) => checkLoops('js', text);

test('rows may be shared', () =>
  check(`
function given(a, n) {
  for (let i = 0; i < n; i++) // conditional: the rows of a do not overlap
    for (let j = 0; j < n; j++) a[i][j] = 0; // parallel
}
function made(n) {
  const a = Array.from({ length: n }, () => new Array(n).fill(0));
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) a[i][j] = i; // parallel
  const b = Array(n).fill(Array(n).fill(0));
  for (let i = 0; i < n; i++) b[i][0] = i; // carried
  const c = [];
  for (let i = 0; i < n; i++) c[i] = new Float64Array(n); // parallel
  for (let i = 0; i < n; i++) c[i][0] = i; // parallel
  const row = [0];
  const d = Array.from({ length: n }, () => row);
  for (let i = 0; i < n; i++) d[i][0] = i; // conditional
}`));

test('typed arrays may be views', () =>
  check(`
function f(n, buffer) {
  const a = new Float64Array(n), b = new Float64Array(n);
  for (let i = 1; i < n; i++) a[i] = b[i - 1]; // parallel
  const tail = a.subarray(1);
  for (let i = 0; i < tail.length; i++) tail[i] = a[i]; // carried: flow, distance 1
  const copy = a.slice(1);
  for (let i = 0; i < copy.length; i++) copy[i] = a[i]; // parallel
  const bytes = new Uint8Array(a.buffer);
  for (let i = 0; i < n; i++) bytes[i] = a[i]; // conditional
  const one = new Int32Array(buffer), other = new Int32Array(buffer, 4);
  for (let i = 0; i < n; i++) other[i] = one[i]; // conditional
}`));

test('only numbers are summed in any order', () =>
  check(`
function f(a, text) {
  let sum = 0, line = '';
  const clamped = new Uint8ClampedArray(1);
  for (let i = 0; i < a.length; i++) clamped[0] += a[i]; // carried
  for (const x of a) sum += x; // parallel: reduction + sum
  for (let i = 0; i < a.length; i++) line += a[i]; // carried: flow line
  for (let i = 0; i < a.length; i++) text += i; // carried: flow text
  for (let i = 0; i < a.length; i++) text = text + a[i]; // carried: flow text
}`));

test('subscripts run before the value', () =>
  check(`
function f(a, n) {
  let k = 0;
  while (k < n) a[k++] = a[k]; // carried: anti a
}`));

test('lengths change', () =>
  check(`
function f(n) {
  const out = [];
  for (let i = 0; i < n; i++) out.push(i); // carried: flow out
  const grown = [];
  for (let i = 0; i < n; i++) grown[i] = grown.length; // unknown
  for (let i = 0; i < grown.length; i++) grown[i] *= 2; // parallel
  const full = new Array(n).fill(0);
  for (let i = 0; i < n; i++) full[n + i] = full.length; // unknown
  for (let i = 0; 2 * i < full.length - 1; i++) full[i] = full[full.length - 1 - i]; // parallel
}`));

test('closures and methods', () =>
  check(`
const scale = (x) => 2 * x;
class Field {
  get first() { return this.cells[0]; }
  relax(n) {
    for (let i = 1; i < n; i++) this.cells[i] = this.cells[i - 1]; // carried
    for (let i = 0; i < n; i++) this.cells[i] = scale(this.cells[i]); // parallel
    for (let i = 0; i < n; i++) this.cells[i] = this.first; // unknown: property
    for (let i = 0; i < n; i++) this.cells[i] = this.value(i); // unknown: value
  }
}
function counted(start) {
  const step = () => start++;
  return step();
}
function f(a) {
  for (let i = 0; i < a.length; i++) a[i] = counted(i); // unknown: share its variables
  let last = 0;
  function next() { return (last = last * 3 + 1); }
  for (let i = 0; i < a.length; i++) a[i] = next(); // carried: flow last
  a.forEach(() => {
    for (let i = 0; i < a.length; i++) a[i] = 0; // parallel
  });
}`));

test('application code is quiet', async () => {
  const report = await check(`
async function f(users, byId, seen, names) {
  for (const { id, name } of users) byId[id] = name; // conditional
  for (const key in byId) byId[key] = byId[key].trim(); // unknown
  for (let i = 0; i < users.length; i++) seen.add(users[i]); // unknown: add
  for (let i = 0; i < users.length; i++) await save(users[i]); // unknown
  for await (const user of users) names.push(user); // unknown
  for (let i = 0; i < users.length; i++) console.log(users[i]); // carried
  for (let i = 0; i < users.length; i++) if (users[i].admin) return users[i]; // carried: control
}`);
  expect(marksOf(report)).toEqual([]);
});

test('annotations give shapes', () =>
  checkLoops(
    'ts',
    `
interface Mesh { weights: Float64Array; name: string }
class Counter {
  private total: number = 0;
  constructor(private readonly labels: string[]) {}
  add(values: readonly number[], mesh: Mesh, totals: number[], seen: Map<number, number>): void {
    let sum: number = this.total;
    for (const [i, value] of values.entries()) sum += value * i; // parallel: reduction + sum
    for (let i = 0; i < 9; i++) this.labels[0] += i; // carried
    for (let i = 0; i < 9; i++) mesh.weights[0] += i; // parallel: reduction + mesh.weights
    for (let i = 0; i < 9; i++) totals[0]! += i as number; // parallel: reduction + totals
    for (const [key, value] of seen) sum += key * value; // parallel
  }
}`,
  ));

test('loops in JSX are found', () =>
  checkLoops(
    'tsx',
    `
const List = ({ rows }: Props) => (
  <ul onClick={() => {
    for (let i = 1; i < rows.length; i++) rows[i] = rows[i - 1]; // carried: flow rows
  }}>{rows.length}</ul>
);`,
  ));

test('converting an object runs its code', () =>
  checkLoops(
    'js',
    `function f(n) {
      let k = 0;
      const counter = { valueOf: () => k++ };
      const a = new Float64Array(n);
      for (let i = 0; i < n; i++) a[i] = counter + 1; // unknown: convert an object
      for (let i = 0; i < n; i++) a[i] = -counter; // unknown: convert an object
      for (let i = 0; i < n; i++) a[i] = counter < 3 ? 1 : 0; // unknown: convert an object
      for (let i = 0; i < n; i++) a[i] = counter === null ? 1 : 0; // parallel
    }`,
  ));

test('an array that is thrown may come back under another name', async () => {
  const { loops } = await analyse(
    'js',
    `function f(n, b) {
      const a = new Array(24).fill(2);
      try { throw a; } catch (thrown) { b = thrown; }
      for (let i = 0; i < n; i++) b[i + 2] = a[i];
    }`,
  );
  expect(loops[0].verdict).toBe('conditional');
});
