import type { PropertyVerdict, Verdict } from '../../protocol/check';
import type { ExpectationResult } from '../../protocol/simulation';
import { listOf, RULE_FAULT } from '../../rules';
import type { Scenario } from '../../scenario';

/** An expectation about a property that was not checked gets no answer. */
export function judgeExpectations(
  { expectations, algorithm }: Scenario,
  verdicts: PropertyVerdict[],
): ExpectationResult[] {
  const named = (wanted: Verdict): string[] =>
    verdicts.filter(({ result }) => result === wanted).map(({ name }) => name);
  const resultOf = (property: string | null): Verdict | undefined => {
    if (property === null) {
      if (named('violated').length > 0) return 'violated';
      return verdicts.length < algorithm.propertyNames.length
        ? undefined
        : named('incomplete').length > 0
          ? 'incomplete'
          : 'holds';
    }
    // Nothing is proved unless every run was followed to its end, with no fault in a rule.
    const unlisted = property !== RULE_FAULT ? undefined : named('holds').length > 0 ? 'holds' : 'incomplete';
    return verdicts.find(({ name }) => name === property)?.result ?? unlisted;
  };
  return expectations.flatMap((expected) => {
    if (expected.kind !== 'violation' && expected.kind !== 'holds') return [];
    const result = resultOf(expected.property);
    if (!result) return [];
    const actual =
      expected.property === null && result === 'violated' ? `violated ${listOf(named('violated'), 'and')}` : result;
    const passed = result === (expected.kind === 'holds' ? 'holds' : 'violated');
    return [
      {
        line: expected.line,
        passed,
        actual,
        text: expected.text,
        ...(result === 'incomplete' && { undecided: true as const }),
      },
    ];
  });
}
