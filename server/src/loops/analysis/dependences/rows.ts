// A callee that is handed an element, as in `CALL DSCAL(M, S, A(1, J), 1)`, may validly run on into the next column.
// Its caller knows whether it does.
import type { Condition } from '../../../protocol/loops';
import { and, atLeast, type Formula, less } from '../../math/formula';
import { changedStep, objectName, withIndex, withPath } from '../model/locations';
import { type Access, changedAccess } from '../model/routine-model';
import type { PairSpace } from './pair-space';

/** The access as it is if no callee runs past the end of a row; `undefined` if none could. */
export function keptInRow(access: Access): { access: Access; inRow: Formula } | undefined {
  const { location } = access;
  const [row, column] = location.path.slice(-2);
  if (!access.callee || location.approximate || row?.kind !== 'index' || column?.kind !== 'index') return undefined;
  const { index, extent, loose } = column;
  // Where the rows have a constant length, a witness shows just how they are overrun.
  if (!loose || !extent || extent.isConstant) return undefined;
  // A stride of a whole row steps from row to row: index = rows * extent + rest.
  const rows = extent.asUnknown === undefined ? extent.times(0n) : index.coefficientOf(extent.asUnknown);
  const rest = index.minus(rows.times(extent));
  // `a(1 + n * j)` of `a(n, *)`, for a constant `j`, has left its row for good.
  if (rows.isConstant && !rows.isZero) return undefined;
  const steps = [withIndex(row, row.index.plus(rows)), changedStep(column, { index: rest, loose: undefined })];
  return {
    access: changedAccess(access, { location: withPath(location, [...location.path.slice(0, -2), ...steps]) }),
    inRow: and(atLeast(rest, 0n), less(rest, extent)),
  };
}

export function rowsCondition({ model }: PairSpace, { location }: Access): Condition {
  const name = objectName(location);
  const row = model.semantics.subscripts === 'parentheses' ? 'column' : 'row';
  return { kind: 'value', text: `no call runs past the end of a ${row} of ${name}`, fact: `in-bounds(${name})` };
}
