import type { Span } from '../../../ir';

export type Form = 'fixed' | 'free';

/** From index `at` on, a line's text stands at `start` in the file. Text that is not written there stands for all of `start..end`. */
export interface Piece {
  at: number;
  start: number;
  end?: number;
}

/** A line with its continuations, without comments. */
export interface Line {
  text: string;
  pieces: Piece[];
  /** Where it starts in the file, with its sentinel if it has one. */
  start: number;
  /** It holds what follows `!$omp`. */
  isDirective: boolean;
  /** Its sentinel is `!$acc`. */
  isOpenAcc?: boolean;
  isIncluded: boolean;
  /** Why it is not well formed; completes "This statement …". */
  fault?: string;
}

export function pieceAt({ pieces }: Line, index: number): Piece {
  let [low, high] = [0, pieces.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (pieces[middle].at <= index) low = middle;
    else high = middle - 1;
  }
  return pieces[low];
}

/** Where the characters from `first` to `last`, inclusive, stand in the file. */
export function spanIn(line: Line, first: number, last: number): Span {
  const [opening, closing] = [pieceAt(line, first), pieceAt(line, last)];
  const start = opening.end === undefined ? opening.start + first - opening.at : opening.start;
  const end = closing.end ?? closing.start + last - closing.at + 1;
  return end < start ? { start: end, end: start } : { start, end };
}

const FIXED_COMMENT = /^(?:[cd*!]|(?! {5}!)\s*(?:!|$))/i;
const FIXED_SENTINEL = /^[c*!]\$(?:(omp|acc)|(?=[ \d]{3}|[ \d]*\t))/i;
const FIXED_MARGIN = /^([^\t]{0,5})\t([1-9])?|^(.{0,5})(.)?/;
/** The columns before the code, which a tab stands for too. */
const MARGIN_WIDTH = 6;
const FREE_SENTINEL = /^\s*!\$(?:(omp|acc)(?=[\s&]|$)|(?=[\s&]))/i;

/** Whether the first line of code could be in fixed form. */
export function startsInFixedForm(text: string): boolean {
  const first = /^\uFEFF?(?![cd*!#/\uFEFF])([ \t]*[^\s!#].*)/im.exec(text)?.[1];
  return first === undefined || /^(?:[ \d]{5}|[ \d]*\t)/.test(first);
}

/** Whether code runs straight across column 72, as it does in a file that is compiled with longer lines. */
export function hasWideLines(text: string): boolean {
  for (const [, code, tail] of text.matchAll(/^([ \d]{5}[^!\t\r\n]{67})([^!\r\n]+)/gm)) {
    const isSequenceField = /^(?:[\w .-]{4,8}|&|\s*)$/.test(tail.trimEnd());
    if (!isSequenceField && !/\s\s/.test(code.slice(-2) + tail.slice(0, 2))) return true;
  }
  return false;
}

/** Joins physical lines into logical ones. */
export class LineJoiner {
  /** The INCLUDE line that the current text comes from. */
  inclusion?: Span;
  private line?: Line;
  /** The quote of a string that is still open. */
  private quote = '';
  private isContinued = false;

  constructor(
    private readonly form: Form,
    /** The last column that counts in fixed form. */
    private readonly lastColumn: number,
    private readonly emit: (line: Line) => void,
  ) {}

  add(text: string, start: number): void {
    if (this.form === 'fixed') this.addFixed(text, start);
    else this.addFree(text, start);
  }

  flush(): void {
    if (this.line && this.isContinued) this.line.fault = 'ends in `&`, but no line continues it';
    if (this.line) this.emit(this.line);
    this.line = undefined;
    this.quote = '';
    this.isContinued = false;
  }

  private addFixed(written: string, start: number): void {
    const sentinel = written[1] === '$' ? FIXED_SENTINEL.exec(written) : null;
    const text = sentinel ? ' '.repeat(sentinel[0].length) + written.slice(sentinel[0].length) : written;
    if (FIXED_COMMENT.test(text)) return;
    const margin = FIXED_MARGIN.exec(text)!;
    const [label, mark] = [margin[1] ?? margin[3], margin[2] ?? margin[4] ?? ' '];
    const from = margin[0].length;
    const code = text.slice(from, from + this.lastColumn - MARGIN_WIDTH);
    const isDirective = sentinel?.[1] !== undefined;
    const isLabel = /^[ \d]*$/.test(label);
    if (!isLabel || mark === ' ' || mark === '0' || this.line?.isDirective !== isDirective) {
      if (isLabel && label.trim() === '' && code.trim() === '') return;
      this.begin(sentinel?.[1], start);
      if (!isLabel) {
        this.line!.fault = 'starts before column 7, but the file is read as fixed form';
        return this.append(this.withoutComment(text), start);
      }
      if (label.trim() !== '') this.append(label, start);
    }
    const kept = this.withoutComment(code);
    // An `&` at the end makes the line valid in both forms.
    this.append(isDirective ? `${kept} ` : kept.replace(/&\s*$/, ''), start + from);
  }

  private addFree(text: string, start: number): void {
    const sentinel = text.includes('!$') ? FREE_SENTINEL.exec(text) : null;
    const isDirective = sentinel?.[1] !== undefined;
    let from = sentinel?.[0].length ?? 0;
    const indent = text.slice(from).search(/\S/);
    if (indent < 0 || text[from + indent] === '!') return;
    const continues = this.isContinued && this.line?.isDirective === isDirective;
    if (!continues) this.begin(sentinel?.[1], start + text.search(/\S/));
    const resumes = continues && text[from + indent] === '&';
    from += resumes ? indent + 1 : continues ? 0 : indent;
    const code = this.withoutComment(text.slice(from)).trimEnd();
    this.isContinued = code.endsWith('&');
    // Only a leading `&` joins the halves of a word.
    if (continues && (!resumes || isDirective)) this.line!.text += ' ';
    this.append(this.isContinued ? code.slice(0, -1) : code, start + from);
    if (!this.isContinued) this.flush();
  }

  private begin(sentinel: string | undefined, start: number): void {
    this.flush();
    const [isDirective, isOpenAcc] = [sentinel !== undefined, sentinel?.toLowerCase() === 'acc'];
    const pieces = [this.pieceAt(0, start)];
    this.line = {
      text: '',
      pieces,
      start: pieces[0].start,
      isDirective,
      isOpenAcc,
      isIncluded: this.inclusion !== undefined,
    };
  }

  private append(text: string, start: number): void {
    const line = this.line!;
    const at = line.text.length;
    line.pieces[at === 0 ? 0 : line.pieces.length] = this.pieceAt(at, start);
    line.text += text;
  }

  private pieceAt(at: number, start: number): Piece {
    return { at, start: this.inclusion?.start ?? start, end: this.inclusion?.end };
  }

  private withoutComment(code: string): string {
    if (!this.quote && !/['"!]/.test(code)) return code;
    for (let at = 0; at < code.length; at++) {
      const character = code[at];
      if (this.quote) this.quote = character === this.quote ? '' : this.quote;
      else if (character === '!') return code.slice(0, at);
      else if (character === "'" || character === '"') this.quote = character;
    }
    return code;
  }
}
