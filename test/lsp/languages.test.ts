import { expect, test } from 'vitest';
import { some, sharedServer, startClient } from './start';

const open = sharedServer();

const FREE = 'subroutine s(a, n)\n  real a(n)\n  do i = 2, n\n    a(i) = a(i-1) * 2\n  end do\nend\n';
const FIXED =
  '      SUBROUTINE S(a, n)\nC     Running product\n      REAL a(n)\n      DO 10 i = 2, n\n   10 a(i) =\n     $ a(i-1) * 2\n      END\n';
const SCRIPT = 'function f(a) {\n  for (let i = 1; i < a.length; i++) a[i] = a[i-1] * 2;\n}\n';

test.each([
  ['a.f90', 'plaintext', FREE],
  ['a.F90', 'FortranFreeForm', FREE],
  ['a.f', 'plaintext', FIXED],
  ['a.f', 'fortran', FIXED],
  ['a.f', 'FortranFreeForm', FREE],
  ['untitled:Untitled-1', 'fortran_fixed-form', FIXED],
  ['a.py', 'python', 'def f(a, n):\n    for i in range(1, n):\n        a[i] = a[i-1] * 2\n'],
  ['a.js', 'javascript', SCRIPT],
  ['a.nt', 'tokenloop-scenario', 'sites 2\nloop i from 1 to 8 {\n  a[i] = a[i-1] * 2\n}\n'],
  ['a.tsx', 'typescriptreact', SCRIPT.replace('(a)', '(a: number[])')],
  ['A.java', 'java', 'class A { void f(int[] a) { for (int i = 1; i < a.length; i++) a[i] = a[i-1] * 2; } }'],
  ['a.cu', 'cuda-cpp', '__global__ void f(int n, int *a) { for (int i = 1; i < n; i++) a[i] = a[i-1] * 2; }'],
])('%s as %s gets marks, hints and hovers', async (name, languageId, text) => {
  const file = open(name, text, languageId);
  expect(await file.marks()).toEqual([expect.stringMatching(/^flow-dependence: a[[(]i-1[\])]$/)]);
  expect(await file.hints()).toEqual([expect.stringContaining('carried: flow on a, distance 1')]);
  expect(await file.hover('i-1')).toContain('Settled by the exact test');
});

test('a Fortran module is found in another folder, and followed when it changes', async () => {
  const module = (size: number) => `module sizes\n  integer, parameter :: n = ${size}\n  real :: a(100)\nend module\n`;
  const client = await startClient({ files: { 'lib/constants.f90': module(9) } });
  const text = 'subroutine s\n  use sizes\n  do i = 1, n\n    a(i+9) = a(i)\n  end do\nend\n';
  const file = client.open('src/s.f90', text);
  expect(await file.hints()).toEqual(['3: parallel']);
  client.write('lib/constants.f90', module(10));
  expect(await file.marks(some)).toEqual(['flow-dependence: a(i)']);
});

test('a notebook cell sees the imports of the others, and skips magics', async () => {
  const client = await startClient();
  const cell = (id: string, text: string) => client.open(`vscode-notebook-cell:/n.ipynb#${id}`, text, 'python');
  cell('first', 'import numpy as np\n');
  const loops = cell(
    'second',
    '%%time\na = np.zeros(9)\nfor i in range(9):\n    a[i] = np.sqrt(i)\nfor i in range(1, 9):\n    a[i] = a[i - 1]\n',
  );
  expect(await loops.marks()).toEqual(['flow-dependence: a[i - 1]']);
  expect(await loops.hints()).toEqual(['3: parallel', '5: carried: flow on a, distance 1']);
});

test('ordinary application code stays quiet', async () => {
  const text = `export function f(items, wanted) {
    for (let i = 0; i < items.length; i++) render(items[i]);
    for (let i = 0; i < items.length; i++) if (items[i] === wanted) return i;
  }`;
  const file = open('a.js', text, 'javascript');
  expect([await file.marks(), await file.hints()]).toEqual([[], []]);
});
