import { readFile } from 'node:fs/promises';
import fc from 'fast-check';
import { cuts } from '../../runs';
import type { Host } from '../../../server/src/loops/languages/front-end';

export const hostOver = (files: Record<string, string>): Host => ({
  readFile: (path) => files[path],
  findModule: () => undefined,
  loadWasm: (name) => readFile(`dist/${name}`),
});

export const prefixesOf = (text: string) => cuts(text, 200).map((end) => text.slice(0, end));

/** `text` with a few stretches deleted, or overwritten by others of its own. */
export function mutationsOf(text: string) {
  const position = fc.noBias(fc.nat(text.length));
  const edit = fc.record({ at: position, removed: fc.nat(8), from: position, inserted: fc.nat(8) });
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (result, { at, removed, from, inserted }) =>
          result.slice(0, at) + text.slice(from, from + inserted) + result.slice(at + removed),
        text,
      ),
    );
}
