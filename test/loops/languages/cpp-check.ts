import { expect } from 'vitest';
import { checkLoops } from '../check';

export const check = async (text: string, extension = 'cpp') => {
  const report = await checkLoops(extension, text);
  expect(report.problems).toEqual([]);
  return report;
};
