import { LIMITS } from './limits';
import { applyOperator, readCharacter, readInteger } from './literals';
import { closerOf, type Token } from './tokens';

/** `#if` computes in 64 bits, unsigned if either operand is. */
interface Value {
  value: bigint;
  unsigned: boolean;
}

const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'];
const PRECEDENCE = new Map(LEVELS.flatMap((level, rank) => level.split(' ').map((operator) => [operator, rank])));
const GIVES_TRUTH = /^(?:\|\||&&|[=!]=|[<>]=?)$/;

const wrapped = (value: bigint, unsigned: boolean): Value => ({
  value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value),
  unsigned,
});

/** The truth of an expanded `#if` line, or `undefined` if it is no expression. */
export function evaluateCondition(tokens: Token[]): boolean | undefined {
  let at = 0;
  let depth = 0;
  let failed = false;

  function fail(): Value {
    failed = true;
    at = tokens.length;
    return wrapped(0n, false);
  }

  function expect(text: string): void {
    if (tokens[at]?.text === text) at++;
    else fail();
  }

  function nested(read: () => Value): Value {
    const value = ++depth > LIMITS.nesting ? fail() : read();
    depth--;
    return value;
  }

  function conditional(): Value {
    const test = binary(0);
    if (tokens[at]?.text !== '?') return test;
    at++;
    const then = nested(conditional);
    expect(':');
    const otherwise = nested(conditional);
    return wrapped((test.value ? then : otherwise).value, then.unsigned || otherwise.unsigned);
  }

  function binary(lowest: number): Value {
    let left = nested(operand);
    for (let rank; (rank = PRECEDENCE.get(tokens[at]?.text) ?? -1) >= lowest;) {
      const operator = tokens[at++].text;
      const right = binary(rank + 1);
      const unsigned = left.unsigned || (right.unsigned && operator !== '<<' && operator !== '>>');
      const result = applyOperator(operator, wrapped(left.value, unsigned).value, wrapped(right.value, unsigned).value);
      left = wrapped(result ?? 0n, unsigned && !GIVES_TRUTH.test(operator));
    }
    return left;
  }

  function operand(): Value {
    const token = tokens[at++] as Token | undefined;
    if (token?.kind === 'name') {
      // What is left of `__has_feature(x)` and of the macros of missing headers counts as 0.
      if (tokens[at]?.text === '(') at = closerOf(tokens, at) + 1;
      return wrapped(BigInt(token.text === 'true'), false);
    }
    if (token?.text === '(') {
      const inner = conditional();
      expect(')');
      return inner;
    }
    if (token && /^[-+~!]$/.test(token.text)) {
      const { value, unsigned } = nested(operand);
      if (token.text === '!') return wrapped(BigInt(value === 0n), false);
      return wrapped(token.text === '-' ? -value : token.text === '~' ? ~value : value, unsigned);
    }
    if (token?.kind === 'character') return wrapped(readCharacter(token.text) ?? 0n, false);
    const literal = token && readInteger(token.text);
    return literal ? wrapped(literal.value, literal.unsigned || literal.value >= 1n << 63n) : fail();
  }

  const result = conditional();
  return failed || at < tokens.length ? undefined : result.value !== 0n;
}
