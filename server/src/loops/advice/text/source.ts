import type { LoopLanguage, LoopOptions } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { formOf } from '../../languages/fortran/source/read';
import type { SourceFile } from '../../languages/front-end';
import { LineMap } from '../../line-map';

/** A file's text, and the conventions that an edit to it keeps. */
export class Source {
  readonly text: string;
  readonly language: LoopLanguage;
  readonly lines: LineMap;
  readonly isFortran: boolean;
  readonly isFixedForm: boolean;

  constructor({ path, language, text }: SourceFile, options: LoopOptions) {
    this.text = text;
    this.language = language;
    this.lines = new LineMap(text);
    this.isFortran = language === 'fortran';
    this.isFixedForm = this.isFortran && (options.fortranForm ?? formOf(path, text)) === 'fixed';
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The line around an offset, without its line end or a byte-order mark. */
  lineAround(offset: number): Span {
    const line = this.lines.lineAt(offset);
    const start = line === 1 && this.text.startsWith('\uFEFF') ? 1 : this.lines.startOf(line);
    const text = this.text.slice(start, this.lines.startOf(line + 1));
    return { start, end: start + text.replace(/[\r\n]+$/, '').length };
  }

  /** What stands on the line before an offset. */
  textBefore(offset: number): string {
    return this.text.slice(this.lineAround(offset).start, offset);
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.slice(this.lineAround(offset)))![0];
  }

  /** That of the line itself, as a file may mix them. */
  lineEndAt(offset: number): string {
    const { end } = this.lineAround(offset);
    return (/\r\n?|\n/.exec(this.text.slice(end, end + 2)) ?? /\r\n?|\n/.exec(this.text))?.[0] ?? '\n';
  }

  isSameName(first: string, second: string): boolean {
    return this.isFortran ? first.toLowerCase() === second.toLowerCase() : first === second;
  }

  /** Matches a name as a whole word that is not a member or qualified; `then` is a pattern that must follow. */
  word(name: string, then = ''): RegExp {
    const escaped = name.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
    const owner = this.isFortran ? '%' : String.raw`\.|->|::`;
    return new RegExp(
      String.raw`(?<![\p{L}\p{N}_$]|${owner})${escaped}(?![\p{L}\p{N}_$])${then}`,
      this.isFortran ? 'iu' : 'u',
    );
  }
}
