import type { Excerpt, LoopReport } from '../protocol/loops';
import type { JudgedLoop } from './analysis';
import type { Span } from './ir';
import type { LineMap } from './line-map';

/** A loop's findings, at the lines and columns where its routine now stands. */
export function placeLoop(
  { node, findings }: JudgedLoop,
  origin: number,
  lines: LineMap,
  ignored: string[],
): LoopReport {
  const excerpts = new Map<Span, Excerpt>();
  const at = (span: Span): Excerpt =>
    excerpts.get(span) ?? excerpts.set(span, lines.excerptOf(span, origin)).get(span)!;
  const placePair = <T extends { source: Span; sink: Span }>(
    pair: T,
  ): Omit<T, 'source' | 'sink'> & { source: Excerpt; sink: Excerpt } => ({
    ...pair,
    source: at(pair.source),
    sink: at(pair.sink),
  });
  const dependences = findings.dependences.map((dependence) => ({
    ...placePair(dependence),
    guards: dependence.guards.map(at),
  }));
  const guards = findings.verdict === 'carried' && dependences[0].kind !== 'control' ? dependences[0].guards : [];
  const guardLines = [...new Set(guards.map(({ line }) => line))];
  const proviso = guardLines.length > 1 ? `tests on lines ${guardLines.join(', ')}` : `test on line ${guardLines[0]}`;
  return {
    ...lines.rangeOf({ start: node.keyword.start, end: node.span.end }, origin),
    ...findings,
    reason: guardLines.length > 0 ? `${findings.reason} This takes the ${proviso} to allow it.` : findings.reason,
    header: at(findings.header),
    dependences,
    independent: findings.independent.map(placePair),
    races: findings.races.map(placePair),
    ignored,
  };
}
