import { test } from 'vitest';
import { type Grammar, Writer } from './grammar';
import { clauseAssignments, execute, expectParallelLoopsCommute, type Language, mark, ORDERS } from './harness';

// `vec` is a NumPy vector, `mat` a NumPy matrix, `seq` a list of numbers, `rows` a list of lists or of vectors.
const GRAMMAR: Grammar = {
  vec: [
    ...['np.zeros(24)', 'np.ones(24)', 'np.arange(24.0)', 'np.linspace(0, 23, 24)', 'np.full(24, 2.0)'],
    ...['‹vec›[‹offset›:]', '‹vec›[‹offset›:]', '‹vec›[::-1]', '‹vec›[::2]', '‹vec›[-12:]', '‹vec›[...]'],
    ...['‹mat›[‹offset›]', '‹mat›[‹offset›]', '‹mat›[:, ‹offset›]', '‹mat›[‹offset›, 1:]', '‹mat›[..., 0]'],
    ...'copy() view() squeeze() conj() flatten() ravel() reshape(-1) astype(float) T real base flat cumsum()'
      .split(' ')
      .map((member) => `‹vec›.${member}`),
    ...`copy array asarray asanyarray ascontiguousarray atleast_1d ravel flip squeeze real conj sort abs round float64
      zeros_like nan_to_num real_if_close trim_zeros transpose`
      .split(/\s+/)
      .map((name) => `np.${name}(‹vec›)`),
    '‹vec›.astype(float, copy=False)',
    '‹vec›.astype(float, "K", "unsafe", True, False)',
    'np.array(‹vec›, copy=False)',
    'np.array(‹vec›, copy=None)',
    'np.array(‹seq›)',
    'np.asarray(‹seq›)',
    'np.asarray(a=‹vec›)',
    'np.diff(‹vec›, 0)',
    'np.diff(‹vec›, n=0)',
    'np.tile(‹vec›, 1)',
    'np.roll(‹vec›, 0)',
    'np.concatenate([‹vec›])',
    'np.hstack([‹vec›])',
    'np.add(‹vec:x›, 0, ‹:x›)',
    'np.add(‹vec:x›, 0, out=‹:x›)',
    'np.clip(‹vec:x›, 0, 99, ‹:x›)',
    'np.frombuffer(‹vec›)',
    'np.split(‹vec›, [1])[1]',
    'np.einsum("i->i", ‹vec›)',
    '‹mat›.ravel()',
    '‹mat›.flatten()',
    '‹mat›.diagonal()',
    '‹mat›.sum(0)',
    'list(‹mat›)[‹offset›]',
    'tuple(‹mat›)[‹offset›]',
    'max(‹mat›, key=len)',
    'max([‹vec›])',
    'next(iter(‹mat›))',
    '(‹vec› + 0)',
    '(+‹vec›)',
    'copy.copy(‹vec›)',
    'same(‹vec›)',
    'tail(‹vec›)',
    'typed(‹vec›)',
    '(‹vec› if n > 2 else ‹vec›)',
    '[‹vec›, ‹vec›][1]',
    '{"v": ‹vec›}["v"]',
    '{0: ‹vec›}.get(0)',
    '{}.get(0, ‹vec›)',
    'dict(v=‹vec›)["v"]',
    'Box(‹vec›, 0).data',
  ],
  mat: [
    ...['np.zeros((12, 12))', 'np.ones((12, 12))', 'np.eye(12)', 'np.arange(144.0).reshape(12, 12)'],
    ...['np.identity(12)', 'np.outer(‹vec›, ‹vec›)', 'np.stack([‹vec›] * 9)', 'np.array(‹rows›)'],
    ...['‹mat›.T', '‹mat›[1:]', '‹mat›[:, 1:]', '‹mat›[::-1]', '‹mat›.copy()', '(‹mat› * 1)', '(‹mat› @ ‹mat›)'],
    ...['np.asarray(‹mat›)', 'np.ones_like(‹mat›)', 'np.swapaxes(‹mat›, 0, 1)', 'np.rot90(‹mat›)', 'same(‹mat›)'],
    'np.zeros((2, 12, 12))[1]',
    'np.zeros(‹mat›.shape)',
    'np.lib.stride_tricks.as_strided(np.zeros(24), (12, 12), (8, 8))',
  ],
  seq: [
    ...['([0] * 24)', '([1] * 24)', '[k for k in range(24)]', 'list(range(24))'],
    ...['‹seq›[:]', '‹seq›[1:]', '‹seq›.copy()', 'list(‹seq›)', 'sorted(‹seq›)', '(‹seq› + [])', '[*‹seq›]'],
    ...['‹rows›[‹offset›]', '‹rows›[‹offset›]', 'max(‹rows›)', 'min(‹seq›, ‹seq›)', '‹rows›[:].pop()'],
    ...['(‹seq› or ‹seq›)', '(‹seq› and ‹seq›)', 'sum([], ‹seq›)', 'max([], default=‹seq›)', '(lambda: ‹seq›)()'],
    ...['‹box›.data', '‹box›.other', '‹box›.get()', 'getattr(‹box›, "data")', 'vars(‹box›)["data"]'],
    ...['same(‹seq›)', 'kept', 'recall()', '‹vec›.tolist()', 'default()'],
  ],
  rows: [
    ...Array(2).fill('[[0] * 24 for _ in range(9)]'),
    ...['([‹seq›] * 9)', '[‹seq› for _ in range(9)]', '[row for row in ‹rows›]', '[row[:] for row in ‹rows›]'],
    ...['‹rows›[:]', '‹rows›[1:]', '‹rows›.copy()', 'list(‹rows›)', 'sorted(‹rows›)', '(‹rows› + ‹rows›)'],
    ...['(‹rows› * 2)', 'sum([‹rows›], [])', 'copy.copy(‹rows›)', 'copy.deepcopy(‹rows›)', 'list(‹mat›)'],
    ...['[row for row in ‹mat›]', '[*‹mat›]', '[‹vec›[k:] for k in range(9)]', 'list(([[0] * 24] * 9))'],
    'np.full(9, None)',
    'np.array([‹seq›] * 9 + [[]], dtype=object)',
  ],
  box: ['Box(‹seq›, ‹seq›)', 'copy.copy(‹box›)', '‹box›.next', 'same(‹box›)'],
  offset: ['0', '1', '1', '2'],
  setup: [
    ...Array(5).fill('‹+vec› = ‹vec›'),
    ...Array(2).fill('‹+mat› = ‹mat›'),
    ...Array(2).fill('‹+seq› = ‹seq›'),
    '‹+rows› = ‹rows›',
    '‹+box› = ‹box›',
    '‹+vec› = ‹+vec› = ‹vec›',
    '‹+vec›, ‹+vec› = ‹mat›[:2]',
    '‹+seq›, *‹+rows› = ‹rows›',
    '‹=vec:x›, ‹=vec:y› = ‹:y›, ‹:x›',
    'if n > 2: ‹=vec› = ‹vec›',
    'if (‹+vec› := ‹vec›) is None: pass',
    '‹=seq› = ‹seq›',
    '‹=rows›[‹offset›] = ‹seq›',
    '‹=rows›[:2] = [‹seq›] * 2',
    '‹=rows›.insert(0, ‹seq›)',
    '‹=rows› += ‹rows›',
    '‹=rows› *= 2',
    '‹=rows›.reverse()',
    '‹=box›.data = ‹seq›',
    'setattr(‹=box›, "other", ‹seq›)',
    'remember(‹seq›)',
    '‹=mat›.shape = (16, 9)',
    'for ‹+vec› in ‹mat›[:2]: pass',
    'for ‹+seq› in ‹rows›: pass',
  ],
  index: ['i', 'i', 'i', 'i + 1', 'i + 1', 'i + 2', '-1 - i'],
  cell: [
    ...Array(6).fill('‹=vec›[‹index›]'),
    ...Array(2).fill('‹=seq›[‹index›]'),
    '‹=mat›[‹index›, ‹offset›]',
    '‹=mat›[‹offset›, ‹index›]',
    '‹=mat›[‹offset›][‹index›]',
    '‹=rows›[‹index›][‹offset›]',
    '‹=rows›[‹offset›][‹index›]',
    '‹=box›.data[‹index›]',
    '‹=box›.next.other[‹index›]',
  ],
  step: [
    ...Array(10).fill('‹cell› = 3 * ‹cell› + i + 1'),
    't = ‹cell›; ‹cell› = t + i + 1',
    's += ‹cell›; ‹cell› = i + 5',
    '‹cell› = ‹vec›[‹index›] + i + 1',
    '‹+alias:x› = ‹vec›; ‹:x›[‹index›] = ‹cell› + i + 1',
    '‹+alias:x› = ‹vec›; ‹:x› *= 2; ‹:x› += i',
    '‹=vec:x› *= 2; ‹:x› += i',
    '‹=mat›[‹index›] = 2 * ‹vec›[:12] + i',
    '‹=mat›[‹index›] += ‹=vec› + 1',
    '‹=mat›[:, ‹index›] -= ‹=vec› + 1',
    '‹=mat›[‹index›] = ‹=vec›',
    '‹cell› = (‹=vec› + 1).sum() + i',
    '‹cell› = np.sum(‹=vec› * 2) + i',
    '‹cell› = np.max(np.sqrt(abs(‹=vec›))) // 1 + 9 + i',
    '‹cell› = len(str(‹=seq›)) + 1000',
    '‹cell› = total(‹vec›) + i + 1',
    'scale(‹vec›, i)',
    'store(‹=vec›, ‹index›, ‹cell› + i + 1)',
    '‹=vec›[i : i + ‹offset›] = ‹cell› + i + 1',
    '‹=vec›[j] = ‹cell› + i + 1; j += 1',
  ],
};

