// The parser's place among the tokens. Line breaks matter only in that they end statements.
import { RULE_LIMITS } from '../limits';
import { attempt, refuse } from '../problems';
import type { RuleProblem, RuleSpan } from '../problems';
import { formatCount } from '../words';
import { RESERVED_WORDS, STATEMENT_KEYWORDS } from './lexer';
import type { Name, RuleToken } from './tree';

const ADVICE = new Map(
  Object.entries({
    '&&': "Write 'and'.",
    '||': "Write 'or'.",
    '!': "Write 'not'.",
    '%': "Write 'mod'.",
    '|': "For the number of items, write 'size(S)'.",
    '"': 'This text has no closing quote.',
    '/': "A comment starts with '#'.",
  }),
);
const MILLISECONDS = new Map(Object.entries({ us: 0.001, ms: 1, s: 1000, min: 60_000 }));

export class Reader {
  readonly problems: RuleProblem[] = [];
  /** The block's procedures that are named like a statement. */
  readonly procedures: Set<string>;
  private readonly tokens: RuleToken[];
  private position = 0;
  private depth = 0;

  constructor(tokens: RuleToken[]) {
    this.tokens = tokens.filter(({ kind }) => kind !== 'comment');
    const declared = this.tokens.filter((_, at) => this.tokens[at - 1]?.text === 'procedure').map(({ text }) => text);
    this.procedures = new Set(
      STATEMENT_KEYWORDS.filter((word) => declared.includes(word) && !RESERVED_WORDS.has(word)),
    );
    const last = this.tokens.at(-1)!;
    this.tokens.push({ ...last, kind: 'end', text: '', start: last.end });
  }

  peek(ahead = 0): RuleToken {
    return this.tokens[Math.max(0, Math.min(this.position + ahead, this.tokens.length - 1))];
  }

  next(): RuleToken {
    const token = this.peek();
    if (token.kind !== 'end') this.position++;
    return token;
  }

  get finished(): boolean {
    return this.peek().kind === 'end';
  }

  /** The next token is on the line of the one before. */
  get continues(): boolean {
    return !this.finished && this.peek().line === this.peek(-1).line;
  }

  sees(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  accept(text: string): boolean {
    if (!this.sees(text)) return false;
    const token = this.next();
    if (token.kind === 'word') token.keyword = true;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`'${text}'`);
  }

  fail(expected: string): never {
    const token = this.peek();
    if (this.position > 0 && !this.continues && !ADVICE.has(token.text))
      refuse(this.peek(-1), 'syntax', `Expected ${expected} after '${this.peek(-1).text.slice(0, 40)}'.`);
    const advice = ADVICE.get(token.text);
    return refuse(
      token,
      'syntax',
      `Expected ${expected}, but found '${token.text.slice(0, 40)}'.${advice ? ` ${advice}` : ''}`,
    );
  }

  spanFrom({ source, start, line }: RuleSpan): RuleSpan {
    return { source, start, line, end: Math.max(start, this.peek(-1).end) };
  }

  word(what: string): Name {
    const token = this.peek();
    if (token.kind !== 'word') this.fail(what);
    this.next();
    return this.nameFrom(token);
  }

  /** A word that is free to name something. */
  name(what: string): Name {
    if (RESERVED_WORDS.has(this.peek().text) && this.continues)
      refuse(this.peek(), 'syntax', `Expected ${what}, but '${this.peek().text}' is a word of the language.`);
    return RESERVED_WORDS.has(this.peek().text) ? this.fail(what) : this.word(what);
  }

  /** A name such as `manet-2` or `no-revisit`. */
  hyphenatedName(what: string): Name {
    const first = this.peek();
    const isPart = ({ kind, text }: RuleToken): boolean => kind === 'word' || kind === 'number' || text === '-';
    if (!isPart(first) || first.text === '-') this.fail(what);
    do this.next();
    while (isPart(this.peek()) && this.peek().start === this.peek(-1).end);
    return this.nameFrom(first);
  }

  private nameFrom(first: RuleToken): Name {
    const span = this.spanFrom(first);
    if (span.end - span.start > RULE_LIMITS.nameLength)
      refuse(span, 'limit', `A name has at most ${RULE_LIMITS.nameLength} characters.`);
    return { text: span.source.text.slice(span.start, span.end), span };
  }

  integer(): number {
    const token = this.peek();
    if (!/^\d+$/.test(token.text)) this.fail('a whole number');
    if (Number(token.text) > RULE_LIMITS.number)
      refuse(token, 'limit', `A number is at most ${formatCount(RULE_LIMITS.number)}.`);
    return Number(this.next().text);
  }

  /** In ms. */
  duration(): number {
    const [, amount, unit] = /^([\d.]+)(.*)$/.exec(this.peek().text) ?? [];
    const duration = Number(amount) * (MILLISECONDS.get(unit) ?? NaN);
    if (!(duration >= 0.001 && duration <= 1e12)) this.fail('a duration such as 50ms or 2s');
    this.next();
    return duration;
  }

  /** Without its quotes; null if no string comes next. */
  string(): string | null {
    return this.peek().kind === 'string' ? this.next().text.slice(1, -1) : null;
  }

  /** Items between commas, up to and with the closing bracket. */
  listUntil<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(close)) {
      if (items.length > 0 && !this.accept(',')) this.fail(`',' or '${close}'`);
      items.push(item());
    }
    return items;
  }

  /** A list in round brackets, which may be left out when it is empty. */
  bracketed<Item>(item: () => Item): Item[] {
    return this.continues && this.accept('(') ? this.listUntil(')', item) : [];
  }

  /** Every later pass recurses over the tree, so its depth is bounded here. It lasts until `nested` returns. */
  deepen(): void {
    if (++this.depth > RULE_LIMITS.depth)
      refuse(this.peek(), 'limit', `This is nested more than ${RULE_LIMITS.depth} deep. Split it up.`);
  }

  nested<Result>(work: () => Result): Result {
    const { depth } = this;
    try {
      this.deepen();
      return work();
    } finally {
      this.depth = depth;
    }
  }

  /** Items in braces, parted by line breaks or `;`. One that fails costs only itself. */
  block<Item>(item: () => Item, isOutside: () => boolean): Item[] {
    const brace = this.peek();
    this.expect('{');
    const items: Item[] = [];
    while (!this.accept('}')) {
      if (this.accept(';')) continue;
      if (this.finished || isOutside()) {
        attempt(this.problems, () => refuse(brace, 'syntax', "This '{' has no closing '}'."));
        break;
      }
      const start = this.position;
      const parsed = attempt(this.problems, () => {
        items.push(this.nested(item));
        const isParted = !this.continues || this.sees(';') || this.sees('}') || this.sees('}', -1);
        return isParted || this.fail("';' or a new line");
      });
      if (!parsed) this.skipItem(start);
    }
    return items;
  }

  /** To the end of the line on which the item failed, and past any block that it opened. */
  private skipItem(start: number): void {
    const failedAt = Math.max(this.position, start + 1);
    this.position = start;
    for (let open = 0; !this.finished; this.next()) {
      if (
        open <= 0 &&
        this.position >= failedAt &&
        (!this.continues || this.sees(';') || this.sees('}')) &&
        !this.sees('else')
      )
        return;
      open += Number(this.sees('{')) - Number(this.sees('}'));
    }
  }
}
