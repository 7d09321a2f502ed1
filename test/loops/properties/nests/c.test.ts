import { test } from 'vitest';
import { printBraces } from './braces';
import { checkRandomNests, type NestPrinter } from './check';
import { EXTENT } from './nest';

const printC: NestPrinter = (nest, tag) => {
  return [
    `#define EXTENT ${EXTENT}`,
    'double b[EXTENT], c[EXTENT][EXTENT];',
    'void nest(int n, int m, double *restrict a) {',
    ...printBraces(nest, tag, 'int'),
    '}',
  ];
};

test('random affine nests in C agree with enumeration', () => checkRandomNests('nest.c', printC, 40));
