import type { Span } from '../../../ir';
import { Unreadable } from '../limits';
import type { SourceStatement } from '../source/statement';
import { afterBrackets, afterName, matchAt } from './classify';

export interface Name {
  /** In lower case. */
  name: string;
  spelling: string;
}

/** A position in a statement; at first, just after its keyword. */
export class Cursor {
  readonly text: string;

  constructor(
    readonly statement: SourceStatement,
    public at = statement.rest,
  ) {
    this.text = statement.text;
    if (statement.line.fault) throw new Unreadable(statement.line.fault);
  }

  get isAtEnd(): boolean {
    return this.at >= this.text.length;
  }

  get rest(): string {
    return this.text.slice(this.at);
  }

  sees(text: string): boolean {
    return this.text.startsWith(text, this.at);
  }

  accept(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp): RegExpExecArray | null {
    const match = matchAt(pattern, this.text, this.at);
    if (match) this.at += match[0].length;
    return match;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`\`${text}\``);
  }

  expectEnd(): void {
    if (!this.isAtEnd) this.fail('its end');
  }

  fail(wanted: string): never {
    const found = this.statement.spelling.slice(this.at, this.at + 12).replace(/'\d*'?/g, "'…'");
    throw new Unreadable(
      this.isAtEnd ? `ends where ${wanted} should follow` : `has \`${found}\` where ${wanted} should be`,
    );
  }

  name(): Name {
    const start = this.at;
    this.at = afterName(this.text, start);
    if (this.at === start) this.fail('a name');
    return { name: this.text.slice(start, this.at), spelling: this.statement.spelling.slice(start, this.at) };
  }

  label(): string {
    return String(Number(this.match(/\d+/y)?.[0] ?? this.fail('a label')));
  }

  /** Skips the brackets that open here, and gives what is in them. */
  brackets(): string {
    const open = this.at;
    this.at = afterBrackets(this.text, open);
    if (this.at > this.text.length) this.fail('`)`');
    return this.text.slice(open + 1, this.at - 1);
  }

  /** One item or more, with commas between them. */
  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  /** A list in parentheses, which may be empty. */
  parenthesised<T>(item: () => T): T[] {
    this.expect('(');
    const items = this.sees(')') ? [] : this.list(item);
    this.expect(')');
    return items;
  }

  spanFrom(start: number): Span {
    return this.statement.spanOf(start, this.at);
  }
}
