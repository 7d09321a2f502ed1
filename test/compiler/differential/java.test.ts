import { test } from 'vitest';
import { type Grammar, Writer } from './grammar';
import { clauseAssignments, execute, expectParallelLoopsCommute, type Language, mark, ORDERS, saved } from './harness';

// `vec` is an int[], `rows` an int[][], `list` a List<Integer>, `boxed` an Integer[], `shelf` a List<int[]>.
const GRAMMAR: Grammar = {
  vec: [
    ...Array(4).fill('(new int[24])'),
    '‹vec›.clone()',
    'Arrays.copyOf(‹vec›, 24)',
    'Arrays.copyOfRange(‹vec›, 1, 24)',
    '‹rows›[‹offset›]',
    '‹box›.data',
    '‹box›.other',
    '‹box›.getData()',
    '((Crate) ‹box›).data',
    '‹shelf›.get(‹offset›)',
    '‹shelf›.set(0, ‹vec›)',
    '‹shelf›.iterator().next()',
    'Objects.requireNonNull(‹vec›)',
    'Optional.of(‹vec›).get()',
    'Map.of(0, ‹vec›).get(0)',
    'java.nio.IntBuffer.wrap(‹vec›).array()',
    '((int[]) (Object) ‹vec›)',
    '((int[]) (new Object[] { ‹vec› })[0])',
    'same(‹vec›)',
    'second(‹vec›, ‹vec›)',
    'first(‹vec›, ‹vec›)',
    'kept',
    'Base.kept',
    'Crate.kept',
    'recall()',
    '(n > 2 ? ‹vec› : ‹vec›)',
    '(switch (n) { case 6 -> ‹vec›; default -> kept; })',
    'new Pair(‹vec›, ‹vec›).left()',
  ],
  rows: [
    ...Array(3).fill('(new int[9][24])'),
    'cube()[1]',
    '‹rows›.clone()',
    'Arrays.copyOf(‹rows›, 9)',
    'Arrays.copyOfRange(‹rows›, 1, 10)',
    '(new int[][] { ‹vec:x›, ‹:x›, ‹vec›, ‹vec›, new int[24], new int[24], new int[24], new int[24] })',
    '‹shelf›.toArray(new int[0][])',
    'same(‹rows›)',
  ],
  shelf: ['Arrays.asList(‹rows›)', 'new ArrayList<int[]>(‹shelf›)', '‹shelf›.subList(1, 9)'],
  boxed: ['numbers()', '‹boxed›.clone()', '‹list›.toArray(new Integer[0])'],
  list: ['Arrays.asList(‹boxed›)', 'new ArrayList<Integer>(‹list›)', '‹list›.subList(1, 12)'],
  box: ['new Crate(‹vec›, ‹vec›)', '‹box›.next', 'same(‹box›)', '‹box›.copy()'],
  offset: ['0', '1', '1', '2'],
  setup: [
    ...Array(4).fill('int[] ‹+vec› = ‹vec›;'),
    'var ‹+vec› = ‹vec›;',
    ...Array(2).fill('int[][] ‹+rows› = ‹rows›;'),
    'Box ‹+box› = ‹box›;',
    'List<int[]> ‹+shelf› = ‹shelf›;',
    'Integer[] ‹+boxed› = ‹boxed›;',
    'List<Integer> ‹+list› = ‹list›;',
    'int[] ‹+vec› = ‹=rows›[1] = new int[24];',
    'if (n > 2) ‹=vec› = ‹vec›;',
    '‹=rows›[‹offset›] = ‹vec›;',
    'Arrays.fill(‹=rows›, ‹vec›);',
    'System.arraycopy(‹rows›, 0, ‹=rows›, 1, 4);',
    'Collections.swap(‹shelf›, 0, 1);',
    '‹=shelf›.set(1, ‹vec›);',
    '‹=box›.data = ‹vec›;',
    '‹=box›.next = ‹box›;',
    'put(‹box›, ‹vec›);',
    'kept = ‹vec›;',
    'remember(‹vec›);',
    'for (int[] row : ‹rows›) ‹=vec› = row;',
    'if (((Object) ‹vec›) instanceof int[] ‹+unused:x›) ‹=vec› = ‹:x›;',
  ],
  index: ['i', 'i', 'i', 'i + 1', 'i + 1', 'i + 2'],
  cell: [
    ...Array(6).fill('‹=vec›[‹index›]'),
    '‹=rows›[‹index›][‹offset›]',
    '‹=rows›[‹offset›][‹index›]',
    '‹=boxed›[‹index›]',
    '‹=box›.data[‹index›]',
    '‹=box›.next.other[‹index›]',
    'kept[‹index›]',
    'Crate.kept[‹index›]',
  ],
  step: [
    ...Array(8).fill('‹cell› = 3 * ‹cell› + i + 1;'),
    't = ‹cell›; ‹cell› = t + i + 1;',
    's += ‹cell›; ‹cell› = i + 5;',
    '‹cell› = ‹vec›[‹index›] + i + 1;',
    'int[] ‹+alias:x› = ‹vec›; ‹:x›[‹index›] = ‹cell› + i + 1;',
    'store(‹=vec›, ‹index›, ‹cell› + i + 1);',
    '‹cell› = ‹=list›.get(‹index›) + i + 1;',
    '‹=list›.set(‹index›, ‹cell› + i + 1);',
    '‹cell› = ‹=list›.toString().length() + 1000;',
    '‹cell› = ("" + ‹=list›).length() + 1000;',
    '‹cell› = Arrays.toString(‹vec›).length() + 1000;',
    '‹=box›.count = i; ‹cell› = ‹=box›.next.count;',
    'total += i + 1; ‹cell› = Crate.total;',
    'System.arraycopy(‹=vec›, ‹index›, ‹=vec›, ‹index›, ‹offset›);',
    'Arrays.fill(‹=vec›, i, i + ‹offset›, i + 9);',
    'for (int x : ‹vec›) s += x; ‹cell› = i + 5;',
    '‹=vec›[j++] = ‹cell› + i + 1;',
  ],
};

