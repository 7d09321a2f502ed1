// The words of the language.

export const STATEMENT_KEYWORDS = [
  'algorithm',
  'use',
  'sites',
  'token',
  'father',
  'fathers',
  'channels',
  'latency',
  'hold',
  'seed',
  'until',
  'at',
  'loss',
  'detection',
  'workload',
  'warmup',
  'topology',
  'area',
  'range',
  'place',
  'mobility',
  'mutate',
  'check',
  'state',
  'steps',
  'sweep',
  'runs',
  'expect',
  'loop',
  'distribute',
] as const;
export type StatementKeyword = (typeof STATEMENT_KEYWORDS)[number];

export const TOPOLOGY_KINDS = [
  'complete',
  'line',
  'ring',
  'grid',
  'star',
  'tree',
  'clusters',
  'links',
  'radio',
] as const;
export const CHECKED_FAULTS = ['crashes', 'losses', 'suspicions'] as const;

export function isStatementKeyword(word: string): boolean {
  return (STATEMENT_KEYWORDS as readonly string[]).includes(word.toLowerCase());
}
