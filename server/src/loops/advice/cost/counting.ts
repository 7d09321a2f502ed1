// How a loop counts, read from its header alone.
import { type Expression, type Loop, type Statement, type Variable } from '../../ir';

/** `index` goes from `first` towards `limit`. */
export interface Counting {
  index: Variable;
  first?: Expression;
  limit: Expression;
  isInclusive: boolean;
  step: Expression;
  /** The step is subtracted. */
  isNegated: boolean;
}

export const withoutConversions = (value: Expression): Expression =>
  value.kind === 'convert' ? withoutConversions(value.operand) : value;

export function variableRead(value: Expression): Variable | undefined {
  const read = withoutConversions(value);
  return read.kind === 'read' && read.place.kind === 'variable' ? read.place.variable : undefined;
}

const countings = new WeakMap<Loop, Counting | undefined>();

export function countingOf(loop: Loop): Counting | undefined {
  if (!countings.has(loop)) countings.set(loop, readHeader(loop));
  return countings.get(loop);
}

function readHeader({ header }: Loop): Counting | undefined {
  if (header.kind === 'range') return { ...header, isInclusive: !header.exclusive, isNegated: false };
  const test = header.condition && withoutConversions(header.condition);
  if (test?.kind !== 'binary' || !/^(?:[<>]=?|!=)$/.test(test.operator)) return undefined;
  for (const update of header.update.flatMap((each) => (each.kind === 'sequence' ? each.expressions : each))) {
    if (update.kind !== 'assign' || update.place.kind !== 'variable') continue;
    const index = update.place.variable;
    const isIndex = (value: Expression): boolean => variableRead(value)?.id === index.id;
    const limit = isIndex(test.left) ? test.right : isIndex(test.right) ? test.left : undefined;
    const sum = withoutConversions(update.value);
    const isSum = !update.operator && sum.kind === 'binary' && isIndex(sum.left);
    const [operator, step] = isSum ? [sum.operator, sum.right] : [update.operator, update.value];
    if (!limit || (operator !== '+' && operator !== '-')) continue;
    const isInclusive = test.operator === '<=' || test.operator === '>=';
    return { index, first: initialValue(header.initial, index), limit, isInclusive, step, isNegated: operator === '-' };
  }
  return undefined;
}

function initialValue(statements: Statement[], index: Variable): Expression | undefined {
  const setting = statements
    .flatMap((each) => (each.kind === 'evaluate' ? each.expression : []))
    .findLast(
      (each) => each.kind === 'assign' && each.place.kind === 'variable' && each.place.variable.id === index.id,
    );
  return setting?.kind === 'assign' ? setting.value : undefined;
}
