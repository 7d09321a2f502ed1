import { test } from 'vitest';
import { printBraces } from './braces';
import { checkRandomNests, type NestPrinter } from './check';
import { EXTENT } from './nest';

// No type says that a number is whole, but its use in an index does.
const printer =
  (annotation: string): NestPrinter =>
  (nest, tag) => [
    `function nest(n${annotation}, m${annotation}) {`,
    `  const a = new Float64Array(${EXTENT}), b = new Array(${EXTENT}).fill(0);`,
    `  const c = Array.from({ length: ${EXTENT} }, () => new Float64Array(${EXTENT}));`,
    ...printBraces(nest, tag, 'let'),
    '  return a[n - m];',
    '}',
  ];

test.each([
  ['nest.js', ''],
  ['nest.ts', ': number'],
])('random affine nests in %s agree with enumeration', (path, annotation) =>
  checkRandomNests(path, printer(annotation), 15),
);
