// Where a directive can stand, as far as the text alone decides it.
import type { Span } from '../../ir';
import { type Token, tokenize } from '../../languages/preprocessor/tokens';
import { refuse } from '../refusal';
import { type Edit, insertion } from './edits';
import type { Source } from './source';

/** Pragmas that do not govern the next statement. */
const BYSTANDER = /^#\s*pragma\s+(?:(?:end)?(?:scop|region)|mark|message|warning|STDC|(?:GCC|clang)\s+diagnostic)\b/;
const STANDALONE = /^#\s*pragma\s+omp\s+(?:barrier|flush|taskwait|threadprivate)\b/;
const FORTRAN_COMMENT = /^(?:\s*(?:[!#]|$)|[c*](?![\w(]*\s*=))/i;
const FORTRAN_HINT = /^\s*[!c*](?:(?:dir|dec|gcc|pgi|ibm)[$*]|ocl\s|\$cuf)/i;

/** The edit that puts directive lines before the statement at `offset`, which is in the function that starts at `origin`. */
export function placeAbove(source: Source, origin: number, offset: number, lines: string[]): Edit {
  const lineEnd = source.lineEndAt(offset);
  const block = lines.map((line) => line + lineEnd).join('');
  const { start } = source.lineAround(offset);
  const before = source.textBefore(offset);
  if (source.isFortran) checkFortranPlace(source, offset);
  else checkCPlace(source, origin, offset);
  if (source.isFortran || before.trim() === '') return insertion(start, block);
  return { start: start + before.trimEnd().length, end: offset, text: lineEnd + block + source.indentAt(offset) };
}

function checkFortranPlace(source: Source, offset: number): void {
  const before = source.textBefore(offset);
  if (/^\s*\d/.test(before)) refuse('It has a label, and a jump to that would enter the construct.');
  if (!/^\s*(?:\w+\s*:\s*)?$/.test(before) || (source.isFixedForm && /^ {5}\S/.test(before)))
    refuse('It does not start its line.');
  for (let at = source.lineAround(offset).start; at > 1;) {
    const line = source.lineAround(at - 1);
    const text = source.slice(line);
    if (FORTRAN_HINT.test(text)) refuse('Another directive governs it.');
    if (!FORTRAN_COMMENT.test(text) || (!source.isFixedForm && /^[c*]/i.test(text))) {
      if (/&\s*(?:!.*)?$/.test(text)) refuse('It does not start its line.');
      return;
    }
    at = line.start;
  }
}

function checkCPlace(source: Source, origin: number, offset: number): void {
  const text = source.text.slice(origin, offset);
  if (/\\[ \t]*\r?\n[ \t]*$/.test(text.slice(-200))) refuse('A backslash joins it to the line above.');
  const code: Token[] = [];
  let pragmas: Span[] = [];
  let isInDirective = false;
  for (const token of tokenize(text)) {
    if (token.indent >= 0) isInDirective = token.text === '#';
    if (!isInDirective) {
      code.push(token);
      pragmas = [];
    } else if (token.indent >= 0) pragmas.push({ start: token.start, end: token.end });
    else pragmas.at(-1)!.end = token.end;
  }
  const governs = (line: string): boolean =>
    /^#\s*pragma\b/.test(line) && !BYSTANDER.test(line) && !STANDALONE.test(line);
  if (pragmas.some(({ start, end }) => governs(text.slice(start, end)))) refuse('Another pragma governs it.');
  if (!endsStatement(code))
    refuse('A macro or an attribute stands before it, and may be a directive in another build.');
}

/** Whether a statement can start after these tokens. */
function endsStatement(code: Token[]): boolean {
  const last = code.at(-1)?.text ?? '';
  if (last !== ')') return /^(?:[;{}:]|else|do)$/.test(last);
  let depth = 0;
  const opener = code.findLastIndex(({ text }) => (depth += Number(text === ')') - Number(text === '(')) === 0);
  return /^(?:if|for|while|switch|constexpr)$/.test(code[opener - 1]?.text ?? '');
}
