import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import * as v from 'valibot';
import { readText } from '../host';
import { type Mark, marksOf } from '../loops/report';
import type { Excerpt, FileReport, LoopReport } from '../protocol/loops';
import { InputError } from './exit';

/** What a finding is: its file, code, variable and two accesses. No line, column or blank is part of it. */
const FINDING = 'tokenloopFinding/v1';
/** The text of its loop, which tells alike findings apart. */
const LOOP = 'tokenloopLoop/v1';

const FINGERPRINTS = v.object({ [FINDING]: v.string(), [LOOP]: v.string() });
export type Fingerprints = v.InferOutput<typeof FINGERPRINTS>;

const LOG = v.object({
  version: v.literal('2.1.0'),
  runs: v.array(
    v.object({
      results: v.array(v.object({ partialFingerprints: FINGERPRINTS })),
      properties: v.optional(v.object({ omitted: v.optional(v.array(FINGERPRINTS)) })),
    }),
  ),
});

const hashOf = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
const withoutBlanks = (text: string): string => text.replace(/\s+/g, '');

/** Gives GitHub's key for each finding in turn. It matches alerts by that alone, so alike findings are numbered. */
export function lineHasher(): (prints: Fingerprints) => string {
  const seen = new Map<string, number>();
  return ({ [FINDING]: hash }) => `${hash.slice(0, 16)}:${seen.set(hash, (seen.get(hash) ?? 0) + 1).get(hash)}`;
}

export function fingerprinter({ path }: FileReport): (mark: Mark) => Fingerprints {
  const file = relative('.', path).replaceAll(sep, '/');
  let lines: string[] | undefined;
  return ({ code, variable, at, related, loop }) => {
    lines ??= readText(path).split(/\r\n?|\n/);
    // For these, the other place is the directive, which changes with every clause.
    const other = code === 'uninitialised-private' ? '' : related.at.text;
    const { line, endLine } = loop ?? at;
    return {
      [FINDING]: hashOf(file, code, variable, withoutBlanks(at.text), withoutBlanks(other)),
      [LOOP]: hashOf(withoutBlanks(lines.slice(line - 1, endLine).join(''))),
    };
  };
}

/** The findings of an earlier run. Each excuses one finding of this run. */
export class Baseline {
  /** For each finding, the loops that had it. */
  private readonly known = new Map<string, string[]>();
  /** How many findings it has excused so far. */
  excused = 0;

  constructor(path: string) {
    const log = v.safeParse(v.pipe(v.string(), v.parseJson(), LOG), readText(path));
    if (!log.success)
      throw new InputError(`${path}:1:1: A baseline must be the output of \`tokenloop loops --format sarif\`.`);
    const all = log.output.runs.flatMap(({ results, properties }) => [
      ...results.map(({ partialFingerprints }) => partialFingerprints),
      ...(properties?.omitted ?? []),
    ]);
    for (const prints of all)
      this.known.set(prints[FINDING], [...(this.known.get(prints[FINDING]) ?? []), prints[LOOP]]);
  }

  /** The report with only its new findings, and only the loops that have them. */
  newIn(report: FileReport): FileReport {
    const fingerprintsOf = fingerprinter(report);
    const marks = marksOf(report).map((mark) => ({ mark, prints: fingerprintsOf(mark) }));
    // Those in unchanged loops go first, so that of two alike findings the one in the new loop is left.
    const fresh = marks
      .filter(({ prints }) => !this.excuses(prints, (loop) => loop === prints[LOOP]))
      .filter(({ prints }) => !this.excuses(prints, () => true))
      .map(({ mark }) => mark);
    const newIn = <Finding extends { sink: Excerpt }>(loop: LoopReport | undefined, findings: Finding[]): Finding[] =>
      findings.filter(({ sink }) => fresh.some((mark) => mark.loop === loop && placeOf(mark.at) === placeOf(sink)));
    const loops = report.loops
      .filter((loop) => fresh.some((mark) => mark.loop === loop))
      .map((loop) => ({ ...loop, dependences: newIn(loop, loop.dependences), races: newIn(loop, loop.races) }));
    return { ...report, loops, races: newIn(undefined, report.races), unknownRegions: [] };
  }

  private excuses(prints: Fingerprints, isMatch: (loop: string) => boolean): boolean {
    const loops = this.known.get(prints[FINDING]) ?? [];
    const at = loops.findIndex(isMatch);
    if (at < 0) return false;
    loops.splice(at, 1);
    this.excused++;
    return true;
  }
}

const placeOf = ({ line, column, endLine, endColumn }: Excerpt): string => [line, column, endLine, endColumn].join();
