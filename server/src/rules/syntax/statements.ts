import { refuse, refuseName } from '../problems';
import { parseBinding, parseExpression, parseNames, parsePostfixed, parseType } from './expressions';
import { DECLARATION_KEYWORDS, STATEMENT_KEYWORDS } from './lexer';
import type { Reader } from './reader';
import type { StatementSyntax } from './tree';

/** After one of these, a word such as `start` is a variable. */
const AFTER_VARIABLE = [':=', '[', '.', '->', '='];
const MISSING = new Map(
  Object.entries({
    while: "There is no 'while', so that every step ends. Use 'for j in S', or wait with 'enter when' or a guard.",
    return: "There is no 'return'. Put the rest of the handler in an 'else'.",
    else: "This 'else' follows no 'if'.",
    var: "Declare a site's variables outside the handlers. For a value within one step, write 'let'.",
  }),
);

export function parseBlock(reader: Reader): StatementSyntax[] {
  const seesDeclaration = (): boolean => {
    const [first, second] = [reader.peek(), reader.peek(1)];
    if (first.text === 'enter') return second.text === 'when';
    const isKeyword = first.text !== 'var' && (DECLARATION_KEYWORDS as readonly string[]).includes(first.text);
    return isKeyword && second.kind === 'word' && second.line === first.line;
  };
  return reader.block(() => parseStatement(reader), seesDeclaration);
}

/** A procedure may be called `start` or `remove`. Its call is the name and any brackets, with nothing after them. */
function seesCall(reader: Reader): boolean {
  if (!reader.procedures.has(reader.peek().text)) return false;
  let ahead = 1;
  for (let depth = 0; reader.peek(ahead).kind !== 'end' && (depth > 0 || (ahead === 1 && reader.sees('(', 1))); ahead++)
    depth += Number(reader.sees('(', ahead)) - Number(reader.sees(')', ahead));
  return reader.sees(';', ahead) || reader.sees('}', ahead) || reader.peek(ahead).line > reader.peek(ahead - 1).line;
}

function parseStatement(reader: Reader): StatementSyntax {
  const first = reader.peek();
  const isVariable = AFTER_VARIABLE.includes(reader.peek(1).text) && first.text !== 'if';
  const isName = isVariable || seesCall(reader);
  const keyword = STATEMENT_KEYWORDS.find((word) => !isName && reader.accept(word));
  const span = (): StatementSyntax['span'] => reader.spanFrom(first);
  switch (keyword) {
    case 'if': {
      const condition = parseExpression(reader);
      if (reader.sees('then'))
        refuse(reader.peek(), 'syntax', "Put the statements in braces: 'if C { … } else { … }'.");
      const then = parseBlock(reader);
      if (!reader.accept('else')) return { kind: 'if', condition, then, otherwise: [], span: span() };
      const otherwise = reader.sees('if') ? [reader.nested(() => parseStatement(reader))] : parseBlock(reader);
      return { kind: 'if', condition, then, otherwise, span: span() };
    }
    case 'for':
      return { kind: 'for', binding: parseBinding(reader), body: parseBlock(reader), span: span() };
    case 'let': {
      const names = parseNames(reader);
      const type = reader.accept(':') ? parseType(reader) : null;
      if (!reader.accept(':=')) reader.expect('=');
      return { kind: 'let', names, type, value: parseExpression(reader), span: span() };
    }
    case 'choose': {
      const name = reader.name('a name');
      reader.expect('in');
      return { kind: 'choose', name, candidates: parseExpression(reader), span: span() };
    }
    case 'send': {
      const message = reader.name("a message's name");
      const operands = reader.bracketed(() => parseExpression(reader));
      reader.expect('to');
      return { kind: 'send', message, operands, to: parseExpression(reader), span: span() };
    }
    case 'enter':
      return { kind: 'enter', span: span() };
    case 'add':
    case 'remove':
    case 'append': {
      const value = parseExpression(reader);
      reader.expect(keyword === 'remove' ? 'from' : 'to');
      return { kind: keyword, value, target: parsePostfixed(reader), span: span() };
    }
    case 'reset':
      if (!reader.continues) reader.fail('a variable');
      return { kind: 'reset', target: parsePostfixed(reader), span: span() };
    case 'cancel':
      return { kind: 'cancel', name: reader.name('a timer'), span: span() };
    case 'start': {
      const name = reader.name('a timer');
      const duration = reader.continues && reader.accept('after') ? reader.duration() : null;
      return { kind: 'start', name, duration, span: span() };
    }
    default:
      return parseAssignmentOrCall(reader);
  }
}

function parseAssignmentOrCall(reader: Reader): StatementSyntax {
  const first = reader.peek();
  if (MISSING.has(first.text) && !reader.sees(':=', 1)) refuse(first, 'syntax', MISSING.get(first.text)!);
  if (first.kind !== 'word')
    refuse(
      first,
      'syntax',
      `A statement cannot start with '${first.text.slice(0, 40)}'.${first.text === '/' ? " A comment starts with '#'." : ''}`,
    );
  const target = parsePostfixed(reader);
  if (reader.accept(':='))
    return { kind: 'assign', target, value: parseExpression(reader), span: reader.spanFrom(first) };
  if (reader.accept('->'))
    return { kind: 'edge', from: target, to: parseExpression(reader), span: reader.spanFrom(first) };
  if (reader.sees('=')) refuse(reader.peek(), 'syntax', "'=' compares. To give a variable a value, write ':='.");
  if (target.kind === 'call') return target;
  if (
    target.kind !== 'name' ||
    (reader.continues && reader.peek().kind === 'symbol' && !reader.sees(';') && !reader.sees('}'))
  )
    reader.fail("':='");
  if (reader.continues && reader.peek().kind === 'word')
    refuseName(first, `There is no statement '${first.text}'.`, STATEMENT_KEYWORDS);
  return { kind: 'call', name: target.name, operands: [], span: target.span };
}
