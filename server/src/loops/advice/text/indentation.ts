// Moving lines left and right, in files that mix tabs and spaces too.
import type { Span } from '../../ir';
import type { Code } from './editor';
import type { Source } from './source';

const TAB = 8;
const USUAL_STEP = 2;

export function widthOf(line: string): number {
  const margin = [.../^[ \t]*/.exec(line)![0]];
  return margin.reduce((width, blank) => (blank === '\t' ? width + TAB - (width % TAB) : width + 1), 0);
}

/** Moves lines by so many columns, but not past the margin. */
export const shifted = (code: Code, columns: number): Code =>
  code.map((line) => (line.trim() === '' ? '' : ' '.repeat(Math.max(0, widthOf(line) + columns)) + line.trimStart()));

export const linesOf = (text: string): Code => text.split(/\r\n?|\n/);

export function withoutBlankEnds(code: Code): Code {
  const isCode = (line: string): boolean => line.trim() !== '';
  return code.slice(Math.max(0, code.findIndex(isCode)), code.findLastIndex(isCode) + 1);
}

/** How one loop is indented, and so how code in its place is. */
export class Indentation {
  readonly margin: number;
  readonly step: number;
  private readonly usesTabs: boolean;

  constructor(
    private readonly source: Source,
    private readonly start: number,
    end: number,
  ) {
    this.margin = widthOf(source.indentAt(start));
    const deeper = linesOf(source.text.slice(start, end))
      .slice(1)
      .find((line) => line.trim() !== '' && widthOf(line) > this.margin);
    this.step = deeper ? widthOf(deeper) - this.margin : USUAL_STEP;
    this.usesTabs = this.step === TAB && deeper!.startsWith('\t');
  }

  indent(code: Code): Code {
    return shifted(code, this.step);
  }

  /** The lines at the loop's margin. */
  place(code: Code): Code {
    const tabs = (margin: string): string => margin.replaceAll(' '.repeat(TAB), '\t');
    return shifted(code, this.margin).map((line) => (this.usesTabs ? line.replace(/^ +/, tabs) : line));
  }

  join(code: Code): string {
    return code.join(this.source.lineEndAt(this.start));
  }
}

export interface OldComment {
  code: Code;
  /** No more than the ends of loops or blocks follow it. */
  isLast: boolean;
}

/** `whole`, which holds the new `code`, between the comments that this has no place for, as on a brace that is gone. */
export function withLostComments(code: Code, comments: OldComment[], whole = code): Code {
  let rest = code.join('\n');
  const lost = comments.filter(({ code: [first] }) => {
    const before = rest;
    rest = rest.replace(first.trim(), '');
    return rest === before;
  });
  const kept = (isLast: boolean): Code => lost.flatMap((each) => (each.isLast === isLast ? each.code : []));
  return [...kept(false), ...whole, ...kept(true)];
}

/** A name that the function does not use, and that no macro takes or uses. */
export function freshName(source: Source, taken: Set<string>, wanted: string, routine: Span): string {
  const text = `${source.slice(routine)}\n${source.macros}`;
  const isUsed = (name: string): boolean => taken.has(name) || source.word(name).test(text);
  let name = wanted;
  for (let count = 2; isUsed(name); count++) name = wanted + count;
  taken.add(name);
  return name;
}