const HELPERS = `import java.util.*;
class Base { static int[] kept; static int total; }
class Box extends Base implements Cloneable {
  int[] data, other;
  int count;
  Box next = this;
  final int[] getData() { return data; }
  Box copy() { try { return (Box) clone(); } catch (CloneNotSupportedException e) { return this; } }
}
class Crate extends Box { Crate(int[] data, int[] other) { this.data = data; this.other = other; } }
record Pair(int[] left, int[] right) {}
class Cases extends Base {
  static <T> T same(T x) { return x; }
  static int[] second(int[] x, int[] y) { return y; }
  static int[] first(int[]... all) { return all[0]; }
  static int[][][] cube() { return new int[2][9][24]; }
  static Integer[] numbers() { Integer[] all = new Integer[24]; Arrays.fill(all, 1); return all; }
  static void put(Box box, int[] vec) { box.other = vec; }
  static void remember(int[] vec) { kept = vec; }
  static int[] recall() { return kept; }
  static void store(int[] vec, int at, int value) { vec[at] = value; }
`;

/** Calls each case with arguments that share nothing, and then with ones that share all they can. */
const DRIVER = `
  static final int[][] ORDERS = ${JSON.stringify(ORDERS).replaceAll('[', '{').replaceAll(']', '}')};
  static int order, next;
  static int[] fresh() { int[] vec = new int[24]; for (int k = 0; k < 24; k++) vec[k] = next++ * 37 % 61; return vec; }
  static int checksum(Object value) {
    if (value instanceof int[] vec) return Arrays.hashCode(vec);
    if (value instanceof Box box) return checksum(new Object[] { box.data, box.other, box.next.other, box.count });
    if (value instanceof List<?> list) return checksum(list.toArray());
    if (!(value instanceof Object[] items)) return Objects.hashCode(value);
    int sum = 0;
    for (Object item : items) sum = 1000003 * sum + checksum(item);
    return sum;
  }
  static String run(java.lang.reflect.Method method, boolean shares) {
    next = total = 0;
    int[] a = fresh();
    java.util.function.Supplier<int[]> vec = () -> shares ? a : fresh();
    int[][] m = new int[9][];
    Arrays.setAll(m, row -> vec.get());
    Box p = new Crate(vec.get(), vec.get());
    if (!shares) p.next = new Crate(vec.get(), vec.get());
    kept = vec.get();
    Object[] given = { 6, a, vec.get(), m, p };
    try { return "" + checksum(new Object[] { method.invoke(null, given), given, kept }); }
    catch (ReflectiveOperationException e) { return "throws"; }
  }
  public static void main(String[] arguments) {
    for (var method : Cases.class.getDeclaredMethods())
      for (boolean shares : method.getName().startsWith("case") ? List.of(false, true) : List.<Boolean>of()) {
        String[] sums = new String[ORDERS.length];
        for (order = 0; order < ORDERS.length; order++) sums[order] = run(method, shares);
        if (!sums[0].equals("throws")) System.out.println(method.getName().substring(4) + " " + String.join(" ", sums));
      }
  }
`;

