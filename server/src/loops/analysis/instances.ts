import type { Clauses, LoopFindings } from '../../protocol/loops';
import type { Span } from '../ir';

/** What was found for one loop of a template, with one set of types. */
export interface InstanceFindings {
  label: string;
  findings: LoopFindings<Span>;
}

/** From the worst to the best. */
const VERDICTS = ['carried', 'unknown', 'conditional', 'parallel'];
const RACES = ['proven', 'possible', 'unknown', 'none', null];

/** A loop of a template is only as parallel, and as free of races, as its worst instance. */
export function mergeInstances(instances: InstanceFindings[], areOpen: boolean): LoopFindings<Span> {
  const worstBy = (rank: (findings: LoopFindings<Span>) => number): InstanceFindings =>
    instances.reduce((worst, each) => (rank(each.findings) < rank(worst.findings) ? each : worst));
  const { findings } = worstBy(({ verdict }) => VERDICTS.indexOf(verdict));
  const { race, races } = worstBy((each) => RACES.indexOf(each.race)).findings;
  const alike = instances.filter((each) => each.findings.verdict === findings.verdict);
  const isClean = findings.verdict === 'parallel' || findings.verdict === 'conditional';
  const labels = (isClean ? instances : alike).flatMap(({ label }) => (label ? `\`${label}\`` : [])).join(' and ');
  const merged = { ...findings, race, races, reason: findings.reason + (labels && ` Judged for ${labels}.`) };
  if (!isClean) return merged;

  const all = instances.map((each) => each.findings);
  const clauses = commonClauses(all.map((each) => each.clauses));
  if (!clauses) {
    const reason = `It needs different clauses for ${labels || 'different types'}, so no one directive suits it.`;
    const none = { private: [], firstprivate: [], lastprivate: [], linear: [], reduction: [], linearSteps: {} };
    return { ...merged, verdict: 'unknown', reason, conditions: [], clauses: none };
  }
  const guesses = new Set(all.flatMap((each) => each.guesses ?? []));
  if (areOpen) guesses.add('other files use it with no other types');
  const added = [...guesses].filter((guess) => !findings.guesses?.includes(guess));
  return {
    ...merged,
    clauses,
    reason: merged.reason + (added.length > 0 ? ` This rests on a guess: ${added.join(', and ')}.` : ''),
    conditions: [...new Map(all.flatMap(({ conditions }) => conditions).map((each) => [each.text, each])).values()],
    assumptions: [...new Set(all.flatMap(({ assumptions }) => assumptions))],
    ...(guesses.size > 0 && { guesses: [...guesses] }),
  };
}

/** The clauses that suit all instances, if any do. `firstprivate` serves wherever `private` does. */
function commonClauses(all: Clauses[]): Clauses | undefined {
  const copied = new Set(all.flatMap(({ firstprivate }) => firstprivate));
  const [first, ...others] = all.map((each) => ({
    ...each,
    private: each.private.filter((name) => !copied.has(name)),
    firstprivate: [...copied].filter((name) => each.private.includes(name) || each.firstprivate.includes(name)),
  }));
  return others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : undefined;
}
