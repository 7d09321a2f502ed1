import type { Span } from '../../../ir';
import { LIMITS, Unreadable } from '../limits';
import { afterName, findOutside, matchAt } from './classify';
import type { Cursor, Name } from './cursor';

/** An expression as written. Only the declarations can tell whether `f(i)` is an element or a call. */
export type Node =
  | { kind: 'integer'; value: bigint; suffix?: string }
  | { kind: 'constant'; base: 'real' | 'character'; text: string; suffix?: string }
  | { kind: 'logical'; value: boolean }
  | Designator
  | { kind: 'unary'; operator: string; operand: Node }
  | { kind: 'binary'; operator: string; left: Node; right: Node }
  | { kind: 'parentheses'; inner: Node }
  | { kind: 'conditional'; test: Node; then: Node; otherwise: Node }
  | { kind: 'complex' | 'array'; items: Node[] }
  | { kind: 'implied-do'; items: Node[]; control: Control }
  | Range
  /** A `*`, or the `*10` of an alternate return. */
  | { kind: 'star'; label?: string };

export interface Designator {
  kind: 'designator';
  parts: Part[];
}

export interface Range {
  kind: 'range';
  first?: Node;
  last?: Node;
  step?: Node;
}

/** What stands between two `%`. Spans run from the start of the designator, and count from the start of the file. */
export interface Part extends Name {
  lists: Argument[][];
  isCoindexed: boolean;
  nameSpan: Span;
  span: Span;
}

export interface Argument {
  keyword?: string;
  node: Node;
}

export interface Control {
  index: Designator;
  first: Node;
  last: Node;
  step?: Node;
}

const OPERATOR = /\*\*|\/\/(?!\))|[=/<>]=|[-+*<>]|\/(?!\))|\.(?!true\.|false\.)[a-z]+\./y;
const UNARY = /[-+]|\.(?!true\.|false\.)[a-z]+\./y;
const NUMBER = /(\d+(?:\.(?![a-z]+\.)\d*)?|\.\d+)([edq][-+]?\d+)?(?:_(\w+))?/y;
const LOGICAL = /\.(true|false)\.(?:_\w+)?/y;
const STRING = /(?:([bozx])|\w+_)?'(\d+)'/y;
const RADIX: Record<string, string> = { b: '0b', o: '0o', z: '0x', x: '0x' };

const SYNONYMS = new Map(
  Object.entries({
    '.eq.': '==',
    '.ne.': '/=',
    '.lt.': '<',
    '.le.': '<=',
    '.gt.': '>',
    '.ge.': '>=',
    '.xor.': '.neqv.',
  }),
);

export const operatorNamed = (written: string): string => SYNONYMS.get(written) ?? written;

/** From the loosest to the tightest. Operators of the user's own are looser still when binary, and tighter when unary. */
const LEVELS = ['.eqv. .neqv.', '.or.', '.and.', '.not.', '== /= < <= > >=', '//', '+ -', '* /', '**'];
const PRECEDENCE = new Map(LEVELS.flatMap((level, at) => level.split(' ').map((operator) => [operator, at + 1])));

/** Nesting counts for more than a chain of operators, as it takes more of the stack. */
const NESTING_COST = Math.floor(LIMITS.expressionDepth / LIMITS.nesting);

export function checkDepth(depth: number): void {
  if (depth <= LIMITS.expressionDepth) return;
  const { nesting, expressionDepth } = LIMITS;
  throw new Unreadable(`nests more than ${nesting} deep, or chains more than ${expressionDepth} operators`, 'limit');
}

export function parseExpression(cursor: Cursor, depth = 0, loosest = 0): Node {
  checkDepth(depth);
  let left = parseOperand(cursor, depth + NESTING_COST, loosest);
  for (let match; (match = matchAt(OPERATOR, cursor.text, cursor.at));) {
    const operator = operatorNamed(match[0]);
    const precedence = PRECEDENCE.get(operator) ?? 0;
    if (precedence < loosest) break;
    cursor.at += match[0].length;
    const right = parseExpression(cursor, ++depth, operator === '**' ? precedence : precedence + 1);
    left = { kind: 'binary', operator, left, right };
  }
  return left;
}

function parseOperand(cursor: Cursor, depth: number, loosest: number): Node {
  const operator = cursor.match(UNARY)?.[0];
  if (!operator) return parsePrimary(cursor, depth);
  const precedence = PRECEDENCE.get(operator) ?? LEVELS.length;
  return { kind: 'unary', operator, operand: parseExpression(cursor, depth, Math.max(loosest, precedence + 1)) };
}

function parsePrimary(cursor: Cursor, depth: number): Node {
  const string = cursor.match(STRING);
  if (string) return parseString(cursor, string[1], cursor.statement.strings[Number(string[2])]);
  if (afterName(cursor.text, cursor.at) > cursor.at) return parseDesignator(cursor, depth);
  const number = cursor.match(NUMBER);
  if (number) {
    const [text, digits, exponent, suffix] = number;
    if (exponent || digits.includes('.')) return { kind: 'constant', base: 'real', text, suffix };
    return { kind: 'integer', value: BigInt(digits), suffix };
  }
  const logical = cursor.match(LOGICAL);
  if (logical) return { kind: 'logical', value: logical[1] === 'true' };
  if (cursor.accept('(/')) return parseConstructor(cursor, '/)', depth);
  if (cursor.accept('[')) return parseConstructor(cursor, ']', depth);
  if (!cursor.accept('(')) cursor.fail('an expression');
  return parseParentheses(cursor, depth);
}

