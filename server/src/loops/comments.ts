import { closest } from 'fastest-levenshtein';
import { type Fact, parseFact, type ScopedFact } from './analysis';
import type { Expression, Loop, PlacedRoutine, Span } from './ir';
import { visit } from './ir/traverse';
import type { LineMap } from './line-map';
import { LOOP_CODES } from './report';

interface Comment {
  span: Span;
  /** The line that it speaks of: its own if it follows code, else the next that holds code. */
  line: number;
  facts: Fact[];
  ignored: string[];
}

interface Problem {
  message: string;
  span: Span;
}

const CODES = [...Object.keys(LOOP_CODES), 'not-analysed'];
/** As in `ignore - serial on purpose`, `ignore: …`, `ignore (…)` and `ignore because …`. */
const BEFORE_REASON = /\s(?:--?|[\u2013\u2014]|because)(?:\s|$)|:\s|\s\(|\s\/\//;
const WORD = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*/gu;
const MARKER = /(?:\/\/|\/\*|#|!|^[Cc*])[ \t*]*tokenloop:[ \t]*(.*?)[ \t]*(?:\*\/.*)?$/gim;
const QUOTED = /(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const NO_CODE = /^\s*(?:$|\/\/|\/\*|\*|#|!|@)|^[Cc](?:\s+[^=\s]|\$|\s*$)/;
const USAGE =
  'Expected `ignore`, `ignore-file`, or `assume` with no-overlap(a, b), distinct(idx), sorted(starts), disjoint(first, last), pure(f), writes(f, 2), in-bounds(a), no-wrap, or a range such as `inc != 0`';

/** The `tokenloop:` comments of a file, which state facts and turn marks off. */
export class Comments {
  private readonly problems: Problem[] = [];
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
    const [, word = '', rest = ''] = /^([\w-]+)(.*)$/.exec(content) ?? [];
    const verb = word.toLowerCase();
    const comment: Comment = { span, line: this.lineSpokenOf(span), facts: [], ignored: [] };
    const complain = (message: string): number => this.problems.push({ message, span });
    if (verb === 'ignore' || verb === 'ignore-file') {
      const codes = rest.split(BEFORE_REASON)[0].match(/[^\s,]+/g) ?? ['*'];
      for (const code of codes) if (!CODES.includes(code) && code !== '*') complain(noSuchCode(code));
      (verb === 'ignore' ? comment.ignored : this.ignoredInFile).push(...codes);
    } else {
      comment.facts = (verb === 'assume' && factsIn(rest)) || [];
      if (comment.facts.length === 0) complain(`This tokenloop comment has no effect. ${USAGE}.`);
    }
    this.comments.push(comment);
  }

  /** What is misspelt, and each fact about a name that the code around it does not have. */
  problemsIn(routines: PlacedRoutine[]): Problem[] {
    const unknown = this.comments.flatMap(({ span, facts }) => {
      const around = routines.filter(
        ({ origin, routine }) => origin !== null && origin <= span.start && span.end <= origin + routine.length,
      );
      return facts.flatMap((fact) => {
        const isLocal = fact.kind !== 'pure' && fact.kind !== 'writes' && around.length > 0;
        const known = this.namesIn(isLocal ? around : routines, isLocal);
        const words = (fact.kind === 'range' ? fact.sides : fact.names).flatMap((text) => text.match(WORD) ?? []);
        const missing = words.find((name) => !known.has(name.toLowerCase()));
        const where = isLocal ? 'function' : 'file';
        return missing
          ? [{ span, message: `\`${fact.text}\` has no effect: this ${where} has no \`${missing}\`.` }]
          : [];
      });
    });
    return [...this.problems, ...unknown];
  }

  /** The words of the routines' text or of the whole file, and the names that macros bring in. In lower case. */
  private namesIn(routines: PlacedRoutine[], isLocal: boolean): Set<string> {
    const { text } = this.lines;
    const texts = isLocal
      ? routines.map(({ origin, routine }) => text.slice(origin!, origin! + routine.length))
      : [text];
    const names = texts.flatMap((part) => part.replace(MARKER, '').match(WORD) ?? []);
    for (const { routine } of routines)
      visit(routine.body, { expression: (node) => void names.push(...namesOf(node)) });
    return new Set(names.map((name) => name.toLowerCase()));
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

  /** `writes(f, 2)`: all that `f` changes is what its second argument leads to. */
  get writingFunctions(): { name: string; positions: number[] }[] {
    const facts = this.comments.flatMap((comment) => comment.facts);
    return facts.flatMap((fact) =>
      fact.kind === 'writes'
        ? [{ name: fact.names[0], positions: fact.names.slice(1).map((at) => Number(at) - 1) }]
        : [],
    );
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

  /** The codes turned off for a loop, or for a race between these places. A comment on an access covers each loop around it; one on a function, all its loops. */
  ignoredFor(placed: PlacedRoutine, { span }: { span: Span }): string[] {
    const lineOf = (offset: number): number => this.lines.lineAt(placed.origin! + offset);
    const applying = this.scopesIn(placed).filter(({ comment: { line }, scope, isOnLoop }) =>
      isOnLoop
        ? scope.start <= span.start && span.start < scope.end
        : line <= lineOf(0) || (lineOf(span.start) <= line && line <= lineOf(span.end)),
    );
    return [...this.ignoredInFile, ...applying.flatMap(({ comment }) => comment.ignored)];
  }
}

/** A minus may be part of a range, so a reason is looked for only if the whole is no list of facts. */
function factsIn(text: string): Fact[] | undefined {
  const marks = [...text.matchAll(new RegExp(BEFORE_REASON, 'g'))].map(({ index }) => index);
  for (const end of [text.length, ...marks.reverse()]) {
    const facts = text.slice(0, end).split(';').map(parseFact);
    if (facts.every((fact) => fact !== undefined)) return facts;
  }
  return undefined;
}

function noSuchCode(code: string): string {
  const advice = code.includes('-') ? `Did you mean \`${closest(code, CODES)}\`?` : 'Put a dash before a reason.';
  return `There is no diagnostic code \`${code}\`. ${advice}`;
}

function namesOf(node: Expression): string[] {
  if (node.kind === 'call') return node.name.match(WORD) ?? [];
  const names: string[] = [];
  let place = 'place' in node ? node.place : undefined;
  while (place && place.kind !== 'pointee') {
    if (place.kind === 'variable') return [...names, place.variable.name];
    if (place.kind === 'field') names.push(place.name);
    place = place.kind === 'field' ? place.record : place.array;
  }
  return names;
}
