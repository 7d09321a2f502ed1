import type { LoopReport } from '../../protocol/loops';
import { RACE_LABELS } from './working';

/** A few words: editors cut a hint at about 40 characters. */
export function hintOf(loop: LoopReport, takesSimd = false): string {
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
  const label = `carried: ${certain.kind} on ${certain.variable}${distance === '*' ? '' : `, distance ${distance}`}`;
  return takesSimd && leavesRoomForVectors(loop) ? `${label}; try simd` : label;
}

/** Whether no listed dependence joins neighbouring iterations. The quick fix proves it on all of them. */
const leavesRoomForVectors = ({ dependences }: LoopReport): boolean =>
  dependences.every(({ distance, direction }) => Math.abs(Number(distance[direction.indexOf('<')])) > 1);
