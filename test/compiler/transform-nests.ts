// Random loop nests, printed in C, C++ and both forms of Fortran. All values are small whole numbers, so nothing rounds.
import fc from 'fast-check';

type Operand = { array: string; subscripts: string[] } | { scalar: string };
type Statement =
  { kind: 'set'; target: Operand; operands: Operand[]; guard?: string } | { kind: 'sum'; operands: Operand[] } | Loop;
interface Loop {
  kind: 'loop';
  index: string;
  shape: 'up' | 'down' | 'from outer' | 'to outer' | 'by two';
  body: Statement[];
}
export interface Nest {
  loop: Loop;
  /** What is read after the nest. */
  live?: 'i' | 'j' | 't';
  isDeclaredInside: boolean;
}

export const SIDE = 150;

const often = <T>(usual: T, weight: number, ...others: T[]) =>
  fc.oneof(
    { arbitrary: fc.constant(usual), weight },
    ...others.map((each) => ({ arbitrary: fc.constant(each), weight: 1 })),
  );

function statement(indices: string[], order: string[]): fc.Arbitrary<Statement> {
  const subscript = (usual: string) =>
    fc
      .tuple(often(indices.includes(usual) ? usual : '5', 14, ...indices), often('', 4, ' - 1', ' + 1', ' - 2'))
      .map((parts) => parts.join(''));
  const element = fc.oneof(
    {
      arbitrary: fc.record({ array: fc.constantFrom('a', 'b', 'c'), subscripts: fc.tuple(...order.map(subscript)) }),
      weight: 5,
    },
    {
      arbitrary: fc.record({ array: fc.constantFrom('u', 'v'), subscripts: fc.tuple(subscript('i')) }),
      weight: indices.length > 1 ? 1 : 8,
    },
  );
  const operand: fc.Arbitrary<Operand> = fc.oneof({ arbitrary: element, weight: 5 }, fc.constant({ scalar: 't' }));
  const operands = fc.array(operand, { minLength: 1, maxLength: 3 });
  const guard = often<string | undefined>(undefined, 9, `${indices.at(-1)} > 6`);
  return fc.oneof(
    { arbitrary: fc.record({ kind: fc.constant('set' as const), target: operand, operands, guard }), weight: 9 },
    fc.record({ kind: fc.constant('sum' as const), operands }),
  );
}