const HELPERS = `import copy
import numpy as np
kept = [0] * 24
def same(x): return x
def tail(x): return x[1:]
def typed(x: np.ndarray) -> np.ndarray: return x
def default(x=[0] * 24): return x
def total(x): return (2 * x).sum()
def recall(): return kept
def store(x, at, value): x[at] = value
def scale(x, by):
    x *= 2
    x += by
def remember(x):
    global kept
    kept = x
class Box:
    def __init__(self, data, other):
        self.data = data
        self.other = other
        self.next = self
    def get(self): return self.data
`;

/** Calls each case with arguments that share nothing, and then with ones that share all they can. */
const DRIVER = `
import itertools
ORDERS = ${JSON.stringify(ORDERS)}
def contents(x):
    if isinstance(x, Box): return contents([x.data, x.other, x.next.other])
    if isinstance(x, np.flatiter): return contents(x.base)
    if isinstance(x, np.ndarray): return contents(x.tolist()) if x.dtype == object else x.tobytes()
    return tuple(map(contents, x)) if isinstance(x, (list, tuple)) else x
def run(case, shares):
    counter = itertools.count()
    fresh = lambda size: [next(counter) * 37 % 61 for _ in range(size)]
    a, w = fresh(24), np.array(fresh(144), float).reshape(12, 12)
    seq = lambda: a if shares else fresh(24)
    vec = lambda at: w.ravel()[at:at + 24] if shares else np.array(fresh(24), float)
    remember(seq())
    default.__defaults__ = (fresh(24),)
    given = [6, a, seq(), vec(0), vec(1), w, [seq() for _ in range(9)], Box(seq(), seq())]
    try: return hash(contents([case(*given), given, kept]))
    except Exception: return 'throws'
def compare(id, case):
    global order
    for shares in (False, True):
        sums = []
        for order in range(len(ORDERS)): sums.append(run(case, shares))
        if sums[0] != 'throws': print(id, *sums)
`;