function parseString(cursor: Cursor, radix: string | undefined, contents: string): Node {
  const digits = RADIX[radix ?? ''] + contents;
  if (/^0(?:b[01]+|o[0-7]+|x[\da-f]+)$/i.test(digits)) return { kind: 'integer', value: BigInt(digits) };
  const constant: Node = { kind: 'constant', base: 'character', text: `'${contents}'` };
  if (!cursor.sees('(')) return constant;
  // A substring of a constant is a function of its ends.
  const ends = parseArguments(cursor).flatMap(({ node }) => (node.kind === 'range' ? [node.first, node.last] : []));
  return ends.reduce<Node>((left, right) => (right ? { kind: 'binary', operator: '//', left, right } : left), constant);
}

function parseConstructor(cursor: Cursor, closer: string, depth: number): Node {
  const colon = findOutside(':,)]', cursor.text, cursor.at);
  if (cursor.text.startsWith('::', colon)) cursor.at = colon + 2;
  const items = cursor.sees(closer) ? [] : cursor.list(() => parseExpression(cursor, depth));
  cursor.expect(closer);
  return { kind: 'array', items };
}

const seesKeyword = ({ text, at }: Cursor, end = afterName(text, at)): boolean =>
  end > at && text[end] === '=' && text[end + 1] !== '=';

/** `a > b ? a : b`, which only stands in parentheses. */
function parseConditional(cursor: Cursor, depth: number): Node {
  const test = parseExpression(cursor, depth);
  if (!cursor.accept('?')) return test;
  const then = parseExpression(cursor, depth);
  cursor.expect(':');
  return { kind: 'conditional', test, then, otherwise: parseConditional(cursor, depth + NESTING_COST) };
}

function parseParentheses(cursor: Cursor, depth: number): Node {
  const items = [parseConditional(cursor, depth)];
  while (cursor.accept(',')) {
    if (seesKeyword(cursor)) {
      const control = parseControl(cursor, ',', depth);
      cursor.expect(')');
      return { kind: 'implied-do', items, control };
    }
    items.push(parseExpression(cursor, depth));
  }
  cursor.expect(')');
  return items.length === 1 ? { kind: 'parentheses', inner: items[0] } : { kind: 'complex', items };
}

/** `i = 1, n, 2`, or `i = 1:n:2`. */
export function parseControl(cursor: Cursor, separator: ',' | ':', depth = 0): Control {
  const index = parseDesignator(cursor, depth);
  cursor.expect('=');
  const first = parseExpression(cursor, depth);
  cursor.expect(separator);
  const last = parseExpression(cursor, depth);
  return { index, first, last, step: cursor.accept(separator) ? parseExpression(cursor, depth) : undefined };
}

/** The `(i = 1:n, j = 1:m, mask)` of DO CONCURRENT and FORALL. */
export function parseConcurrentHeader(cursor: Cursor): { controls: Control[]; mask?: Node } {
  cursor.expect('(');
  cursor.match(/integer(?:\([^:]*\)|\*\d+)?::/y);
  const controls = [parseControl(cursor, ':')];
  let mask: Node | undefined;
  while (!mask && cursor.accept(',')) {
    checkDepth(controls.length * NESTING_COST);
    if (seesKeyword(cursor)) controls.push(parseControl(cursor, ':'));
    else mask = parseExpression(cursor);
  }
  cursor.expect(')');
  return { controls, mask };
}

export function parseDesignator(cursor: Cursor, depth = 0): Designator {
  const start = cursor.at;
  const parts: Part[] = [];
  do {
    checkDepth(depth + parts.length * NESTING_COST);
    const { name, spelling } = cursor.name();
    const nameSpan = cursor.spanFrom(start);
    const part: Part = { name, spelling, lists: [], isCoindexed: false, nameSpan, span: nameSpan };
    while (cursor.sees('(') || cursor.sees('[')) {
      if (cursor.sees('(')) part.lists.push(parseArguments(cursor, depth));
      else part.isCoindexed = cursor.brackets() !== undefined;
      part.span = cursor.spanFrom(start);
    }
    parts.push(part);
  } while (cursor.accept('%'));
  return { kind: 'designator', parts };
}

export function parseArguments(cursor: Cursor, depth = 0): Argument[] {
  return cursor.parenthesised(() => parseArgument(cursor, depth));
}

export function parseArgument(cursor: Cursor, depth = 0): Argument {
  const keyword = seesKeyword(cursor) ? cursor.name().name : undefined;
  if (keyword) cursor.expect('=');
  return { keyword, node: parseRange(cursor, depth) };
}

/** An expression, a range of them, or a `*`. */
export function parseRange(cursor: Cursor, depth = 0): Node {
  const end = (): Node | undefined => {
    if (':,)'.includes(cursor.text[cursor.at])) return undefined;
    if (!cursor.accept('*') && !cursor.accept('&')) return parseExpression(cursor, depth);
    return { kind: 'star', label: /\d/.test(cursor.text[cursor.at] ?? '') ? cursor.label() : undefined };
  };
  cursor.match(/%(?:val|ref|loc)(?=\()/y);
  const first = end();
  if (!cursor.accept(':')) return first ?? cursor.fail('an expression');
  const last = end();
  return { kind: 'range', first, last, step: cursor.accept(':') ? end() : undefined };
}

export function parseCondition(cursor: Cursor): Node {
  cursor.expect('(');
  const condition = parseExpression(cursor);
  cursor.expect(')');
  return condition;
}

/** The part, if the node is a name and no more. */
export function plainName(node: Node | undefined): Part | undefined {
  const isPlain = node?.kind === 'designator' && node.parts.length === 1 && node.parts[0].lists.length === 0;
  return isPlain ? node.parts[0] : undefined;
}
