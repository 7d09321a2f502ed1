import { manet1 } from './manet-1';
import { manet2 } from './manet-2';
import { manetRepaired } from './manet-repaired';
import { naimiTrehel } from './naimi-trehel';

export * from './algorithm';

export const ALGORITHMS = {
  'naimi-trehel': naimiTrehel,
  'manet-1': manet1,
  'manet-2': manet2,
  'manet-repaired': manetRepaired,
};
export type AlgorithmName = keyof typeof ALGORITHMS;
export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as AlgorithmName[];

export const MESSAGE_NAMES = [
  ...new Set(Object.values(ALGORITHMS).flatMap(({ messages }) => messages.map(({ name }) => name))),
];