interface Case {
  parameters: string;
  setup: string[];
  body: string[];
  results: string[];
}

const indented = (lines: string[]) => lines.map((line) => `    ${line}`);

function print(id: number, { parameters, setup, results }: Case, loop: string[]) {
  const lines = ['s = t = j = 0', ...setup, ...loop, `return [${results.join(', ')}]`];
  return [`def case${id}(${parameters}):`, ...indented(lines)].join('\n');
}

const python: Language<Case> = {
  generate(choices) {
    const given = { seq: ['a', 'b'], vec: ['u', 'v'], mat: ['w'], rows: ['m'], box: ['p'] };
    const writer = new Writer(GRAMMAR, choices, choices.chance(0.3) ? given : {});
    const setup = [writer.fill('‹+vec› = ‹vec›'), ...writer.several('setup', 1, 4)];
    const body = writer.inBlock(() => writer.several('step', 1, choices.chance(0.2) ? 2 : 1));
    const scalars = choices.chance(0.5) ? ['s', 't', 'j'] : ['s'];
    const parameters = choices.pick([
      'n, a, b, u, v, w, m, p',
      'n: int, a: list, b: list[int], u: np.ndarray, v: np.ndarray, w: np.ndarray, m: list[list[int]], p',
    ]);
    return { parameters, setup, body, results: [...scalars, ...writer.variables.map(({ name }) => name)] };
  },

  sources(cases) {
    const functions = cases.map(({ id, program }) =>
      print(id, program, [`for i in range(n):  # ${mark(id)}`, ...indented(program.body)]),
    );
    return { 'cases.py': [HELPERS, ...functions, ''].join('\n') };
  },

  run(cases, folder) {
    const functions = cases.map(({ id, program, clauses }) => {
      const steps = clauseAssignments(clauses, 'i', 'n');
      const reordered = (pairs: string[][], when = 'order') =>
        pairs.map(([target, value]) => `if ${when}: ${target} = ${value}`);
      const loop = [
        ...reordered(steps.beforeLoop),
        'for i in [k for k in ORDERS[order] if k < n]:',
        ...indented([
          ...reordered(steps.beforeIteration),
          ...program.body,
          ...reordered(steps.afterLastIteration, 'i == n - 1'),
        ]),
        ...reordered(steps.afterLoop),
      ];
      return `${print(id, program, loop)}\ncompare(${id}, case${id})`;
    });
    return execute(folder, { 'run.py': [HELPERS, DRIVER, ...functions].join('\n') }, 'python3', 'run.py');
  },
};

test('parallel Python loops compute the same in any order', () => expectParallelLoopsCommute(python, 400), 0);
