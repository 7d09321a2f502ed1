import { test } from 'vitest';
import { type Grammar, Writer } from './grammar';
import { clauseAssignments, execute, expectParallelLoopsCommute, type Language, mark, ORDERS, saved } from './harness';

// `list` is an Array of numbers, `vec` an Int32Array, `rows` an Array of lists, `box` has `data`, `other` and `next`.
const GRAMMAR: Grammar = {
  list: [
    ...Array(3).fill('new Array(24).fill(‹digit›)'),
    'Array.from({ length: 24 }, (_, k) => k)',
    'Array.from(‹array›)',
    '[...‹array›]',
    '‹list›.slice(‹offset›)',
    '‹list›.concat(‹list›)',
    '‹list›.map((x) => x + 1)',
    '‹list›.reverse()',
    '‹list›.sort()',
    '‹list›.fill(1, 20)',
    '‹list›.copyWithin(20, 0)',
    '‹list›.valueOf()',
    'Object(‹list›)',
    'Object.assign(‹list›, {})',
    'Object.seal(‹list›)',
    'structuredClone(‹list›)',
    'new Proxy(‹list›, {})',
    '‹rows›[‹offset›]',
    '‹rows›.at(‹offset›)',
    '‹rows›.find((row) => row.length)',
    '‹rows›.slice().pop()',
    '‹rows›.reduce((first) => first)',
    '‹box›.data',
    '‹box›.other',
    "‹box›['data']",
    '‹box›?.data',
    'Object.values(‹box›)[0]',
    'new Map([[0, ‹list›]]).get(0)',
    'same(‹list›)',
    'second(‹list›, ‹list›)',
    'dataOf(‹box›)',
    'kept',
    'recall()',
    '(() => ‹list›)()',
    '(n > 2 ? ‹list› : ‹list›)',
    '(‹list› || ‹list›)',
    '(‹list› && ‹list›)',
    '(null ?? ‹list›)',
    'new Holder(‹list›).held',
    'new Holder(‹list›).get()',
  ],
  vec: [
    ...Array(3).fill('new Int32Array(24)'),
    'new Int32Array(‹array›)',
    'Int32Array.from(‹array›)',
    'new Int32Array(‹vec›.buffer)',
    'new Int32Array(‹vec›.buffer, 4 * ‹offset›)',
    'new Int32Array(‹buffer›, 4 * ‹offset›)',
    '‹vec›.subarray(‹offset›)',
    '‹vec›.subarray(‹offset›, -1)',
    '‹vec›.subarray(-16)',
    '‹vec›.slice(‹offset›)',
    '‹vec›.reverse()',
    '‹vec›.fill(1, 20)',
    'same(‹vec›)',
    'tail(‹vec›)',
    '[‹vec›, ‹vec›][1]',
    '({ v: ‹vec› }).v',
    '(n > 2 ? ‹vec› : ‹vec›)',
  ],
  buffer: ['new ArrayBuffer(96)', '‹vec›.buffer'],
  rows: [
    ...Array(2).fill('Array.from({ length: 9 }, () => new Array(24).fill(1))'),
    'Array.from({ length: 9 }, () => ‹list›)',
    'new Array(9).fill(‹list›)',
    'new Array(9).fill(0).map(() => ‹list›)',
    '[‹list›, ‹list›, ‹list›, ...‹rows›]',
    '[...‹rows›]',
    'Array.from(‹rows›)',
    'Array.of(...‹rows›)',
    '‹rows›.slice(‹offset›)',
    '‹rows›.concat(‹rows›)',
    '‹rows›.filter(() => true)',
    '‹rows›.map((row) => row)',
    '‹rows›.map((row) => row.slice())',
    '[‹rows›].flat()',
    'structuredClone(‹rows›)',
    'same(‹rows›)',
  ],
  box: [
    'link({ data: ‹list›, other: ‹list› })',
    '({ data: ‹list›, other: ‹list›, next: ‹=box› })',
    '({ ...‹box› })',
    'Object.assign({}, ‹box›)',
    'Object.create(‹box›)',
    '‹box›.next',
    'new Box(‹list›, ‹list›)',
  ],
  array: ['‹list›', '‹vec›'],
  digit: ['0', '1', '2'],
  offset: ['0', '1', '1', '2'],
  setup: [
    ...Array(3).fill('let ‹+list› = ‹list›;'),
    ...Array(2).fill('let ‹+vec› = ‹vec›;'),
    'let ‹+list› = ‹=list›;',
    'let ‹+buffer› = ‹buffer›;',
    'let ‹+rows› = ‹rows›;',
    'let ‹+box› = ‹box›;',
    'let [‹+list›, ‹+list›] = ‹rows›;',
    'let { data: ‹+list› } = ‹box›;',
    'let { missing: ‹+list› = ‹list› } = ‹box›;',
    '‹=list› = ‹list›;',
    'if (n > 2) ‹=vec› = ‹vec›;',
    '[‹=list:x›, ‹=list:y›] = [‹:y›, ‹:x›];',
    '‹=rows›[‹offset›] = ‹list›;',
    '‹=rows›.unshift(‹list›);',
    '‹=rows›.splice(1, 0, ‹list›);',
    '‹=rows›.fill(‹list›);',
    '‹=rows›.copyWithin(1, 0);',
    '‹=box›.data = ‹list›;',
    'Object.assign(‹=box›, ‹box›);',
    'put(‹box›, ‹list›);',
    'kept = ‹list›;',
    'remember(‹list›);',
    'for (const row of ‹rows›) ‹=list› = row;',
    '‹rows›.forEach((row) => { ‹=list› = row; });',
    'try { throw ‹list›; } catch (thrown) { ‹=list› = thrown; }',
  ],
  index: ['i', 'i', 'i', 'i + 1', 'i + 1', 'i + 2'],
  cell: [
    ...Array(4).fill('‹=list›[‹index›]'),
    ...Array(3).fill('‹=vec›[‹index›]'),
    '‹=rows›[‹index›][‹offset›]',
    '‹=rows›[‹offset›][‹index›]',
    '‹=box›.data[‹index›]',
    '‹=box›.next.other[‹index›]',
  ],
  step: [
    ...Array(8).fill('‹cell› = 3 * ‹cell› + i + 1;'),
    't = ‹cell›; ‹cell› = t + i + 1;',
    's += ‹cell›; ‹cell› = i + 5;',
    '‹cell› = ‹array›[‹index›] + i + 1;',
    'const ‹+alias:x› = ‹array›; ‹:x›[‹index›] = ‹cell› + i + 1;',
    'store(‹=list›, ‹index›, ‹cell› + i + 1);',
    '‹cell› = ‹=list›.at(‹index›) + i + 1;',
    '‹cell› = Math.max(...‹array›) + i + 1;',
    '‹cell› = ‹=list›.indexOf(77) + i; ‹cell› = 77;',
    '‹cell› = `${‹array›}`.length; ‹cell› = 1000;',
    '‹=vec›.set([i + 9], ‹index›); t = ‹cell›; s += t;',
    '‹=list›.fill(i + 9, i, i + ‹offset›);',
    '‹=list›[j] = ‹cell› + i + 1; j += 1;',
  ],
};

