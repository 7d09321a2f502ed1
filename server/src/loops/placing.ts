import type { Explanation } from '../protocol/explain';
import type { Dependence, Excerpt, Independence, LoopReport } from '../protocol/loops';
import type { JudgedLoop } from './analysis';
import type { Span } from './ir';
import type { LineMap } from './line-map';

/** A loop's findings, at the lines and columns where its routine now stands. This runs on every keystroke that moves it. */
export function placeLoop(
  { node, findings }: JudgedLoop,
  origin: number,
  lines: LineMap,
  ignored: string[],
): LoopReport {
  const excerpts = new Map<Span, Excerpt>();
  const at = (span: Span): Excerpt =>
    excerpts.get(span) ?? excerpts.set(span, lines.excerptOf(span, origin)).get(span)!;
  const dependences = findings.dependences.map(
    ({
      kind,
      variable,
      certain,
      message,
      source,
      sink,
      direction,
      distance,
      tests,
      witness,
      guards,
      working,
    }): Dependence => ({
      kind,
      variable,
      certain,
      message,
      source: at(source),
      sink: at(sink),
      direction,
      distance,
      tests,
      witness,
      guards: guards.map(at),
      working,
    }),
  );
  const independent = findings.independent.map(
    ({ kind, variable, test, source, sink, constant, bounds, gcd, working }): Independence => ({
      kind,
      variable,
      test,
      source: at(source),
      sink: at(sink),
      constant,
      bounds,
      gcd,
      working,
    }),
  );
  const range = lines.rangeOf({ start: node.keyword.start, end: node.span.end }, origin);
  return Object.assign(range, findings, {
    reason:
      findings.verdict === 'carried' ? findings.reason + proviso(dependences[0], at(findings.header)) : findings.reason,
    header: at(findings.header),
    dependences,
    independent,
    races: findings.races.map((race) => ({ ...race, source: at(race.source), sink: at(race.sink) })),
    ignored,
  });
}

/** That the loop gets as far as a second iteration goes without saying. */
function proviso({ kind, guards }: Dependence, header: Excerpt): string {
  const lines =
    kind === 'control' ? [] : [...new Set(guards.filter((guard) => guard !== header).map(({ line }) => line))];
  if (lines.length === 0) return '';
  const tests = lines.length > 1 ? `tests on lines ${lines.join(', ')} let` : `test on line ${lines[0]} lets`;
  return ` This happens if the ${tests} both accesses run.`;
}

export function placeExplanation(explanation: Explanation<Span>, origin: number, lines: LineMap): Explanation {
  const at = (span: Span): Excerpt => lines.excerptOf(span, origin);
  return { ...explanation, accesses: explanation.accesses.map(at), statements: explanation.statements.map(at) };
}
