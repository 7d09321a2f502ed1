import type { SourceStatement } from '../source/statement';

/** Each kind of statement, with how it starts once blanks are gone. The first match wins. */
const KEYWORDS = {
  type: 'integer|real|double(?:precision|complex)|complex|logical|character|byte|(?:type|class)(?=\\()',
  do: 'do',
  if: 'if(?=\\()',
  elseif: 'elseif(?=\\()',
  elsewhere: 'elsewhere',
  else: 'else',
  call: 'call',
  goto: 'goto',
  cycle: 'cycle',
  exit: 'exit',
  return: 'return',
  stop: 'stop|errorstop|failimage',
  io: 'read|write|print|open|close|inquire|rewind|backspace|endfile|flush|wait|pause',
  enddo: 'enddo',
  endif: 'endif',
  endselect: 'endselect',
  endwhere: 'endwhere',
  endforall: 'endforall',
  endassociate: 'endassociate',
  endblock: 'endblock',
  endgroup: 'end(?:interface|type|enum)',
  coarray: 'sync(?:all|images|memory|team)|(?:end)?critical|(?:un)?lock|event(?:post|wait)|(?:form|change|end)team',
  end: 'end(?:program|subroutine|function|(?:sub)?module|procedure|$)',
  continue: 'continue$',
  select: 'select(?:case|type|rank)',
  case: 'case|(?:type|class)is(?=\\()|class(?=default)|rank(?=\\(|default)',
  where: 'where(?=\\()',
  forall: 'forall(?=\\()',
  associate: 'associate(?=\\()',
  block: 'block$',
  allocate: 'allocate(?=\\()',
  release: '(?:deallocate|nullify)(?=\\()',
  assign: 'assign(?=\\d)',
  entry: 'entry',
  format: 'format(?=\\()',
  contains: 'contains$',
  interface: '(?:abstract)?interface',
  definition: 'type',
  enum: 'enum(?=,)',
  use: 'use',
  import: 'import',
  include: "include(?=')",
  implicit: 'implicit',
  parameter: 'parameter(?=\\()',
  common: 'common',
  equivalence: 'equivalence(?=\\()',
  data: 'data',
  namelist: 'namelist',
  procedure: 'procedure',
  attribute:
    'dimension|codimension|allocatable|pointer|target|save|external|intrinsic|optional|value|volatile|asynchronous|' +
    'contiguous|protected|public|private|automatic|static|intent(?=\\()|bind(?=\\()',
};

export type Kind = keyof typeof KEYWORDS | 'assignment' | 'directive' | 'other';

const KINDS = Object.keys(KEYWORDS) as Kind[];
const KEYWORD = new RegExp(`(${Object.values(KEYWORDS).join(')|(')})`, 'y');
const NAME = /[a-z_$][\w$]*/y;
const CONSTRUCT_NAME = /([a-z][\w$]*):(?=[a-z])/y;
const DO_INDEX = /do\d*[a-z][\w$]*=/y;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The end of the name at `at`, or `at` if there is none. */
export function afterName(text: string, at: number): number {
  NAME.lastIndex = at;
  return NAME.test(text) ? NAME.lastIndex : at;
}

/** The first of `wanted` from `at` on that is outside brackets, or the length of the text. */
export function findOutside(wanted: string, text: string, at: number): number {
  for (let depth = 0; at < text.length; at++) {
    const character = text[at];
    if (depth === 0 && wanted.includes(character)) break;
    if (character === '(' || character === '[') depth++;
    else if (character === ')' || character === ']') depth--;
  }
  return at;
}

export const afterBrackets = (text: string, open: number): number => findOutside(')]', text, open + 1) + 1;

/** Finds what kind of statement starts at `start`. No word is reserved, so an assignment is looked for first. */
export function classify(statement: SourceStatement, start: number): void {
  const { text } = statement;
  const named = matchAt(CONSTRUCT_NAME, text, start);
  if (named) statement.name = named[1];
  const at = (statement.start = statement.rest = start + (named?.[0].length ?? 0));
  if (isAssignment(statement, at)) return void (statement.kind = 'assignment');
  const isCounted = statement.form === 'fixed' && matchAt(DO_INDEX, text, at);
  const keyword = isCounted ? null : matchAt(KEYWORD, text, at);
  statement.kind = isCounted ? 'do' : keyword ? KINDS[keyword.indexOf(keyword[0], 1) - 1] : 'other';
  statement.rest += isCounted ? 2 : (keyword?.[0].length ?? 0);
}

function isAssignment(statement: SourceStatement, start: number): boolean {
  const { text } = statement;
  const nameEnd = afterName(text, start);
  let at = nameEnd;
  while (at > start && at < text.length) {
    if (text[at] === '(' || text[at] === '[') at = afterBrackets(text, at);
    else if (text[at] === '%') at = afterName(text, at + 1);
    else break;
  }
  if (at === start || text[at] !== '=') return false;
  for (let inside = start + 1; inside < nameEnd; inside++) if (statement.isWordStart(inside)) return false;
  // `DO 10 I = 1, 5` is a loop, and `DO 10 I = 1.5` sets DO10I.
  return !text.startsWith('do', start) || findOutside(',', text, at) === text.length;
}
