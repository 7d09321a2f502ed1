// What the analysis leaves out for speed must still be there wherever it matters.
import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

/** Makes a function too large to be run in place. */
const BULK = `for (int z = 0; z < 9; z++) { ${'bulk[z] += 1; '.repeat(110)} }`;
const large = (body: string) => `{ double bulk[9] = {0}; ${body} ${BULK} }`;

test('an index keeps its final value if something reads it after its loop', () =>
  checkLoops(
    'c',
    `double a[999];
     void f(void) {
       int i, j, k;
       for (i = 0; i < 9; i++) { // parallel
         for (j = 0; j < 5; j++) a[10 * i + j] = 1;
         a[10 * i + j] = 2;
       }
       for (i = 0; i < 9; i++) { // carried: output a
         for (k = 0; k < 10; k++) a[10 * i + k] = 1;
         a[10 * i + k] = 2;
       }
     }`,
  ));

test('so it does if only a clause reads it, or an outer header sets it too', () =>
  checkLoops(
    'c',
    `double a[999];
     void f(void) {
       int j;
       for (j = 0; j < 4; j++) a[j] = 0;
       #pragma omp parallel for schedule(static, j)
       for (int i = 0; i < 40; i++) a[i / 4] += i; // race none
     }
     void g(void) {
       int t, k;
       for (t = 0, k = 0; t < 4; t++) {
         for (k = 0; k < 4; k++) a[k] = 0;
         for (int i = 0; i < 4; i++) a[i + k] = a[i]; // parallel
       }
     }`,
  ));

test.each(['saved', 'all[0]'])('a pointer that is stored in the real %s escapes', (place) =>
  checkLoops(
    'c',
    `double saved, all[1], *back(void);
     void f(void) {
       double w[101] = {0};
       ${place} = (double)(long)w;
       double *p = back();
       for (int i = 0; i < 100; i++) w[i + 1] = p[i] + 1; // conditional
     }`,
  ),
);

test('a real that steers a test, even by way of another, keeps its value', () =>
  checkLoops(
    'c',
    `double a[99], b[99];
     void f(double c) {
       double t, u, s;
       for (int i = 0; i < 9; i++) { // parallel
         t = 2 * c;
         u = t + 1;
         if (u > 0) a[i] = 1; else a[i + 1] = 2;
       }
       for (int i = 0; i < 9; i++) { // carried: flow s
         b[i] = s * a[i];
         s = a[i] * a[i];
       }
     }`,
  ));

test('a read that one statement skips does not stand for a later one', () =>
  checkLoops(
    'c',
    `double a[99], b[99];
     void f(int *on) {
       int k = 0;
       for (int i = 0; i < 9; i++) { // carried: flow k
         if (on[i]) k = i;
         a[i] = (on[i] && b[k] > 0) + b[k];
       }
     }`,
  ));

test('a large callee still changes the bounds and the rows of the loops around it', () =>
  checkLoops(
    'c',
    `int size[2]; double a[99][99], b[99];
     void grow(void) ${large('size[0]++;')}
     void other(void) ${large('size[1] = 1;')}
     void row(int i) ${large('for (int k = 0; k < 9; k++) a[i][k] = 1;')}
     void f(void) {
       for (int i = 0; i < size[0]; i++) grow(); // carried: flow size
       for (int i = 0; i < size[0]; i++) other(); // carried: output size
       for (int i = 0; i < size[0]; i++) row(i); // parallel
       for (int i = 1; i < size[0]; i++) { row(i); b[i] = a[i - 1][3]; } // carried: flow a
     }`,
  ));

test('a private scalar that a large callee reads after the loop is reported as lost', async () => {
  const { loops } = await analyse(
    'c',
    `double t, a[99], sum;
     void use(void) ${large('sum = t;')}
     void f(void) {
       for (int step = 0; step < 9; step++) {
         #pragma omp parallel for private(t)
         for (int i = 0; i < 99; i++) { t = i; a[i] = t; }
         use();
       }
     }`,
  );
  expect(loops.flatMap(({ races }) => races.map(({ variable }) => variable))).toEqual(['t']);
});

