// Trip counts, from how often a run passed each line.
import type { Loop, PlacedRoutine, Statement } from '../../ir';
import type { LineMap } from '../../line-map';

/** By line number. A line with no code has none. */
export type LineCounts = Record<number, number>;

export interface Measured {
  entries: number;
  /** For each iteration of the loop around it, or each entry if there is none. */
  trips: number;
}

/** A header is passed once for each iteration, and once more for each entry. */
export function measuredLoops(routines: PlacedRoutine[], lines: LineMap, counts: LineCounts): Map<Loop, Measured> {
  const measured = new Map<Loop, Measured>();
  for (const { routine, origin } of routines) {
    if (origin === null) continue;
    const lineOf = (offset: number): number => lines.lineAt(origin + offset);
    const firstCount = (from: number, to: number): number | undefined => {
      for (let line = from; line <= to; line++) if (line in counts) return counts[line];
      return undefined;
    };
    const measure = (statements: Statement[], entries: number): void => {
      for (const statement of statements) {
        if (statement.kind === 'if') measure([...statement.then, ...statement.otherwise], entries);
        if (statement.kind === 'region') measure(statement.body, entries);
        if (statement.kind !== 'loop') continue;
        const [first, last] = [lineOf(statement.keyword.start), lineOf(statement.headerSpan.end)];
        const passes = firstCount(first, last) ?? 0;
        const inBody = firstCount(last + 1, lineOf(statement.span.end));
        // The first line of the body may be a header too, and is then passed more often.
        const iterations = inBody !== undefined && inBody <= passes ? inBody : Math.max(passes - entries, passes / 2);
        measured.set(statement, { entries, trips: entries && iterations / entries });
        measure(statement.body, iterations);
      }
    };
    measure(routine.body, firstCount(lineOf(0), lineOf(routine.length)) ?? 0);
  }
  return measured;
}
