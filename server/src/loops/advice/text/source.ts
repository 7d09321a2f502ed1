import type { LoopLanguage, LoopOptions } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { formOf } from '../../languages/fortran/source/read';
import type { SourceFile } from '../../languages/front-end';
import { LineMap } from '../../line-map';
import { refuse } from '../refusal';
import { cEditor } from './c';
import type { Editor } from './editor';
import { type Edit, insertion } from './edits';
import { fortranEditor } from './fortran';

const EDITORS: Partial<Record<LoopLanguage, (source: Source) => Editor>> = {
  c: cEditor,
  cpp: cEditor,
  fortran: fortranEditor,
};

/** A file's text, and the conventions that an edit to it keeps. */
export class Source {
  readonly text: string;
  readonly language: LoopLanguage;
  readonly lines: LineMap;
  readonly isFixedForm: boolean;
  private readonly knownEditor: Editor | undefined;
  /** As after `-std=`, if the build says. */
  readonly standard?: string;
  private readonly defines: string[];
  private knownMacros?: string;

  constructor(
    { path, language, text }: SourceFile,
    options: LoopOptions,
    private readonly headers = (): string[] => [],
  ) {
    this.text = text;
    this.language = language;
    this.lines = new LineMap(text);
    this.standard = options.standard;
    this.defines = options.defines ?? [];
    this.isFixedForm = language === 'fortran' && (options.fortranForm ?? formOf(path, text)) === 'fixed';
    this.knownEditor = EDITORS[language]?.(this);
  }

  /** Whether code can be written in its language. Comments can in all. */
  get isEditable(): boolean {
    return this.knownEditor !== undefined;
  }

  get editor(): Editor {
    return this.knownEditor ?? refuse('Code is edited only in C, C++ and Fortran.');
  }

  /** Every definition of a macro, in the file, its headers and the build. */
  get macros(): string {
    const definitionsIn = (text: string): string[] => text.match(/^[ \t\uFEFF]*#[ \t]*define(?:.*\\\r?\n)*.*/gm) ?? [];
    return (this.knownMacros ??= [...this.defines, ...[this.text, ...this.headers()].flatMap(definitionsIn)].join(
      '\n',
    ));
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

  /** Puts whole lines before an offset, and breaks its line there if anything stands before it. */
  linesBefore(offset: number, lines: string[]): Edit {
    const lineEnd = this.lineEndAt(offset);
    const block = lines.map((line) => line + lineEnd).join('');
    const { start } = this.lineAround(offset);
    const before = this.textBefore(offset).trimEnd();
    if (before === '') return insertion(start, block);
    return { start: start + before.length, end: offset, text: lineEnd + block + this.indentAt(offset) };
  }

  /** Whether a name needs no brackets in a sum or a product, as a macro for `n + 1` would. */
  isAtom(name: string): boolean {
    const { text, defines } = this;
    if (defines.some((define) => define.split('=')[0] === name)) return false;
    const [line, ...others] = text.match(new RegExp(String.raw`^[ \t]*#.*\b${name}\b.*`, 'gm')) ?? [];
    if (line === undefined) return !/^[ \t]*#[ \t]*include/m.test(text);
    const number = new RegExp(String.raw`define\s+${name}\s+(?:\d\w*|\([^()]*\))\s*(?:$|//|/\*.*\*/\s*$)`);
    return number.test(line) && !others.some((other) => new RegExp(String.raw`(?:def\w*|if)\W+${name}\b`).test(other));
  }

  isSameName(first: string, second: string): boolean {
    return this.editor.ignoresCase ? first.toLowerCase() === second.toLowerCase() : first === second;
  }

  /** Matches a name as a whole word that is not a member or qualified; `then` is a pattern that must follow. */
  word(name: string, then = ''): RegExp {
    const escaped = name.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
    const { memberMark, ignoresCase } = this.editor;
    return new RegExp(
      String.raw`(?<![\p{L}\p{N}_$]|${memberMark})${escaped}(?![\p{L}\p{N}_$])${then}`,
      ignoresCase ? 'iu' : 'u',
    );
  }
}