test('a flow is not named where the sizes make a large callee write first', async () => {
  const { loops } = await analyse(
    'c',
    `double t[99], out[99];
     void use(int i, int set, int got) ${large('for (int k = 0; k < set; k++) t[k] = i; for (int k = 0; k < got; k++) out[i] += t[k];')}
     void f(void) {
       for (int i = 0; i < 9; i++) use(i, 5, 5);
       for (int i = 0; i < 9; i++) use(i, 9 - i, 9);
     }`,
  );
  const kinds = loops.slice(-2).map(({ dependences }) => dependences.map(({ kind }) => kind));
  expect(kinds[0]).not.toContain('flow');
  expect(kinds[1]).toContain('flow');
});

test('what an inner body does to the loops around it is seen at every depth', () =>
  checkLoops(
    'c',
    `double a[99][99][99];
     void f(int n) {
       for (int t = 0; t < 9; t++) {
         int m = 9, *p = &m, last = 0;
         for (int i = 0; i < 9; i++) // carried: flow m
           for (int j = 0; j < m; j++) // carried
             for (int k = 0; k < 9; k++) { a[i][j][k] = 1; *p = n; }
         for (int i = 1; i < 9; i++) // parallel
           for (int j = 0; j < 9; j++) {
             last = 0;
             for (int k = 1; k < 9; k++) { a[i + last - (k - 1)][j][k] = 1; last = k; }
           }
       }
     }`,
  ));

test('a call is marked once for all the arrays that it carries, and the list says that it is cut', async () => {
  const { loops } = await analyse(
    'c',
    `double a[99], b[99];
     void step(void) { for (int k = 0; k < 9; k++) { a[k] = a[k] / 2 + 1; b[k] = b[k] / 2 + 1; } }
     void f(void) { for (int t = 0; t < 9; t++) step(); }`,
  );
  expect(loops[1]).toMatchObject({ verdict: 'carried', isListCut: true });
  expect(loops[1].dependences.map(({ variable }) => variable)).not.toContain('b');
});

test('a witness has a step that rises, the value that a name really has, and whole elements', async () => {
  const { loops } = await analyse(
    'c',
    `int size[2]; double a[99];
     void halve(void) { if (size[1] > 2) a[0] = a[0] / 2 + 1; }
     void f(int by, int *stop) { for (int i = 0; i < 99; i += by) if (stop[i]) break; }
     int ask(void);
     void g(int isAsked) {
       int n = isAsked ? ask() : 200;
       for (int i = 0; i < n; i++) halve();
     }`,
  );
  expect(loops[0].reason).toContain('Iteration 0 can leave the loop, and then iteration 1 never runs');
  const { parameters } = loops[1].dependences[0].witness!;
  expect(parameters['size[1]']).toBe('3');
  expect(Number(parameters.n ?? 200)).toBeGreaterThan(1);
});

const STEPS = `int printf(const char *, ...);
  static double a[99][9], w[9], out[99];
  static void smooth(void) ${large('for (int k = 0; k < 9; k++) a[0][k] = a[0][k] / 2 + 1;')}
  static void row(int i) ${large('for (int k = 0; k < 9; k++) a[i + 1][k] = a[i][k];')}
  static void fill(void) ${large('for (int k = 0; k < 9; k++) w[k] = k; out[0] = w[3];')}`;

test('a step in time that prints is carried without a look at the arrays of its calls', async () => {
  const { loops } = await analyse(
    'c',
    `${STEPS} void f(void) { for (int t = 0; t < 9; t++) { printf("."); smooth(); } }`,
  );
  expect(loops.at(-1)).toMatchObject({ verdict: 'carried', isListCut: true });
  expect(loops.at(-1)!.dependences.map(({ variable }) => variable)).toEqual(['the output stream']);
});