const nestIn = (order: string[]): fc.Arbitrary<Loop> => {
  const inner = fc.record({
    kind: fc.constant('loop' as const),
    index: fc.constant('j'),
    shape: often<Loop['shape']>('up', 8, 'down', 'from outer', 'from outer', 'to outer', 'by two'),
    body: fc.array(statement(['i', 'j'], order), { minLength: 1, maxLength: 2 }),
  });
  const outer = statement(['i'], order);
  const start = fc.constant<Statement>({ kind: 'set', target: { scalar: 't' }, operands: [{ scalar: 'i' }] });
  const recurrence = fc.record({
    kind: fc.constant('set' as const),
    target: fc.constant({ array: 'a', subscripts: order }),
    operands: fc
      .uniqueArray(
        fc.constantFrom(['i - 1', 'j'], ['i + 1', 'j'], ['i - 1', 'j + 1'], ['i + 1', 'j - 2'], ['i - 2', 'j + 2']),
        { minLength: 1, maxLength: 2 },
      )
      .map((all) =>
        [['i', 'j - 1'], ...all].map((pair) => ({
          array: 'a',
          subscripts: order[0] === 'i' ? pair : pair.toReversed(),
        })),
      ),
  });
  const stencil = fc.tuple(inner, recurrence).map(([loop, only]) => ({ ...loop, body: [only] }));
  // Sums into an element, and products of matrices, most of them with nothing in the way.
  const near = (index: string) => often(index, 7, `${index} - 1`, `${index} + 1`);
  const element = (array: fc.Arbitrary<string>, ...indices: string[]) =>
    fc.record({ array, subscripts: fc.tuple(...indices.map(near)) });
  const update = (target: { array: string; subscripts: string[] }, ...factors: fc.Arbitrary<Operand>[]) =>
    fc
      .tuple(element(fc.constant(target.array), ...target.subscripts), ...factors)
      .map((operands): Statement[] => [{ kind: 'set', target, operands }]);
  const around = (body: fc.Arbitrary<Statement[]>, index = 'j') =>
    fc.tuple(inner, body).map(([loop, own]): Loop => ({ ...loop, index, body: own }));
  const sums = fc
    .constantFrom('i', 'j')
    .chain((index) => update({ array: 'u', subscripts: [index] }, element(fc.constant('b'), 'i', 'j')));
  const product = update(
    { array: 'a', subscripts: ['i', 'j'] },
    element(often('b', 7, 'a'), 'i', 'k'),
    element(often('c', 7, 'a'), 'k', 'j'),
  );
  const productLoop = around(fc.tuple(around(product)), 'k');
  const body: fc.Arbitrary<Statement[]> = fc.oneof(
    fc.tuple(around(sums)),
    fc.oneof(fc.tuple(productLoop), fc.tuple(outer, productLoop)),
    fc.tuple(inner),
    fc.tuple(stencil),
    fc.tuple(start, inner, outer),
    fc.array(fc.oneof(inner, outer, start), { minLength: 2, maxLength: 4 }),
  );
  return fc.record({
    kind: fc.constant('loop' as const),
    index: fc.constant('i'),
    shape: often<Loop['shape']>('up', 5, 'down', 'down', 'by two'),
    body,
  });
};

export const nests: fc.Arbitrary<Nest> = fc.record({
  loop: often(['j', 'i'], 2, ['i', 'j']).chain(nestIn),
  live: often<Nest['live']>(undefined, 16, 'i', 'j', 't'),
  isDeclaredInside: fc.boolean(),
});

function rangeOf({ index, shape }: Loop): [string, string, number] {
  const size = index === 'i' ? 'n' : 'm';
  const ranges = {
    up: ['2', size, 1],
    down: [size, '3', -1],
    'by two': ['3', size, 2],
    'from outer': ['i + 1', size, 1],
    'to outer': ['2', 'i', 1],
  };
  return ranges[shape] as [string, string, number];
}

const weighted = (operands: string[]) => operands.map((text, at) => `${at + 2} * ${text}`).join(' + ');

