// Always gives a tree. A statement that fails costs only its own line, and a header that fails keeps its body.
import type { BinaryOperator, Span } from '../../ir';
import { KEYWORDS, spelling, type Token } from './blocks';
import {
  type Clause,
  COMPARISON_LEVEL,
  Fault,
  levelOf,
  type LoopSyntax,
  type Name,
  type Reference,
  type Term,
} from './syntax';

const MAX_DEPTH = 200;
const MAX_NUMBER_LENGTH = 400;
const MAX_RANK = 16;
const UNCLOSED = "This '{' has no '}'.";
const SYNONYMS = new Map([
  ['and', '&&'],
  ['or', '||'],
]);
const ASSIGNMENTS = ['=', ':=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^='];
const FOREIGN_LOOPS = ['for', 'do', 'while'];
const EXAMPLE = "as in 'loop i from 1 to 10 {'";

export function parseLoop(tokens: Token[]): { loop: LoopSyntax; faults: Fault[] } {
  const parser = new Parser(tokens);
  return { loop: parser.loop(), faults: parser.faults };
}

class Parser {
  readonly faults: Fault[] = [];
  private at = 0;
  private depth = 0;

  constructor(private readonly tokens: Token[]) {}

  loop(): LoopSyntax {
    const keyword = this.next();
    const header = this.header(() => {
      const index = this.name(`the name of an index, ${EXAMPLE}`);
      this.expect('from', `'from', ${EXAMPLE}`);
      const first = this.expression();
      this.expect('to', `'to', ${EXAMPLE}`);
      const last = this.expression();
      return { index, first, last, step: this.accept('step') || this.accept('by') ? this.expression() : undefined };
    });
    const headerSpan = this.since(keyword);
    const body = this.block();
    const { start, end } = keyword;
    return { kind: 'loop', header, body, span: this.since(keyword), keyword: { start, end }, headerSpan };
  }

  private conditional(): Clause {
    const keyword = this.next();
    const condition = this.header(() => this.expression());
    const then = this.block();
    let otherwise: Clause[] = [];
    if (this.seesPastLineEnds('else')) {
      this.next();
      otherwise = this.sees('if') ? [this.nested(() => this.conditional())] : this.elseBlock();
    }
    return { kind: 'if', condition, then, otherwise, span: this.since(keyword) };
  }

  private elseBlock(): Clause[] {
    this.header(() => undefined);
    return this.block();
  }

  /** Reads what stands before a `{`, and stops at that brace if there is one. */
  private header<T>(read: () => T): T | null {
    const { depth } = this;
    try {
      const result = read();
      if (this.seesPastLineEnds('{')) return result;
      return this.fail(this.sees('=') ? "'==' to compare, or '{'" : "'{'");
    } catch (error) {
      this.note(error, depth);
      while (!this.atStatementEnd() && !this.sees('{')) this.next();
      this.seesPastLineEnds('{');
      return null;
    }
  }

  private block(): Clause[] {
    const opener = this.token;
    if (!this.accept('{')) return [];
    const clauses: Clause[] = [];
    while (!this.accept('}')) {
      if (this.token.kind === 'end') {
        if (!this.faults.some(({ message }) => message === UNCLOSED)) this.faults.push(new Fault(opener, UNCLOSED));
        break;
      }
      if (this.token.kind === 'separator') this.next();
      else this.recovering(() => clauses.push(this.nested(() => this.clause())));
    }
    return clauses;
  }

  private recovering(read: () => void): void {
    const { depth } = this;
    try {
      read();
    } catch (error) {
      this.note(error, depth);
      for (let open = 0; this.token.kind !== 'end' && (open > 0 || !this.atStatementEnd()); this.next())
        open += Number(this.sees('{')) - Number(this.sees('}'));
    }
  }

  private note(error: unknown, depth: number): void {
    if (!(error instanceof Fault)) throw error;
    this.faults.push(error);
    this.depth = depth;
  }

