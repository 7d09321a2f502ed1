export interface IntegerLiteral {
  value: bigint;
  decimal: boolean;
  unsigned: boolean;
  long: boolean;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)([ulz]*)$/;

export function readInteger(text: string): IntegerLiteral | undefined {
  const [, digits, suffix] = INTEGER.exec(text.replaceAll("'", '').toLowerCase()) ?? [];
  if (digits === undefined) return undefined;
  return {
    value: BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits),
    decimal: digits[0] !== '0',
    unsigned: suffix.includes('u'),
    long: /[lz]/.test(suffix),
  };
}

const ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** The value of an ASCII character constant. Others depend on the compiler. */
export function readCharacter(text: string): bigint | undefined {
  const [, octal, hex, escaped, plain] = /'(?:\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\(.)|(.))'$/.exec(text) ?? [];
  let code: number;
  if (octal ?? hex) code = octal ? parseInt(octal, 8) : parseInt(hex, 16);
  else if (escaped) code = ESCAPES[escaped] ?? escaped.charCodeAt(0);
  else code = plain?.charCodeAt(0) ?? Infinity;
  return code < 128 ? BigInt(code) : undefined;
}

/** C's integer operators on unbounded integers. `undefined` where the result is not defined. */
export function applyOperator(operator: string, left: bigint, right: bigint): bigint | undefined {
  const result = OPERATORS[operator]?.(left, right);
  return result === undefined ? undefined : BigInt(result);
}

const isShiftCount = (count: bigint): boolean => count >= 0n && count < 128n;

const OPERATORS: Record<string, (left: bigint, right: bigint) => bigint | boolean | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? undefined : a / b),
  '%': (a, b) => (b === 0n ? undefined : a % b),
  '<<': (a, b) => (isShiftCount(b) ? a << b : undefined),
  '>>': (a, b) => (isShiftCount(b) ? a >> b : undefined),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '||': (a, b) => a !== 0n || b !== 0n,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
};
