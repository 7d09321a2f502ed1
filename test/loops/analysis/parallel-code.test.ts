// Each function in parallel-code/ says on its first line what must be found in it. The expectations are model-labelled.
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { FileReport } from '../../../server/src/protocol/loops';
import { analyse } from '../check';

const FOLDER = join(import.meta.dirname, 'parallel-code');
const ANSWERS = ['proven', 'possible', 'wrong-clause', 'lost-private', 'uninitialised-private', 'unknown', 'none'];
const CHOICES: Record<string, string[] | undefined> = {
  race: ['proven', 'possible'],
  'not proven': ['possible', 'unknown', 'none'],
};
/** The answer, then parts of what is said about it, as in `// proven: g; no barrier`. */
const EXPECTATION = new RegExp(` (?://|#|!) (${[...ANSWERS, ...Object.keys(CHOICES)].join('|')})(?:: (.*))?$`);

function findingsIn({ loops, races, unknownRegions }: FileReport) {
  return [
    ...[...races, ...loops.flatMap((loop) => loop.races)].map(({ kind, certain, sink, message, why }) => ({
      answer: kind !== 'data-race' ? kind : certain ? 'proven' : 'possible',
      line: sink.line,
      text: `${message} ${why}`,
    })),
    ...[...loops.filter(({ race }) => race === 'unknown'), ...unknownRegions].map(({ line, raceReason }) => ({
      answer: 'unknown',
      line,
      text: raceReason,
    })),
  ];
}

test.each(readdirSync(FOLDER))('%s', async (name) => {
  const text = readFileSync(join(FOLDER, name), 'utf8');
  const report = await analyse(extname(name).slice(1), text);
  // Kokkos is known without its headers.
  expect.soft(report.problems.filter(({ message }) => !message.includes('Kokkos_Core'))).toEqual([]);
  const functions = text.split('\n').flatMap((source, at) => {
    const [, answer, parts] = EXPECTATION.exec(source) ?? [];
    return answer ? [{ source, line: at + 1, answer, parts: parts?.split('; ') ?? [] }] : [];
  });
  const faults = functions.flatMap(({ source, line, answer, parts }, at) => {
    const end = functions[at + 1]?.line ?? Infinity;
    const found = findingsIn(report).filter((finding) => line <= finding.line && finding.line < end);
    const worst = ANSWERS.find((each) => found.some((finding) => finding.answer === each)) ?? 'none';
    const said = found.map((finding) => finding.text).join('\n');
    const isRight = (CHOICES[answer] ?? [answer]).includes(worst) && parts.every((part) => said.includes(part));
    return isRight ? [] : [`${source} is ${worst}: ${said}`];
  });
  expect(functions).not.toEqual([]);
  expect(faults).toEqual([]);
});
