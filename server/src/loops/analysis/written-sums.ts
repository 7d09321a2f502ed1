// Sums and comparisons as facts and conditions write them, with each name taken for an unknown.
import { Polynomial, type Unknown } from '../math/polynomial';

const WORD = String.raw`[\p{L}\p{N}_$]`;
export const SUBSCRIPTS = String.raw`\[(?:[^[\]]|\[[^[\]]*\])*\]|\((?:[^()]|\([^()]*\))*\)`;
const NAME = String.raw`[\p{L}_$]${WORD}*(?:(?:\.|->|%|::)${WORD}+|${SUBSCRIPTS})*`;
const TOKEN = new RegExp(String.raw`${NAME}|\d+|.`, 'gu');
/** Each pair of brackets may double the terms. */
const MAX_BRACKETS = 8;

/** A chain of comparisons: `sides[0] operators[0] sides[1] …`. */
export interface Chain {
  sides: string[];
  operators: string[];
}

/** Sums that are read by one reader share their unknowns. */
export class SumReader {
  private readonly names: string[] = [];

  nameOf = (unknown: Unknown): string => this.names[unknown];

  /** `text` has no blanks. */
  read(text: string): Polynomial | undefined {
    const tokens: string[] = text.match(TOKEN) ?? [];
    if (tokens.filter((token) => token === '(').length > MAX_BRACKETS) return undefined;
    const sum = this.sum(tokens.reverse());
    return tokens.length === 0 ? sum : undefined;
  }

  private sum(tokens: string[]): Polynomial | undefined {
    let total = Polynomial.ZERO;
    let sign = tokens.at(-1) === '-' ? tokens.pop() : '+';
    for (;;) {
      let product = this.factor(tokens);
      while (product && tokens.at(-1) === '*' && tokens.pop()) product = this.factor(tokens)?.times(product);
      if (!product) return undefined;
      total = sign === '-' ? total.minus(product) : total.plus(product);
      if (tokens.at(-1) !== '+' && tokens.at(-1) !== '-') return total;
      sign = tokens.pop();
    }
  }

  private factor(tokens: string[]): Polynomial | undefined {
    const token = tokens.pop() ?? '';
    if (/^\d/.test(token)) return Polynomial.of(BigInt(token));
    if (token === '(') {
      const inner = this.sum(tokens);
      return tokens.pop() === ')' ? inner : undefined;
    }
    if (!/^[\p{L}_$]/u.test(token)) return undefined;
    if (!this.names.includes(token)) this.names.push(token);
    return Polynomial.unknown(this.names.indexOf(token));
  }
}

/** With its brackets multiplied out; `undefined` if it is no sum. */
export function expanded(text: string): string | undefined {
  const reader = new SumReader();
  return reader.read(text)?.format(reader.nameOf).replaceAll(' ', '');
}

/** Whether one link of the stated chain gives the wanted comparison, as `0 < nx <= px` gives `px >= nx - 1`. */
export function implies(stated: Chain, wanted: Chain): boolean {
  const reader = new SumReader();
  const [goal] = linksOf(wanted, reader);
  const slacks = linksOf(stated, reader);
  const exceeds = (value: Polynomial, least: bigint): boolean =>
    slacks.some(
      (link) => !link.isNonZero && value.differsByConstantFrom(link.value) && value.minus(link.value).constant >= least,
    );
  if (!goal.isNonZero) return exceeds(goal.value, 0n);
  return [goal.value, goal.value.times(-1n)].some(
    (value) => exceeds(value, 1n) || slacks.some((link) => link.isNonZero && link.value.equals(value)),
  );
}

/** Each says `value >= 0`, or `value != 0`. */
function linksOf({ sides, operators }: Chain, reader: SumReader): { value: Polynomial; isNonZero?: boolean }[] {
  return operators.flatMap((operator, at) => {
    const gap = reader.read(sides[at])!.minus(reader.read(sides[at + 1])!);
    if (operator === '!=' || operator === '/=') return { value: gap, isNonZero: true };
    if (operator === '==') return [{ value: gap }, { value: gap.times(-1n) }];
    return { value: gap.times(operator.startsWith('<') ? -1n : 1n).minus(operator.endsWith('=') ? 0n : 1n) };
  });
}
