import { test } from 'vitest';
import { checkLoops } from '../check';

const check = (members: string) =>
  checkLoops('java', `import java.util.*;\nimport static java.lang.Math.*;\nclass Main {${members}\n}`);

test('two arrays are one or share nothing', () =>
  check(`
  void f(double[] a, double b[], int[] c, int n) {
    for (int i = 0; i < n; i++) a[i] = sqrt(b[i]); // parallel
    for (int i = 1; i < n; i++) a[i] = b[i - 1]; // conditional: a and b do not overlap
    for (int i = 1; i < n; i++) a[i] = c[i - 1]; // parallel
    for (int i = 1; i < a.length; i++) a[i] = a[i - 1]; // carried: flow a, distance 1
    double[] old = a.clone();
    for (int i = 1; i < n; i++) a[i] = old[i - 1]; // parallel
  }`));

test('rows may be shared', () =>
  check(`
  void f(double[][] a, int n) {
    for (int i = 0; i < n; i++) // conditional: the rows of a do not overlap
      for (int j = 0; j < n; j++) a[i][j] = i; // parallel
    var b = new double[n][n];
    for (int i = 0; i < n; i++) // parallel
      for (int j = 1; j < n; j++) b[i][j] = b[i][j - 1]; // carried: flow b
    double[][] c = new double[n][];
    Arrays.fill(c, new double[n]);
    for (int i = 0; i < n; i++) c[i][0] = i; // conditional
    int[] row = {1, 2};
    int[][] d = {row, row}, e = {{1}, {2}};
    for (int i = 0; i < 2; i++) d[i][0] = i; // conditional
    for (int i = 0; i < 2; i++) e[i][0] = i; // parallel
  }`));

test('integers truncate and wrap', () =>
  check(`
  void f(int[] a, int n, double[] x) {
    for (int i = -1; i < 1; i++) a[i / 2 + 1] = i; // carried: output a
    for (int i = -1; i < 1; i++) a[Math.floorDiv(i, 2) + 1] = i; // parallel
    for (int i = 0; i < 300; i++) a[(byte) i + 128] = i; // carried: output a, distance 256
    for (int i = 0; i < n >>> 1; i++) a[i] = 0; // parallel
    int whole = 0;
    double real = 0;
    for (double value : x) real += value; // parallel: reduction + real
    for (double value : x) whole += value; // carried: flow whole
    for (int value : a) if (value > whole) whole = value; // parallel: reduction max whole
    String text = "";
    for (int value : a) text += value; // carried: flow text
  }`));

test('a field is the same with and without this', () =>
  check(`
  static final int HALF = 50;
  static double[] table;
  double[] cells;
  int count;
  void f(Main other) {
    for (int i = 1; i < count; i++) cells[i] = this.cells[i - 1]; // carried: flow cells
    for (int i = 0; i < HALF; i++) cells[i + HALF] = cells[i]; // parallel
    for (int i = 1; i < count; i++) table[i] = Main.table[i - 1]; // carried
    for (int i = 1; i < count; i++) cells[i] = other.cells[i - 1]; // conditional
    for (int i = 1; i < count; i++) inherited[i] = this.inherited[i - 1]; // carried
    double[] cells = new double[9];
    for (int i = 1; i < count; i++) cells[i] = this.cells[i - 1]; // parallel
  }`));

test('only methods that cannot be overridden are followed', () =>
  check(`
  double[] cells;
  private double at(int i) { return cells[i]; }
  static double twice(double x) { return 2 * x; }
  static double twice(double x, double y) { return 2 * x * y; }
  double open(int i) { return 0; }
  void f(int n) {
    for (int i = 0; i < n; i++) cells[i] = twice(at(i)); // parallel
    for (int i = 1; i < n; i++) cells[i] = this.at(i - 1); // carried
    for (int i = 0; i < n; i++) cells[i] = open(i); // unknown: override
  }`));

test('library calls', () =>
  check(`
  void f(int[] a, List<Integer> list, Map<String, Integer> map, int n) {
    for (int i = 0; i < n; i++) System.arraycopy(a, 4 * i, a, 4 * i + 2, 2); // parallel
    for (int i = 0; i < n; i++) System.arraycopy(a, 4 * i, a, 4 * i + 3, 2); // carried
    int sum = 0;
    for (int i = 0; i < list.size(); i++) sum += list.get(i); // parallel: reduction + sum
    for (int i = 0; i < n; i++) list.add(i); // carried
    for (int i = 0; i < n; i++) map.put("k", i); // unknown: put
    for (int i = 0; i < n; i++) System.out.println(a[i]); // carried
  }`));

test('loops are found in every kind of body', () =>
  check(`
  static int[] a = new int[9];
  static { for (int i = 0; i < 9; i++) a[i] = i; } // parallel
  { for (int i = 0; i < 9; i++) a[i] = i; } // parallel
  Main() { for (int i = 1; i < 9; i++) a[i] = a[i - 1]; } // carried
  enum Kind { ONE { void g() { for (int i = 0; i < 9; i++) a[i] = 0; } } } // parallel
  int f(int k, Object o) {
    Runnable r = () -> { for (int i = 0; i < 9; i++) a[i] = k; }; // parallel
    new Thread() { public void run() { for (int i = 0; i < 9; i++) a[i] = 0; } }; // parallel
    for (int i = 0; i < 9; i++) // parallel
      switch (i % 2) { case 0 -> a[i] = 1; default -> a[i] = 2; }
    for (int i = 1; i < 9; i++) // carried: flow a
      switch (k) { case 0: a[i] = 1; case 1: a[i] += a[i - 1]; break; }
    if (o instanceof int[] b) for (int i = 1; i < 9; i++) b[i] = b[i - 1]; // carried: flow b
    for (int i = 0; i < 9; i++) synchronized (o) { a[i] = 0; } // unknown: synchronized
    return switch (k) {
      case 1 -> { for (int i = 0; i < 9; i++) a[i] = 0; yield 1; } // parallel
      default -> 0;
    };
  }`));
