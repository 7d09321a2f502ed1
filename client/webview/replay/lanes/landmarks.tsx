// The cycle of a counterexample, the violations, and the points where a what-if run left the original.
import type { VNode } from 'preact';
import type { Trace } from '../../../../server/src/protocol/trace';
import { eventCount } from '../../../../server/src/trace';
import type { LaneLayerProps } from './lane-scale';

const ROW_HEIGHT = 13;

/** A row of captions below the lanes. A `cycle` reaches from its cursor to the end. */
interface LandmarkRow {
  kind: 'cycle' | 'what-if' | 'violation';
  label: string;
  cursors: number[];
}

function rowsOf(trace: Trace): LandmarkRow[] {
  const { cycleStart, violations, recipe } = trace;
  const rows: LandmarkRow[] = [];
  if (cycleStart !== null && cycleStart < eventCount(trace))
    rows.push({ kind: 'cycle', label: '↻ repeats for ever', cursors: [cycleStart] });
  if (recipe.branches?.length)
    rows.push({ kind: 'what-if', label: 'what if', cursors: recipe.branches.map(({ cursor }) => cursor) });
  for (const cursor of new Set(violations.map((violation) => violation.cursor))) {
    const broken = violations.filter((violation) => violation.cursor === cursor).map(({ property }) => property);
    rows.push({ kind: 'violation', label: `✕ ${broken.join(', ')}`, cursors: [cursor] });
  }
  return rows;
}

/** The same in every window, so that the diagram keeps its height. */
export function landmarksHeight(trace: Trace): number {
  return ROW_HEIGHT * rowsOf(trace).length;
}

export function Landmarks({ trace, scale }: LaneLayerProps): VNode {
  const { first, last, left, right, top } = scale;
  const marks = rowsOf(trace).flatMap(({ kind, label, cursors }, row) =>
    cursors
      .filter((cursor) => cursor <= last && (cursor >= first || kind === 'cycle'))
      .map((cursor) => {
        const x = Math.min(Math.max(scale.x(cursor), left), right - 1);
        return { kind, label, x, foot: scale.bottom + ROW_HEIGHT * (row + 1), flipped: x > (left + right) / 2 };
      }),
  );
  return (
    <g>
      {marks.map(({ kind, x, foot }) => (
        <g class={`landmark ${kind}`}>
          {kind === 'cycle' ? (
            <rect x={x} y={top} width={right - 1 - x} height={foot - top} rx={5} />
          ) : (
            <line x1={x} x2={x} y1={top} y2={foot} />
          )}
        </g>
      ))}
      {marks.map(({ kind, label, x, foot, flipped }) => (
        <g class={`landmark ${kind}`}>
          <text class={flipped ? 'halo end' : 'halo'} x={x + (flipped ? -5 : 5)} y={foot - 3}>
            {label}
          </text>
        </g>
      ))}
    </g>
  );
}
