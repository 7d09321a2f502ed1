import { expect } from 'vitest';
import type { FileReport } from '../../server/src/protocol/loops';

const RACES: Record<string, string[]> = {
  race: ['proven', 'possible'],
  'no-race': ['none'],
  'no-proven-race': ['none', 'possible', 'unknown'],
};

/** Holds each loop to the `expect:` comment on its line. */
export function expectAsCommented(text: string, { loops }: FileReport) {
  for (const [at, source] of text.split('\n').entries()) {
    const expected = /expect: (\S+)/.exec(source)?.[1];
    if (!expected) continue;
    const loop = loops.find(({ line }) => line === at + 1);
    const verdicts = expected === 'not-parallel' ? ['carried', 'conditional'] : [expected];
    expect
      .soft(RACES[expected] ?? verdicts, `line ${at + 1}: ${loop?.reason}`)
      .toContain(expected in RACES ? loop?.race : loop?.verdict);
  }
}
