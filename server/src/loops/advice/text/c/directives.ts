import type { Span, Type } from '../../../ir';
import { type Token, tokenize } from '../../../languages/preprocessor/tokens';
import { refuse } from '../../refusal';
import { type DirectiveStyle, type DirectiveSyntax, PREFERRED_WIDTH } from '../editor';
import type { Edit } from '../edits';
import type { Source } from '../source';

/** Pragmas that do not govern the next statement. */
const BYSTANDER = /^#\s*pragma\s+(?:(?:end)?(?:scop|region)|mark|message|warning|STDC|(?:GCC|clang)\s+diagnostic)\b/;
const STANDALONE = /^#\s*pragma\s+omp\s+(?:barrier|flush|taskwait|threadprivate)\b/;
const OPENACC = /^[ \t]*#[ \t]*pragma[ \t]+acc\b|\b_Pragma\s*\(\s*"\s*acc\b/m;
/** How far above a function its `declare simd` is looked for. */
const LOOK_BACK = 300;

export class CDirectives implements DirectiveSyntax {
  readonly sentinel = '#pragma omp';
  readonly loopWord = 'for';
  readonly lineLimit = Infinity;
  readonly hasColumns = false;
  readonly allowsEmptyLines = true;
  readonly shortCircuits = true;
  readonly atomicForm = /^@=(?:@[-+*&|^].+|.+[+*&|^]@);$/;
  readonly hasClasses: boolean;
  readonly takesLinearPointers: boolean;
  readonly elementReduction: 'section' | 'reference';
  private readonly usesOpenAcc: boolean;

  constructor(private readonly source: Source) {
    this.hasClasses = source.language === 'cpp';
    this.takesLinearPointers = !this.hasClasses;
    // In C++ a subscript may be an operator of a class, which has no sections.
    this.elementReduction = this.hasClasses ? 'reference' : 'section';
    this.usesOpenAcc = OPENACC.test(source.text);
  }

  inCaseOf(_: string, phrase: string): string {
    return phrase;
  }

  styleOf(indent: string, sentinel: string): DirectiveStyle {
    return { opening: indent + sentinel, continuation: `${indent}   `, mark: ' \\', width: PREFERRED_WIDTH };
  }

  endOfCode(directive: Span): number {
    return directive.start + tokenize(this.source.slice(directive)).at(-1)!.end;
  }

  placeAbove(origin: number, offset: number, lines: string[]): Edit {
    const text = this.source.text.slice(origin, offset);
    if (/\\[ \t]*\r?\n[ \t]*$/.test(text.slice(-200))) refuse('A backslash joins it to the line above.');
    const { code, pragmas } = codeAndLastPragmas(text);
    if (pragmas.some(governs)) refuse('Another pragma governs it.');
    if (!endsStatement(code))
      refuse('A macro or an attribute stands before it, and may be a directive in another build.');
    return this.source.linesBefore(offset, lines);
  }

  checkFunction(span: Span): void {
    const { source } = this;
    if (this.usesOpenAcc) refuse('The file uses OpenACC, whose regions and routines cannot hold OpenMP.');
    const above = source.text.slice(Math.max(0, span.start - LOOK_BACK), span.start);
    if (/omp\s+declare\s+simd[^;{}]*$/.test(above)) refuse('The function is compiled for SIMD lanes.');
    const head = tokenize(source.textBefore(span.start).replace(/^.*[;}]/, '') + source.slice(span).split('{', 1)[0]);
    // Part of a name counts too, as in the macro `MY_CONSTEXPR`.
    if (head.some(({ text }) => /const(?:expr|eval|init)|^static_assert$/i.test(text)))
      refuse('The compiler may run `constexpr` code itself, so it cannot hold a directive.');
  }

  reductionOperator(operator: string): string {
    return operator;
  }

  skipsNaN(statement: string): boolean {
    return /\bfm(?:ax|in)[fl]?\s*\(/.test(statement);
  }

  /** `private` would run a default constructor, which leaves a container empty. */
  copyNeedsOriginal(): boolean {
    return this.hasClasses;
  }

  isAllocatable(): boolean {
    return false;
  }

  makeStatic(): Edit {
    return refuse('OpenMP does not move the arrays of C.');
  }

  takesAtomic(operator: string, type: Type): boolean {
    return '+*&|^'.includes(operator) && type.kind !== 'boolean';
  }
}

const governs = (line: string): boolean =>
  /^#\s*pragma\b/.test(line) && !BYSTANDER.test(line) && !STANDALONE.test(line);

/** The tokens outside preprocessor lines, and the preprocessor lines that follow the last of them. */
export function codeAndLastPragmas(text: string): { code: Token[]; pragmas: string[] } {
  const code: Token[] = [];
  let lines: Span[] = [];
  let isInDirective = false;
  for (const token of tokenize(text)) {
    if (token.indent >= 0) isInDirective = token.text === '#';
    if (!isInDirective) {
      code.push(token);
      lines = [];
    } else if (token.indent >= 0) lines.push({ start: token.start, end: token.end });
    else lines.at(-1)!.end = token.end;
  }
  return { code, pragmas: lines.map(({ start, end }) => text.slice(start, end)) };
}

/** Whether a statement can start after these tokens. */
function endsStatement(code: Token[]): boolean {
  const last = code.at(-1)?.text ?? '';
  if (last !== ')') return /^(?:[;{}:]|else|do)$/.test(last);
  let depth = 0;
  const opener = code.findLastIndex(({ text }) => (depth += Number(text === ')') - Number(text === '(')) === 0);
  return /^(?:if|for|while|switch|constexpr)$/.test(code[opener - 1]?.text ?? '');
}
