import { indent, list, type Tag } from '../listing';
import { type Expression, GLOBALS, type Loop, type Program, type Routine, type Statement, WORK_LENGTH } from './tree';

function operand(expression: Expression) {
  const text = format(expression);
  return ['binary', 'choice', 'address'].includes(expression.kind) ? `(${text})` : text;
}

export function format(node: Expression): string {
  switch (node.kind) {
    case 'number':
      return String(node.value);
    case 'place': {
      const subscripts = node.subscripts.map(format);
      if (node.name === 'pairs') return `pairs[${subscripts[0]}].${subscripts[1] === '0' ? 'x' : 'y'}`;
      if (node.starred)
        return subscripts[0] === '0' ? `*${node.name}` : `*(${node.name} + ${operand(node.subscripts[0])})`;
      return node.name + subscripts.map((subscript) => `[${subscript}]`).join('');
    }
    case 'address':
      return `&${format(node.place)}`;
    case 'binary':
      return `${operand(node.left)} ${node.operator} ${operand(node.right)}`;
    case 'choice':
      return `${operand(node.test)} ? ${operand(node.yes)} : ${operand(node.no)}`;
    case 'narrow':
      return `(${node.type})${operand(node.value)}`;
    case 'call':
      return `${node.name}(${node.values.map(format).join(', ')})`;
    case 'assign':
      return `${format(node.target)} ${node.operator}= ${format(node.value)}`;
    case 'bump':
      return format(node.target) + (node.by > 0 ? '++' : '--');
  }
}

function printRoutine(signature: string, { parameters, body, result }: Routine, tag: Tag<Statement>) {
  const labels = new Set<string>();
  let loopCount = 0;
  const jumpTo = (label: string) => labels.add(label) && `goto ${label};`;
  const landing = (label: string) => (labels.has(label) ? [`${label}:;`] : []);

  function printLoop(loop: Loop) {
    const { form, index, step } = loop;
    const label = `next${++loopCount}`;
    const start = `${index} = ${format(loop.first)};`;
    const advance = index + ({ 1: '++', '-1': '--' }[step] ?? ` += ${step}`);
    const inside = [...block(loop.body, { form, label }), ...landing(label)];
    if (form === 'while') return [start, tag(loop, `while (${format(loop.test)}) {`), ...inside, `  ${advance};`, '}'];
    return [
      tag(loop, `for (${form === 'for' ? '' : 'int '}${start} ${format(loop.test)}; ${advance}) {`),
      ...inside,
      '}',
    ];
  }

  function block(statements: Statement[], loop?: { form: Loop['form']; label: string }): string[] {
    const print = (node: Statement): string[] => {
      switch (node.kind) {
        case 'loop':
          return printLoop(node);
        case 'evaluate':
          return [tag(node, `${format(node.expression)};`)];
        case 'declare':
          return [tag(node, `${node.type} ${node.name} = ${format(node.value)};`)];
        case 'if': {
          const otherwise = node.otherwise.length > 0 ? ['} else {', ...block(node.otherwise, loop)] : [];
          return [tag(node, `if (${format(node.test)}) {`), ...block(node.body, loop), ...otherwise, '}'];
        }
        case 'switch': {
          const cases = node.cases.flatMap(({ body, fallsThrough }, at) => [
            at === node.cases.length - 1 ? 'default:' : `case ${at}:`,
            ...block(body, loop),
            ...(fallsThrough ? [] : ['  break;']),
          ]);
          return [tag(node, `switch (${format(node.value)}) {`), ...cases, '}'];
        }
        case 'jump':
          // In a `while`, `continue` would skip the step.
          if (node.to === 'next' || (node.to === 'continue' && loop!.form === 'while')) return [jumpTo(loop!.label)];
          return [node.to === 'done' ? jumpTo('done') : node.to === 'return' ? 'return 0;' : `${node.to};`];
      }
    };
    return indent(statements.flatMap(print));
  }

  const lines = [...block(body), ...landing('done'), `  return ${format(result)};`];
  const work = lines.some((line) => line.includes('w[')) ? [`  int w[${WORK_LENGTH}] = {0};`] : [];
  return [`${signature}(${parameters.join(', ')}) {`, ...work, ...lines, '}'];
}

export const PRELUDE = [
  'int putchar(int);',
  ...Object.entries(GLOBALS).map(([name, extents]) =>
    name === 'pairs'
      ? `struct pair { int x, y; } pairs[${extents[0]}];`
      : `int ${name}${extents.map((n) => `[${n}]`).join('')};`,
  ),
];

export function printRoutines({ lookup, update, kernel, entry }: Program, tag: Tag<Statement>) {
  return [
    ...printRoutine('static int lookup', lookup, tag),
    ...printRoutine('static int update', update, tag),
    ...printRoutine(entry ? 'static int kernel' : 'int kernel', kernel, tag),
    ...(entry ? printRoutine('int entry', entry, tag) : []),
  ];
}

export const printProgram = (program: Program) =>
  list<Statement>((tag) => [...PRELUDE, ...printRoutines(program, tag)]);
