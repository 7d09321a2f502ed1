import type { LoopOptions } from '../../../protocol/loops';
import type { Problem, Span } from '../../ir';
import type { Host } from '../front-end';
import { evaluateCondition } from './condition';
import { MacroExpander, readMacro, type Macro } from './macros';
import { changedToken, closerOf, spanOver, spell, tokenize, type Token } from './tokens';

export interface IncludeName {
  name: string;
  /** Written in angle brackets, so not looked for beside the file that includes it. */
  system: boolean;
  /** `#include_next`: the search goes on after the folder of the file that says it. */
  next?: boolean;
}

export interface IncludedFile {
  path: string;
  text: string;
}

/** An open `#if`. */
interface Conditional {
  span: Span;
  /** Whether an earlier branch ran, or none may. */
  settled: boolean;
  active: boolean;
}

/** The end of a branch that is still skipped. With `Infinity` there, V8 would box the offsets of all spans. */
const OPEN = 1_000_000_000;

const NOT_DEFINED: Macro = { name: '', variadic: false, body: [] };

/** The macros for `NAME`, `NAME=VALUE` and `NAME(x)=VALUE`. */
export function macrosOf(defines: string[]): Macro[] {
  const withValue = (define: string): string => (define.includes('=') ? define.replace('=', ' ') : `${define} 1`);
  return defines.flatMap((define) => readMacro(tokenize(withValue(define))) ?? []);
}

/**
 * Macros, conditionals and the search for included files, for any language. The caller walks the lines: it hands each
 * directive to `directive`, follows the includes, and has the other lines expanded while `active`.
 */
export class Preprocessor {
  readonly problems: Problem[] = [];
  macros: Map<string, Macro>;
  expander: MacroExpander;
  /** Every path that was tried, with what it held. */
  readonly probed = new Map<string, string | undefined>();
  /** The branches of the file itself that are not compiled. */
  readonly skipped: Span[] = [];
  private readonly conditionals: Conditional[] = [];

  constructor(
    private readonly host: Host,
    private readonly options: LoopOptions,
    predefined: Macro[] = [],
    /** Whether a header belongs to the compiler. It then exists, and is not read from a system folder. */
    private readonly isBuiltIn: (header: string) => boolean = () => false,
  ) {
    const kept = predefined.filter(({ name }) => !options.undefines?.includes(name));
    this.macros = new Map([...kept, ...macrosOf(options.defines ?? [])].map((macro) => [macro.name, macro]));
    this.expander = new MacroExpander(this.macros, (problem) =>
      this.report(problem.kind, problem.message, problem.span),
    );
  }

  /** Whether the current line is compiled. */
  get active(): boolean {
    return this.conditionals.at(-1)?.active ?? true;
  }

  get openConditionals(): number {
    return this.conditionals.length;
  }

  report(kind: Problem['kind'], message: string, { start, end }: Span): void {
    this.problems.push({ kind, message, span: { start, end } });
  }

  /** Obeys a directive of the file at `path`, given from its `#` on. An `#include` is left to the caller. */
  directive(line: Token[], path: string): IncludeName | undefined {
    const keyword = line[1]?.text ?? '';
    const rest = line.slice(2);
    const span = spanOver(line[0], line[line.length - 1]);
    if (/^(?:(?:el)?if(?:n?def)?|else|endif)$/.test(keyword)) this.conditional(keyword, rest, span, path);
    else if (!this.active) return undefined;
    else if (keyword === 'undef') this.macros.delete(rest[0]?.text);
    else if (keyword === 'define') {
      const macro = readMacro(rest);
      if (macro) this.macros.set(macro.name, macro);
      else this.report('syntax', 'This #define is incomplete.', span);
    } else if (/^(?:include|include_next|import)$/.test(keyword)) {
      const include = this.includeName(rest);
      if (!include) this.report('syntax', 'This #include names no file.', span);
      return include && { ...include, next: keyword === 'include_next' };
    }
    return undefined;
  }

  /** Obeys a pragma's words if they are `push_macro("NAME")` or `pop_macro("NAME")`, and says whether they were. */
  stackMacro([verb, , operand]: Token[]): boolean {
    if (!/^(?:push|pop)_macro$/.test(verb?.text) || operand?.kind !== 'string') return false;
    const { macros } = this;
    const name = operand.text.slice(1, -1);
    // The stack lies among the macros, under keys that are no names, so that whoever saves those saves it too.
    let depth = 0;
    while (macros.has(`${name} ${depth}`)) depth++;
    const top = macros.get(`${name} ${depth - 1}`);
    if (verb.text === 'push_macro') macros.set(`${name} ${depth}`, macros.get(name) ?? NOT_DEFINED);
    else if (top) {
      macros.delete(`${name} ${depth - 1}`);
      if (top === NOT_DEFINED) macros.delete(name);
      else macros.set(name, top);
    }
    return true;
  }

