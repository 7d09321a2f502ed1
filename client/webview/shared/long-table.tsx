import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from './geometry';

/** As in `.long-table tr`. */
const ROW_HEIGHT = 24;
const ROWS_DRAWN = 28;

interface LongTableProps {
  /** The heading cells. */
  head: ComponentChildren;
  count: number;
  /** Kept in view as it changes. */
  current: number | null;
  row: (index: number) => VNode;
}

/** A scrolling table that draws only the rows near those in view. */
export function LongTable({ head, count, current, row }: LongTableProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  useLayoutEffect(() => {
    if (current === null) return;
    const element = box.current!;
    const top = current * ROW_HEIGHT;
    // The heading covers one row; one more row of context stays on either side.
    element.scrollTop = clamp(element.scrollTop, top + 3 * ROW_HEIGHT - element.clientHeight, top - ROW_HEIGHT);
    setScrolled(element.scrollTop);
  }, [current]);

  const first = clamp(Math.floor(scrolled / ROW_HEIGHT) - 4, 0, count - ROWS_DRAWN);
  const drawn = Math.min(ROWS_DRAWN, count - first);
  const spacer = (rows: number): VNode | false =>
    rows > 0 && <tr aria-hidden="true" style={{ height: `${rows * ROW_HEIGHT}px` }} />;
  return (
    <div class="long-table" ref={box} onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}>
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
