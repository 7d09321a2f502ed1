import type { LoopReport, RaceVerdict } from '../../protocol/loops';
import { clauseTexts } from './working';

export const RACE_PHRASES: Record<RaceVerdict, string> = {
  none: 'no race',
  proven: 'a proven race',
  possible: 'a possible race',
  unknown: 'a race could not be ruled out',
};

/** In plain text, a line for each thing that is known of the loop. */
export function describeVerdict(loop: LoopReport): string[] {
  const { verdict, reason, conditions, assumptions, clauses, race, raceReason } = loop;
  const needed = verdict === 'parallel' || verdict === 'conditional' ? clauseTexts(clauses).join(' ') : '';
  const unsaid = (text: string): boolean => !reason.includes(text);
  return [
    reason,
    ...conditions.filter(({ text }) => unsaid(text)).map(({ text }) => `Condition: ${text}`),
    ...assumptions.filter(unsaid).map((fact) => `Assumed: ${fact}`),
    ...(needed ? [`Clauses: ${needed}`] : []),
    ...(race ? [`Under its directive: ${RACE_PHRASES[race]}.`] : []),
    ...(raceReason ? [raceReason] : []),
  ];
}
