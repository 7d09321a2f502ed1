// A cursor over the tokens, with the small phrases that statements are made of.
import { listOf } from '../rules';
import { formatCount, SCENARIO_LIMITS } from './limits';
import { errorAt, ScenarioError, suggesting } from './problems';
import type { Distribution, Link, Name, Problem, Span, Token } from './syntax';

interface Quantity {
  description: string;
  /** What each unit is worth; '' is a bare number. */
  units: Map<string, number>;
}
const quantity = (description: string, units: Record<string, number>): Quantity => ({
  description,
  units: new Map(Object.entries(units)),
});
export const DURATION = quantity('a duration such as 5ms', {
  '': 1,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1e3,
  min: 6e4,
});
export const LENGTH = quantity('a length such as 175m', { '': 1, m: 1, km: 1e3 });
export const SPEED = quantity('a speed such as 5m/s', { '': 1, 'm/s': 1 });
export const RATE = quantity('a rate such as 50/s', { '/s': 1 });
export const NUMBER = quantity('a number', { '': 1 });
export const CHANCE = quantity('a percentage such as 1%', { '%': 0.01 });

const NUMERAL = /^[\d.]+(?:e[+-]?\d+)?/i;

export class TokenReader {
  readonly problems: Problem[] = [];
  /** Tokens that are part of the hyphenated name before them. */
  readonly absorbed = new Set<Token>();
  /** The words on the `sites` line, wherever that is. They tell a site from a misspelt keyword. */
  readonly siteWords: Set<string>;
  private readonly tokens: Token[];
  private readonly end: Token;
  private position = 0;

  constructor(
    private readonly text: string,
    tokens: Token[],
  ) {
    this.tokens = tokens.filter(({ kind }) => kind !== 'comment');
    const declaration = tokens.find((token, at) => /^sites$/i.test(token.text) && tokens[at - 1]?.line !== token.line);
    this.siteWords = new Set(tokens.filter(({ line }) => line === declaration?.line).map((token) => token.text));
    const last = tokens.at(-1);
    const line = (last?.line ?? 1) + (last?.text.match(/\r\n|\r|\n/g)?.length ?? 0);
    this.end = { kind: 'newline', text: '', start: text.length, end: text.length, line };
  }

  get finished(): boolean {
    return this.position >= this.tokens.length || this.problems.length >= SCENARIO_LIMITS.problems;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? this.end;
  }

  next(): Token {
    return this.tokens[this.position++] ?? this.end;
  }

  /** From the start of `first` to the end of the last token read. */
  spanFrom(first: Span): Span {
    return { start: first.start, end: this.peek(-1).end, line: first.line };
  }

  sees(text: string, ahead = 0): boolean {
    return this.peek(ahead).text.toLowerCase() === text;
  }

  accept(text: string): boolean {
    if (!this.sees(text)) return false;
    const token = this.next();
    if (token.kind === 'word') token.role = 'keyword';
    return true;
  }

  expect<Word extends string>(...words: readonly Word[]): Word {
    const found = words.find((word) => this.accept(word));
    return found ?? this.fail(listOf(words.map((word) => `'${word}'`)), words);
  }

  fail(expected: string, candidates: readonly string[] = []): never {
    const token = this.peek();
    if (token.kind === 'newline')
      throw new ScenarioError(errorAt(this.peek(-1), 'syntax', `Expected ${expected} after '${this.peek(-1).text}'.`));
    const problem = errorAt(token, 'syntax', `Expected ${expected}, not ${shown(token)}.${hintFor(token)}`);
    throw new ScenarioError(token.kind === 'word' ? suggesting(problem, token.text, candidates) : problem);
  }

