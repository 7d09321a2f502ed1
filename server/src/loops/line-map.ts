import type { Excerpt, SourceRange } from '../protocol/loops';
import type { Span } from './ir';

const MAX_EXCERPT = 120;

/** A slice keeps the whole of one version of a file alive; this copy does not. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);

/** Turns offsets into lines and columns. */
export class LineMap {
  private readonly starts = [0];

  constructor(readonly text: string) {
    for (const ending = /\r\n?|\n/g; ending.test(text);) this.starts.push(ending.lastIndex);
  }

  /** From 1. */
  lineAt(offset: number): number {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  /** The offset at which a line starts; the text's length past the last. */
  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  rangeOf({ start, end }: Span, origin = 0): SourceRange {
    const line = this.lineAt(origin + start);
    const endLine = this.lineAt(origin + end);
    return {
      line,
      column: origin + start - this.startOf(line) + 1,
      endLine,
      endColumn: origin + end - this.startOf(endLine) + 1,
    };
  }

  excerptOf(span: Span, origin: number): Excerpt {
    const text = this.text.slice(origin + span.start, origin + Math.min(span.end, span.start + MAX_EXCERPT));

    const { line, column, endLine, endColumn } = this.rangeOf(span, origin);
    return {
      line,
      column,
      endLine,
      endColumn,
      text: detached(line === endLine ? text : text.replace(/\s*[\r\n]\s*/g, ' ')),
    };
  }
}
