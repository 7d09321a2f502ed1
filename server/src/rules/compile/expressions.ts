// Writes expressions as JavaScript. Nothing of the rules' text gets into it: only numbers, and names made here.
//
// In the code, `s` is the site, `b` is where its row starts in `rows`, and `nodes` holds what a fault has to name.
import type { Binding, Expression, Local, Message, Procedure, Variable } from '../program';
import { isScalar, partsOf } from '../types';
import { sizeOf } from '../typing/whole';
import { isExpression, nodesIn, nodesReached } from '../walk';
import type { Node } from '../walk';

type Operation = Expression & { kind: 'operation' };

const PARTIAL = ['narrow', 'head', 'tail', 'min', 'max', '+', '-', '*', '/', 'mod'];
const MAKES_ARRAY = ['others', 'union', 'difference', 'intersection', 'tail', 'set', 'queue', 'tuple'];
const TESTS = ['not', 'and', 'or', '=', '<', '<=', 'in', 'subset', 'crashed'];

export const nameOf = (local: Local): string => `v${local.id}`;

const isEmpty = (value: Expression): boolean => value.kind === 'literal' && typeof value.value !== 'number';

export function unpack({ parameters: declared }: Message, parameters: Local[], payload: string): string {
  return parameters
    .map((local, at) => `const ${nameOf(local)} = ${payload}${declared.length > 1 ? `[${at}]` : ''};`)
    .join('');
}

export class ExpressionWriter {
  readonly nodes: Node[] = [];
  /** The variables whose first values must be kept, for `reset`. */
  readonly remembered = new Set<Variable>();
  /** In a step, the engine is told of each ghost, and each variable of another site, that is touched. */
  inStep = false;
  private readonly sizes = new Map<Procedure, number>();

  /** With `lazy`, it is told of every variable, in properties too. */
  constructor(
    private readonly width: number,
    private readonly lazy: boolean,
  ) {}

  /** A variable of the step's own site that is no ghost. */
  own(slot: number): string {
    return `rows[${this.lazy ? `touch(s, ${slot}) * ${this.width}` : 'b'} + ${slot}]`;
  }

  node(node: Node): string {
    return `nodes[${this.nodes.push(node) - 1}]`;
  }

  /** As a number or an array. The array may be a variable's own. */
  value(expression: Expression): string {
    switch (expression.kind) {
      case 'literal':
        return typeof expression.value === 'number' ? `(${expression.value})` : '[]';
      case 'local':
        return nameOf(expression.local);
      case 'first':
        this.remembered.add(expression.variable);
        return `first${expression.variable.slot}[s]`;
      case 'variable': {
        const { site, variable } = expression;
        const isTold = this.lazy || (this.inStep && (site !== null || variable.role === 'ghost'));
        const owner = site ? this.value(site) : 's';
        const row = isTold
          ? `touch(${owner}, ${variable.slot}) * ${this.width}`
          : site
            ? `${owner} * ${this.width}`
            : 'b';
        return `rows[${row} + ${variable.slot}]`;
      }
      case 'operation':
        return TESTS.includes(expression.operator) ? `(${this.test(expression)} ? 1 : 0)` : this.operation(expression);
      case 'relation':
        if (expression.query !== 'successors') return `(${this.test(expression)} ? 1 : 0)`;
        return `relation${expression.relation.index}().successors(${this.value(expression.operands[0])})`;
      case 'quantifier': {
        const { quantifier, binding, body } = expression;
        if (quantifier === 'all' || quantifier === 'some') return `(${this.test(expression)} ? 1 : 0)`;
        const [start, found] =
          binding.kind === 'members' && quantifier === 'filter'
            ? ['[]', `r.push(${nameOf(binding.local)})`]
            : ['0', 'r++'];
        return `(() => { let r = ${start}; ${this.loop(binding, [body], `if (${this.test(body)}) ${found};`)} return r; })()`;
      }
    }
  }

  /** Variables are changed in place, so whatever is stored or sent must share no array with them. */
  owned(expression: Expression): string {
    const isFresh =
      isScalar(expression.type) ||
      expression.kind === 'literal' ||
      (expression.kind === 'operation' &&
        (expression.operator === 'map' ||
          (MAKES_ARRAY.includes(expression.operator) && partsOf(expression.type).every(isScalar))));
    return isFresh ? this.value(expression) : `copy(${this.value(expression)})`;
  }

