// What sites do: the lines of a `steps` block, and the actions after `at`.
import { errorAt } from './problems';
import type { Action, Fault, MessagePattern, Name, Step } from './syntax';
import type { TokenReader } from './token-reader';
import { closest, isStatementKeyword } from './vocabulary';

const FAULTS = ['crash', 'recover', 'cut', 'join'] as const;
const STEP_ENDS = [';', '}'];

/** A site may be named like a keyword, so the verb after it decides. */
const seesSiteActing = (reader: TokenReader): boolean => reader.sees('requests', 1) || reader.sees('releases', 1);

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
  const parameters = reader.accept('(') ? reader.list(() => reader.site()) : [];
  if (parameters.length > 0) reader.expect(')');
  let from = reader.accept('from') ? reader.site() : null;
  reader.expect('to');
  const to = reader.site();
  from ??= reader.accept('from') ? reader.site() : null;
  return { message, parameters, from, to };
}

function parseStep(reader: TokenReader): Step {
  const first = reader.peek();
  const via = (): Name | null => (reader.accept('via') ? reader.site() : null);
  if (seesSiteActing(reader)) {
    const site = reader.site();
    return reader.expect('requests', 'releases') === 'requests'
      ? { kind: 'request', site, via: via(), span: reader.spanFrom(first) }
      : { kind: 'release', site, span: reader.spanFrom(first) };
  }
  if (reader.accept('deliver'))
    return { kind: 'deliver', ...parseMessagePattern(reader), via: via(), span: reader.spanFrom(first) };
  if (reader.accept('lose')) return { kind: 'lose', ...parseMessagePattern(reader), span: reader.spanFrom(first) };
  if (reader.accept('cycle')) return { kind: 'cycle', span: reader.spanFrom(first) };
  const fault =
    parseFault(reader) ?? failOnAction(reader, ['deliver', 'lose', 'cycle', ...FAULTS], ['requests', 'releases']);
  return { ...fault, span: reader.spanFrom(first) };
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
  if (reader.finished || text === '' || kind === 'raw') return true;
  const siteActs = reader.sees('requests', ahead + 1) || reader.sees('releases', ahead + 1);
  // `check requests` is a step of a site named check, and `check requests 2` a statement.
  return isStatementKeyword(text) && (!siteActs || /^(\d|unbounded)/i.test(reader.peek(ahead + 2).text));
}

export function parseStepsBlock(reader: TokenReader): Step[] {
  if (reader.sees('{', blankTokens(reader))) reader.skipBlankLines();
  const brace = reader.peek();
  reader.expect('{');
  const steps: Step[] = [];
  while (!blockIsOver(reader)) {
    reader.skipBlankLines();
    if (reader.accept('}')) return steps;
    if (reader.accept(';')) continue;
    reader.recovering(() => {
      const step = parseStep(reader);
      if (reader.peek().kind !== 'newline' && !STEP_ENDS.includes(reader.peek().text))
        reader.fail('the end of the step');
      steps.push(step);
    }, STEP_ENDS);
  }
  reader.problems.push(errorAt(brace, 'syntax', "This block has no closing '}'."));
  return steps;
}
