import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';
import { check } from './python-check';

describe('iteration', () => {
  test('range', () =>
    check(`
def f(a, b, n, k):
    for i in range(1, n):  # carried: flow a, distance 1
        a[i] = a[i - 1] + 1
    for i in range(n - 2, -1, -1):  # carried: flow a, distance 1
        a[i] = a[i + 1]
    for i in range(0, n, 2):  # parallel
        a[i] = a[i + 1]
    for i in range(n):  # conditional: a and b do not overlap
        a[i] = b[i]
    for i in range(n):  # parallel
        a[i] = 0
        i = i + 5
        n = n - 1
def g(a, n):
    for i in reversed(range(1, n)):  # carried: anti a, distance 1
        a[i] = a[i - 1]
`));

  test('enumerate, zip and plain iteration', () =>
    check(`
def f(a, b):
    out = [0] * len(a)
    for i, x in enumerate(a):  # parallel: private x
        out[i] = x * x
    for i, x in enumerate(a):  # carried: flow a, distance 1
        a[i + 1] = x
    for i, x in enumerate(a, 1):  # parallel
        a[i - 1] = 2 * x
    for i, (x, y) in enumerate(zip(a, b)):  # parallel
        out[i] = x * y
    total = 0
    for x in a:  # parallel: reduction + total
        total += x
    k = 0
    for x in reversed(b):  # parallel: linear k
        out[k] = x
        k += 1
    for x in produce():  # unknown: iterator
        total += x
`));

  test('while, break and else', () =>
    check(`
def f(a, n):
    i = 0
    while i < n:  # parallel
        a[i] = 0
        i += 1
    for i in range(n):  # carried: control
        if a[i] < 0:
            break
    for j in range(n):  # carried: control
        for i in range(n):  # parallel
            if a[i] < 0:
                continue
        else:
            break
`));

  test('a comprehension is not listed, but what it reads counts', async () => {
    const report = await check(`
def f(n, m):
    x = [0.0] * n
    y = [0.0] * n
    for i in range(n):  # parallel
        y[i] = sum(x[j] for j in range(i))
    for i in range(n):  # carried: flow x
        x[i] = sum([x[j] for j in range(i)])
    for i in range(n // 2):  # parallel
        x[i] = sum(x[j] for j in range(n // 2, n))
`);
    expect(report.loops).toHaveLength(3);
  });
});

describe('subscripts', () => {
  test('a negative index counts from the end', () =>
    check(`
def fold(a):
    for i in range(1, len(a)):  # carried
        a[i] = a[-i] + 1
def around_zero(a, k):
    for i in range(-k, k):  # carried
        a[i] = 2 * a[i] + i
def from_the_end(a):
    for i in range(1, len(a) + 1):  # parallel
        a[-i] = 2 * a[-i] + i
def same_element_twice(a):
    for i in range(len(a)):  # parallel
        a[i] = a[i - len(a)] + 1
def known_size(n):
    a = np.zeros(n)
    for i in range(n - 1):  # parallel
        a[i] = a[-1]
    b = [0] * n
    for i in range(n - 1):  # parallel
        b[i] = b[-1]
`));

  test('division rounds down', () =>
    check(`
def f(a):
    n = len(a)
    for i in range(n // 2):  # parallel
        a[i], a[n - 1 - i] = a[n - 1 - i], a[i]
    for i in range(n):  # carried: output a
        a[i // 2] = i
    for i in range(-1, 1):  # parallel
        a[i // 2 + 1] = i
    for i in range(-1, 2, 2):  # carried: output a
        a[i % 2] = i
`));

  test('a length is another after the list has changed', () =>
    check(`
def f(a):
    n = len(a)
    grow(a)
    for i in range(n, len(a)):  # carried: flow a
        a[i] = a[i - 1]
def g(n):
    rows = [[] for _ in range(n)]
    sizes = [0] * n
    for i in range(n):  # parallel
        rows[i].append(i)
    for i in range(1, n):  # carried
        rows[i].append(i)
        sizes[i] = len(rows[i - 1])
    out = []
    for i in range(n):  # carried: flow out
        out.append(i)
    for i in range(n):  # parallel
        row = []
        row.append(i)
        sizes[i] = len(row)
`));

  test('rows of a list may be shared', () =>
    check(`
def given(a, n, m):
    for i in range(n):  # conditional: the rows of a do not overlap
        for j in range(m):  # parallel
            a[i][j] = i + j
def distinct(n, m):
    a = [[0] * m for _ in range(n)]
    for i in range(n):  # parallel
        for j in range(1, m):  # carried: flow a
            a[i][j] = a[i][j - 1] + 1
def table(n, weights):
    best = [[0] * n for _ in range(n)]
    for i in range(1, n):  # carried: flow best
        for j in range(n):  # parallel
            best[i][j] = best[i - 1][j - weights[i]] if j else best[i - 1][j]
def named_twice(n):
    a = [None] * n
    row = a[0] = [0] * n
    for i in range(1, n):  # carried
        row[i] = a[0][i - 1]
def shared(n, m):
    a = [[0] * m] * n
    for i in range(n):  # carried
        for j in range(m):  # parallel
            a[i][j] = i
def shared_below(n, row):
    a = [[row] * n for _ in range(n)]
    for i in range(n):  # conditional
        a[i][0][0] = i
def copied(n, m):
    row = [0] * m
    a = [row for _ in range(n)]
    for i in range(n):  # conditional
        a[i][0] = i
`));

  test('a dictionary is no array', () =>
    check(`
def f(words, n):
    counts = {}
    for i in range(n):  # unknown: may add a key
        counts[i] = 0
    out = [0] * n
    for i in range(n):  # parallel
        out[i] = counts[i] + counts.get(words[i], 0)
    seen = set()
    for i in range(n):  # unknown: add
        seen.add(i)
`));
});

