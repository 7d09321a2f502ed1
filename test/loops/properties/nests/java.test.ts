import { test } from 'vitest';
import { printBraces } from './braces';
import { checkRandomNests, type NestPrinter } from './check';
import { EXTENT } from './nest';

const printJava: NestPrinter = (nest, tag) => [
  'class Nest { static void nest(int n, int m) {',
  `  double[] a = new double[${EXTENT}], b = new double[${EXTENT}];`,
  `  double[][] c = new double[${EXTENT}][${EXTENT}];`,
  ...printBraces(nest, tag, 'int'),
  '} }',
];

test('random affine nests in Java agree with enumeration', () => checkRandomNests('Nest.java', printJava, 15));
