import { parseArgs } from 'node:util';

const folder = { type: 'string' } as const;

/** The checkouts of public suites given to `npm run bench`, and the folder of their labels. */
export const suites = parseArgs({
  options: { tsvc: folder, polybench: folder, dataracebench: folder, lapack: folder, labels: folder },
  strict: false,
}).values as Partial<Record<'tsvc' | 'polybench' | 'dataracebench' | 'lapack' | 'labels', string>>;