  private clause(): Clause {
    if (this.sees('loop')) return this.loop();
    if (this.sees('if')) return this.conditional();
    const isForeign = FOREIGN_LOOPS.includes(spelling(this.token)) && /^[\p{L}(]/u.test(this.tokens[this.at + 1].text);
    if (isForeign) throw new Fault(this.token, `A loop starts with 'loop', ${EXAMPLE}.`);
    const clause: Clause = this.accept('private')
      ? { kind: 'private', names: this.list(() => this.name('a name')) }
      : this.assignment();
    return this.atStatementEnd() ? clause : this.fail("an operator, or the end of the line or a ';'");
  }

  private assignment(): Clause {
    const name = this.name("an assignment, 'if', 'loop' or 'private'");
    if (this.sees('(')) this.fail(`'[': an element is written ${name.text}[i]`);
    const target = this.reference(name);
    if (!ASSIGNMENTS.includes(this.token.text)) this.fail("'='");
    const { text } = this.next();
    const value = this.operandAfterBreak(() => this.expression());
    const operator = text.length > 1 && text !== ':=' ? (text[0] as BinaryOperator) : undefined;
    return { kind: 'assign', target, operator, value, span: this.since(name.span) };
  }

  private expression(): Term {
    return this.nested((): Term => {
      const first = this.token;
      const condition = this.binary(0);
      if (!this.accept('?')) return condition;
      const then = this.expression();
      this.expect(':');
      return { kind: 'select', condition, then, otherwise: this.expression(), span: this.since(first) };
    });
  }

  private binary(least: number): Term {
    const { token: first, depth } = this;
    let left = least <= COMPARISON_LEVEL && this.accept('not') ? this.negation(first) : this.unary();
    for (let previous = -1; ;) {
      const operator = SYNONYMS.get(spelling(this.token)) ?? this.token.text;
      const level = levelOf(operator);
      if (level < least) break;
      if (level === COMPARISON_LEVEL && previous === level)
        throw new Fault(this.token, "Comparisons do not chain: join them with 'and'.");
      this.next();
      this.descend();
      const right = this.operandAfterBreak(() => this.binary(level + 1));
      left = { kind: 'binary', operator: operator as BinaryOperator, left, right, span: this.since(first) };
      previous = level;
    }
    this.depth = depth;
    return left;
  }

  private negation(first: Token): Term {
    const operand = this.nested(() => this.binary(COMPARISON_LEVEL));
    return { kind: 'unary', operator: '!', operand, span: this.since(first) };
  }

  /** A line that ends in an operator goes on, unless the next is a statement: then it is just not typed yet. */
  private operandAfterBreak(read: () => Term): Term {
    if (this.token.kind !== 'separator' || this.sees(';')) return read();
    let end = this.at + 1;
    while (this.tokens[end].kind !== 'separator' && this.tokens[end].kind !== 'end') end++;
    const line = this.tokens.slice(this.at + 1, end).map(spelling);
    const isStatement = line.some((text) => [...ASSIGNMENTS, '{', 'private'].includes(text));
    if (line.length > 0 && line[0] !== '}' && !isStatement) this.next();
    return read();
  }

  private unary(): Term {
    const first = this.token;
    if (!['+', '-', '!', '~'].includes(first.text)) return this.primary();
    this.next();
    const operand = this.nested(() => this.unary());
    if (first.text === '+') return operand;
    return { kind: 'unary', operator: first.text as '-' | '!' | '~', operand, span: this.since(first) };
  }

  private primary(): Term {
    if (this.token.kind === 'number') return this.number();
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    const name = this.name('a number, a name or a (');
    if (!this.accept('(')) return this.reference(name);
    const operands = this.sees(')') ? [] : this.list(() => this.expression());
    this.expect(')');
    return { kind: 'call', name, operands, span: this.since(name.span) };
  }

  private number(): Term {
    const token = this.next();
    const { text } = token;
    const exponent = Number(text.split(/e/i)[1] ?? 0);
    if (text.length + Math.abs(exponent) > MAX_NUMBER_LENGTH)
      throw new Fault(token, `A number has at most ${MAX_NUMBER_LENGTH} digits.`);
    if (this.token.kind === 'word' && this.token.start === token.end && !KEYWORDS.has(spelling(this.token)))
      throw new Fault(this.token, `A product needs its '*', as in ${text} * ${this.token.text.slice(0, 40)}.`);
    return { kind: 'number', text, span: this.since(token) };
  }

  private reference(name: Name): Reference {
    const subscripts: Term[] = [];
    while (this.accept('[')) {
      subscripts.push(...this.list(() => this.expression()));
      this.expect(']');
      if (subscripts.length > MAX_RANK) throw new Fault(name.span, `An array has at most ${MAX_RANK} subscripts.`);
    }
    return { kind: 'reference', name, subscripts, span: this.since(name.span) };
  }

  private name(wanted: string): Name {
    if (this.token.kind !== 'word' || KEYWORDS.has(spelling(this.token))) this.fail(wanted);
    const token = this.next();
    return { text: token.text.normalize(), span: this.since(token) };
  }

  private list<T>(read: () => T): T[] {
    const items = [read()];
    while (items.length < MAX_DEPTH && this.accept(',')) items.push(read());
    return items;
  }

  private nested<T>(read: () => T): T {
    this.descend();
    const result = read();
    this.depth--;
    return result;
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH)
      throw new Fault(this.token, `Blocks, brackets and operators nest at most ${MAX_DEPTH} deep.`);
  }

  private get token(): Token {
    return this.tokens[this.at];
  }

  private next(): Token {
    return this.token.kind === 'end' ? this.token : this.tokens[this.at++];
  }

  private sees(text: string): boolean {
    return spelling(this.token) === text;
  }

  /** Moves on to it, if only line ends stand in between. */
  private seesPastLineEnds(text: string): boolean {
    let ahead = this.at;
    while (this.tokens[ahead].kind === 'separator') ahead++;
    if (spelling(this.tokens[ahead]) === text) this.at = ahead;
    return this.sees(text);
  }

  private accept(text: string): boolean {
    return this.sees(text) && this.next() !== undefined;
  }

  private expect(text: string, wanted = `'${text}'`): void {
    if (!this.accept(text)) this.fail(wanted);
  }

  private atStatementEnd(): boolean {
    return this.token.kind === 'separator' || this.token.kind === 'end' || this.sees('}');
  }

  private since({ start }: Span): Span {
    let last = this.at - 1;
    while (this.tokens[last].kind === 'separator') last--;
    return { start, end: this.tokens[last].end };
  }

  private fail(wanted: string): never {
    const { token } = this;
    const isLineEnd = token.kind === 'end' || (token.kind === 'separator' && token.text !== ';');
    if (isLineEnd) throw new Fault(this.tokens[this.at - 1], `Expected ${wanted}, but the line ends.`);
    throw new Fault(token, `Expected ${wanted}, but found '${token.text.slice(0, 40)}'.`);
  }
}
