import { indent, type Tag } from '../listing';
import { type Access, formatAffine, type Loop, type Nest, type Statement } from './nest';

/** The indented body of a nest in the syntax of C, JavaScript and Java. */
export function printBraces(nest: Nest, tag: Tag<Loop | Access>, indexType: string) {
  const element = (access: Access) =>
    tag(access, access.array + access.subscripts.map((subscript) => `[${formatAffine(subscript)}]`).join(''));
  const block = (body: Statement[]) => indent(body.flatMap(statement));

  function header({ index, first, last, step }: Loop) {
    const test = step === 1 ? `< ${formatAffine(last, 1)}` : `${step > 0 ? '<=' : '>='} ${formatAffine(last)}`;
    const advance = { 1: '++', '-1': '--' }[step] ?? (step > 0 ? ` += ${step}` : ` -= ${-step}`);
    return `for (${indexType} ${index} = ${formatAffine(first)}; ${index} ${test}; ${index}${advance})`;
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

  return block(nest.body);
}