export function inC({ loop, live, isDeclaredInside }: Nest): string {
  const text = (operand: Operand) =>
    'scalar' in operand ? operand.scalar : `${operand.array}[${operand.subscripts.join('][')}]`;
  const [first] = loop.body;
  const declaresT =
    isDeclaredInside &&
    !live &&
    first.kind === 'set' &&
    !first.guard &&
    text(first.target) === 't' &&
    !first.operands.some((each) => text(each) === 't');
  const print = (each: Statement, at: number): string[] => {
    if (each.kind === 'sum') return [`s += ${weighted(each.operands.map(text))}; // the sum`];
    if (each.kind === 'set') {
      const prefix = each.guard ? `if (${each.guard}) ` : declaresT && each === first && at === 0 ? 'long ' : '';
      return [`${prefix}${text(each.target)} = (${weighted(each.operands.map(text))} + 1) % 1009;`];
    }
    const { index } = each;
    const [from, to, step] = rangeOf(each);
    const header = `for (${isDeclaredInside && !live ? 'int ' : ''}${index} = ${from}; ${index} ${step < 0 ? '>=' : index === 'i' ? '<' : '<='} ${to}; ${step === 2 ? `${index} += 2` : index + (step < 0 ? '--' : '++')})`;
    const body = each.body.flatMap(print).map((line) => `  ${line}`);
    return each.body.length === 1 && !declaresT ? [header, ...body] : [`${header} {`, '  /* the body */', ...body, '}'];
  };
  const lines = [
    'int i = 0, j = 0, k = 0;',
    `long s = 0${declaresT ? '' : ', t = 1'};`,
    'if (n != 7)',
    ...print(loop, 0),
    `return s${live ? ` + ${live}` : ''};`,
  ];
  return `long NAME(int n, int m) {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
}

export function inFortran({ loop, live, isDeclaredInside: hasLabels }: Nest, isFixedForm: boolean): string {
  const text = (operand: Operand) =>
    'scalar' in operand ? operand.scalar : `${operand.array}(${operand.subscripts.toReversed().join(', ')})`;
  let label = 0;
  const print = (each: Statement, margin: string): string[] => {
    const continued = (head: string, tail: string) =>
      isFixedForm ? [margin + head, `     &${margin.slice(4)}${tail}`] : [`${margin + head} &`, `${margin}  ${tail}`];
    if (each.kind !== 'loop') {
      const [one, ...others] = weighted(each.operands.map(text)).split(/ (?=\+ \d \*)/);
      if (each.kind === 'sum') return continued(`s = s + ${one}`, `${others.join(' ')} + 1 ! the sum`);
      return continued(
        `${each.guard ? `if (${each.guard}) ` : ''}${text(each.target)} = mod(${one}`,
        `${others.join(' ')} + 1, 1009)`,
      );
    }
    const [from, to, step] = rangeOf(each);
    const own = hasLabels ? `${(label += 10)}` : '';
    const body = each.body.flatMap((inner) => print(inner, `${margin}  `));
    const control = `${each.index} = ${from}, ${to}${step === 1 ? '' : `, ${step}`}`;
    const end = own ? `${own.padStart(5)}${margin.slice(5)}continue` : `${margin}end do`;
    return [
      `${margin}do ${own && `${own} `}${control}`,
      isFixedForm ? 'C     the body' : `${margin}  ! the body`,
      ...body,
      end,
    ];
  };
  const opening = [
    'subroutine NAME(n, m, a, b, c, u, v, r)',
    'implicit none',
    'integer n, m, i, j, k, t, s, r',
    `integer, dimension(0:${SIDE - 1}, 0:${SIDE - 1}) :: a, b, c`,
    `integer u(0:${SIDE - 1}), v(0:${SIDE - 1})`,
    'i = 0',
    'j = 0',
    't = 1',
    's = 0',
  ];
  const indented = (lines: string[]) => lines.map((line) => `      ${line}`);
  return [
    ...indented(opening),
    ...print(loop, '      '),
    ...indented([`r = s${live ? ` + ${live}` : ''}`, 'end']),
    '',
  ].join('\n');
}

/** Loops over pointers, which the driver calls with arrays that overlap in every way. */
export const pointerLoops: fc.Arbitrary<string> = fc
  .record({
    header: fc.constantFrom('int i = 2; i < n; i++', 'int i = n; i >= 2; i--', 'int i = 3; i <= n; i += 2'),
    written: fc.constantFrom('i', 'i + 1', '2 * i', 'n - i', 'i * m'),
    read: fc.uniqueArray(fc.constantFrom('i', 'i - 1', 'i + 2', '3'), { minLength: 1, maxLength: 2 }),
    isNest: fc.boolean(),
  })
  .map(({ header, written, read, isNest }) => {
    const [inner, column] = isNest ? ['\n    for (int j = 0; j < m; j++)', ' * m + j'] : ['', ''];
    const operands = read.map((subscript) => `q[${isNest ? subscript.replace(/^i\b/, `i${column}`) : subscript}]`);
    const target = isNest ? `i${column}` : written;
    return `void NAME(int n, int m, long *p, const long *q) {\n  for (${header})${inner}\n      p[${target}] = (${weighted(operands)} + i) % 1009;\n}\n`;
  });
