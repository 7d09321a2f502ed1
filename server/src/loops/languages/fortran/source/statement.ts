import type { Span } from '../../../ir';
import { classify, type Kind } from '../syntax/classify';
import type { Unit } from '../syntax/units';
import { type Form, type Line, pieceAt, spanIn } from './lines';

/** One statement without its blanks, which mean nothing in fixed form and are never needed in free form. */
export class SourceStatement {
  kind: Kind = 'other';
  label?: string;
  /** The name of the construct that it opens. */
  name?: string;
  /** Where its keyword starts and ends in `text`. */
  start = 0;
  rest = 0;
  /** For an INTERFACE, TYPE or ENUM statement: what stands between it and its END. */
  members?: SourceStatement[];
  procedures?: Unit[];

  constructor(
    readonly line: Line,
    readonly form: Form,
    /** `text` in the case that it was written in. */
    readonly spelling: string,
    /** The index in the line of each character of `text`. */
    private readonly indices: number[],
    readonly strings: string[],
    /** In lower case. A string stands as its position in `strings`, as in `'0'`, so that brackets can be matched. */
    readonly text = spelling.toLowerCase(),
  ) {}

  get span(): Span {
    return this.spanOf(0, this.text.length);
  }

  /** What follows the keyword. */
  get tail(): string {
    return this.text.slice(this.rest);
  }

  get isFirstOnLine(): boolean {
    return this.line.text.search(/\S/) === this.indices[0];
  }

  get isFromMacro(): boolean {
    return pieceAt(this.line, this.indices[this.start]).end !== undefined;
  }

  spanOf(from: number, to: number): Span {
    const last = this.indices.length - 1;
    return spanIn(this.line, this.indices[Math.min(from, last)], this.indices[Math.min(Math.max(from, to - 1), last)]);
  }

  /** Whether free form ends a word before this character. */
  isWordStart(at: number): boolean {
    return this.form === 'free' && this.indices[at] > this.indices[at - 1] + 1;
  }

  /** The statement that a logical IF, WHERE or FORALL governs. */
  from(start: number): SourceStatement {
    const action = new SourceStatement(this.line, this.form, this.spelling, this.indices, this.strings, this.text);
    classify(action, start);
    return action;
  }

  /** The same statement, on another line of the same text. */
  on(line: Line): SourceStatement {
    const copy = new SourceStatement(line, this.form, this.spelling, this.indices, this.strings, this.text);
    copy.kind = this.kind;
    copy.label = this.label;
    copy.name = this.name;
    copy.start = this.start;
    copy.rest = this.rest;
    return copy;
  }
}

/** Splits each text once: most lines outlast an edit, and many are alike. */
export class LineSplitter {
  private readonly known = new Map<string, SourceStatement[]>();
  private form?: Form;
  private lines = 0;

  /** Starts a new version of the file, and forgets all if most of what is known is out of use. */
  begin(form: Form): void {
    if (form !== this.form || this.known.size > 2 * this.lines) this.known.clear();
    this.form = form;
    this.lines = 0;
  }

  split(line: Line, statements: SourceStatement[]): void {
    if (line.isDirective) return splitLine(line, this.form!, statements);
    this.lines++;
    let models = this.known.get(line.text);
    if (!models) {
      // A copy, as a slice would keep this version of the whole file alive.
      const text = ` ${line.text}`.slice(1);
      this.known.set(text, (models = []));
      splitLine({ text, pieces: [], start: 0, isDirective: false, isIncluded: false }, this.form!, models);
    }
    for (const model of models) statements.push(model.on(line));
  }
}

function splitLine(line: Line, form: Form, statements: SourceStatement[]): void {
  const { text } = line;
  if (line.isDirective) {
    const directive = compact(line, form, 0, text.length).statement;
    directive.kind = 'directive';
    // OpenACC's other directives only move data.
    const isRead = line.isOpenAcc
      ? /^(?:end)?(?:parallel|kernels|serial|loop|atomic|wait)/.test(directive.text)
      : directive.text !== '';
    if (isRead) statements.push(directive);
    return;
  }
  for (let at = 0; at < text.length;) {
    const { statement, end } = compact(line, form, at, text.length);
    at = end + 1;
    if (statement.text === '') continue;
    const label = /^\d{1,5}/.exec(statement.text)?.[0];
    if (label) statement.label = String(Number(label));
    classify(statement, label?.length ?? 0);
    statements.push(statement);
    // A FORMAT may hold any character.
    if (statement.kind === 'format' && form === 'fixed') return;
  }
}

/** Reads from `from` to the first `;` or comment, or to `to`. */
export function compact(line: Line, form: Form, from: number, to: number): { statement: SourceStatement; end: number } {
  const { text } = line;
  const indices: number[] = [];
  const strings: string[] = [];
  let spelling = '';
  let run = from;
  let at = from;
  const addString = (contents: string, last: number): void => {
    const placeholder = `'${strings.push(contents) - 1}'`;
    spelling += text.slice(run, at) + placeholder;
    for (let count = 1; count < placeholder.length; count++) indices.push(at);
    indices.push((at = last));
    run = at + 1;
  };
  for (; at < to; at++) {
    const code = text.charCodeAt(at);
    if (code === 59 || code === 33) break;
    const count = form === 'fixed' && code >= 49 && code <= 57 ? hollerithAt(text, at) : undefined;
    const close = code === 39 || code === 34 ? closingQuote(text, at) : -1;
    if (count) {
      const start = at + count.length + 1;
      addString(text.slice(start, start + Number(count)), Math.min(start + Number(count), to) - 1);
    } else if (close > 0) addString(text.slice(at + 1, close), close);
    else if (code > 32 && code < 127 && code !== 39) indices.push(at);
    else {
      const isBlank = code <= 32 || code === 0xa0 || code === 0xfeff;
      if (run < at) spelling += text.slice(run, at);
      run = at + 1;
      if (isBlank) continue;
      spelling += '?';
      indices.push(at);
    }
  }
  spelling += text.slice(run, at);
  return { statement: new SourceStatement(line, form, spelling, indices, strings), end: text[at] === ';' ? at : to };
}

function closingQuote(text: string, open: number): number {
  let close = text.indexOf(text[open], open + 1);
  while (close > 0 && text[close + 1] === text[open]) close = text.indexOf(text[open], close + 2);
  return close;
}

/** The count of a constant such as `5HHELLO`. After `*` it is one only in DATA: elsewhere see `REAL*8 H`. */
const HOLLERITH = /(?=\d{1,3}h)(?<=[(,/=.] {0,60}|\/ *\d+ *\* *)\d+/iy;

function hollerithAt(text: string, at: number): string | undefined {
  HOLLERITH.lastIndex = at;
  return HOLLERITH.exec(text)?.[0];
}