interface Case {
  setup: string[];
  body: string[];
  results: string[];
}

function print(id: number, { setup, results }: Case, loop: string[]) {
  const lines = ['int s = 0, t = 0, j = 0;', ...setup, ...loop, `return new Object[] { ${results.join(', ')} };`];
  return `static Object case${id}(int n, int[] a, int[] b, int[][] m, Box p) {\n  ${lines.join('\n  ')}\n}`;
}

const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

const java: Language<Case> = {
  generate(choices) {
    const writer = new Writer(
      GRAMMAR,
      choices,
      choices.chance(0.4) ? { vec: ['a', 'b'], rows: ['m'], box: ['p'] } : {},
    );
    const setup = [writer.fill('int[] ‹+vec› = ‹vec›;'), ...writer.several('setup', 1, 4)];
    const body = writer.inBlock(() => writer.several('step', 1, choices.chance(0.2) ? 2 : 1));
    const names = writer.variables.flatMap(({ kind, name }) => (kind === 'unused' ? [] : name));
    return { setup, body, results: [...(choices.chance(0.5) ? ['s', 't', 'j'] : ['s']), ...names] };
  },

  sources(cases) {
    const methods = cases.map(({ id, program }) =>
      print(id, program, [`for (int i = 0; i < n; i++) { // ${mark(id)}`, ...program.body, '}']),
    );
    return { 'Cases.java': [HELPERS, ...methods, '}'].join('\n') };
  },

  run(cases, folder) {
    const methods = cases.map(({ id, program, clauses }) => {
      const steps = clauseAssignments(clauses, 'i', 'n');
      const reordered = (pairs: string[][], when = 'order > 0') =>
        pairs.map(([target, value]) => `if (${when}) ${target} = ${value};`);
      return print(id, program, [
        ...steps.saved.map((name) => `var ${saved(name)} = ${name};`),
        'for (int i : ORDERS[order]) if (i < n) {',
        ...reordered(steps.beforeIteration),
        ...program.body,
        ...reordered(steps.afterLastIteration, 'i == n - 1'),
        '}',
        ...reordered(steps.afterLoop),
      ]);
    });
    const text = [
      HELPERS.replace('class Base', 'class Main { public static void main(String[] a) { Cases.main(a); } }\n$&'),
      DRIVER,
      ...methods,
      '}',
    ];
    return execute(folder, { 'Main.java': text.join('\n') }, 'java', ...QUICK_START, 'Main.java');
  },
};

test('parallel Java loops compute the same in any order', () => expectParallelLoopsCommute(java, 400), 0);
