// All that compiled rules can call, besides their engine's World.
import { NIL, STATUSES } from '../../protocol/trace';
import { RULE_LIMITS } from '../limits';
import { describeLine } from '../problems';
import type { RuleSpan } from '../problems';
import { describeType, isCounter } from '../types';
import type { Type } from '../types';
import { quoted } from '../typing/expressions';
import { compareValues, copyValue, itemType, sameValue, toSet } from '../values';
import type { Value } from '../values';
import type { Node } from '../walk';
import { formatCount } from '../words';
import { SiteGraph } from './relation';

/** A step could not be finished. The site's variables are as the step left them. */
export class RuleFault extends Error {
  constructor(
    /** `wrong` is the algorithm's fault. `limit` is not: something outgrew RULE_LIMITS. */
    readonly kind: 'wrong' | 'limit',
    readonly span: RuleSpan,
    problem: string,
  ) {
    super(`On ${describeLine(span)}, ${problem}.`);
  }
}

/** Where `item` is in a set, or else the complement of where it belongs. */
function search(set: Value[], item: Value): number {
  let [low, high] = [0, set.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const order = compareValues(set[middle], item);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return ~low;
}

const has = (set: Value[], item: Value): boolean => search(set, item) >= 0;
const position = (queue: Value[], item: Value): number =>
  typeof item === 'number' ? queue.indexOf(item) : queue.findIndex((other) => sameValue(other, item));

function wrong({ span }: Node, problem: string): never {
  throw new RuleFault('wrong', span, problem);
}

function narrow(value: Value, type: Type, node: Node): Value {
  if (typeof value !== 'number') value.forEach((item, index) => narrow(item, itemType(type, index), node));
  else if (type.kind === 'site' && !type.optional && value < 0)
    wrong(node, `${quoted(node.span)} gives ${value === NIL ? 'nil' : 'none'} where a site is needed`);
  else if (type.kind === 'number' && (value < type.low || value > type.high))
    wrong(
      node,
      `${quoted(node.span)} gives ${value}, ${isCounter(type) ? 'but a counter is never negative' : `which is outside ${describeType(type)}`}`,
    );
  return value;
}

function filled(items: Value[], node: Node): Value[] {
  return items.length > 0
    ? items
    : wrong(node, `${quoted(node.span)} has nothing to take, because its operand is empty`);
}

function divisor(value: number, node: Node): number {
  return value === 0 ? wrong(node, `${quoted(node.span)} divides by zero`) : value;
}

export const RUNTIME = {
  SiteGraph,
  compare: compareValues,
  same: sameValue,
  copy: copyValue,
  toSet,
  has,
  position,
  narrow,
  filled,
  add(set: Value[], item: Value): void {
    const at = search(set, item);
    if (at < 0) set.splice(~at, 0, item);
  },
  remove(set: Value[], item: Value): void {
    const at = search(set, item);
    if (at >= 0) set.splice(at, 1);
  },
  append(queue: Value[], item: Value, { span }: Node): void {
    if (queue.push(item) > RULE_LIMITS.queueLength)
      throw new RuleFault('limit', span, `a queue grows past ${formatCount(RULE_LIMITS.queueLength)} items`);
  },
  withdraw(queue: Value[], item: Value): void {
    const at = position(queue, item);
    if (at >= 0) queue.splice(at, 1);
  },
  union: (a: Value[], b: Value[]): Value[] => toSet(a.concat(b)),
  difference: (a: Value[], b: Value[]): Value[] => a.filter((item) => !has(b, item)),
  intersection: (a: Value[], b: Value[]): Value[] => a.filter((item) => has(b, item)),
  subset: (a: Value[], b: Value[]): boolean => a.length <= b.length && a.every((item) => has(b, item)),
  min: (items: Value[]): Value => items.reduce((a, b) => (compareValues(a, b) <= 0 ? a : b)),
  max: (items: Value[]): Value => items.reduce((a, b) => (compareValues(a, b) >= 0 ? a : b)),
  fill: (sites: number[], item: Value): Value[] => sites.map(() => copyValue(item)),
  /** Adding 0 turns -0 into 0. */
  bounded(value: number, { span }: Node): number {
    if (Math.abs(value) <= RULE_LIMITS.number) return value + 0;
    throw new RuleFault('limit', span, `${quoted(span)} grows past ${formatCount(RULE_LIMITS.number)}`);
  },
  quotient: (a: number, b: number, node: Node): number => Math.floor(a / divisor(b, node)) | 0,
  remainder: (a: number, b: number, node: Node): number => (a - b * Math.floor(a / divisor(b, node))) | 0,
  cannotEnter: (status: number, node: Node): never =>
    wrong(node, `'enter' is run by a site that is ${STATUSES[status]}, and not hungry`),
  exhausted({ span }: Node): never {
    throw new RuleFault('limit', span, 'the loops of one step run for too long');
  },
};
