// Writing a directive, and changing one, in the file's own style.
import type { Clause, Span } from '../../ir';
import { refuse } from '../refusal';
import type { DirectiveStyle } from './editor';
import { deletion, type Edit, insertion } from './edits';
import type { Source } from './source';

const WRITTEN_DIRECTIVE = /^([ \t]*)(#[ \t]*pragma[ \t]+omp|[!c*]\$omp)\b/im;

/** Adds phrases to a line, and starts new lines as needed: between phrases if possible, else at a blank. */
function fill(line: string, phrases: string[], { continuation, mark, width }: DirectiveStyle, limit: number): string[] {
  const lines = [line];
  const fits = (start: string, text: string, room = width): boolean => `${start} ${text}${mark}`.length <= room;
  for (const word of phrases.flatMap((phrase) => (fits(continuation, phrase) ? phrase : phrase.split(' ')))) {
    if (!fits(continuation, word, limit)) refuse(`\`${word}\` is too long for a line.`);
    if (fits(lines.at(-1)!, word)) lines[lines.length - 1] += ` ${word}`;
    else lines.push(`${continuation} ${word}`);
  }
  return lines;
}

/** The lines of a new directive for the statement at `statement`. */
export function directiveLines(source: Source, statement: Span, phrases: string[]): string[] {
  const { directives } = source.editor;
  const inCase = (phrase: string): string => directives.inCaseOf(source.slice(statement), phrase);
  const written = WRITTEN_DIRECTIVE.exec(source.text);
  const indent = written?.[1] === '' ? '' : source.indentAt(statement.start);
  const style = directives.styleOf(indent, inCase(directives.sentinel));
  const lines = fill(style.opening, phrases.map(inCase), style, directives.lineLimit);
  return lines.map((line, at) => (at < lines.length - 1 ? line + style.mark : line));
}

/** Adds clauses at the end of a directive, before any comment. */
export function appendClauses(source: Source, directive: Span, clauses: string[]): Edit[] {
  const written = WRITTEN_DIRECTIVE.exec(source.slice(source.lineAround(directive.start)));
  if (!written) refuse('The directive is made by a macro.');
  const [, indent, sentinel] = written;
  const { directives } = source.editor;
  const end = directives.endOfCode(directive);
  const line = source.lineAround(end);
  const style = directives.styleOf(indent, sentinel);
  const head = source.text.slice(line.start, end);
  const phrases = clauses.map((clause) => directives.inCaseOf(sentinel, clause));
  // What follows may be a sequence number in columns 73 to 80, which must stay there.
  const isFull = directives.hasColumns && line.end - line.start > directives.lineLimit;
  const [first, ...rest] = fill(isFull ? source.slice(line) : head, phrases, style, directives.lineLimit);
  const lineEnd = source.lineEndAt(end);
  if (isFull) return [insertion(line.end, ['', ...rest].join(lineEnd))];
  if (rest.length > 0 && first.length + style.mark.length > directives.lineLimit)
    refuse("The directive's last line is full.");
  return [insertion(end, [first.slice(head.length), ...rest].join(style.mark + lineEnd))];
}

/** Takes names out of a clause's list, and the clause itself if that leaves it empty. `span` is the clause's. */
export function removeNames(source: Source, { name, words }: Clause, span: Span, names: string[]): Edit[] {
  const text = source.slice(span);
  if (!source.isSameName(text.slice(0, name.length), name) || /\/[*/]|!(?!\$)/.test(text))
    refuse(`The \`${name}\` clause is made by a macro, or holds a comment.`);
  const listed = names.filter((wanted) => words.some((word) => source.isSameName(word, wanted)));
  if (listed.length < names.length) refuse(`The \`${name}\` clause does not list the variable by its name.`);
  if (listed.length === words.length) return [removeClause(source, span)];
  const listStart = Math.max(text.indexOf('('), text.indexOf(':')) + 1;
  const list = listed.reduce((kept, word) => withoutName(source, kept, word), text.slice(listStart));
  return [{ start: span.start + listStart, end: span.end, text: list }];
}

/** Its comma must be on the same line, so that no line of the directive is left empty. */
function withoutName(source: Source, list: string, name: string): string {
  const leading = source.word(name, '[ \\t]*,[ \\t]*');
  const trailing = new RegExp(`[ \\t]*,[ \\t]*${leading.source.replace('[ \\t]*,[ \\t]*', '')}`, leading.flags);
  const shorter = list.replace(trailing.test(list) ? trailing : leading, '');
  if (shorter === list || /\$omp[\s&]*$/im.test(shorter)) refuse(`\`${name}\` has a line of the directive to itself.`);
  return shorter;
}

/** Removes a clause with the blank or comma before it; one that starts a continuation line goes with what follows it. */
export function removeClause(source: Source, { start, end }: Span): Edit {
  const before = source.textBefore(start);
  const after = source.text.slice(end, source.lineAround(end).end);
  const { hasColumns, lineLimit, allowsEmptyLines } = source.editor.directives;
  if (hasColumns && before.length + end - start + after.length > lineLimit)
    refuse('Text past column 72 would move into the directive.');
  if (!/^\s*(?:[!c*]\$omp(?:\S|\s*&)?)?\s*$/i.test(before))
    return deletion(start - /[ \t]*,?[ \t]*$/.exec(before)![0].length, end);
  const gap = /^[ \t]*,?[ \t]*/.exec(after)![0];
  if (!allowsEmptyLines && !/^\w/.test(after.slice(gap.length)))
    refuse('The clause has a line of the directive to itself.');
  return deletion(start, end + gap.length);
}
