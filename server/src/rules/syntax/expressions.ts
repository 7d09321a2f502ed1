import { refuse } from '../problems';
import type { RuleSpan } from '../problems';
import { RESERVED_WORDS } from './lexer';
import type { Reader } from './reader';
import type { BindingSyntax, ExpressionSyntax, Name, Quantifier, TypeSyntax } from './tree';

const COMPARISONS = ['=', '!=', '<', '<=', '>', '>=', 'in', 'not in', 'subset'];
/** Loosest first. `not` binds just more loosely than a comparison. */
const LEVELS = [['implies'], ['or'], ['and'], COMPARISONS, ['+', '-'], ['*', '/', 'mod']];
const COMPARISON_LEVEL = LEVELS.indexOf(COMPARISONS);
const VALUE_WORDS = ['true', 'false', 'nil', 'self', 'thinking', 'hungry', 'eating'];

export function parseExpression(reader: Reader, level = 0): ExpressionSyntax {
  return reader.nested(() => {
    const first = reader.peek();
    let left = parsePrefixed(reader);
    for (let compared = false; ;) {
      const operator = reader.sees('not') && reader.sees('in', 1) ? 'not in' : reader.peek().text;
      const own = LEVELS.findIndex((operators) => operators.includes(operator));
      if (own < level || (operator === '/' && reader.sees('/', 1))) return left;
      if (compared && own === COMPARISON_LEVEL)
        refuse(reader.peek(), 'syntax', "Comparisons do not chain. Write 'a < b and b < c'.");
      compared = own === COMPARISON_LEVEL;
      for (const word of operator.split(' ')) reader.expect(word);
      reader.deepen();
      const right = parseExpression(reader, operator === 'implies' ? own : own + 1);
      left = { kind: 'binary', operator, left, right, span: reader.spanFrom(first) };
    }
  });
}

function parsePrefixed(reader: Reader): ExpressionSyntax {
  const first = reader.peek();
  if (reader.accept('not'))
    return { kind: 'not', operand: parseExpression(reader, COMPARISON_LEVEL), span: reader.spanFrom(first) };
  if (reader.accept('-'))
    return { kind: 'negate', operand: parseExpression(reader, LEVELS.length), span: reader.spanFrom(first) };
  if (reader.accept('if')) {
    const condition = parseExpression(reader);
    reader.expect('then');
    const then = parseExpression(reader);
    reader.expect('else');
    return { kind: 'if', condition, then, otherwise: parseExpression(reader), span: reader.spanFrom(first) };
  }
  const after = reader.peek(1);
  const bindsName =
    after.kind === 'word' && !RESERVED_WORDS.has(after.text) && after.line === first.line && after.text !== 'leads';
  const quantifier = (['all', 'some', 'count'] as const).find(
    (word) => (bindsName || seesPattern(reader, 1)) && reader.accept(word),
  );
  return quantifier ? parseQuantified(reader, quantifier, first) : parsePostfixed(reader);
}

/** `all i, j in S: C` is short for `all i in S: all j in S: C`. */
function parseQuantified(reader: Reader, quantifier: Quantifier, first: RuleSpan): ExpressionSyntax {
  const outer: Name[] = [];
  while (quantifier !== 'count' && reader.sees(',', 1)) {
    outer.push(reader.name('a name'));
    reader.expect(',');
    reader.deepen();
  }
  const binding = parseBinding(reader);
  if (binding.kind === 'members' && !reader.sees(':')) reader.fail("':' and a condition");
  if (binding.kind === 'flight' && outer.length > 0)
    refuse(outer[0].span, 'syntax', `Give each message in flight its own '${quantifier}'.`);
  const body = reader.accept(':') ? parseExpression(reader) : null;
  const span = reader.spanFrom(first);
  return outer.reduceRight<ExpressionSyntax>(
    (inner, name) => ({
      kind: 'quantifier',
      quantifier,
      binding: { ...binding, names: [name] } as BindingSyntax,
      body: inner,
      span,
    }),
    { kind: 'quantifier', quantifier, binding, body, span },
  );
}

/** Whether `(t, j) in` stands so far ahead. */
function seesPattern(reader: Reader, ahead: number): boolean {
  if (!reader.sees('(', ahead)) return false;
  let end = ahead + 2;
  while (reader.sees(',', end)) end += 2;
  return end > ahead + 2 && reader.sees(')', end) && reader.sees('in', end + 1);
}

