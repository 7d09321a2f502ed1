// The figures of a run, as the replay and the sweep name them.
import type { FigureName } from '../../../server/src/protocol/simulation';

export interface FigureLabel {
  title: string;
  unit: string;
  meaning: string;
}

export const FIGURES: Record<FigureName, FigureLabel> = {
  wait: { title: 'Mean wait', unit: 'ms', meaning: 'From a request to its entry' },
  messagesPerEntry: { title: 'Messages an entry', unit: 'messages', meaning: 'Messages sent, over entries made' },
  speedup: { title: 'Speed-up', unit: 'times', meaning: 'Over one site running the whole loop' },
  syncDelay: {
    title: 'Synchronisation delay',
    unit: 'ms',
    meaning: 'From a release, while a site is waiting, to the next entry',
  },
  throughput: { title: 'Throughput', unit: 'entries/s', meaning: 'Entries a second' },
  hopsPerEntry: { title: 'Hops an entry', unit: 'hops', meaning: 'Links that messages crossed, over entries made' },
  overtaking: { title: 'Overtaking', unit: 'share', meaning: 'The share of entries that passed an older request' },
  waitVariance: { title: 'Variance of waits', unit: 'ms²', meaning: 'How far single waits lie from the mean' },
};

export const FIGURE_NAMES = Object.keys(FIGURES) as FigureName[];
