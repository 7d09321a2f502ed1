import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Explanation } from '../../../server/src/protocol/explain';
import type { LoopLanguage } from '../../../server/src/protocol/loops';
import { analyser } from '../check';

async function explain(text: string, line: number, sizes = {}, language: LoopLanguage = 'c') {
  const document = await analyser.open(language);
  const path = `/project/main.${language === 'fortran' ? 'f90' : 'c'}`;
  return document.loopAt({ path, language, text }, {}, line)!.explain(sizes)!;
}

/** A loop on line 2, over arrays that do not overlap. */
const inFunction = (loop: string) =>
  `double a[999], b[999], g[9][9], s, t; int idx[99]; void use(int); void f(int n, int m) {\n${loop}\n}`;
const explainLoop = (loop: string, sizes = {}) => explain(inFunction(loop), 2, sizes);

const nameOf = ({ axes, points }: Explanation, point: number) =>
  axes.map(({ ticks }, axis) => ticks[axis === 0 ? points[point].x : points[point].y].label).join();
const arrowsOf = (found: Explanation) =>
  found.arrows.map(({ from, to, kind, name }) => `${nameOf(found, from)} ${nameOf(found, to)} ${kind} ${name}`);
const edgesOf = ({ edges }: Explanation) =>
  edges.map(({ from, to, kind, name, role }) => `S${from + 1} S${to + 1} ${kind} ${name} ${role}`);
const witnessOf = (found: Explanation) => found.witness?.map((point) => nameOf(found, point));

const SHIFTED = `for (int i = 1; i <= n; i++) {
  a[i + 9] = 1;
  b[i] = a[i] + a[i + 9];
}`;

test('the default sizes hold the witness, and smaller ones lose it', async () => {
  const found = await explainLoop(SHIFTED);
  expect(found.sizes).toContainEqual({ name: 'n', value: 12 });
  expect(arrowsOf(found)).toEqual(['1 10 flow a[10]', '2 11 flow a[11]', '3 12 flow a[12]']);
  expect(witnessOf(found)).toEqual(['1', '10']);
  expect(found.points[0].reads.map(({ name }) => name)).toEqual(['a[1]', 'a[10]']);
  expect(found.points[0].writes.map(({ access }) => found.accesses[access].text)).toEqual(['a[i + 9]', 'b[i]']);
  expect(found.statements.map(({ line }) => line)).toEqual([3, 4]);
  expect(edgesOf(found)).toEqual(['S1 S2 flow a carried', 'S1 S2 flow a within']);
  expect(found.notes).toEqual([]);

  const smaller = await explainLoop(SHIFTED, { n: 9 });
  expect(smaller.arrows).toEqual([]);
  expect(smaller.notes).toEqual(['The dependence does not show at these sizes.']);
});

test('a triangular nest has a point for each pair of indices, and divisions are exact', async () => {
  const found = await explainLoop(
    'for (int i = 1; i < n; i++) for (int j = 0; j < i; j++) g[i][j] = g[i - 1][j / 2];',
    { n: 4 },
  );
  expect(found.axes.map(({ name }) => name)).toEqual(['i', 'j']);
  expect(arrowsOf(found)).toEqual([
    '1,0 2,0 flow g[1][0]',
    '1,0 2,1 flow g[1][0]',
    '2,0 3,0 flow g[2][0]',
    '2,0 3,1 flow g[2][0]',
    '2,1 3,2 flow g[2][1]',
  ]);
});

test('a witness far down the loop is drawn after a gap', async () => {
  const found = await explainLoop('for (int i = 0; i < 600; i += 2) a[i + 300] = a[i];', { 'iterations shown': 2 });
  expect(found.axes[0].ticks.map(({ label, followsGap }) => (followsGap ? `… ${label}` : label))).toEqual([
    '0',
    '2',
    '… 300',
    '302',
  ]);
  expect(witnessOf(found)).toEqual(['0', '300']);
});

test('work before and after the inner loop has rows of its own', async () => {
  const found = await explainLoop(
    'for (int i = 0; i < 1; i++) { a[i] = 0; for (int j = 0; j < 1; j++) a[i] += g[i][j]; b[i] = a[i]; }',
  );
  expect(found.points.map((_, point) => nameOf(found, point))).toEqual(['0,before', '0,0', '0,after']);
  expect(found.arrows.map(({ role }) => role)).not.toContain('carried');
});

test('an overrun row is the same memory under two names', async () => {
  const { points, witness } = await explainLoop('for (int i = 0; i < 8; i++) g[i][9] = g[i][0];');
  const [[written], [read]] = [points[witness![0]].writes, points[witness![1]].reads];
  expect([written.name, read.name]).toEqual(['g[0][9]', 'g[1][0]']);
  expect(written.cell).toBe(read.cell);
});

test('a private scalar links statements and not iterations, unless a directive shares it', async () => {
  const loop = 'for (int i = 0; i < n; i++) { t = a[i]; b[i] = t; }';
  const found = await explainLoop(loop);
  expect([found.arrows, edgesOf(found)]).toEqual([[], ['S1 S2 flow t within']]);
  expect(found.notes).toContain('Left out, as each iteration can have its own copy: `t`.');

  const racing = await explain(inFunction(`#pragma omp parallel for\n${loop}`), 3);
  expect(arrowsOf(racing)).toContain('0 1 output t');
  expect(edgesOf(racing)).toContain('S1 S1 output t carried');
});

