import type { Span } from '../../ir';

/** Replaces a span of the file, counted from its start. */
export interface Edit extends Span {
  text: string;
}

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });
export const deletion = (start: number, end: number): Edit => ({ start, end, text: '' });

export const isWithin = (inner: Span, outer: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let [result, done] = ['', 0];
  for (const edit of edits.toSorted((first, second) => first.start - second.start || first.end - second.end)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** Where the character at `offset` stands after the edits. */
export function offsetAfter(offset: number, edits: readonly Edit[]): number {
  return edits.reduce(
    (moved, { start, end, text }) => (end <= offset ? moved + text.length - (end - start) : moved),
    offset,
  );
}
