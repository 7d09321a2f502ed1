// How many messages in flight a counterexample to induction can need. `all Token in flight: …` stays true when messages
// are taken away, and one message is enough to make it false. So if a step breaks it, a step among few messages does.
import type { Expression, Program } from './program';
import { nodesReached } from './walk';

const seesFlight = (expression: Expression): boolean =>
  nodesReached([expression]).some((node) => 'binding' in node && node.binding.kind === 'flight');

/** So many messages keep the condition at `value`, whichever of the others are taken away. Infinity if no rule says. */
function witnesses(condition: Expression, value: boolean, sites: number): number {
  if (!seesFlight(condition)) return 0;
  if (condition.kind === 'operation') {
    const { operator, operands } = condition;
    if (operator === 'not') return witnesses(operands[0], !value, sites);
    if (operator !== 'and' && operator !== 'or') return Infinity;
    const goesOn = operator === 'and';
    const byBoth = witnesses(operands[0], goesOn, sites) + witnesses(operands[1], value, sites);
    return value === goesOn ? byBoth : Math.max(byBoth, witnesses(operands[0], value, sites));
  }
  if (condition.kind !== 'quantifier' || !['all', 'some'].includes(condition.quantifier)) return Infinity;
  const { binding, body, quantifier } = condition;
  if (binding.kind === 'flight') {
    if (seesFlight(body)) return Infinity;
    return value === (quantifier === 'all') ? 0 : 1;
  }
  if (seesFlight(binding.collection) || binding.collection.type.kind !== 'set' || binding.local.type.kind !== 'site')
    return Infinity;
  const each = witnesses(body, value, sites);
  return value === (quantifier === 'all') ? sites * each : each;
}

/** Enough to keep all the invariants true before a step, and any one of them false after it. */
export function messagesToRefute({ properties }: Program, sites: number): number {
  const needed = (value: boolean): number[] => properties.map(({ condition }) => witnesses(condition, value, sites));
  return needed(true).reduce((sum, count) => sum + count, 0) + Math.max(0, ...needed(false));
}
