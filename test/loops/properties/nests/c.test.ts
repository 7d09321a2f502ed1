import { test } from 'vitest';
import { indent } from '../listing';
import { checkRandomNests, type NestPrinter } from './check';
import { type Access, EXTENT, formatAffine, type Loop, type Statement } from './nest';

const printC: NestPrinter = (nest, tag) => {
  const element = (access: Access) =>
    tag(access, access.array + access.subscripts.map((subscript) => `[${formatAffine(subscript)}]`).join(''));
  const block = (body: Statement[]) => indent(body.flatMap(statement));

  function header({ index, first, last, step }: Loop) {
    const test = step === 1 ? `< ${formatAffine(last, 1)}` : `${step > 0 ? '<=' : '>='} ${formatAffine(last)}`;
    const advance = { 1: '++', '-1': '--' }[step] ?? (step > 0 ? ` += ${step}` : ` -= ${-step}`);
    return `for (int ${index} = ${formatAffine(first)}; ${index} ${test}; ${index}${advance})`;
  }

  function statement(node: Statement): string[] {
    if (node.kind === 'loop') return [`${tag(node, header(node))} {`, ...block(node.body), '}'];
    if (node.kind === 'assignment') {
      return [`${element(node.target)} = ${node.reads.map((read) => `0.5 * ${element(read)} + `).join('')}1;`];
    }
    const otherwise = node.otherwise.length > 0 ? ['} else {', ...block(node.otherwise)] : [];
    const test = `${formatAffine(node.left)} ${node.relation} ${formatAffine(node.right)}`;
    return [`if (${test}) {`, ...block(node.body), ...otherwise, '}'];
  }

  return [
    `#define EXTENT ${EXTENT}`,
    'double b[EXTENT], c[EXTENT][EXTENT];',
    'void nest(int n, int m, double *restrict a) {',
    ...block(nest.body),
    '}',
  ];
};

test('random affine nests in C agree with enumeration', () => checkRandomNests('nest.c', printC, 80));
