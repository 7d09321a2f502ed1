// The algorithms that every scenario can name. They are texts like any user's.
import { defineAlgorithm } from '../algorithm';
import type { Algorithm } from '../algorithm';
import { parseAlgorithm } from '../syntax/parser';
import type { AlgorithmSyntax } from '../syntax/tree';
import { MANET_1, MANET_2, MANET_REPAIRED } from './manet';
import { NAIMI_TREHEL, NAIMI_TREHEL_RECOVERING } from './naimi-trehel';
import { COORDINATOR, LAMPORT, MAEKAWA, MAEKAWA_BASIC, RICART_AGRAWALA } from './permissions';
import { RAYMOND, SUZUKI_KASAMI, TOKEN_RING } from './tokens';

/** By name, a whole `.nt` file: a comment, and one block. */
export const LIBRARY: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'naimi-trehel': NAIMI_TREHEL,
    'manet-1': MANET_1,
    'manet-2': MANET_2,
    'manet-repaired': MANET_REPAIRED,
    'naimi-trehel-recovering': NAIMI_TREHEL_RECOVERING,
    raymond: RAYMOND,
    'suzuki-kasami': SUZUKI_KASAMI,
    'ricart-agrawala': RICART_AGRAWALA,
    lamport: LAMPORT,
    maekawa: MAEKAWA,
    'maekawa-basic': MAEKAWA_BASIC,
    'token-ring': TOKEN_RING,
    coordinator: COORDINATOR,
  }),
);

let blocks: AlgorithmSyntax[] | undefined;
const algorithms = new Map<string, Algorithm>();

/** Put these last among the blocks that `defineAlgorithm` may extend. */
export function libraryBlocks(): readonly AlgorithmSyntax[] {
  return (blocks ??= [...LIBRARY].map(([name, text]) => {
    const start = text.search(/^algorithm/m);
    return parseAlgorithm({ origin: 'library', name, text }, start, text.slice(0, start).split('\n').length);
  }));
}

export function libraryAlgorithm(name: string): Algorithm | undefined {
  const block = algorithms.has(name) ? undefined : libraryBlocks().find((each) => each.name.text === name);
  if (block) algorithms.set(name, defineAlgorithm(block, libraryBlocks()).algorithm!);
  return algorithms.get(name);
}
