import { parseArgs } from 'node:util';

const NAMES = [
  'tsvc',
  'polybench',
  'dataracebench',
  'lapack',
  'nas',
  'nas-fortran',
  'comd',
  'minife',
  'stb',
  'labels',
] as const;

/** The checkouts of public suites given to `npm run bench`, and the folder of their labels. */
export const suites = parseArgs({
  options: Object.fromEntries(NAMES.map((name) => [name, { type: 'string' as const }])),
  strict: false,
}).values as Partial<Record<(typeof NAMES)[number], string>>;
