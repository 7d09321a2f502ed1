// Messages call things what the source calls them.
import { expect, test } from 'vitest';
import { analyse } from '../check';

const GRIDS = `#include <vector>
  struct Grid { double *cells; int step; double &at(int i) { return cells[step * i]; } };
  void f(std::vector<Grid> &a, std::vector<Grid> &b, int g, int n) {`;

test('the storage of a container has no name of its own', async () => {
  const copy = 'for (int i = 0; i < n; i++) a[g].at(i) = b[g].at(i); }';
  const [{ reason, conditions }] = (await analyse('cpp', `${GRIDS}\n${copy}`)).loops;
  expect(reason).toBe('Parallel if a[].step != 0, and a[].cells and b[].cells do not overlap.');
  const stated = `// tokenloop: assume ${conditions.map(({ fact }) => fact).join('; ')}`;
  expect((await analyse('cpp', `${GRIDS}\n${stated}\n${copy}`)).loops[0].verdict).toBe('parallel');
});

test('a subscript stands before the member that follows it', async () => {
  const { loops } = await analyse('cpp', `${GRIDS} for (int i = 0; i < n; i++) a[2].at(0) = i; }`);
  expect(loops[0].reason).toBe('Iteration 1 overwrites a[2].cells[0], which iteration 0 wrote.');
});

test('an array is not named after the macro that reads it', async () => {
  const { loops } = await analyse(
    'c',
    `#define VALUES(m) ((m)->values)
    struct M { double *values; };
    double *find(void);
    void f(struct M *m, double *out, int n) {
      VALUES(m) = find();
      for (int i = 0; i < n; i++) VALUES(m)[i] = out[i + 1];
    }`,
  );
  expect(loops[0].reason).toBe('Parallel if values and out do not overlap.');
});

test.each([
  ['a[g].ids[i]', 'a[].ids'],
  ['a[ids[g]].list[i]', 'a[].list'],
  ['a[g].at(i)', 'a[].ids'],
  ['a[i].id', 'a[].id'],
  ['p[g]->at(i)', 'p[]->ids'],
  ['IDS(p[g])[i]', 'p[]->ids'],
  ['*(ids + i)', 'ids'],
])('an array of indices is named in full: %s', async (index, name) => {
  const judged = async (comment: string) =>
    (
      await analyse(
        'cpp',
        `#include <vector>
        #define IDS(cell) ((cell)->ids)
        struct Cell { int id, *ids; std::vector<int> list; int at(int i) { return ids[i]; } };
        void f(std::vector<Cell> &a, std::vector<Cell *> &p, int *ids, int g, int n, double *__restrict x) {
          ${comment}
          for (int i = 0; i < n; i++) x[${index}] = i;
        }`,
      )
    ).loops[0];
  expect((await judged('')).reason).toBe(`Parallel if ${name} repeats no value.`);
  expect((await judged(`// tokenloop: assume distinct(${name})`)).verdict).toBe('parallel');
  expect((await judged('// tokenloop: assume distinct(a, p)')).verdict).toBe('conditional');
});

test('an array of indices is not named after a statement function', async () => {
  const { loops } = await analyse(
    'f90',
    `subroutine f(nodes, a, n, m)
      integer :: n, m, nodes(4, n), i, cell, corner
      real :: a(m)
      corner(i) = nodes(i, cell)
      do cell = 1, n
        a(corner(1)) = cell
      end do
    end`,
  );
  expect(loops[0].reason).toBe('Parallel if nodes repeats no value.');
});

test('the rows of several tables are one clause', async () => {
  const { loops } = await analyse(
    'c',
    `void f(double **w, double **old, int n) {
      for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) old[j][i] = w[j][i] += 1;
    }`,
  );
  expect(loops[0].reason).toBe(
    'Parallel if each of w and old has rows that do not overlap, and w and old do not overlap.',
  );
});

test('an object without a name is described, and not quoted as code', async () => {
  const { loops } = await analyse(
    'c',
    `double *find(int);
    static void set(int i) { find(i)[0] = 1; }
    // tokenloop: assume pure(find)
    void f(int n) { for (int i = 0; i < n; i++) set(i); }`,
  );
  expect(loops[0].reason).toBe(
    'Cannot tell whether two iterations touch the same part of the memory behind a pointer that has no name here: the pointer may point somewhere else in each iteration.',
  );
});
