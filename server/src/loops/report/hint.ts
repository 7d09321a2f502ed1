import type { LoopReport } from '../../protocol/loops';
import { RACE_LABELS } from './working';

/** A few words: editors cut a hint at about 40 characters. */
export function hintOf(loop: LoopReport): string {
  if (loop.race !== null) return RACE_LABELS[loop.race];
  const { reduction } = loop.clauses;
  const certain = loop.dependences.find(({ certain }) => certain);
  if (loop.verdict === 'parallel' && reduction.length > 0) {
    return `parallel: reduction on ${[...new Set(reduction.map(({ variable }) => variable))].join(', ')}`;
  }
  if (loop.verdict === 'conditional' && loop.conditions.length > 0) {
    const conditions = loop.conditions.map(({ kind, text }) => (kind === 'value' ? text : kind.replace('-', ' ')));
    return `conditional: ${[...new Set(conditions)].join(', ').replaceAll('`', '')}`;
  }
  if (loop.verdict !== 'carried' || !certain) return loop.verdict;
  if (certain.kind === 'control') return 'carried: early exit';
  const distance = certain.distance[certain.direction.indexOf('<')] ?? '*';
  return `carried: ${certain.kind} on ${certain.variable}${distance === '*' ? '' : `, distance ${distance}`}`;
}