test('they are looked at if it prints only once, if the call takes its index, or for a loop inside it', () =>
  checkLoops(
    'c',
    `${STEPS}
     void f(void) {
       for (int t = 0; t < 9; t++) { if (t == 3) printf("."); smooth(); } // carried: flow a
       for (int t = 0; t < 9; t++) { if (t == 3) { printf("."); smooth(); } } // parallel
       for (int t = 0; t < 9; t++) { printf("."); row(t); } // carried: flow a
       for (int t = 0; t < 9; t++) { // carried
         printf(".");
         for (int i = 0; i < 9; i++) smooth(); // carried: flow a
       }
     }
     void g(void) {
       for (int t = 0; t < 9; t++) { // carried
         printf(".");
         for (int i = 0; i < 99; i++) { // parallel: private w
           for (int k = 0; k < 9; k++) w[k] = a[i][k];
           out[i] = w[3];
         }
         fill();
       }
     }`,
  ));

test('statements share a subscript only while it keeps its value', () =>
  checkLoops(
    'c',
    `double a[99], b[99], c[9][9], d[9][4];
     void f(void) {
       for (int i = 0; i < 9; i++) { int k = i; a[k] = 1; k = i + 1; b[i] = a[k]; } // carried: anti a
       for (int i = 0; i < 9; i++) { a[i + 1] = 1; b[i] = a[i - 1]; } // carried: flow a, distance 2
       for (int i = 0; i < 8; i++) { c[i][4] = 1; d[i][4] = d[i][0]; } // carried: flow d
     }`,
  ));

test('nor across a store through a pointer that may change it', async () => {
  const text = `double a[9], b[9];
    void f(void) { for (int i = 0; i < 8; i++) { int k = i; float *p = (float *)&k; a[k] = 1; p[0] = 0; b[k] = i; } }`;
  const { loops } = await analyse('c', text, { strictAliasing: false });
  expect(loops[0].verdict).toBe('unknown');
});

test('a race is proven in what a large callee calls after something unseen', () =>
  checkLoops(
    'c',
    `void unseen(void);
     double a[99];
     static void shift(int i) ${large('a[i + 1] = a[i];')}
     static void step(int i) ${large('unseen(); shift(i);')}
     void f(void) {
       #pragma omp parallel for
       for (int i = 0; i < 9; i++) step(i); // race proven: a
     }`,
  ));

test('what a callee calls after something unseen and many others is not taken to be harmless', () => {
  const numbers = [...Array(20).keys()];
  return checkLoops(
    'c',
    `void unseen(void);
     ${numbers.map((number) => `static void other${number}(void) ${large('')}`).join('\n')}
     static void bump(int *k) ${large('*k += 1;')}
     static void step(int *k) ${large(`unseen(); ${numbers.map((number) => `other${number}();`).join(' ')} bump(k);`)}
     void f(void) {
       int k = 0;
       double a[99];
       for (int t = 0; t < 9; t++) { // unknown: unseen
         step(&k);
         for (int i = 0; i < 9; i++) a[i + k] = a[i]; // unknown: is not known
       }
     }`,
  );
});

test('what a callee stores beside something unseen changes the loops after it, and asks nothing of them', () =>
  checkLoops(
    'c',
    `void unseen(void); int *find(void);
     int k, n; double a[99];
     static void step(void) ${large('unseen(); *find() = 1; k = 1;')}
     void f(void) {
       for (int t = 0; t < n; t++) {
         k = 0;
         step();
         for (int i = 0; i < n; i++) a[i] = 0; // parallel
         for (int i = 0; i < 9; i++) a[i + k] = a[i]; // carried: flow a
       }
     }`,
  ));

test('a static array is still seen to be read by a callee that has something unseen and many writes', () => {
  const names = [...Array(120).keys()].map((number) => `x${number}`);
  const program = (use: string) =>
    `void unseen(void);
     static double work[9], out[99], ${names.join(', ')};
     void report(void) { ${use} unseen(); ${names.map((name) => `${name} = 1;`).join(' ')} }
     void f(void) {
       for (int i = 0; i < 99; i++) {
         for (int j = 0; j < 9; j++) work[j] = i;
         out[i] = work[3];
       }
     }`;
  const clausesWith = async (use: string) => (await analyse('c', program(use))).loops[0].clauses;
  return Promise.all([
    expect(clausesWith('')).resolves.toMatchObject({ private: ['work'] }),
    expect(clausesWith('out[0] = work[0];')).resolves.toMatchObject({ private: [] }),
  ]);
});