const HELPERS = `
let kept = [];
function same(x) { return x; }
function second(x, y) { return y; }
function tail(x) { return x.subarray(1); }
function dataOf(box) { return box.data; }
function put(box, list) { box.other = list; }
function link(box) { box.next = box; return box; }
function remember(list) { kept = list; }
function recall() { return kept; }
function store(list, at, value) { list[at] = value; }
class Holder { constructor(held) { this.held = held; } get() { return this.held; } }
class Box { constructor(data, other) { this.data = data; this.other = other; this.next = this; } }
`;

/** Calls each case with arguments that share nothing, and then with ones that share all they can. */
const DRIVER = `
const ORDERS = ${JSON.stringify(ORDERS)};
let order;
function input(shares) {
  let next = 0;
  const fresh = () => Array.from({ length: 24 }, () => (next++ * 37) % 61);
  const [a, u] = [fresh(), Int32Array.from(fresh())];
  const list = () => (shares ? a : fresh());
  kept = list();
  const p = new Box(list(), list());
  if (!shares) p.next = new Box(list(), list());
  return [6, a, list(), u, shares ? u.subarray(1) : u.slice(), Array.from({ length: 9 }, list), p];
}
function compare(id, run) {
  for (const shares of [false, true]) {
    const checksums = ORDERS.map((_, at) => {
      order = at;
      const given = input(shares);
      try {
        const state = JSON.stringify([run(...given), given, kept], (key, value) => (key === 'next' ? value.other : value));
        return require('node:crypto').createHash('md5').update(state).digest('hex');
      } catch {
        return 'throws';
      }
    });
    if (checksums[0] !== 'throws') console.log(id, ...checksums);
  }
}
`;

interface Case {
  setup: string[];
  body: string[];
  results: string[];
}

function print(id: number, { setup, results }: Case, loop: string[]) {
  const lines = ['let s = 0, t = 0, j = 0;', ...setup, ...loop, `return [${results.join(', ')}];`];
  return `function case${id}(n, a, b, u, v, m, p) {\n  ${lines.join('\n  ')}\n}`;
}

const javascript: Language<Case> = {
  generate(choices) {
    const given = { list: ['a', 'b'], vec: ['u', 'v'], rows: ['m'], box: ['p'] };
    const writer = new Writer(GRAMMAR, choices, choices.chance(0.4) ? given : {});
    const setup = [writer.fill('let ‹+list› = ‹list›;'), ...writer.several('setup', 1, 4)];
    const body = writer.inBlock(() => writer.several('step', 1, choices.chance(0.2) ? 2 : 1));
    const scalars = choices.chance(0.5) ? ['s', 't', 'j'] : ['s'];
    return { setup, body, results: [...scalars, ...writer.variables.map(({ name }) => name)] };
  },

  sources(cases) {
    const functions = cases.map(({ id, program }) =>
      print(id, program, [`for (let i = 0; i < n; i++) { // ${mark(id)}`, ...program.body, '}']),
    );
    return { 'cases.js': [HELPERS, ...functions].join('\n') };
  },

  run(cases, folder) {
    const functions = cases.map(({ id, program, clauses }) => {
      const steps = clauseAssignments(clauses, 'i', 'n');
      const reordered = (pairs: string[][], when = 'order') =>
        pairs.map(([target, value]) => `if (${when}) ${target} = ${value};`);
      const loop = [
        ...steps.saved.map((name) => `let ${saved(name)};`),
        ...reordered(steps.beforeLoop),
        'for (const i of ORDERS[order].filter((k) => k < n)) {',
        ...reordered(steps.beforeIteration),
        ...program.body,
        ...reordered(steps.afterLastIteration, 'i === n - 1'),
        '}',
        ...reordered(steps.afterLoop),
      ];
      return `${print(id, program, loop)}\ncompare(${id}, case${id});`;
    });
    return execute(folder, { 'run.cjs': [HELPERS, DRIVER, ...functions].join('\n') }, process.execPath, 'run.cjs');
  },
};

test('parallel JavaScript loops compute the same in any order', () => expectParallelLoopsCommute(javascript, 400), 0);
