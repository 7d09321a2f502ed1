import { type Fact, parseFact, type ScopedFact } from './analysis';
import type { Loop, PlacedRoutine, Span } from './ir';
import { visit } from './ir/traverse';
import type { LineMap } from './line-map';

interface Comment {
  span: Span;
  /** The line that it speaks of: its own if it follows code, else the next that holds code. */
  line: number;
  facts: Fact[];
  ignored: string[];
}

const MARKER = /(?:\/\/|\/\*|#|!|^[Cc*])[ \t*]*tokenloop:[ \t]*(.*?)[ \t]*(?:\*\/.*)?$/gim;
const QUOTED = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const NO_CODE = /^\s*(?:$|\/\/|\/\*|\*|#|!|@)|^[Cc](?:\s+[^=\s]|\$|\s*$)/;
const USAGE =
  'Expected `ignore`, `ignore-file`, or `assume` with no-overlap(a, b), distinct(idx), sorted(starts), pure(f), no-wrap, or a range such as `inc != 0`';

/** The `tokenloop:` comments of a file, which state facts and turn marks off. */
export class Comments {
  readonly problems: { message: string; span: Span }[] = [];
  private readonly comments: Comment[] = [];
  private readonly ignoredInFile: string[] = [];

  constructor(
    private readonly lines: LineMap,
    inertText: Span[],
  ) {
    if (!/tokenloop:/i.test(lines.text)) return;
    for (const { 0: text, 1: content, index } of lines.text.matchAll(MARKER)) {
      const isInert = inertText.some(({ start, end }) => start <= index && index < end) || this.isQuoted(index);
      if (!isInert) this.read(content, { start: index, end: index + text.length });
    }
  }

  private isQuoted(offset: number): boolean {
    const { lines } = this;
    const line = lines.lineAt(offset);
    const column = offset - lines.startOf(line);
    const strings = lines.text.slice(lines.startOf(line), lines.startOf(line + 1)).matchAll(QUOTED);
    return [...strings].some(({ 0: text, index }) => index < column && column < index + text.length);
  }

  private read(content: string, span: Span): void {
    const [, verb = '', rest = ''] = /^(\S+)\s*(.*)$/.exec(content) ?? [];
    const comment: Comment = { span, line: this.lineSpokenOf(span), facts: [], ignored: [] };
    const codes = rest === '' ? ['*'] : rest.split(/[\s,]+/);
    const facts = rest.split(';').map(parseFact);
    if (verb.toLowerCase() === 'ignore') comment.ignored = codes;
    else if (verb.toLowerCase() === 'ignore-file') this.ignoredInFile.push(...codes);
    else if (verb.toLowerCase() === 'assume' && facts.every((fact) => fact !== undefined)) comment.facts = facts;
    else this.problems.push({ message: `This tokenloop comment has no effect. ${USAGE}.`, span });
    this.comments.push(comment);
  }

  private lineSpokenOf({ start }: Span): number {
    const { lines } = this;
    let line = lines.lineAt(start);
    if (lines.text.slice(lines.startOf(line), start).trim() !== '') return line;
    do line++;
    while (
      lines.startOf(line) < lines.text.length &&
      NO_CODE.test(lines.text.slice(lines.startOf(line), lines.startOf(line + 1)))
    );
    return line;
  }

  get pureFunctions(): string[] {
    return this.comments.flatMap(({ facts }) => facts.flatMap((fact) => (fact.kind === 'pure' ? fact.names : [])));
  }

  /** A comment on a loop holds in that loop; any other holds from there to the end of its function. */
  private scopesIn({ routine, origin }: PlacedRoutine): { comment: Comment; scope: Span; isOnLoop: boolean }[] {
    if (origin === null) return [];
    const own = this.comments.filter(
      ({ line, span }) => span.start < origin + routine.length && this.lines.startOf(line + 1) > origin,
    );
    if (own.length === 0) return [];
    const loops: Loop[] = [];
    visit(routine.body, { statement: (statement) => void (statement.kind === 'loop' && loops.push(statement)) });
    return own.map((comment) => {
      const loop = loops.find(({ keyword }) => this.lines.lineAt(origin + keyword.start) === comment.line);
      const around = loops.findLast(
        ({ span }) => origin + span.start < comment.span.start && comment.span.start < origin + span.end,
      );
      const scope = (loop ?? around)?.span ?? { start: Math.max(0, comment.span.start - origin), end: routine.length };
      return { comment, scope, isOnLoop: loop !== undefined };
    });
  }

  factsFor(placed: PlacedRoutine): ScopedFact[] {
    return this.scopesIn(placed).flatMap(({ comment, scope, isOnLoop }) => {
      const start = isOnLoop ? scope.start : Math.max(scope.start, comment.span.start - placed.origin!);
      return comment.facts.map((fact) => ({ ...fact, scope: { start, end: scope.end } }));
    });
  }

  /** The codes turned off for a loop. A comment on an access covers each loop around it; one on a function, all its loops. */
  ignoredFor(placed: PlacedRoutine, { span }: Loop): string[] {
    const lineOf = (offset: number): number => this.lines.lineAt(placed.origin! + offset);
    const applying = this.scopesIn(placed).filter(({ comment: { line }, scope, isOnLoop }) =>
      isOnLoop
        ? scope.start <= span.start && span.start < scope.end
        : line <= lineOf(0) || (lineOf(span.start) <= line && line <= lineOf(span.end)),
    );
    return [...this.ignoredInFile, ...applying.flatMap(({ comment }) => comment.ignored)];
  }
}
