import { test } from 'vitest';
import { indent } from '../listing';
import { checkRandomNests, type NestPrinter } from './check';
import { type Access, EXTENT, formatAffine, type Loop, type Statement } from './nest';

const DOTTED = { '<': '.LT.', '<=': '.LE.', '==': '.EQ.', '!=': '.NE.', '>=': '.GE.', '>': '.GT.' };

const control = ({ index, first, last, step }: Loop) =>
  `${index} = ${formatAffine(first)}, ${formatAffine(last)}${step === 1 ? '' : `, ${step}`}`;

/** The fastest subscript comes first, and counts from 1. */
const element = ({ array, subscripts }: Access) =>
  `${array}(${subscripts
    .map((subscript) => formatAffine(subscript, 1))
    .reverse()
    .join(', ')})`;

const printFree: NestPrinter = (nest, tag) => {
  const block = (body: Statement[]) => indent(body.flatMap(statement));
  function statement(node: Statement): string[] {
    if (node.kind === 'loop') return [tag(node, `do ${control(node)}`), ...block(node.body), 'end do'];
    if (node.kind === 'assignment') {
      const terms = node.reads.map((read) => `0.5 * ${tag(read, element(read))} + &`);
      return [`${tag(node.target, element(node.target))} = &`, ...indent([...terms, '1'])];
    }
    const otherwise = node.otherwise.length > 0 ? ['else', ...block(node.otherwise)] : [];
    const test = `${formatAffine(node.left)} ${node.relation.replace('!', '/')} ${formatAffine(node.right)}`;
    return [`if (${test}) then`, ...block(node.body), ...otherwise, 'end if'];
  }
  const declarations = [`real :: a(*), b(${EXTENT}), c(${EXTENT}, ${EXTENT})`];
  return ['subroutine nest(n, m, a, b, c)', ...indent(declarations), ...block(nest.body), 'end subroutine'];
};

/** As in FORTRAN 66: labelled loops, jumps for branches, COMMON, and no blanks where the line is tight. */
const printFixed: NestPrinter = (nest, tag) => {
  let labels = 0;
  const line = (text: string, label: number | '' = '') => `${String(label).padStart(5)} ${text}`;
  const tight = (access: Access) => tag(access, element(access).replaceAll(' ', ''));
  function statement(node: Statement): string[] {
    if (node.kind === 'assignment') {
      return [line(`${tight(node.target)} =`), ...node.reads.map((read) => `     $.5*${tight(read)}+`), '     11'];
    }
    const [end, otherwise] = [++labels, ++labels];
    const body = node.body.flatMap(statement);
    if (node.kind === 'loop') return [line(tag(node, `DO ${end} ${control(node)}`)), ...body, line('CONTINUE', end)];
    return [
      line(`IF (.NOT. ${formatAffine(node.left)} ${DOTTED[node.relation]}`),
      `     &${formatAffine(node.right)}) GO TO ${otherwise}`,
      ...body,
      line(`GO TO ${end}`),
      line('CONTINUE', otherwise),
      ...node.otherwise.flatMap(statement),
      line('CONTINUE', end),
    ];
  }
  const head = ['SUBROUTINE NEST(n, m, a)', 'DIMENSION a(1)', `COMMON /W/ b(${EXTENT}), c(${EXTENT}, ${EXTENT})`];
  return [...head.map((text) => line(text)), ...nest.body.flatMap(statement), line('END')];
};

test('random affine nests in free-form Fortran agree with enumeration', () =>
  checkRandomNests('nest.f90', printFree, 20));
test('random affine nests in fixed-form Fortran agree with enumeration', () =>
  checkRandomNests('nest.f', printFixed, 20));
