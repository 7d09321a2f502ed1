import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import * as v from 'valibot';
import { readText } from '../host';
import { type Mark, marksOf } from '../protocol/loop-marks';
import type { Excerpt, FileReport } from '../protocol/loops';
import { InputError } from './exit';

/** What a finding is: its file, code, variable and two accesses. No line, column or blank is part of it. */
const FINDING = 'tokenloopFinding/v1';
/** The text of its loop, which tells alike findings apart. */
const LOOP = 'tokenloopLoop/v1';

const FINGERPRINTS = v.object({ [FINDING]: v.string(), [LOOP]: v.string() });
type Fingerprints = v.InferOutput<typeof FINGERPRINTS>;

const LOG = v.object({
  version: v.literal('2.1.0'),
  runs: v.array(v.object({ results: v.array(v.object({ partialFingerprints: FINGERPRINTS })) })),
});

const hashOf = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
const withoutBlanks = (text: string): string => text.replace(/\s+/g, '');

export function fingerprinter({ path }: FileReport): (mark: Mark) => Fingerprints {
  const file = relative('.', path).replaceAll(sep, '/');
  let lines: string[] | undefined;
  return ({ code, variable, at, related, loop }) => {
    lines ??= readText(path).split(/\r\n?|\n/);
    // For these, the other place is the directive, which changes with every clause.
    const other = code === 'uninitialised-private' ? '' : related.at.text;
    return {
      [FINDING]: hashOf(file, code, variable, withoutBlanks(at.text), withoutBlanks(other)),
      [LOOP]: hashOf(withoutBlanks(lines.slice(loop.line - 1, loop.endLine).join(''))),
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
    for (const { partialFingerprints: prints } of log.output.runs.flatMap(({ results }) => results))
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
    const loops = report.loops.flatMap((loop) => {
      const places = fresh.filter((mark) => mark.loop === loop).map(({ at }) => placeOf(at));
      const isNew = ({ sink }: { sink: Excerpt }): boolean => places.includes(placeOf(sink));
      return places.length > 0
        ? [{ ...loop, dependences: loop.dependences.filter(isNew), races: loop.races.filter(isNew) }]
        : [];
    });
    return { ...report, loops };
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
