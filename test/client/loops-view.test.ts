import { expect, test } from 'vitest';
import { rowsOf } from '../../client/src/loops/summary-rows';

const place = { path: 'file:///p/%C3%A9%20x.c', line: 7, column: 3 };
const fix = { ...place, title: 'Add a directive' };
const summary = {
  basis: 'estimate' as const,
  threads: 2,
  functions: [],
  nests: [
    {
      ...place,
      function: 'f',
      header: 'for (…)',
      verdict: 'parallel' as const,
      share: 0.8,
      gain: 0.4,
      advice: '',
      fix,
    },
  ],
  obstacles: [
    {
      kind: 'call' as const,
      title: '`g` blocks 3 loops',
      advice: '',
      share: 0.001,
      loopCount: 3,
      loops: [{ ...place, header: 'for (…)' }],
    },
  ],
  omitted: { functions: 0, nests: 2, obstacles: 0 },
};

test('the Loops view lists nests with their fixes, obstacles with their loops, and what it leaves out', () => {
  const [nests, obstacles] = rowsOf(summary).map(({ children }) => children);
  expect(nests).toMatchObject([{ label: 'f', description: 'saves 40% · é x.c:7', fix }, { label: 'and 2 more' }]);
  expect(obstacles).toMatchObject([
    {
      label: 'g blocks 3 loops',
      description: 'under 1% of work',
      children: [{ label: 'é x.c:7' }, { label: 'and 2 more' }],
    },
  ]);
});
