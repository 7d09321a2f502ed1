export function abs(a: bigint): bigint {
  return a < 0n ? -a : a;
}

/** Never negative; `gcd(0, 0)` is 0. */
export function gcd(a: bigint, b: bigint): bigint {
  while (b !== 0n) {
    const remainder = a % b;
    a = b;
    b = remainder;
  }
  return abs(a);
}

/** Rounds toward minus infinity, where `/` rounds toward 0. */
export function floorDivide(a: bigint, b: bigint): bigint {
  if (b === 1n) return a;
  const quotient = a / b;
  return a < 0n !== b < 0n && quotient * b !== a ? quotient - 1n : quotient;
}
