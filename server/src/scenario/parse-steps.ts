// What sites do: the lines of a `steps` or `state` block, and the actions after `at`.
import { closest } from '../rules';
import { errorAt } from './problems';
import type { Action, Fact, Fault, MessagePattern, Name, Span, Step } from './syntax';
import type { TokenReader } from './token-reader';
import { isStatementKeyword } from './vocabulary';

const FAULTS = ['crash', 'recover', 'cut', 'join'] as const;
const VERBS = ['requests', 'releases', 'suspects', 'times'];
const STEP_ENDS = [';', '}'];

/** A site may be named like a keyword, so the verb after it decides. */
function seesSiteActing(reader: TokenReader, ahead = 0): boolean {
  // These two verbs need more words, so in `crash suspects` the second word is a site.
  const after = reader.peek(ahead + 2);
  const isBare = after.kind === 'newline' || [...STEP_ENDS, '-'].includes(after.text);
  const verbs = isBare && FAULTS.some((fault) => reader.sees(fault, ahead)) ? ['requests', 'releases'] : VERBS;
  return verbs.some((verb) => reader.sees(verb, ahead + 1));
}

function parseFault(reader: TokenReader): Fault | undefined {
  const kind = FAULTS.find((word) => reader.accept(word));
  if (kind === 'crash' || kind === 'recover') return { kind, site: reader.site() };
  return kind && { kind, link: reader.link() };
}

/** Blames the verb after a site, as in `Rose rquests`, and otherwise the first word, as in `crsh Rose`. */
function failOnAction(reader: TokenReader, keywords: string[], verbs: string[]): never {
  const [first, second] = [reader.peek(), reader.peek(1)];
  const isSite = first.kind === 'number' || reader.siteWords.has(first.text) || closest(second.text, verbs);
  if (!isSite && first.text.length > 2 && second.kind !== 'newline')
    reader.fail(`a site that ${verbs.join(' or ')}, or one of ${keywords.join(', ')}`, keywords);
  reader.site();
  return reader.fail(verbs.map((verb) => `'${verb}'`).join(' or '), verbs);
}

export function parseAction(reader: TokenReader): Action {
  if (seesSiteActing(reader)) {
    const site = reader.site();
    if (reader.accept('suspects')) return { kind: 'suspect', link: [site, reader.site()] };
    reader.expect('requests');
    return { kind: 'request', site, hold: reader.accept('for') ? reader.distribution() : null };
  }
  if (reader.accept('lose')) {
    reader.expect('next');
    return { kind: 'lose', message: reader.name('a message such as Token') };
  }
  return parseFault(reader) ?? failOnAction(reader, [...FAULTS, 'lose'], ['requests']);
}

function parseMessagePattern(reader: TokenReader): MessagePattern {
  const message = reader.name('a message such as Request(B)');
  const parameters = reader.accept('(') ? reader.list(() => reader.value()) : [];
  if (parameters.length > 0) reader.expect(')');
  let from = reader.accept('from') ? reader.site() : null;
  reader.expect('to');
  const to = reader.site();
  from ??= reader.accept('from') ? reader.site() : null;
  return { message, parameters, from, to };
}

function parseStep(reader: TokenReader): Step {
  const first = reader.peek();
  const ending = (): { via: Name[]; span: Span } => ({
    via: reader.accept('via') ? reader.list(() => reader.site()) : [],
    span: reader.spanFrom(first),
  });
  // In `crash times`, the second word is a site.
  if (seesSiteActing(reader) && !(reader.siteWords.has(reader.peek(1).text) && !reader.siteWords.has(first.text))) {
    const site = reader.site();
    const verb = reader.expect(...VERBS);
    if (verb === 'suspects') return { kind: 'suspect', link: [site, reader.site()], ...ending() };
    if (verb !== 'times') return { kind: verb === 'requests' ? 'request' : 'release', site, ...ending() };
    reader.expect('out');
    return { kind: 'timeout', site, timer: reader.name("a timer's name"), ...ending() };
  }
  const kind = (['deliver', 'lose'] as const).find((word) => reader.accept(word));
  if (kind) return { kind, ...parseMessagePattern(reader), ...ending() };
  if (reader.accept('cycle')) return { kind: 'cycle', via: [], span: reader.spanFrom(first) };
  const fault =
    parseFault(reader) ?? failOnAction(reader, ['deliver', 'lose', 'cycle', ...FAULTS], ['requests', 'releases']);
  return { ...fault, ...ending() };
}

function parseFact(reader: TokenReader): Fact {
  const first = reader.peek();
  if (!reader.sees('.', 1)) return { kind: 'message', ...parseMessagePattern(reader), span: reader.spanFrom(first) };
  const site = reader.site();
  reader.expect('.');
  const variable = reader.name("a variable's name");
  reader.expect('=');
  return { kind: 'value', site, variable, value: reader.value(), span: reader.spanFrom(first) };
}

/** How many line breaks come before the next word. */
function blankTokens(reader: TokenReader): number {
  let ahead = 0;
  while (reader.peek(ahead).kind === 'newline' && reader.peek(ahead).text !== '') ahead++;
  return ahead;
}

/** The block lacks its brace if the file ends, or a statement follows. */
function blockIsOver(reader: TokenReader): boolean {
  const ahead = blankTokens(reader);
  const { kind, text } = reader.peek(ahead);
  if (reader.finished || text === '' || kind === 'raw' || kind === 'rules') return true;
  // In a `state` block, `Token from A to B` is a message.
  if (['.', '(', 'from'].some((word) => reader.sees(word, ahead + 1))) return false;
  const siteActs = seesSiteActing(reader, ahead);
  // `check requests` is a step of a site named check, and `check requests 2` a statement.
  return isStatementKeyword(text) && (!siteActs || /^(\d|unbounded)/i.test(reader.peek(ahead + 2).text));
}

export const parseStepsBlock = (reader: TokenReader): Step[] => parseBlock(reader, parseStep);
export const parseStateBlock = (reader: TokenReader): Fact[] => parseBlock(reader, parseFact);

function parseBlock<Item>(reader: TokenReader, parseItem: (reader: TokenReader) => Item): Item[] {
  if (reader.sees('{', blankTokens(reader))) reader.skipBlankLines();
  const brace = reader.peek();
  reader.expect('{');
  const items: Item[] = [];
  while (!blockIsOver(reader)) {
    reader.skipBlankLines();
    if (reader.accept('}')) return items;
    if (reader.accept(';')) continue;
    reader.recovering(() => {
      const item = parseItem(reader);
      if (reader.peek().kind !== 'newline' && !STEP_ENDS.includes(reader.peek().text))
        reader.fail('the end of the step');
      items.push(item);
    }, STEP_ENDS);
  }
  reader.problems.push(errorAt(brace, 'syntax', "This block has no closing '}'."));
  return items;
}
