import { expect, test } from 'vitest';
import { Random } from '../../../../server/src/mutex/random';
import { analyse } from '../analyse';
import { runs } from '../../../runs';
import { generate } from './generate';
import { racesOf } from './run';
import { type Node, print } from './tree';

const SIZES = [2, 4, 3, 5];

async function judge(region: Node[]) {
  const { text, lineOf } = print(region);
  const { problems, loops, races, unknownRegions } = await analyse('region.c', text);
  expect(problems).toEqual([]);
  const verdicts = [...loops.map(({ race }) => race), ...unknownRegions.map(() => 'unknown')];
  const found = [...loops.flatMap((loop) => loop.races), ...races].filter(({ kind }) => kind === 'data-race');
  return { text, lineOf, verdicts, found };
}

/** The region with no access to any array or scalar but this one, and `k`. */
const about = (name: string, region: Node[]): Node[] =>
  JSON.parse(JSON.stringify(region), (_, value: unknown) =>
    Array.isArray(value)
      ? (value as Node[]).filter((node) => !('kind' in node && 'cell' in node) || [name, 'k'].includes(node.cell.name))
      : value,
  ) as Node[];

test('on random regions, `none` is never wrong, and every proven race happens', { timeout: 0 }, async () => {
  const { seed, numRuns } = runs(30);
  const counts = { none: 0, proven: 0, possible: 0, unknown: 0 };
  const faults: string[] = [];
  for (let run = 0; run < numRuns; run++) {
    const random = new Random(seed * 1_000_000 + run, 'workload');
    const choose = (bound: number) => random.below(bound);
    const region = generate(choose);
    const { text, lineOf, verdicts, found } = await judge(region);
    counts[(['proven', 'possible', 'unknown'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'none']++;

    const seen = new Set<string>();
    const keyOf = (cell: string, lines: number[]) =>
      `${cell} on lines ${lines.sort((one, other) => one - other).join(' and ')}`;
    const proven = found
      .filter(({ certain }) => certain)
      .map(({ variable, message, source, sink }) =>
        keyOf(/both (\w\[\d+\])/.exec(message)?.[1] ?? variable, [source.line, sink.line]),
      );
    for (let trial = 0; trial < 12 || (trial < 400 && !proven.every((key) => seen.has(key))); trial++)
      for (const { cell, nodes } of racesOf(region, SIZES[trial % SIZES.length], choose))
        seen.add(
          keyOf(
            cell,
            nodes.map((node) => lineOf.get(node)!),
          ),
        );

    // Once `k` races, no subscript that is made from it means anything.
    const isOwnedUpTo = (key: string) =>
      verdicts.includes('unknown') || found.some(({ variable }) => variable === key[0] || variable === 'k');
    let missed = [...seen].find((key) => !isOwnedUpTo(key));
    // A race on one variable hides that the loop's verdict on another is `unknown`.
    if (missed && found.length > 0 && (await judge(about(missed[0], region))).verdicts.includes('unknown'))
      missed = undefined;
    const invented = found.some(({ variable }) => variable === 'k') ? undefined : proven.find((key) => !seen.has(key));
    const listing = text
      .split('\n')
      .map((line, at) => `${at + 1} ${line}`)
      .join('\n');
    if (missed) faults.push(`Run ${run}: no race was found, but a run has one: ${missed}\n${listing}`);
    if (invented)
      faults.push(
        `Run ${run}: no run has the proven race: ${invented}\n${found.map(({ message }) => message).join('\n')}\n${listing}`,
      );
  }
  if (process.env.TOKENLOOP_EFFORT) console.log(counts);
  const shortest = faults.sort((one, other) => one.length - other.length).slice(0, 4);
  if (faults.length > 0) throw new Error([`${faults.length} faults`, ...shortest].join('\n'));
  expect(Math.min(counts.none, counts.proven)).toBeGreaterThan(numRuns / 5);
});
