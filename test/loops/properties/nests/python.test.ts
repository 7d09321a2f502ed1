import { test } from 'vitest';
import { indent } from '../listing';
import { checkRandomNests, type NestPrinter } from './check';
import { type Access, EXTENT, formatAffine, type Statement } from './nest';

const printer =
  (usesNumPy: boolean): NestPrinter =>
  (nest, tag) => {
    const element = (access: Access) =>
      tag(
        access,
        `${access.array}[${access.subscripts.map((subscript) => formatAffine(subscript)).join(usesNumPy ? ', ' : '][')}]`,
      );
    const block = (body: Statement[]) => indent(body.flatMap(statement));

    function statement(node: Statement): string[] {
      if (node.kind === 'assignment')
        return [`${element(node.target)} = ${node.reads.map((read) => `0.5 * ${element(read)} + `).join('')}1`];
      if (node.kind === 'loop') {
        const range = `range(${formatAffine(node.first)}, ${formatAffine(node.last, Math.sign(node.step))}, ${node.step})`;
        return [tag(node, `for ${node.index} in ${range}:`), ...block(node.body)];
      }
      const otherwise = node.otherwise.length > 0 ? ['else:', ...block(node.otherwise)] : [];
      return [
        `if ${formatAffine(node.left)} ${node.relation} ${formatAffine(node.right)}:`,
        ...block(node.body),
        ...otherwise,
      ];
    }

    const row = usesNumPy ? `np.zeros(${EXTENT})` : `[0.0] * ${EXTENT}`;
    return [
      'import numpy as np',
      'def nest(n: int, m: int):',
      // With far larger sizes an index turns negative and counts from the end, which enumeration does not model.
      '  if not (-8 <= n <= 8 and -8 <= m <= 8): return',
      `  a, b = ${row}, ${row}`,
      `  c = ${usesNumPy ? `np.zeros((${EXTENT}, ${EXTENT}))` : `[${row} for _ in range(${EXTENT})]`}`,
      ...block(nest.body),
    ];
  };

test.each([
  ['NumPy arrays', true],
  ['Python lists', false],
])('random affine nests over %s agree with enumeration', (_, usesNumPy) =>
  checkRandomNests('nest.py', printer(usesNumPy), 10),
);
