// Finds a line again in a later version of a text, however the text came to change.

/** How many lines on each side tell two lines that read alike apart. */
const CONTEXT = 8;
/** More than all the context can add up to. */
const SAME_TEXT = 100;
/** The line before or the line after, or several further off. */
const LEAST_LIKENESS = 1;
const MOST_CANDIDATES = 8;

export interface Place {
  /** From 0. */
  line: number;
  character: number;
}

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/** A brace or an empty line says little. */
const weightOf = (text = ''): number => (/[\p{L}\d]/u.test(text) ? 1 : 0.1);

/** The lines of `to` that most resemble `from[line]`: by their own text first, and then by their neighbours'. */
function resembling(from: string[], line: number, to: string[]): number[] {
  const likeness = to.map((text, other) => {
    let sum = text === from[line] ? SAME_TEXT : 0;
    for (let step = 1; step <= CONTEXT; step++) {
      if (from[line - step] === to[other - step]) sum += weightOf(from[line - step]) / step;
      // What follows counts for more: it is a loop's body.
      if (from[line + step] === to[other + step]) sum += (3 * weightOf(from[line + step])) / step;
    }
    return sum;
  });
  const ranked = [...to.keys()].filter((other) => likeness[other] >= LEAST_LIKENESS || other === line);
  return ranked
    .sort((a, b) => likeness[b] - likeness[a] || Math.abs(a - line) - Math.abs(b - line))
    .slice(0, MOST_CANDIDATES);
}

/** Undefined if the line is gone. A line that was edited is found by its neighbours. Lines count from 0. */
export function movedLine(before: string, after: string, line: number): number | undefined {
  if (before === after) return line;
  const [old, now] = [before, after].map((text) => linesOf(text).map((row) => row.trim()));
  // Two loops often have one header: when the first is deleted, the second must not be taken for it.
  const belongsToAnother = (candidate: number): boolean => {
    const [rival] = resembling(now, candidate, old);
    return rival !== undefined && rival !== line && resembling(old, rival, now)[0] === candidate;
  };
  return resembling(old, line, now).find((candidate) => !belongsToAnother(candidate));
}

export function movedPlace(before: string, after: string, { line, character }: Place): Place | undefined {
  const moved = movedLine(before, after, line);
  if (moved === undefined) return undefined;
  const [old, now] = [linesOf(before)[line], linesOf(after)[moved]];
  const keepsStart = now.trimStart().startsWith(old.slice(0, character).trimStart());
  const shift = keepsStart ? now.search(/\S|$/) - old.search(/\S|$/) : now.length - old.length;
  return { line: moved, character: Math.max(0, character + shift) };
}
