// The kind of an intrinsic's result, which decides what a generic name that is given it calls.
import { kindOf } from '../names/constants';
import { REAL } from '../names/entities';
import { widerOf } from './expressions';
import type { Actual } from './procedures';

export function table<T>(rows: [T, string][]): Map<string, T> {
  return new Map(rows.flatMap(([value, names]) => names.split(/\s+/).map((name): [string, T] => [name, value])));
}

/** Where the KIND argument stands, counting from 0. */
const KIND_POSITIONS = table([
  [
    1,
    'real int nint floor ceiling logical aint anint len len_trim lnblnk maskl maskr ichar iachar char achar storage_size shape',
  ],
  [2, 'cmplx size lbound ubound count'],
  [3, 'index scan verify'],
]);

const FIXED_KINDS = table([
  [2, 'int2'],
  [4, 'max0 min0 amax1 amin1'],
  [8, 'int8 dmax1 dmin1 sizeof c_sizeof'],
]);

/** `undefined` if it is that of the result's usual type, and NaN if it is not known. */
export function kindOfResult(name: string, actuals: Actual[]): number | undefined {
  const isKind = ({ keyword, type }: Actual, at: number): boolean => {
    if (keyword) return keyword === 'kind';
    // In MAXLOC and its kin it follows the mask, which may or may not follow DIM.
    const followsMask = name.endsWith('loc') && at > 1 && actuals[at - 1].type.base === 'logical';
    return followsMask ? type.base === 'integer' && !(name === 'findloc' && at === 2) : at === KIND_POSITIONS.get(name);
  };
  const given = actuals.find(isKind)?.expression;
  if (given) return given.kind === 'integer' ? Number(given.value) : NaN;
  const types = actuals.map(({ type }) => type);
  if (name === 'complex') return kindOf(types.reduce(widerOf, REAL)) ?? NaN;
  return /^(?:dim|mod|modulo|bit_size)$/.test(name) ? (kindOf(types.reduce(widerOf)) ?? NaN) : FIXED_KINDS.get(name);
}