test("a reduction's arrows are told from carried ones", async () => {
  const { arrows } = await explainLoop('for (int i = 0; i < n; i++) s += a[i];');
  expect(new Set(arrows.map(({ role }) => role))).toEqual(new Set(['reduction']));
});

test('packed elements collide in their word', async () => {
  const text = 'void f(std::vector<bool> &keep) {\nfor (int i = 0; i < 2; i++) keep[i] = true;\n}';
  expect(arrowsOf(await explain(text, 2, {}, 'cpp')).join()).toContain('0 1 output keep[0]');
});

test('an exit ends the run, and is an edge to the header', async () => {
  const found = await explainLoop('for (int i = 0; i < n; i++) { if (i == 2) break; a[i] = 0; }');
  expect(found.points.map(({ writes }) => writes.length)).toEqual([1, 1, 0]);
  const [{ from, to, kind }] = found.edges;
  expect([kind, found.statements[from].text, found.statements[to].text]).toEqual([
    'control',
    'break;',
    'for (int i = 0; i < n; i++)',
  ]);
});

test('what cannot be drawn is named', async () => {
  expect((await explainLoop('for (int i = 0; i < n; i++) a[idx[i]] = 0;')).notes).toContain(
    'Left out, as the elements depend on data: `a[idx[i]]`.',
  );
  expect((await explainLoop('for (int i = 0; i < n; i++) use(i);')).notes).toContain(
    'Left out, as the effects are not known: `use(i)`.',
  );
});

test("the default sizes meet a conditional verdict's condition, and others are said to break it", async () => {
  const loop = 'for (int i = 0; i < 8; i++) for (int j = 0; j < n; j++) a[i * m + j] = 0;';
  expect((await explainLoop(loop)).arrows).toEqual([]);
  expect((await explainLoop(loop, { m: 2 })).notes).toContain('These sizes break a condition of the verdict.');
});

test('an inner loop is drawn for an outer index at which it runs', async () => {
  const found = await explain(inFunction('for (int i = 0; i < n; i++)\nfor (int j = 0; j < i; j++) g[i][j] = 0;'), 3);
  expect(found.points).toHaveLength(6);
});

test('Fortran elements keep their bounds and order', async () => {
  const text = 'subroutine f(a, n)\nreal a(0:9, 9)\ndo j = 2, n\na(0, j) = a(0, j - 1)\nend do\nend';
  expect(arrowsOf(await explain(text, 3, { n: 3 }, 'fortran'))).toEqual(['2 3 flow a(0, 2)']);
});

test('a deep nest at huge sizes is cut off, and says so', async () => {
  const nest = [...'ijklpqru'].map((index) => `for (int ${index} = 0; ${index} < n; ${index}++)`).join(' ');
  const { notes } = await explainLoop(`${nest} if (u < 0) a[i] = 0;`, { n: 1e15, 'iterations shown': 1e9 });
  expect(notes).toContain('Only some of the iterations are shown.');
});

test('the sets and arrows are those of running the nest', async () => {
  const small = fc.integer({ min: -2, max: 2 });
  const subscript = fc.tuple(small, small, fc.integer({ min: 40, max: 44 }));
  const nests = fc.tuple(subscript, subscript, fc.constantFrom(1, 2), fc.integer({ min: 1, max: 5 }));
  const property = fc.asyncProperty(nests, async ([write, read, step, n]) => {
    const text = ([p, q, c]: number[]) => `a[${p} * i + ${q} * j + ${c}]`;
    const loop = `for (int i = n; i > 0; i -= ${step}) for (int j = 0; j < i; j++) ${text(write)} = 1 / ${text(read)};`;
    const found = await explainLoop(loop, { n });
    const run: { point: string; written: string; read: string }[] = [];
    for (let i = n; i > 0; i -= step)
      for (let j = 0; j < i; j++) {
        const element = ([p, q, c]: number[]) => `a[${p * i + q * j + c}]`;
        run.push({ point: `${i},${j}`, written: element(write), read: element(read) });
      }
    expect(
      found.points.map(({ writes, reads }, at) => ({
        point: nameOf(found, at),
        written: writes[0].name,
        read: reads[0].name,
      })),
    ).toEqual(run);
    const flows = run.flatMap(({ point, read }, at) => {
      const source = run.slice(0, at).findLast(({ written }) => written === read);
      return source ? [`${source.point} ${point} flow ${read}`] : [];
    });
    expect(
      arrowsOf(found)
        .filter((arrow) => arrow.includes('flow'))
        .sort(),
    ).toEqual(flows.sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['ps[i].x = ps[i - 1].y;', 'ps[1].x', 'ps[0].y'],
  ['ps[i].u[2] = ps[i].v[2];', 'ps[1].u[2]', 'ps[1].v[2]'],
  ['p->u[i] = p->x;', 'p->u[1]', 'p->x'],
])('the elements of %s name their members', async (body, written, read) => {
  const source = `struct P { double x, y, u[9], v[9]; } ps[9]; void f(struct P *p) {\nfor (int i = 1; i < 9; i++) ${body} }`;
  const [{ reads, writes }] = (await explain(source, 2)).points;
  expect([writes, reads].map((set) => set.map(({ name }) => name))).toEqual([[written], [read]]);
});