  /** Keeps `skipped` up to date, after a directive of the file itself. */
  passed(directive: Span): void {
    const last = this.skipped.at(-1);
    const isSkipping = last?.end === OPEN;
    if (isSkipping && this.active) last.end = directive.start;
    else if (!isSkipping && !this.active) this.skipped.push({ start: directive.end, end: OPEN });
  }

  /** At the end of a file: closes the conditionals beyond the `kept` that were open at its start. */
  closeConditionals(kept = 0): void {
    for (const { span } of this.conditionals.splice(kept)) this.report('syntax', 'This #if has no #endif.', span);
  }

  find({ name, system, next }: IncludeName, fromPath: string): IncludedFile | undefined {
    const { quotedIncludePaths = [], includePaths = [], systemIncludePaths = [] } = this.options;
    const listed = [
      ...(system ? [] : quotedIncludePaths),
      ...includePaths,
      ...(this.isBuiltIn(name) ? [] : systemIncludePaths),
    ].map((folder) => `${folder}/`);
    const beside = system ? [] : [fromPath.slice(0, fromPath.lastIndexOf('/') + 1)];
    const folders = next
      ? listed.slice(listed.findLastIndex((folder) => normalised(folder + name) === fromPath) + 1)
      : [...beside, ...listed];
    for (const folder of /^(?:\/|[a-z]:)/i.test(name) ? [''] : folders) {
      const path = normalised(folder + name);
      if (!this.probed.has(path)) this.probed.set(path, this.host.readFile(path));
      const text = this.probed.get(path);
      if (text !== undefined) return { path, text };
    }
    return undefined;
  }

  private includeName(tokens: Token[]): IncludeName | undefined {
    const written = tokens[0]?.kind === 'name' ? this.expander.expand(tokens) : tokens;
    const [, quoted, bracketed] = /^(?:"([^"]+)"|<([^>]+)>)/.exec(spell(written)) ?? [];
    return (quoted ?? bracketed) ? { name: quoted ?? bracketed, system: !quoted } : undefined;
  }

  private conditional(keyword: string, rest: Token[], span: Span, path: string): void {
    if (keyword.startsWith('if')) this.conditionals.push({ span, settled: !this.active, active: false });
    const open = this.conditionals.at(-1);
    if (!open) this.report('syntax', `This #${keyword} has no #if.`, span);
    else if (keyword === 'endif') this.conditionals.pop();
    else {
      open.active = !open.settled && this.holds(keyword, rest, span, path);
      open.settled ||= open.active;
    }
  }

  private holds(keyword: string, rest: Token[], span: Span, path: string): boolean {
    if (keyword === 'else') return true;
    if (keyword.endsWith('def')) return this.macros.has(rest[0]?.text) !== keyword.endsWith('ndef');
    const truth = evaluateCondition(this.answerQueries(this.expander.expand(this.answerQueries(rest, path)), path));
    if (truth === undefined) this.report('syntax', `The condition of this #${keyword} is not an expression.`, span);
    return truth ?? false;
  }

  /** Replaces `defined X` and `__has_include(X)` by 0 or 1. */
  private answerQueries(tokens: Token[], path: string): Token[] {
    const result: Token[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (token.text !== 'defined' && token.text !== '__has_include') {
        result.push(token);
        continue;
      }
      const bracketed = tokens[at + 1]?.text === '(';
      const last = bracketed ? closerOf(tokens, at + 1) : at + 1;
      const operand = bracketed ? tokens.slice(at + 2, last) : tokens.slice(last, last + 1);
      const include = token.text === 'defined' ? undefined : this.includeName(operand);
      const answer = include
        ? this.find(include, path) !== undefined || this.isBuiltIn(include.name)
        : this.macros.has(operand[0]?.text);
      result.push(changedToken(token, { kind: 'number', text: answer ? '1' : '0' }));
      at = last;
    }
    return result;
  }
}

/** Without `.` and `..`, so that a file has one path. */
function normalised(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    const previous = parts.at(-1);
    if (part === '..' && previous && previous !== '..') parts.pop();
    else if (part !== '.' && (part !== '' || parts.length === 0 || path.startsWith('//'))) parts.push(part);
  }
  return parts.join('/');
}
