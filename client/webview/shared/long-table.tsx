import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { clamp } from './geometry';

const ROW_HEIGHT = 24;
/** Below the heading. */
const ROWS_SHOWN = 10;
const SPARE_ROWS = 3;

interface LongTableProps {
  /** The heading cells. */
  head: ComponentChildren;
  count: number;
  /** Kept in view as it changes. */
  current: number | null;
  /** Rows are reused as the table scrolls, so give them no key. */
  row: (index: number) => VNode;
}

/** A scrolling table that draws only the rows near those in view. */
export function LongTable({ head, count, current, row }: LongTableProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const topRow = useRef(0);
  const [, setScrolled] = useState(0);
  // Worked out before drawing rather than measured after it, so that a seek costs one layout.
  useMemo(() => {
    if (current === null) return;
    const nudged = clamp(topRow.current, current + 2 - ROWS_SHOWN, current - 1);
    const top = Math.abs(nudged - topRow.current) > 1 ? current - ROWS_SHOWN / 2 + 1 : nudged;
    topRow.current = clamp(top, 0, count - ROWS_SHOWN);
  }, [current]);
  useLayoutEffect(() => {
    if (count > ROWS_SHOWN) box.current!.scrollTop = topRow.current * ROW_HEIGHT;
  }, [current]);
  const onScroll = (): void => {
    const top = Math.round(box.current!.scrollTop / ROW_HEIGHT);
    if (top === topRow.current) return;
    topRow.current = top;
    setScrolled(performance.now());
  };

  const drawn = Math.min(ROWS_SHOWN + 2 * SPARE_ROWS, count);
  const first = clamp(topRow.current - SPARE_ROWS, 0, count - drawn);
  const spacer = (rows: number): VNode => <tr aria-hidden="true" style={{ height: `${rows * ROW_HEIGHT}px` }} />;
  const style = { '--row-height': `${ROW_HEIGHT}px`, maxHeight: `${(ROWS_SHOWN + 1) * ROW_HEIGHT}px` };
  return (
    <div class="long-table" ref={box} style={style} onScroll={onScroll}>
      <table aria-rowcount={count + 1}>
        <thead>
          <tr>{head}</tr>
        </thead>
        <tbody>
          {spacer(first)}
          {Array.from({ length: drawn }, (_, offset) => row(first + offset))}
          {spacer(count - first - drawn)}
        </tbody>
      </table>
    </div>
  );
}
