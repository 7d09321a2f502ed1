// Fortran's statements, as runs of lines.
import type { Span } from '../../../ir';
import { refuse } from '../../refusal';
import type { Source } from '../source';

/** A statement with its continuation lines. */
export interface LogicalLine extends Span {
  label?: string;
  /** In lower case, without blanks, comments or continuation marks. */
  text: string;
}

const FIXED_WIDTH = 72;

export const isComment = (line: string, isFixedForm: boolean): boolean =>
  isFixedForm ? /^(?:[c*!]|\s*$|(?! {5}!)\s*!)/i.test(line) : /^\s*(?:!|$)/.test(line);

/** The code of a line, and the comment after it. */
export function withComment(line: string): [string, string] {
  const [code] = /^(?:'[^']*'|"[^"]*"|[^!])*/.exec(line)!;
  return [code, line.slice(code.length)];
}

/** Those that start within the whole lines of `span`. It refuses lines that could not be moved. */
export function logicalLines(source: Source, span: Span): LogicalLine[] {
  const { isFixedForm, lines } = source;
  const found: LogicalLine[] = [];
  let isContinued = false;
  for (let number = lines.lineAt(span.start); number <= lines.lineAt(span.end); number++) {
    const extent = source.lineAround(lines.startOf(number));
    const line = source.slice(extent);
    if (/^\s*#|^\s*[!c*](?:\w*\$|ocl\s)/i.test(line) && (isComment(line, isFixedForm) || /^\s*#/.test(line)))
      refuse('It holds a directive or a preprocessor line.');
    if (isComment(line, isFixedForm)) continue;
    const [code] = withComment(line);
    if (/[;'"]/.test(code) || (isFixedForm && (code.trimEnd().length > FIXED_WIDTH || line.slice(0, 6).includes('\t'))))
      refuse('It holds a line that cannot be moved: one with `;`, a string, a tab or a sequence number.');
    const continues = isFixedForm ? /^ {5}[^ 0]/.test(code) : isContinued;
    const [, label, rest] = isFixedForm
      ? [code, code.slice(0, 5).replace(/ /g, ''), code.slice(6)]
      : (continues ? /^()(.*)$/ : /^\s*(\d*)(.*)$/).exec(code)!;
    const text = rest.replace(/[\s&]/g, '').toLowerCase();
    isContinued = /&\s*$/.test(code);
    const last = found.at(-1);
    if (continues && last) Object.assign(last, { end: extent.end, text: last.text + text });
    else found.push({ ...extent, text, label: label ? String(Number(label)) : undefined });
  }
  return found;
}

const NAME = String.raw`(?:\w+:)?`;
const DO = new RegExp(String.raw`^${NAME}do(\d*),?(?:$|while\(|concurrent\(|\w+=[^,]*(?:\(.*\))?[^,]*,)`);
const OPENER = new RegExp(
  String.raw`^${NAME}(?:if\(.*\)then|select(?:case|type|rank)\(.*\)|associate\(.*\)|block|critical)$`,
);
const CLOSER = /^end(?:do|if|select|associate|block|critical|where|forall)\w*$/;

/** The items of a list, split at the commas that stand in no brackets. */
export function itemsOf(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number('(['.includes(character)) - Number(')]'.includes(character));
    if (depth === 0 && character === ',') items.push('');
    else items[items.length - 1] += character;
  }
  return items;
}

/** What closes the construct that the line opens: a label, or `end`. */
function closerFor({ text }: LogicalLine): string | undefined {
  const loop = DO.exec(text);
  // `dot = f(a, b)` is an assignment.
  if (
    loop &&
    (!text.includes('=') || /^(?:\w+:)?do\d*,?(?:while|concurrent)\(.*\)$/.test(text) || itemsOf(text).length > 1)
  )
    return loop[1] ? String(Number(loop[1])) : 'end';
  const masked = /^(?:\w+:)?(?:where|forall)(\(.*\))$/.exec(text);
  const isMaskAlone = masked && itemsOf(masked[1].replace(/\)/g, '),')).length === 2;
  return OPENER.test(text) || isMaskAlone ? 'end' : undefined;
}

/** Joins the lines of each construct. */
export function outermostStatements(lines: LogicalLine[]): Span[] {
  const statements: Span[] = [];
  const open: string[] = [];
  for (const line of lines) {
    if (open.length === 0) statements.push({ start: line.start, end: line.end });
    statements.at(-1)!.end = line.end;
    const closer = closerFor(line);
    if (closer) open.push(closer);
    else if (line.label !== undefined && open.at(-1) === line.label) while (open.at(-1) === line.label) open.pop();
    else if (CLOSER.test(line.text) && open.pop() !== 'end') refuse('Its statements cannot be told apart in the text.');
  }
  return open.length > 0 ? refuse('Its statements cannot be told apart in the text.') : statements;
}
