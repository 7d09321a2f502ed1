// Holds each entry of the table of NumPy's functions to what NumPy does. A call that NumPy refuses is dropped.
import { expect, test } from 'vitest';
import { NUMPY_FUNCTIONS } from '../../../server/src/loops/languages/python/numpy';
import { temporaryFolder } from '../../temporary';
import type { Choices } from './grammar';
import { execute, expectParallelLoopsCommute } from './harness';
import { type Case, python, pythonWithNumPy } from './python';

/** What follows the first argument. `x` is that argument, `y` another vector, and `z` is for results. */
const FURTHER_ARGUMENTS = [
  ...['', '0', '1', '-1', 'float', 'x', 'y', 'z', 'y, z', '0, z', '0, 99', '0, 99, z', 'None, None, z', 'x, x'],
  ...['out=z', 'y, out=z', 'copy=False', 'float, copy=False', 'axis=0', 'keepdims=True', 'overwrite_input=True'],
];

const FIRST_ARGUMENTS = [
  { value: 'np.arange(9.0)[::-1].copy()', cell: 'x[#]' },
  { value: 'np.arange(9)', cell: 'x[#]' },
  { value: 'np.eye(9) + 1', cell: 'x[0, #]' },
  { value: '[[1.0] * 9 for _ in range(9)]', cell: 'x[0][#]' },
];

/** Each is parallel unless the result shares the argument's memory, or the call reads or writes an argument. */
const USES = [
  (call: string, cell: string) => [
    `r = ${call}`,
    `${cell.replace('#', 'i + 1')} = 3 * ${cell.replace('x', 'r').replace('#', 'i')} + i`,
  ],
  (call: string) => [`r = ${call}`, 'z[i + 1] = 3 * r[i] + i'],
  (call: string, cell: string) => ['', `q[i] = np.sum(${call}); ${cell.replace('#', 'i')} = 70 + i`],
  (call: string) => ['', `q[i] = np.sum(${call}); y[i] = 2 + i`],
  (call: string, cell: string) => ['', `q[i] = z[0] + ${cell.replace('#', '0')}; ${call}`],
];

const NAMES = NUMPY_FUNCTIONS.flatMap(([prefix, names]) => names.split(/\s+/).map((name) => prefix + name))
  // These give other values in each run, need files or PyTorch, or read past the end of their arrays.
  .filter((name) => !/random|txt|file|empty|ndarray|as_strided|^(?:number#|unknown#|torch)/.test(name));

const OTHERS = ['y = np.ones(9)', 'z = np.zeros(9)', 'q = np.zeros(9)'];

function callsOf(name: string) {
  const written = (further: string) =>
    name.includes('#')
      ? `x.${name.split('#')[1]}(${further})`
      : `${name.replace('numpy', 'np')}(x${further && `, ${further}`})`;
  return FURTHER_ARGUMENTS.flatMap((further) => FIRST_ARGUMENTS.map((first) => ({ ...first, call: written(further) })));
}

const TRIAL = `import json, numpy as np
def accepts(value, call):
    try: exec('; '.join(['x = ' + value, *${JSON.stringify(OTHERS)}, call]), {'np': np})
    except Exception: return False
    return True
print(json.dumps([[each for each in calls if accepts(each['value'], each['call'])] for calls in json.load(open('calls.json'))]))
`;

test('the table of NumPy functions says what each reads, writes and shares', async () => {
  const files = { 'calls.json': JSON.stringify(NAMES.map(callsOf)), 'trial.py': TRIAL };
  const output = await execute(temporaryFolder(), files, pythonWithNumPy(), '-Wignore', 'trial.py');
  // Some of the names are PyTorch's, or another version's.
  const accepted = (JSON.parse(output) as ReturnType<typeof callsOf>[]).filter((calls) => calls.length > 0);
  expect(accepted.length).toBeGreaterThan(0.85 * NAMES.length);
  const generate = (choices: Choices, id: number): Case => {
    const { value, cell, call } = choices.pick(accepted[id % accepted.length]);
    const [before, step] = choices.pick(USES)(call, cell);
    return {
      parameters: 'n, *others',
      setup: [`x = ${value}`, ...OTHERS, before],
      body: [step],
      results: ['x', 'y', 'z', 'q'],
    };
  };
  await expectParallelLoopsCommute({ ...python, generate }, 2 * NAMES.length);
}, 0);
