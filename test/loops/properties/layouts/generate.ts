// Nests over a flattened array whose sizes are not constants. Their expressions are C and JavaScript alike.
import fc from 'fast-check';

export const SIZES = ['nx', 'ny', 'px', 'py', 'g'];

/** `for (int index = first; test; step)` */
export interface Header {
  index: string;
  first: string;
  test: string;
  step: string;
}

export interface Nest {
  /** Assignments to the sizes and to `w`, before the nest. */
  preamble: string[];
  headers: Header[];
  writes: string[];
  read: string | undefined;
}

const upTo = (index: string, first: string, end: string, step = '1'): Header => ({
  index,
  first,
  test: `${index} < ${end}`,
  step: `${index} += ${step}`,
});

/** The loop over `index`, after the one over its tiles or shares if it has one. */
const direction = (index: string, size: string) => {
  const outer = index.toUpperCase();
  return fc.constantFrom(
    [upTo(index, '0', size)],
    [upTo(index, '0', size)],
    [upTo(index, '1', `${size} + 1`)],
    [upTo(index, 'g', `${size} - g`)],
    [upTo(index, '0', 'w')],
    [upTo(index, '0', size, '2')],
    [{ index, first: `${size} - 1`, test: `${index} >= 0`, step: `${index}--` }],
    [upTo(outer, '0', size, 'g'), upTo(index, outer, `MIN(${size}, ${outer} + g)`)],
    [upTo(outer, '0', size, 'g'), upTo(index, outer, `MIN(${size}, ${outer} + g + 1)`)],
    [upTo(outer, '0', 'g'), upTo(index, `DIV(${outer} * ${size}, g)`, `DIV((${outer} + 1) * ${size}, g)`)],
    [upTo(outer, '0', 'g'), upTo(index, `DIV(${outer} * ${size}, g)`, `DIV((${outer} + 1) * ${size} + 1, g)`)],
  );
};

const digit = (index: string) =>
  fc.constantFrom(
    index,
    index,
    index,
    index,
    `${index} + 1`,
    `${index} - 1`,
    `${index} + g`,
    `2 * ${index}`,
    'nx',
    '0',
  );
const digits = fc.tuple(digit('i'), digit('j'), digit('k'));

const flattening = fc
  .tuple(
    fc.constantFrom('px', 'px', 'nx', '(nx + 2)', '(nx + 2 * g)', '(px - g + 1)', 'w'),
    fc.constantFrom('py', 'py', 'ny', '(ny + 1)'),
    fc.nat(4),
  )
  .map(([px, py, form]) => ([i, j, k]: string[]) => {
    const nested = `${i} + ${px} * (${j} + ${py} * (${k}))`;
    return [nested, nested, `${i} + ${px} * (${j}) + ${py} * (${k})`, `3 * (${nested}) + 1`, `${nested} - g * (${i})`][
      form
    ];
  });

const assignment = fc.constantFrom(
  'nx = nx + 1',
  'nx = 2',
  'px = 2 * px',
  'px = ny',
  'w = px',
  'w = 2 * nx - 1',
  'nx = w + g',
);

export const nests: fc.Arbitrary<Nest> = fc
  .record({
    preamble: fc.array(assignment, { maxLength: 2 }),
    directions: fc.tuple(direction('j', 'ny'), direction('i', 'nx')),
    planes: fc.constantFrom(upTo('k', '0', '2'), upTo('k', '0', 'py')),
    order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
    flatten: flattening,
    written: digits,
    read: fc.option(digits, { freq: 2, nil: undefined }),
    hasComponents: fc.constantFrom(false, false, false, true),
  })
  .map(({ preamble, directions, planes, order, flatten, written, read, hasComponents }) => {
    const loops = order.map((at) => [...directions, [planes]][at]);
    const write = flatten(written);
    return {
      preamble,
      headers: [...loops.flatMap((each) => each.slice(0, -1)), ...loops.map((each) => each.at(-1)!)],
      writes: hasComponents ? [write, `${write} + w`, `${write} + 2 * w`] : [write],
      read: read && flatten(read),
    };
  });

export const printHeader = ({ index, first, test, step }: Header, type: string) =>
  `for (${type} ${index} = ${first}; ${test}; ${step})`;

export const print = ({ preamble, headers, writes, read }: Nest) =>
  [
    '#define MIN(a, b) ((a) < (b) ? (a) : (b))',
    '#define DIV(a, b) ((a) / (b))',
    `void f(${SIZES.map((size) => `int ${size}`).join(', ')}, double *restrict a) {`,
    ...['int w = nx', ...preamble].map((statement) => `${statement};`),
    ...headers.map((header) => printHeader(header, 'int')),
    `{ double value = ${read ? `a[${read}]` : 1}; ${writes.map((write) => `a[${write}] = value;`).join(' ')} }`,
    '}',
  ].join('\n');
