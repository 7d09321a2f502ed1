import type { Span, Type } from '../../../ir';
import { refuse } from '../../refusal';
import { type DirectiveStyle, type DirectiveSyntax, PREFERRED_WIDTH } from '../editor';
import { type Edit, insertion } from '../edits';
import type { Source } from '../source';

const FIXED_WIDTH = 72;
const FREE_WIDTH = 132;
const MAX_INDENT = 48;
const COMMENT = /^(?:\s*(?:[!#]|$)|[c*](?![\w(]*\s*=))/i;
const COMPILER_HINT = /^\s*[!c*](?:(?:dir|dec|gcc|pgi|ibm)[$*]|ocl\s|\$cuf)/i;

const ORDERED = { '+': '+', '*': '*', min: 'min', max: 'max' };
const OPERATORS: Partial<Record<Type['kind'], Record<string, string>>> = {
  boolean: { '&&': '.and.', '&': '.and.', '||': '.or.', '|': '.or.', '^': '.neqv.' },
  integer: { ...ORDERED, '&': 'iand', '|': 'ior', '^': 'ieor' },
  real: ORDERED,
};

export class FortranDirectives implements DirectiveSyntax {
  readonly sentinel = '!$omp';
  readonly loopWord = 'do';
  readonly allowsEmptyLines = false;
  readonly elementReduction = 'whole array';
  readonly hasClasses = false;
  readonly takesLinearPointers = false;
  readonly shortCircuits = false;
  readonly atomicForm = /^@=(?:@[-+*.].+|.+[+*.]@|(?:max|min|iand|ior|ieor)\((?:@,.+|.+,@)\))$/;
  readonly hasColumns: boolean;
  readonly lineLimit: number;
  private readonly usesOpenAcc: boolean;

  constructor(private readonly source: Source) {
    this.hasColumns = source.isFixedForm;
    this.lineLimit = source.isFixedForm ? FIXED_WIDTH : FREE_WIDTH;
    this.usesOpenAcc = /^[ \t]*[!c*]\$acc\b/im.test(source.text);
  }

  /** Names keep their case, as one may be a macro. */
  inCaseOf(model: string, phrase: string): string {
    if (/[a-z]/.test(model)) return phrase;
    return phrase.replace(/^[a-z !$]+$|^reduction\([^:]*|^[a-z]+/, (words) => words.toUpperCase());
  }

  styleOf(indent: string, sentinel: string): DirectiveStyle {
    if (this.hasColumns) return { opening: sentinel, continuation: `${sentinel}&`, mark: '', width: FIXED_WIDTH };
    const opening = indent.slice(0, MAX_INDENT) + sentinel;
    return { opening, continuation: `${opening}&`, mark: ' &', width: PREFERRED_WIDTH };
  }

  endOfCode(directive: Span): number {
    const line = this.source.lineAround(directive.end);
    const text = this.source.slice(line).slice(0, this.lineLimit);
    return line.start + /^\s*\S[^!]*/.exec(text)![0].trimEnd().length;
  }

  placeAbove(_: number, offset: number, lines: string[]): Edit {
    const { source } = this;
    const before = source.textBefore(offset);
    if (/^\s*\d/.test(before)) refuse('It has a label, and a jump to that would enter the construct.');
    if (!/^\s*(?:\w+\s*:\s*)?$/.test(before) || (this.hasColumns && /^ {5}\S/.test(before)))
      refuse('It does not start its line.');
    const { start } = source.lineAround(offset);
    for (let at = start; at > 1; at = source.lineAround(at - 1).start) {
      const text = source.slice(source.lineAround(at - 1));
      if (COMPILER_HINT.test(text)) refuse('Another directive governs it.');
      if (COMMENT.test(text) && (this.hasColumns || !/^[c*]/i.test(text))) continue;
      if (/&\s*(?:!.*)?$/.test(text)) refuse('It does not start its line.');
      break;
    }
    return insertion(start, lines.map((line) => line + source.lineEndAt(offset)).join(''));
  }

  checkFunction(span: Span): void {
    if (this.usesOpenAcc) refuse('The file uses OpenACC, whose regions and routines cannot hold OpenMP.');
    if (/\$omp\s+declare\s+simd/i.test(this.source.slice(span))) refuse('The function is compiled for SIMD lanes.');
  }

  reductionOperator(operator: string, type: Type): string | undefined {
    return OPERATORS[type.kind]?.[operator];
  }

  /** The standard leaves `max` of a NaN to the compiler, so no program can rely on it. */
  skipsNaN(): boolean {
    return true;
  }

  /** A derived type may have allocatable parts. */
  copyNeedsOriginal(hasMembers: boolean): boolean {
    return hasMembers;
  }

  isAllocatable(name: string, routine: Span): boolean {
    const statements = this.source
      .slice(routine)
      .replace(/!.*/g, '')
      .replace(/&\s*/g, '')
      .split(/[\r\n;]/);
    const word = this.source.word(name);
    const declared = (text: string): string => text.replace(/^.*::/, '').replace(/\([^()]*\)/g, '');
    return statements.some((text) => /\ballocatable\b/i.test(text) && word.test(declared(text)));
  }

  makeStatic(name: string, offset: number): Edit {
    const { source } = this;
    const line = source.lineAround(offset);
    if (/^[^!]*;/.test(source.text.slice(offset, line.end))) refuse('A statement follows on its line.');
    const margin = this.hasColumns ? ' '.repeat(6) : source.indentAt(offset);
    return insertion(line.end, `${source.lineEndAt(offset)}${margin}${this.inCaseOf(name, 'save')} ${name}`);
  }

  takesAtomic(): boolean {
    return true;
  }
}