  /** Runs `read`; if that fails, records why and skips to the end of the line, or to one of `stops`. */
  recovering(read: () => void, stops: string[] = []): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      this.problems.push(error.problem);
      while (this.peek().kind !== 'newline' && !stops.includes(this.peek().text)) this.next();
    }
  }

  skipBlankLines(): void {
    while (!this.finished && this.peek().kind === 'newline') this.next();
  }

  /** Items between commas. */
  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  site(): Name {
    const token = this.peek();
    if (token.kind !== 'word' && token.kind !== 'number') this.fail('a site');
    this.next().role = 'site';
    return { value: token.text.replace(/^"|"$/g, '').normalize(), span: this.spanFrom(token) };
  }

  /** A value of the rule language as written, such as `B`, `-3` or `{A, B}`. */
  value(): Name {
    const first = this.peek();
    for (let depth = 0; ; this.next()) {
      const token = this.peek();
      if (token.kind === 'newline' || token.text === ';' || (depth === 0 && /^[,)\]}]$/.test(token.text))) break;
      if (token.text === '"') this.fail('a value');
      token.inValue = true;
      depth += Number(/^[([{]$/.test(token.text)) - Number(/^[)\]}]$/.test(token.text));
      if (
        token.kind !== 'symbol' &&
        (token.kind === 'number' || this.siteWords.has(token.text) || token.text[0] === '"')
      )
        token.role = 'site';
    }
    if (this.peek() === first) this.fail('a value');
    const span = this.spanFrom(first);
    return { value: this.text.slice(span.start, span.end).normalize(), span };
  }

  link(): Link {
    const first = this.site();
    this.expect('-');
    return [first, this.site()];
  }

  /** A name such as `manet-1`, which becomes one token. */
  name(description: string): Name {
    const token = this.peek();
    if (token.kind !== 'word') this.fail(description);
    this.next().role = 'name';
    while (this.peek().start === token.end && /^[-\p{L}\p{N}\p{M}_]+$/u.test(this.peek().text)) {
      const part = this.next();
      this.absorbed.add(part);
      token.text += part.text;
      token.end = part.end;
    }
    return { value: token.text, span: this.spanFrom(token) };
  }

  integer(least: number, most: number): number {
    const token = this.peek();
    const value = Number(token.text);
    if (token.kind !== 'number' || !/^\d+(e\d+)?$/i.test(token.text)) this.fail('a whole number');
    if (value < least || value > most)
      this.refuse(token, `This must be from ${formatCount(least)} to ${formatCount(most)}.`);
    this.next();
    return value;
  }

  quantity({ description, units }: Quantity): number {
    const token = this.peek();
    if (token.kind !== 'number') this.fail(description);
    const numeral = NUMERAL.exec(token.text)![0];
    const unit = token.text.slice(numeral.length).toLowerCase() || this.detachedUnit(units);
    const scale = units.get(unit);
    if (scale === undefined) this.fail(description);
    this.next();
    if (unit !== '' && numeral === token.text)
      while (this.peek(-1).text.toLowerCase() !== unit.split('/').at(-1)) this.next();
    // 1.1s is 1100 ms, not 1100.0000000000002.
    const value = Number((Number(numeral) * scale).toPrecision(15));
    if (value > SCENARIO_LIMITS.quantity) this.refuse(token, `'${token.text.slice(0, 40)}' is too large.`);
    return value;
  }

  /** The unit of `5 ms` or `5 m/s`; but in `at 5 s requests`, s is a site. */
  private detachedUnit(units: Map<string, number>): string {
    const length = this.sees('/', 2) ? 3 : 1;
    const unit = Array.from({ length }, (_, part) => this.peek(part + 1).text.toLowerCase()).join('');
    return units.has(unit) && !this.sees('requests', 2) ? unit : '';
  }

  distribution(): Distribution {
    const first = this.peek();
    if (first.kind === 'number') return { kind: 'fixed', value: this.quantity(DURATION) };
    const kind = (['uniform', 'exponential'] as const).find((word) => this.accept(word));
    if (!kind) this.fail(`${DURATION.description}, uniform(…) or exponential(…)`, ['uniform', 'exponential']);
    this.expect('(');
    const low = this.quantity(DURATION);
    if (kind === 'exponential') {
      this.expect(')');
      return { kind, mean: low };
    }
    this.expect(',');
    const high = this.quantity(DURATION);
    this.expect(')');
    if (high < low) this.refuse(this.spanFrom(first), 'Write the shorter duration first.');
    return { kind, low, high };
  }

  refuse(span: Span, message: string): never {
    throw new ScenarioError(errorAt(span, 'range', message));
  }
}

function hintFor({ text }: Token): string {
  if (text === '\uFFFD' || text === '\0') return ' Save the file as UTF-8.';
  if (text === '"') return ' The closing quote is missing.';
  if (text === '/') return ' A comment starts with #.';
  return '';
}

/** A character that cannot be seen is given by its number. */
function shown({ text }: Token): string {
  if (!/^\p{C}$/u.test(text)) return `'${text.slice(0, 40)}'`;
  return `the invisible character U+${text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
}
