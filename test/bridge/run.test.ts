import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../loops/check';
import { runs } from '../runs';
import { example, ok, problemsOf } from '../mutex/helpers';
import { attempt, run } from './helpers';

const PREFIX = 'loop i from 1 to 8 { a[i] = a[i - 1] + i }';

test('a lock keeps iterations apart, but not in order', () => {
  const { report, trace } = ok(attempt(example('shared-loop'), true));
  expect(report.violations).toEqual([]);
  expect(report.loop).toMatchObject({ iterations: 8, orderViolations: 1, matchesSequential: false, differing: 4 });
  const { iterations, dependences, differences } = trace!.loop!;
  const broken = dependences.filter(({ outOfOrder }) => outOfOrder);
  expect(broken.map(({ source, sink }) => [iterations[source].label, iterations[sink].label])).toEqual([
    ['i = 4', 'i = 5'],
  ]);
  expect(differences.map(({ element }) => element)).toEqual(['a[5]', 'a[6]', 'a[7]', 'a[8]']);
  // Whatever a[0] holds, the sequential run adds i to each element's neighbour.
  const values = differences.map(({ sequential }) => Number(sequential));
  expect(values.slice(1).map((value, at) => value - values[at])).toEqual([6, 7, 8]);
});

test.each([
  ['block', [0, 0, 0, 1, 1, 2, 2]],
  ['cyclic', [0, 1, 2, 0, 1, 2, 0]],
])('distribute %s', (how, sites) => {
  const { trace } = ok(attempt(`sites 3\ndistribute ${how}\nloop i from 1 to 7 { a[i] = i }`, true));
  const dealt = trace!.loop!.iterations.toSorted((a, b) => a.label.localeCompare(b.label));
  expect(dealt.map(({ site }) => site)).toEqual(sites);
});

test('only the statements in a dependence take the token', () => {
  const { entries, loop } = run('sites 4\nloop i from 1 to 12 { b[i] = 1; c[i] = 2; d[i] = 3; s += b[i] }');
  expect(entries).toBe(12);
  expect(loop!.matchesSequential).toBe(true);
  expect(loop!.speedup).toBeGreaterThan(2);
});

test('arithmetic is exact, so a sum of fractions matches in any order', () => {
  const text = 'sites 4\nlatency uniform(1ms, 30ms)\nloop i from 1 to 40 { s += 1 / i + 0.1 }';
  expect(run(text).loop!.matchesSequential).toBe(true);
});

test('without mutual exclusion a sum loses updates', () => {
  const { loop } = run('algorithm manet-repaired\nsites 4\ntoken at 0, 2\nloop i from 1 to 12 { s += i }');
  expect(loop).toMatchObject({ finished: 12, matchesSequential: false });
  expect(loop!.lesson).toMatch(/^Two sites were in the critical section at once/);
});

test('a lost token leaves the loop unfinished, which is no match', () => {
  const { loop, unserved } = run('sites 2\nat 0ms lose next Token\nloop i from 1 to 8 { s += i }');
  expect(loop!.finished).toBeLessThan(8);
  expect(loop!.matchesSequential).toBe(false);
  expect(unserved).not.toEqual([]);
});

test('one site gives the sequential result', () => {
  expect(run(`sites 1\n${PREFIX}`).loop).toMatchObject({ orderViolations: 0, matchesSequential: true, speedup: 1 });
});

test.each([
  ['loop i from 1 to n { a[i] = 1 }', /^2:18: .*'n' must be a number/],
  ['loop i from 0 to 3 { a[i] = 1 / i }', /^2:\d+: .*zero/],
  ['loop i from 1 to 1000000 { a[i] = 1 }', /^2:\d+: .*20,000/],
  ['loop i from 1 to 99 { s = s * s + 2 }', /^2:\d+: .*8,192 bits/],
  ['loop i from 1 to 4 { a[i] = }', /^2:29: Expected a number/],
  ['loop i from 1 to 4 { a[i / 0.5] = 1 }', /^2:24: A subscript needs whole numbers/],
])('%s is refused at its place', (loop, message) => {
  expect(problemsOf(attempt(`sites 2\n${loop}`))).toEqual([expect.stringMatching(message)]);
});

test('a block with symbolic sizes is analysed like any other loop', async () => {
  const { loops } = await analyse('nt', 'loop i from 1 to n {\n  a[i + 9] = 1\n  b[i] = a[i]\n}\n');
  expect(loops[0].dependences).toMatchObject([{ kind: 'flow', distance: ['9'], witness: { parameters: { n: '10' } } }]);
});

test('no prefix or damaged copy of a block crashes the analysis or the run', async () => {
  const text = `sites 3
loop i from 9 to 1 step -2 {
  private t
  loop j from 1 to i { if a[i, j] > 0 and not j == 2 { t = div(i, j) } else { t = 1.5 }; s += t > 1 ? t : f(j) }
}`;
  const survives = async (broken: string) => {
    const { problems } = await analyse('nt', broken);
    if (problems.length > 0) expect(attempt(broken).ok).toBe(false);
    else attempt(broken);
  };
  for (let length = 0; length <= text.length; length++) await survives(text.slice(0, length));
  const edits = fc.tuple(fc.nat(text.length), fc.nat(3), fc.constantFrom(...'{}[]();=/-0 \n#', '', 'loop ', 'i'));
  const property = fc.asyncProperty(edits, ([at, cut, typed]) =>
    survives(text.slice(0, at) + typed + text.slice(at + cut)),
  );
  await fc.assert(property, runs(50));
});

test('updates are called right in any order only if every seed matches', () => {
  const update = fc.tuple(
    fc.constantFrom('s', 'a[i % 2]', 'a[0]'),
    fc.constantFrom('@ += i', '@ -= i', '@ *= i', '@ = i - @', '@ = @ + i + @', '@ = max(i, @)', '@ = 1', '@ = 2'),
  );
  const property = fc.property(fc.array(update, { minLength: 1, maxLength: 2 }), (updates) => {
    const body = updates.map(([target, form]) => form.replaceAll('@', target)).join('; ');
    const loops = [1, 2, 3].map(
      (seed) => run(`sites 3\nseed ${seed}\nlatency uniform(1ms, 30ms)\nloop i from 1 to 9 { ${body} }`).loop!,
    );
    if (loops[0].lesson!.includes('right in any order')) expect(loops.filter(({ differing }) => differing)).toEqual([]);
  });
  fc.assert(property, runs(40));
});