describe('scalars and calls', () => {
  test('only numbers are summed in any order', () =>
    check(`
def f(a, text, n):
    s = 0.0
    top = a[0]
    for i in range(n):  # parallel: reduction + s, reduction max top
        s = s + a[i] * a[i]
        top = max(top, a[i])
    for i in range(n):  # carried: flow text
        text += a[i]
    for i in range(n):  # carried: flow text
        text |= a[i]
    line = ''
    for i in range(n):  # carried: flow line
        line = line + str(a[i])
`));

  test('functions in view are followed', () =>
    check(`
count = 0
def square(x):
    return x * x
def put(a, at, value):
    a[at] = value
def bump():
    global count
    count = count * 2 + 1
@cached
def wrapped(x):
    return x
def f(a):
    for i in range(len(a)):  # parallel
        a[i] = square(math.sin(a[i]))
    for i in range(1, len(a)):  # carried: flow a
        put(a, value=a[i - 1], at=i)
    for i in range(len(a)):  # carried: flow count
        bump()
    for i in range(len(a)):  # unknown: decorator
        a[i] = wrapped(i)
    for i in range(len(a)):  # carried
        print(a[i])
def shadowed(a, abs):
    for i in range(len(a)):  # unknown: abs
        a[i] = abs(a[i])
`));

  test('what is not understood says so', () =>
    check(`
class Box:
    @property
    def size(self):
        self.asked += 1
        return 3
async def f(a, box):
    for i in range(len(a)):  # unknown: property
        a[i] = box.size
    for i in range(len(a)):  # unknown: await
        a[i] = await a[i]
    for i in range(len(a)):  # unknown: try
        try:
            a[i] = 1 / a[i]
        except ZeroDivisionError:
            a[i] = 0
    with lock:
        for i in range(len(a)):  # parallel
            a[i] = 0
    match box:
        case [first, *_]:
            for i in range(len(a)):  # parallel
                a[i] = 1
`));
});

describe('top-level code and notebooks', () => {
  test('a script is a routine', () =>
    check(`
N = 100
a = np.zeros(N)
b = np.ones(N)
for i in range(N):  # parallel: private t
    t = b[i] * 2
    a[i] = t
def halves(c):
    for i in range(N):  # parallel
        c[i + N] = c[i]
`));

  test('magics are not errors, and other cells may read a variable', async () => {
    const report = await checkLoops(
      'py',
      `%%time
%matplotlib inline
files = !ls
a = np.zeros(10)
for i in range(1, 10):  # carried: flow a
    a[i] = a[i - 1]
for i in range(10):  # parallel: lastprivate t
    t = a[i]
    a[i] = t * t
for i in range(10):  # unknown: magic
    !echo {i}
`,
    );
    expect(report.problems).toEqual([]);
  });

  test('a cell in another language has no loops', async () => {
    expect(await analyse('py', '%%bash\nfor i in 1 2; do echo $i; done\n')).toMatchObject({ loops: [], problems: [] });
  });
});

test('the example says what the analysis says', () =>
  checkLoops('py', readFileSync('examples/dependences.py', 'utf8')));

test("a callee's exception that the loop catches does not end it", () =>
  check(`
def checked(x):
    if x < 0:
        raise ValueError
    return x

def f(n):
    a = np.zeros(n)
    for i in range(n):  # unknown: try
        try:
            a[i] = checked(i - 5)
        except ValueError:
            a[i] = 0
`));