  /** As a JavaScript boolean. */
  test(expression: Expression): string {
    if (expression.kind === 'relation')
      return `relation${expression.relation.index}().${expression.query}(${expression.operands.map((site) => this.value(site)).join()})`;
    if (expression.kind === 'quantifier') {
      const { binding, body } = expression;
      const usual = expression.quantifier === 'all';
      // Stopping early must not hide a fault, or the order of the sites would matter.
      const mayFault = nodesReached([body]).some(
        (node) => node.kind === 'operation' && PARTIAL.includes(node.operator),
      );
      const code = `if (${usual ? '!' : ''}${this.test(body)}) ${mayFault ? 'r =' : 'return'} ${!usual};`;
      return `(() => { let r = ${usual}; ${this.loop(binding, [body], code)} return r; })()`;
    }
    if (expression.kind !== 'operation' || !TESTS.includes(expression.operator))
      return `(${this.value(expression)} === 1)`;
    const { operator, operands } = expression;
    const [left, right] = operands;
    if (operator === 'not') return `!${this.test(left)}`;
    if (operator === 'and' || operator === 'or')
      return `(${this.test(left)} ${operator === 'and' ? '&&' : '||'} ${this.test(right)})`;
    if (operator === '=' && isEmpty(right))
      return left.kind === 'relation'
        ? `relation${left.relation.index}().isRoot(${this.value(left.operands[0])})`
        : `(${this.value(left)}.length === 0)`;
    const [a, b] = operands.map((operand) => this.value(operand));
    if (operator === 'crashed') return `world.isCrashed(${a})`;
    if (operator === 'subset') return `subset(${a}, ${b})`;
    if (operator === 'in') return right.type.kind === 'set' ? `has(${b}, ${a})` : `(position(${b}, ${a}) >= 0)`;
    if (isScalar(left.type)) return `(${a} ${operator === '=' ? '===' : operator} ${b})`;
    return operator === '=' ? `same(${a}, ${b})` : `(compare(${a}, ${b}) ${operator} 0)`;
  }

  private operation(expression: Operation): string {
    const { operator, operands, type } = expression;
    if (operator === 'if')
      return `(${this.test(operands[0])} ? ${this.value(operands[1])} : ${this.value(operands[2])})`;
    const [first] = operands;
    if (
      (operator === 'min' || operator === 'max') &&
      isScalar(type) &&
      first.kind === 'operation' &&
      first.operator === 'queue'
    )
      return `Math.${operator}(${first.operands.map((operand) => this.value(operand)).join()})`;
    const values = operands.map((operand) => this.value(operand));
    const [a, b] = values;
    const node = (): string => this.node(expression);
    switch (operator) {
      case 'self':
        return 's';
      case 'sites':
      case 'holder':
      case 'holders':
        return operator;
      case 'others':
        return `sites.toSpliced(${a}, 1)`;
      case 'neighbours':
      case 'parent':
      case 'toward':
        return `world.${operator}(${values.join()})`;
      case 'after':
        return `((${a} + 1) % sites.length)`;
      case 'index':
        return a;
      case '+':
      case '-':
      case '*':
        return `bounded(${a} ${operator} ${b}, ${node()})`;
      case '/':
      case 'mod':
        return `${operator === '/' ? 'quotient' : 'remainder'}(${a}, ${b}, ${node()})`;
      case 'size':
        return `${a}.length`;
      case 'head':
        return `filled(${a}, ${node()})[0]`;
      case 'tail':
        return `filled(${a}, ${node()}).slice(1)`;
      case 'min':
      case 'max':
        return `${operator}(filled(${a}, ${node()}))`;
      case 'set':
        return `toSet([${values.join()}])`;
      case 'queue':
      case 'tuple':
        return `[${values.join()}]`;
      case 'map':
        return `fill(sites, ${a})`;
      case 'item':
        return `${a}[${b}]`;
      case 'narrow':
        // By its index, so that the node is fetched only for a fault.
        return type.kind === 'site' ? `asSite(${a}, ${this.nodes.push(expression) - 1})` : `asType(${a}, ${node()})`;
      default:
        return `${operator}(${a}, ${b})`;
    }
  }

  /** Runs `code` for each binding. Its cost is paid first, so that no step can run for long. */
  loop(binding: Binding, body: Node[], code: string, mayChange = false): string {
    const arrays = nodesIn(body).filter(
      (node) => isExpression(node) && node.kind === 'operation' && !isScalar(node.type),
    );
    const cost = `(${1 + sizeOf(body, this.sizes)} + ${arrays.length} * sites.length)`;
    const pay = (list: string): string =>
      `if ((fuel -= ${list}.length * ${cost}) < 0) exhausted(${this.node(binding.kind === 'members' ? binding.collection : body[0])});`;
    if (binding.kind === 'members') {
      const name = nameOf(binding.local);
      const list = mayChange ? this.owned(binding.collection) : this.value(binding.collection);
      return `{ const ${name}s = ${list}; ${pay(`${name}s`)} for (let i = 0; i < ${name}s.length; i++) { const ${name} = ${name}s[i]; ${code} } }`;
    }
    const { message, parameters, from, to } = binding;
    const ends = `${from ? `const ${nameOf(from)} = m.from;` : ''}${to ? `const ${nameOf(to)} = m.to;` : ''}`;
    const each = `const m = flight[i]; if (m.type !== ${message.index}) continue; ${unpack(message, parameters, 'm.payload')} ${ends}`;
    return body.length === 0 ? '' : `{ ${pay('flight')} for (let i = 0; i < flight.length; i++) { ${each} ${code} } }`;
  }
}
