// What a checker may assume of a program, worked out from its text.
import type { RuleSpan } from './problems';
import type { Expression, Local, Message, Program, Statement, Variable } from './program';
import { mentionsSites } from './types';
import { conditionsOf, nodesIn, nodesReached, rootOf, stepsOf, storageOf } from './walk';
import type { Node } from './walk';

/** A place where the rules tell sites apart. With `order` no renaming is safe; with the others, those that keep that given. */
export interface Asymmetry {
  kind: 'order' | 'holder' | 'holders' | 'neighbours' | 'toward' | 'parent';
  span: RuleSpan;
  /** Completes "line 7 …". */
  deed: string;
}

const GIVEN_BY_SCENARIO = ['holder', 'holders', 'neighbours', 'toward', 'parent'] as const;

/** First values and `on start` do not count: a renaming need only preserve the steps and the properties. */
const laterNodes = (program: Program): Node[] =>
  nodesReached([
    ...stepsOf(program, ['request', 'release', 'receive', 'timeout', 'suspect']),
    ...conditionsOf(program.properties),
  ]);

export function asymmetriesOf(program: Program): Asymmetry[] {
  return laterNodes(program).flatMap((node): Asymmetry[] => {
    const { span } = node;
    if (node.kind === 'for')
      return orderMatters(node)
        ? [{ kind: 'order', span, deed: "has a 'for' whose result may depend on the order of the sites" }]
        : [];
    if (node.kind !== 'operation') return [];
    const { operator, operands, type } = node;
    const given = GIVEN_BY_SCENARIO.find((name) => name === operator);
    if (given) return [{ kind: given, span, deed: `uses '${given}'` }];
    if ((operator === '<' || operator === '<=') && mentionsSites(operands[0].type))
      return [{ kind: 'order', span, deed: 'compares sites by their order' }];
    const isOrdinal =
      operator === 'index' ||
      operator === 'after' ||
      ((operator === 'min' || operator === 'max') && mentionsSites(type));
    return isOrdinal ? [{ kind: 'order', span, deed: `uses the order of the sites, in '${operator}'` }] : [];
  });
}

/** False only where a rule shows that the turns of the loop commute. */
function orderMatters({ binding, body }: Statement & { kind: 'for' }): boolean {
  if (binding.kind === 'flight') return false;
  const { type } = binding.collection;
  if (type.kind !== 'set' || !mentionsSites(type)) return false;
  const nodes = nodesIn(body);
  const isMember = (site: Expression | null): boolean =>
    storageOf(site) === binding.local && binding.local.type.kind === 'site';
  const inner = new Set<Local>(nodes.flatMap((node) => (node.kind === 'let' ? [node.local] : [])));
  const writes = nodes.filter((node) => 'target' in node);
  const commutes = (write: (typeof writes)[number]): boolean => {
    const storage = storageOf(rootOf(write.target));
    if (inner.has(storage as Local)) return true;
    const uses = nodes.filter((node) => storageOf(node) === storage);
    // Each turn keeps to its own part: x[j], or j.x.
    const parts = nodes.flatMap((node) =>
      node.kind === 'operation' && node.operator === 'item' && isMember(node.operands[1])
        ? [node.operands[0] as Node]
        : [],
    );
    if (uses.every((use) => parts.includes(use)) || uses.every((use) => use.kind === 'variable' && isMember(use.site)))
      return true;
    // Or nothing reads it, and the turns only add, only remove, or all store the same constant.
    const constantOf = ({ value }: typeof write): unknown => (value.kind === 'literal' ? String(value.value) : NaN);
    const alike = writes.filter(
      (other) =>
        other.kind === write.kind &&
        write.kind !== 'append' &&
        (write.kind !== 'assign' || constantOf(other) === constantOf(write)),
    );
    return uses.every((use) => alike.some(({ target }) => target === use));
  };
  return (
    !writes.every(commutes) ||
    nodes.some((node) =>
      node.kind === 'send' ? !isMember(node.to) : ['call', 'enter', 'choose', 'start', 'cancel'].includes(node.kind),
    )
  );
}

const flightBindings = (program: Program): { message: Message; from: Local | null }[] =>
  laterNodes(program).flatMap((node) => ('binding' in node && node.binding.kind === 'flight' ? [node.binding] : []));

/** The messages that some property looks for. */
export const flightRead = (program: Program): Message[] => flightBindings(program).map(({ message }) => message);

export const readsFlight = (program: Program): boolean => flightBindings(program).length > 0;

/** Otherwise two such messages with the same contents and receiver cannot be told apart on unordered channels. */
export function readsSender(program: Program, { index }: Message): boolean {
  return (
    program.handlers.some(({ event, subject, from }) => event === 'receive' && subject === index && from) ||
    flightBindings(program).some(({ message, from }) => message.index === index && from)
  );
}

/** The others are never read or changed. */
export function ghostsInUse(program: Program): Variable[] {
  const used = new Set(nodesReached([...stepsOf(program), ...conditionsOf(program.properties)]).map(storageOf));
  return program.variables.filter((variable) => variable.role === 'ghost' && used.has(variable));
}

/** The first place where a step touches another site, if any does. Such a step may not commute with that site's. */
export function remoteAccessIn(program: Program): RuleSpan | null {
  return nodesReached(stepsOf(program)).find((node) => node.kind === 'variable' && node.site)?.span ?? null;
}
