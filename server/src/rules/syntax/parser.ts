// Always returns a tree. A declaration or a statement that fails costs only itself.
import { RULE_LIMITS } from '../limits';
import { attempt, problemAt, refuse, refuseName } from '../problems';
import type { RuleSpan, Source } from '../problems';
import { formatCount } from '../words';
import { parseExpression, parseType } from './expressions';
import { DECLARATION_KEYWORDS, endOfBlock, tokenize } from './lexer';
import { Reader } from './reader';
import { parseBlock } from './statements';
import { EVENTS } from './tree';
import type { AlgorithmSyntax, DeclarationSyntax, ParameterSyntax } from './tree';

/** Reads the block whose word `algorithm` is at offset `start`, on line `line`. */
export function parseAlgorithm(source: Source, start: number, line: number): AlgorithmSyntax {
  const span = { source, start, end: endOfBlock(source.text, start), line };
  const keyword = { ...span, end: start + 'algorithm'.length };
  const syntax: AlgorithmSyntax = {
    name: { text: '', span: keyword },
    base: null,
    declarations: [],
    span,
    tokens: [],
    problems: [],
  };
  if (span.end - start > RULE_LIMITS.characters) {
    const message = `An algorithm has at most ${formatCount(RULE_LIMITS.characters)} characters.`;
    return { ...syntax, problems: [problemAt(keyword, 'limit', message)] };
  }
  const tokens = tokenize(source, start, span.end, line);
  const reader = new Reader(tokens);
  attempt(reader.problems, () => {
    reader.next().keyword = true;
    syntax.name = reader.hyphenatedName("the algorithm's name");
    syntax.base = reader.accept('extends') ? reader.hyphenatedName('the name of the algorithm to extend') : null;
    syntax.declarations = parseDeclarations(reader);
  });
  return { ...syntax, tokens, problems: reader.problems.slice(0, RULE_LIMITS.problems) };
}

function parseDeclarations(reader: Reader): DeclarationSyntax[] {
  return reader.block(
    () => parseDeclaration(reader),
    () => false,
  );
}

function parseParameters(reader: Reader): ParameterSyntax[] {
  return reader.bracketed(() => {
    const name = reader.name("a parameter's name");
    if (!reader.accept(':')) reader.fail(`':' and a type, as in '${name.text}: site',`);
    return { name, type: parseType(reader) };
  });
}

function parseDeclaration(reader: Reader): DeclarationSyntax {
  const first = reader.peek();
  const span = (): RuleSpan => reader.spanFrom(first);
  const keyword = DECLARATION_KEYWORDS.find((word) => reader.accept(word));
  switch (keyword) {
    case 'var':
    case 'const':
      return parseVariable(reader, first, keyword === 'var' ? 'plain' : 'const');
    case 'ghost':
      if (reader.accept('on')) return parseHandler(reader, first, true);
      return reader.accept('var') ? parseVariable(reader, first, 'ghost') : reader.fail("'var' or 'on'");
    case 'on':
      return parseHandler(reader, first, false);
    case 'enum': {
      const name = reader.name("the enum's name");
      reader.expect('{');
      if (reader.sees('}')) reader.fail("a member's name");
      return { kind: 'enum', name, members: reader.listUntil('}', () => reader.name("a member's name")), span: span() };
    }
    case 'message':
      return {
        kind: 'message',
        name: reader.name("the message's name"),
        parameters: parseParameters(reader),
        span: span(),
      };
    case 'timer': {
      const name = reader.name("the timer's name");
      return { kind: 'timer', name, duration: reader.accept('after') ? reader.duration() : null, span: span() };
    }
    case 'token': {
      for (const word of ['held', 'when']) reader.expect(word);
      const held = parseExpression(reader);
      for (const word of [',', 'carried', 'by']) reader.expect(word);
      const carriers = [reader.name("a message's name")];
      while (reader.accept(',')) carriers.push(reader.name("a message's name"));
      return { kind: 'token', held, carriers, span: span() };
    }
    case 'enter':
      reader.expect('when');
      return { kind: 'enter', condition: parseExpression(reader), span: span() };
    case 'procedure': {
      const name = reader.name("the procedure's name");
      return { kind: 'procedure', name, parameters: parseParameters(reader), body: parseBlock(reader), span: span() };
    }
    case 'relation':
      return { kind: 'relation', name: reader.name("the relation's name"), body: parseBlock(reader), span: span() };
    case 'invariant':
    case 'property':
      return parseProperty(reader, first, keyword === 'property');
    case 'mutation': {
      const name = reader.hyphenatedName("the mutation's name");
      return { kind: 'mutation', name, declarations: parseDeclarations(reader), span: span() };
    }
    default:
      return refuseName(
        first,
        `Expected a declaration such as 'var', 'message' or 'on', but found '${first.text.slice(0, 40)}'.`,
        DECLARATION_KEYWORDS,
      );
  }
}

function parseVariable(reader: Reader, first: RuleSpan, role: 'plain' | 'ghost' | 'const'): DeclarationSyntax {
  const name = reader.name("the variable's name");
  if (!reader.accept(':')) reader.fail("':' and a type");
  const type = parseType(reader);
  if (!reader.accept('=') && !reader.accept(':=')) reader.fail("'=' and a first value");
  return { kind: 'var', name, role, type, initial: parseExpression(reader), span: reader.spanFrom(first) };
}

function parseHandler(reader: Reader, first: RuleSpan, ghost: boolean): DeclarationSyntax {
  const word = reader.peek();
  const event = EVENTS.find((event) => reader.accept(event)) ?? 'receive';
  const name =
    event === 'receive' || event === 'timeout'
      ? reader.name(event === 'timeout' ? "a timer's name" : "'request', 'release' or a message's name")
      : { text: event, span: reader.spanFrom(word) };
  const parameters =
    event === 'receive'
      ? reader.bracketed(() => {
          const parameter = reader.name("a parameter's name");
          if (reader.sees(':'))
            refuse(reader.peek(), 'syntax', "Leave the type out here: the 'message' declaration gives it.");
          return parameter;
        })
      : event === 'suspect' || event === 'meet'
        ? [reader.name('a name for the other site')]
        : [];
  const from = event === 'receive' && reader.accept('from') ? reader.name('a name for the sender') : null;
  if (reader.sees('when') && (event !== 'receive' || ghost))
    refuse(reader.peek(), 'syntax', "Only a message's own handler can wait with 'when'. Use 'if' inside this one.");
  const guard = reader.accept('when') ? parseExpression(reader) : null;
  return {
    kind: 'handler',
    ghost,
    event,
    name,
    parameters,
    from,
    guard,
    body: parseBlock(reader),
    span: reader.spanFrom(first),
  };
}

function parseProperty(reader: Reader, first: RuleSpan, leads: boolean): DeclarationSyntax {
  const name = reader.hyphenatedName("the property's name");
  const label = reader.bracketed(() => reader.hyphenatedName('a label such as A7').text).join(', ') || null;
  const statement = reader.string();
  reader.expect(':');
  const condition = parseExpression(reader);
  if (leads && !reader.accept('leads')) reader.fail("'leads to' (what must always be true is an 'invariant')");
  if (leads) reader.expect('to');
  else if (reader.sees('leads'))
    refuse(reader.peek(), 'syntax', "For 'leads to', write 'property' in place of 'invariant'.");
  const goal = leads ? parseExpression(reader) : null;
  const complaint = !leads && reader.accept('else') ? (reader.string() ?? reader.fail('a text in quotes')) : null;
  return { kind: 'property', name, label, statement, condition, goal, complaint, span: reader.spanFrom(first) };
}
