// Small parallel regions. `me` is the thread's number, `p` a private scalar, `k` and `s` shared ones.

/** The sum of a constant and, if it is in scope, a variable: `i` is the index of a loop that is dealt out, `r` of a plain one. */
export interface Sum {
  variable?: 'me' | 'i' | 'r' | 'p' | 'k';
  offset: number;
}

export interface Cell {
  name: 'a' | 'b' | 's' | 'k';
  index?: Sum;
}

export interface Dependence {
  type: 'in' | 'out' | 'mutexinoutset';
  cell: Cell;
}

export type Schedule = 'static' | 'static, 1' | 'static, 2' | 'dynamic' | 'dynamic, 2';

export type Node =
  | { kind: 'read' | 'write' | 'update' | 'atomic'; cell: Cell }
  | { kind: 'set'; name: 'p' | 'k'; value: Sum }
  /** `break` stands directly in `rounds`, and an input says in which rounds it is taken. */
  | { kind: 'ticket' | 'barrier' | 'break' }
  | { kind: 'taskwait'; dependences: Dependence[] }
  | { kind: 'if'; test: Sum; equals: number; body: Node[] }
  | { kind: 'rounds' | 'masked' | 'taskgroup' | 'locked' | 'taskloop' | 'ordered'; body: Node[] }
  | { kind: 'critical'; name: string; body: Node[] }
  | { kind: 'single'; nowait: boolean; body: Node[] }
  | { kind: 'sections'; nowait: boolean; sections: Node[][] }
  | { kind: 'for'; nowait: boolean; schedule: Schedule; reduces: boolean; body: Node[] }
  | { kind: 'task'; isDeferred: boolean; dependences: Dependence[]; body: Node[] };

export const ITERATIONS = 4;
export const ROUNDS = 3;

/** The region as C, and the line of each node. It stands in a loop for one thread, which gets the verdict of what is in no other. */
export function print(region: Node[]) {
  const lines = [
    'int a[1000], b[1000], s, done[3]; omp_lock_t lock;',
    'void f(void) {',
    'int k = 0;',
    '#pragma omp parallel for num_threads(1)',
    'for (int once = 0; once < 1; once++) {',
    '#pragma omp parallel',
    '{ int me = omp_get_thread_num(), p = 0;',
  ];
  const lineOf = new Map<Node, number>();
  const sum = ({ variable, offset }: Sum) => (variable ? `${variable} + ${offset}` : `${offset}`);
  const cell = ({ name, index }: Cell) => (index ? `${name}[${sum(index)}]` : name);
  const depend = (list: Dependence[]) => list.map((each) => ` depend(${each.type}: ${cell(each.cell)})`).join('');
  const block = (head: string, body: Node[], tail = '') => {
    lines.push(...head.split('\n'), '{');
    body.forEach(one);
    lines.push(`}${tail}`);
  };
  const loop = `for (int i = 0; i < ${ITERATIONS}; i++)`;
  function one(node: Node): unknown {
    const nowait = 'nowait' in node && node.nowait ? ' nowait' : '';
    if (node.kind === 'atomic' || node.kind === 'ticket')
      lines.push(`#pragma omp atomic${node.kind === 'ticket' ? ' capture' : ''}`);
    lineOf.set(node, lines.length + 1);
    switch (node.kind) {
      case 'read':
        return lines.push(`{ int seen = ${cell(node.cell)}; }`);
      case 'write':
        return lines.push(`${cell(node.cell)} = 1;`);
      case 'update':
      case 'atomic':
        return lines.push(`${cell(node.cell)} += 1;`);
      case 'set':
        return lines.push(`${node.name} = ${sum(node.value)};`);
      case 'ticket':
        return lines.push('p = k++;');
      case 'break':
        return lines.push('if (done[r]) break;');
      case 'barrier':
        return lines.push('#pragma omp barrier');
      case 'taskwait':
        return lines.push(`#pragma omp taskwait${depend(node.dependences)}`);
      case 'if':
        return block(`if (${sum(node.test)} == ${node.equals})`, node.body);
      case 'rounds':
        return block(`for (int r = 0; r < ${ROUNDS}; r++)`, node.body);
      case 'locked':
        return block('omp_set_lock(&lock);', node.body, ' omp_unset_lock(&lock);');
      case 'critical':
        return block(`#pragma omp critical(${node.name})`, node.body);
      case 'sections':
        lines.push(`#pragma omp sections${nowait}`, '{');
        for (const section of node.sections) block('#pragma omp section', section);
        return lines.push('}');
      case 'for': {
        const ordered = node.body.some(({ kind }) => kind === 'ordered') ? ' ordered' : '';
        return block(
          `#pragma omp for schedule(${node.schedule})${ordered}${node.reduces ? ' reduction(+: s)' : ''}${nowait}\n${loop}`,
          node.body,
        );
      }
      case 'taskloop':
        return block(`#pragma omp taskloop\n${loop}`, node.body);
      case 'task':
        return block(`#pragma omp task${node.isDeferred ? '' : ' if(0)'}${depend(node.dependences)}`, node.body);
      default:
        return block(`#pragma omp ${node.kind}${nowait}`, node.body);
    }
  }
  region.forEach(one);
  return { text: [...lines, '}}}'].join('\n'), lineOf };
}
