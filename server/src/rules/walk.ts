// Ways through a program.
import type {
  Binding,
  Expression,
  Local,
  Procedure,
  Program,
  Property,
  Relation,
  Statement,
  Variable,
} from './program';

export type Node = Expression | Statement;

export const isExpression = (node: Node): node is Expression => 'type' in node;

const collectionOf = (binding: Binding): Expression[] => (binding.kind === 'members' ? [binding.collection] : []);

/** The expressions that stand directly in a node. */
export function operandsOf(node: Node): Expression[] {
  switch (node.kind) {
    case 'variable':
      return node.site ? [node.site] : [];
    case 'quantifier':
      return [...collectionOf(node.binding), node.body];
    case 'for':
      return collectionOf(node.binding);
    case 'if':
      return [node.condition];
    case 'send':
      return [...node.operands, node.to];
    case 'edge':
      return [node.from, node.to];
    case 'let':
    case 'choose':
      return [node.value];
    default:
      return 'operands' in node ? node.operands : 'target' in node ? [node.target, node.value] : [];
  }
}

export function statementsIn(node: Node): Statement[] {
  return node.kind === 'if' ? [...node.then, ...node.otherwise] : node.kind === 'for' ? node.body : [];
}

/** The roots and all that is written inside them. */
export function nodesIn(roots: readonly (Node | null)[]): Node[] {
  const nodes: Node[] = [];
  const visit = (node: Node | null): void => {
    if (!node) return;
    nodes.push(node);
    operandsOf(node).forEach(visit);
    statementsIn(node).forEach(visit);
  };
  roots.forEach(visit);
  return nodes;
}

/** The same, and also the procedures, relations and first values that they use. */
export function nodesReached(roots: readonly (Node | null)[]): Node[] {
  const nodes = nodesIn(roots);
  const entered = new Set<Procedure | Relation | Variable>();
  const enter = (owner: Procedure | Relation | Variable, inside: Node[]): void => {
    if (entered.has(owner)) return;
    entered.add(owner);
    for (const node of nodesIn(inside)) {
      // A first value may be made of other variables' first values.
      const readsFirst = 'initial' in owner && node.kind === 'variable';
      nodes.push(readsFirst ? { ...node, kind: 'first' } : node);
    }
  };
  for (const node of nodes)
    if (node.kind === 'call') enter(node.procedure, node.procedure.body);
    else if (node.kind === 'relation') enter(node.relation, node.relation.body);
    else if (node.kind === 'first') enter(node.variable, [node.variable.initial]);
  return nodes;
}

/** What `x`, `x[j]` or `i.x[j]` is a part of; null if it is no such thing. */
export function rootOf(target: Expression): (Expression & { kind: 'variable' | 'local' }) | null {
  if (target.kind === 'variable' || target.kind === 'local') return target;
  return target.kind === 'operation' && target.operator === 'item' ? rootOf(target.operands[0]) : null;
}

export function storageOf(node: Node | null): Variable | Local | null {
  return node?.kind === 'variable' ? node.variable : node?.kind === 'local' ? node.local : null;
}

export const conditionsOf = (properties: readonly Property[]): (Expression | null)[] =>
  properties.flatMap(({ condition, goal }) => [condition, goal]);

/** The code of the steps that can follow the start. */
export function stepsOf({ handlers, enterWhen, tokenHeld }: Program, events?: readonly string[]): (Node | null)[] {
  const chosen = handlers.filter(({ event }) => events?.includes(event) ?? event !== 'start');
  return [...chosen.flatMap(({ guard, body }) => [guard, ...body]), enterWhen, tokenHeld];
}

export function everythingIn(program: Program): Node[] {
  return nodesReached([
    ...program.variables.map(({ initial }) => initial),
    ...stepsOf(program, ['start']),
    ...stepsOf(program),
    ...conditionsOf(program.properties),
  ]);
}
