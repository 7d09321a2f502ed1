import { readText } from '../host';
import type { FixNote } from '../loops';
import { describeVerdict, LOOP_CODES, type Mark, marksOf, RACE_PHRASES } from '../loops/report';
import type { FileReport, LoopReport, SourceRange, Verdict } from '../protocol/loops';

const VERDICTS: Verdict[] = ['parallel', 'conditional', 'carried', 'unknown'];
const MAX_MARKS_PER_LOOP = 3;
const MAX_LINE_LENGTH = 200;

/** A paragraph a loop, in the `file:line:column:` form that editors and terminals link; then the totals. */
export async function* loopsAsText(reports: AsyncIterable<FileReport>): AsyncIterable<string> {
  const totals = new Totals();
  for await (const report of reports) {
    totals.add(report);
    for (const problem of report.problems) console.error(printable(`${place(report, problem)}: ${problem.message}`));
    if (report.loops.length + report.races.length + report.unknownRegions.length > 0) yield describeFile(report);
  }
  yield `${totals.describe()}\n`;
}

/** A line for each edit of `--fix`, and for each parallel loop that it left alone. */
export function describeFixes(report: FileReport, fixes: FixNote[]): string {
  const describe = (note: FixNote): string =>
    `${place(report, note)}: ${note.isApplied ? 'fixed' : 'not fixed'}: ${note.message}`;
  return fixes.map(describe).map(printable).join('\n');
}

function describeFile(report: FileReport): string {
  const marks = new Map<LoopReport | undefined, Mark[]>([undefined, ...report.loops].map((loop) => [loop, []]));
  for (const mark of marksOf(report)) marks.get(mark.loop)!.push(mark);
  const source = readText(report.path).split(/\r\n?|\n/);
  const paragraphs = report.loops.map((loop) => [
    `${place(report, loop)}: ${loop.verdict}: ${oneLine(loop.header.text)}`,
    ...[...describeVerdict(loop), ...describeMarks(report, marks.get(loop)!, source)].map((line) => `  ${line}`),
  ]);
  const outsideLoops = marks.get(undefined)!.map((mark) => describeMarks(report, [mark], source));
  const unknown = report.unknownRegions.map((region) => [
    `${place(report, region)}: ${RACE_PHRASES.unknown}: ${oneLine(region.text)}`,
    `  ${region.raceReason}`,
  ]);
  return [...paragraphs, ...outsideLoops, ...unknown].map((lines) => `${lines.map(printable).join('\n')}\n\n`).join('');
}

function describeMarks(report: FileReport, marks: Mark[], source: string[]): string[] {
  // Every race is shown, as each needs its own cure; one dependence is enough to keep a loop serial.
  const shown = marks.filter(({ loop }, at) => loop?.race !== null || at < MAX_MARKS_PER_LOOP);
  const lines = shown.flatMap((mark) => [
    `${place(report, mark.at)}: ${LOOP_CODES[mark.code].level}: ${mark.message} [${mark.code}]`,
    ...quote(source, mark),
    ...(mark.why ? [mark.why] : []),
  ]);
  const hidden = marks.length - shown.length;
  return hidden > 0 ? [...lines, `${count(hidden, 'more dependence')} in --format json.`] : lines;
}

/** The lines of both accesses, with `^` under the marked one and `-` under the other. */
function quote(source: string[], { at, related }: Mark): string[] {
  return [...new Set([at.line, related.at.line])]
    .sort((a, b) => a - b)
    .flatMap((line) => {
      const text = source[line - 1];
      if (text === undefined || text.length > MAX_LINE_LENGTH) return [];
      const underline = text.replace(/./gsu, (character, offset: number) => {
        if (character === '\t') return character;
        return covers(at, line, offset + 1) ? '^' : covers(related.at, line, offset + 1) ? '-' : ' ';
      });
      return [`${String(line).padStart(5)} | ${text}`, `${' '.repeat(5)} | ${underline.trimEnd()}`];
    });
}

function covers(range: SourceRange, line: number, column: number): boolean {
  return line === range.line && column >= range.column && (line < range.endLine || column < range.endColumn);
}

function place({ path }: FileReport, { line, column }: Pick<SourceRange, 'line' | 'column'>): string {
  return `${path}:${line}:${column}`;
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
}

/** A terminal would obey the control characters in a file or its name. */
export function printable(text: string): string {
  return text.replace(/(?!\t)\p{Cc}/gu, ' ');
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

class Totals {
  private files = 0;
  private readonly verdicts = { parallel: 0, conditional: 0, carried: 0, unknown: 0 };
  private readonly races = { none: 0, proven: 0, possible: 0, unknown: 0 };
  private readonly outsideLoops = { proven: 0, possible: 0 };

  add({ loops, races }: FileReport): void {
    this.files++;
    for (const { race, kind } of races) if (kind === 'data-race') this.outsideLoops[race]++;
    for (const { verdict, race } of loops) {
      this.verdicts[verdict]++;
      if (race) this.races[race]++;
    }
  }

  describe(): string {
    const { verdicts, races } = this;
    const loops = VERDICTS.reduce((sum, verdict) => sum + verdicts[verdict], 0);
    const shares = VERDICTS.filter((verdict) => verdicts[verdict] > 0).map((name) => `${verdicts[name]} ${name}`);
    const racy = (['proven', 'possible'] as const).filter((race) => races[race] > 0);
    return [
      `${count(loops, 'loop')} in ${count(this.files, 'file')}${loops > 0 ? ': ' : ''}${shares.join(', ')}.`,
      ...racy.map((race) => `${count(races[race], 'loop')} with ${RACE_PHRASES[race]}.`),
      ...Object.entries(this.outsideLoops)
        .filter(([, number]) => number > 0)
        .map(([race, number]) => `${count(number, `${race} race`)} outside loops.`),
    ].join(' ');
  }
}