/** `j`, or `(t, j)` for the parts of a tuple. */
export function parseNames(reader: Reader): Name[] {
  if (!reader.accept('(')) return [reader.name('a name')];
  if (reader.sees(')')) reader.fail('a name');
  return reader.listUntil(')', () => reader.name('a name'));
}

export function parseBinding(reader: Reader): BindingSyntax {
  const names = parseNames(reader);
  const [name] = names;
  if (names.length > 1 || (reader.sees('in') && !reader.sees('flight', 1))) {
    reader.expect('in');
    return { kind: 'members', names, collection: parseExpression(reader, COMPARISON_LEVEL + 1) };
  }
  const parameters = reader.bracketed(() => reader.name('a name'));
  const from = reader.accept('from') ? reader.name('a name for the sender') : null;
  const to = reader.accept('to') ? reader.name('a name for the receiver') : null;
  reader.expect('in');
  reader.expect('flight');
  return { kind: 'flight', message: name, parameters, from, to };
}

export function parsePostfixed(reader: Reader): ExpressionSyntax {
  const first = reader.peek();
  for (let value = parsePrimary(reader); ; reader.deepen()) {
    if (reader.sees('.') && reader.peek(1).kind === 'number')
      refuse(reader.peek(1), 'syntax', 'The parts of a tuple t are t[0], t[1] and so on.');
    if (reader.accept('.'))
      value = { kind: 'member', site: value, name: reader.word("a variable's name"), span: reader.spanFrom(first) };
    else if (reader.continues && reader.accept('[')) {
      const site = parseExpression(reader);
      reader.expect(']');
      value = { kind: 'index', map: value, site, span: reader.spanFrom(first) };
    } else return value;
  }
}

function parsePrimary(reader: Reader): ExpressionSyntax {
  const first = reader.peek();
  const itemsUntil = (close: string): ExpressionSyntax[] => reader.listUntil(close, () => parseExpression(reader));
  if (first.kind === 'number') return { kind: 'number', value: reader.integer(), span: reader.spanFrom(first) };
  if (reader.accept('[')) return { kind: 'queue', items: itemsUntil(']'), span: reader.spanFrom(first) };
  if (reader.accept('(')) {
    if (reader.sees(')')) reader.fail('a value');
    const items = itemsUntil(')');
    const span = reader.spanFrom(first);
    return items.length === 1 ? { kind: 'brackets', inner: items[0], span } : { kind: 'tuple', items, span };
  }
  if (reader.accept('{')) {
    if (!reader.sees('in', 1) && !seesPattern(reader, 0))
      return { kind: 'set', items: itemsUntil('}'), span: reader.spanFrom(first) };
    const binding = parseBinding(reader);
    reader.expect(':');
    const body = parseExpression(reader);
    reader.expect('}');
    return { kind: 'quantifier', quantifier: 'filter', binding, body, span: reader.spanFrom(first) };
  }
  const name = VALUE_WORDS.includes(first.text) ? reader.word('a value') : reader.name('a value');
  if (!reader.continues || !reader.accept('(')) return { kind: 'name', name, span: name.span };
  return { kind: 'call', name, operands: itemsUntil(')'), span: reader.spanFrom(first) };
}

export function parseType(reader: Reader): TypeSyntax {
  return reader.nested((): TypeSyntax => {
    const first = reader.peek();
    const bound = (): number => (reader.accept('-') ? 0 - reader.integer() : reader.integer());
    if (first.kind === 'number' || first.text === '-') {
      const low = bound();
      reader.expect('..');
      return { kind: 'range', low, high: bound(), span: reader.spanFrom(first) };
    }
    if (reader.accept('(')) {
      const items = reader.listUntil(')', () => parseType(reader));
      if (items.length === 0) refuse(reader.spanFrom(first), 'syntax', 'A tuple needs types, as in (counter, site).');
      return items.length === 1 ? items[0] : { kind: 'tuple', items, span: reader.spanFrom(first) };
    }
    const kind = (['set', 'queue', 'map'] as const).find((word) => reader.accept(word));
    if (!kind) {
      const name = reader.name('a type such as bool, counter or site');
      return { kind: 'named', name, optional: reader.accept('?'), span: reader.spanFrom(first) };
    }
    reader.expect('of');
    return { kind, item: parseType(reader), span: reader.spanFrom(first) };
  });
}
