import { expect } from 'vitest';
import { checkLoops } from '../../check';

/** Checks free-form text, which must also read without problems. */
export async function checkFortran(text: string, files?: Record<string, string>) {
  const report = await checkLoops('f90', text, { files });
  expect(report.problems).toEqual([]);
  return report;
}

/** Checks the statements of a routine with the arguments `n`, `k`, `a(n)`, `b(n)` and `c(n, n)`. */
export const checkBody = (body: string, declarations = '') =>
  checkFortran(`subroutine s(n, k, a, b, c)\nreal :: a(n), b(n), c(n, n)\n${declarations}\n${body}\nend`);
