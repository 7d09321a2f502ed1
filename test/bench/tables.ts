import { join } from 'node:path';
import { readText } from '../../server/src/host';
import { suites } from './options';

export type Row = Record<string, string>;

/** A table of known answers, from beside the benchmarks or from `--labels DIR`. */
export function readTable(name: string): Row[] {
  const lines = readText(join(suites.labels ?? 'test/bench', name)).split(/\r?\n/);
  const [header, ...rows] = lines.filter((line) => /^[^#]/.test(line)).map((line) => line.split('\t'));
  return rows.map((cells) => Object.fromEntries(header.map((column, at) => [column, cells[at]])));
}
