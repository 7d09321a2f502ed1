import type { FigureName } from '../../../server/src/protocol/simulation';
import type { SweepReport } from '../../../server/src/protocol/sweep';
import { formatCount } from '../shared/format';
import { FIGURE_NAMES, FIGURES } from '../shared/run-figures';
import type { Measure } from './chart';

const stalledNote: Measure['note'] = ({ stalled }) => ({
  text: `${formatCount(stalled)} stalled`,
  alarming: stalled > 0,
});

export function measureOf(figure: FigureName): Measure {
  return {
    ...FIGURES[figure],
    name: figure === 'messagesPerEntry' ? 'messages' : figure,
    of: (row) => row[figure],
    law: figure === 'messagesPerEntry' ? { name: 'H(n−1)', of: (row) => row.harmonic } : undefined,
    note: figure === 'wait' ? stalledNote : undefined,
  };
}

/** Those that some point gave. */
export const figuresIn = ({ rows }: SweepReport): FigureName[] =>
  FIGURE_NAMES.filter((figure) => rows.some((row) => row[figure].mean !== null));

/** A parallel loop makes no request, so its speed-up is all that it has to show. */
export function usualFigures(report: SweepReport): FigureName[] {
  const given = figuresIn(report);
  if (!given.includes('speedup')) return ['wait', 'messagesPerEntry'];
  return given.includes('messagesPerEntry') ? ['speedup', 'messagesPerEntry'] : ['speedup'];
}
