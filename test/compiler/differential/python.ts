// Prints and runs Python cases.
import { spawnSync } from 'node:child_process';
import { clauseAssignments, execute, type Language, mark, ORDERS } from './harness';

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

export interface Case {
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

/** The first `python3` on the PATH is often not the one that the system's packages serve. */
export function pythonWithNumPy() {
  const found = ['python3', '/usr/bin/python3'].find((path) => spawnSync(path, ['-c', 'import numpy']).status === 0);
  if (!found) throw new Error('No Python has NumPy. Install it, as with `apt-get install python3-numpy`.');
  return found;
}

export const PARAMETERS = [
  'n, a, b, u, v, w, m, p',
  'n: int, a: list, b: list[int], u: np.ndarray, v: np.ndarray, w: np.ndarray, m: list[list[int]], p',
];

export const python: Omit<Language<Case>, 'generate'> = {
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
    return execute(
      folder,
      { 'run.py': [HELPERS, DRIVER, ...functions].join('\n') },
      pythonWithNumPy(),
      '-Wignore',
      'run.py',
    );
  },
};
