import type { LoopOptions } from '../../../protocol/loops';
import { NOWHERE, type Problem, type Span } from '../../ir';
import type { Host, SourceFile } from '../front-end';
import { Lexer } from './lexer';
import { LIMITS } from './limits';
import type { Macro } from './macros';
import { Preprocessor, type IncludeName } from './preprocessor';
import { changedToken, closerOf, movedTo, spanOver, spell, tokenize, type Token } from './tokens';

/** A run of expanded tokens: of the file itself, or of all that one of its `#include`s brings in. */
export interface Piece {
  /**
   * For an unchanged include, the same array as last time, whose spans count in the headers. The file's own tokens move
   * at the next translation, so whoever keeps one copies it.
   */
  tokens: Token[];
  include?: Span;
}

export interface Translation {
  pieces: Piece[];
  problems: Problem[];
  dependencies: string[];
  missingHeaders: string[];
  inertText: Span[];
}

export interface Dialect {
  predefined(options: LoopOptions): Macro[];
  /** Whether the reader knows this header's contents without reading it. */
  isBuiltIn: (header: string) => boolean;
  /** The one word that is kept of an `__attribute__`'s list, as a token of kind `attribute`. */
  attributeAmong?(list: Token[]): string | undefined;
}

/** All that following one `#include` of the file itself did. */
interface Inclusion {
  /** Every directive of the file since the previous include, and this one. */
  directives: string;
  tokens: Token[];
  macroChanges: [string, Macro | undefined][];
  probed: Probed;
  once: string[];
  missingHeaders: string[];
  problems: Omit<Problem, 'span'>[];
  budget: number;
}

/** What the source file that includes a header has before and after it. */
interface IncluderText {
  before: Token[];
  after: Token[];
  /** As they are where the header starts. */
  macros: Map<string, Macro>;
  once: string[];
}

const [UNDERSCORE, HASH] = ['_', '#'].map((character) => character.charCodeAt(0));

type Probed = [path: string, text: string | undefined][];

/** Preprocesses successive versions of one C or C++ file, and follows again only the includes that may have changed. */
export class Translator {
  private readonly lexer = new Lexer();
  private settings = '';
  private inclusions: Inclusion[] = [];
  private includer?: { directives: string; probed: Probed; text?: IncluderText };

  constructor(
    private readonly host: Host,
    private readonly dialect: Dialect,
  ) {}

  translate(file: SourceFile, options: LoopOptions): Translation {
    const settings = JSON.stringify([file.path, options]);
    if (settings !== this.settings) [this.inclusions, this.includer] = [[], undefined];
    this.settings = settings;
    const tokens = this.lexer.tokenize(file.text);
    const around =
      options.includer === undefined ? undefined : this.includerText(options.includer, file, tokens, options);
    const run = new Run(this.host, this.dialect, options, this.inclusions);
    const translation = run.translate(tokens, file.path, around);
    this.inclusions = run.inclusions;
    const tried = this.includer?.probed.map(([path]) => path) ?? [];
    return { ...translation, dependencies: [...new Set([...translation.dependencies, ...tried])] };
  }

  /** It is read again only if another file has changed, or a directive of the header. */
  private includerText(
    path: string,
    header: SourceFile,
    tokens: Token[],
    options: LoopOptions,
  ): IncluderText | undefined {
    const directives = header.text.match(/^[ \t]*#(?![ \t]*pragma[ \t]+omp)(?:\\\r?\n|.)*/gm)?.join('\n') ?? '';
    const known = this.includer;
    if (known?.directives === directives && known.probed.every(([file, text]) => this.host.readFile(file) === text))
      return known.text;
    this.inclusions = [];
    const run = new Run(this.host, this.dialect, options, []);
    this.includer = { directives, ...run.readIncluder(path, { path: header.path, tokens }) };
    return this.includer.text;
  }
}

class Run {
  readonly inclusions: Inclusion[] = [];
  private readonly preprocessor: Preprocessor;
  private readonly pieces: Piece[] = [];
  private output: Token[] = [];
  private directives = '';
  private once = new Set<string>();
  private missingHeaders = new Set<string>();
  private readonly headerTokens = new Map<string, Token[]>();
  private includeCount = 0;
  /** While an includer is read: the header that it is read for, and what came before that. */
  private header?: { path: string; tokens: Token[]; start?: Omit<IncluderText, 'after'> };

  constructor(
    private readonly host: Host,
    private readonly dialect: Dialect,
    private readonly options: LoopOptions,
    private reusable: Inclusion[],
  ) {
    this.preprocessor = new Preprocessor(host, options, dialect.predefined(options), dialect.isBuiltIn);
  }

  translate(tokens: Token[], path: string, around?: IncluderText): Translation {
    const { problems, probed, skipped, macros } = this.preprocessor;
    if (around) {
      macros.clear();
      for (const [name, macro] of around.macros) macros.set(name, macro);
      this.once = new Set(around.once);
      this.pieces.push({ tokens: around.before, include: NOWHERE });
    } else
      for (const name of this.options.forcedIncludes ?? []) this.includeInFile({ name, system: false }, path, NOWHERE);
    this.walk(tokens, path, 0);
    this.pieces.push({ tokens: this.output }, ...(around ? [{ tokens: around.after, include: NOWHERE }] : []));
    const strings = tokens.filter(({ kind }) => kind === 'string').map(({ start, end }) => ({ start, end }));
    return {
      pieces: this.pieces,
      problems,
      dependencies: [...probed.keys()],
      missingHeaders: [...this.missingHeaders],
      inertText: [...strings, ...skipped],
    };
  }

  /** Gives no text if the includer, as it is configured, never comes to the header. */
  readIncluder(path: string, header: { path: string; tokens: Token[] }): { probed: Probed; text?: IncluderText } {
    this.header = header;
    for (const name of [...(this.options.forcedIncludes ?? []), path])
      this.follow({ name, system: false }, path, NOWHERE, 0);
    const { start } = this.header;
    const probed = [...this.preprocessor.probed].filter(([file]) => file !== header.path);
    return { probed, text: start && { ...start, after: this.output } };
  }

  /** Obeys the header's directives, and leaves its text out. */
  private passHeader(header: NonNullable<Run['header']>, depth: number): void {
    if (header.start) return;
    header.start = { before: this.output, macros: new Map(this.preprocessor.macros), once: [...this.once] };
    this.output = [];
    this.walk(header.tokens, header.path, depth + 1);
    this.output = [];
  }

  private walk(tokens: Token[], path: string, depth: number): void {
    const { preprocessor } = this;
    const outerConditionals = preprocessor.openConditionals;
    const last = tokens.at(-1);
    const length = last?.kind === 'unclosed-comment' ? tokens.length - 1 : tokens.length;
    if (last && length < tokens.length) {
      preprocessor.report('syntax', 'This comment is not closed.', { start: last.start, end: last.start + 2 });
    }
    const startsDirective = (at: number): boolean => tokens[at].indent >= 0 && tokens[at].text === '#';
    for (let at = 0, end = 1; at < length; at = end++) {
      if (startsDirective(at)) {
        while (end < length && tokens[end].indent < 0) end++;
        this.directive(tokens.slice(at, end), path, depth);
      } else {
        while (end < length && !startsDirective(end)) end++;
        if (preprocessor.active) this.text(tokens, at, end);
      }
    }
    preprocessor.closeConditionals(outerConditionals);
  }

  private text(tokens: Token[], from: number, to: number): void {
    const { output } = this;
    let kept = output.length;
    this.preprocessor.expander.expand(tokens, output, from, to);
    for (let at = kept; at < output.length; at++) {
      const first = output[at].text.charCodeAt(0);
      if (first !== UNDERSCORE && first !== HASH) output[kept++] = output[at];
      else if (output[at].text === '_Pragma' && output[at + 2]?.kind === 'string' && output[at + 3]?.text === ')') {
        const span = spanOver(output[at], output[at + 3]);
        const text = output[at + 2].text.replace(/^\w*"|"$|\\(["\\])/g, '$1');
        const words = tokenize(text).map((word) => movedTo(word, span, 'macro'));
        output[kept++] = this.pragma(words, movedTo(output[at], span, 'macro'));
        at += 3;
      } else if (output[at].via === 'macro' && output[at].text === '#' && output[at + 1]?.text === 'pragma') {
        // A macro that holds `#pragma …`, in code that is meant to be preprocessed twice.
        const hash = output[at];
        let end = at + 2;
        while (output[end] && output[end].via && output[end].end <= hash.end) end++;
        output[kept++] = this.pragma(output.slice(at + 2, end), hash);
        at = end - 1;
      } else if (output[at].text === '__attribute__' && output[at + 1]?.text === '(') {
        const end = attributeEnd(output, at);
        const text = this.dialect.attributeAmong?.(output.slice(at, end));
        if (text) output[kept++] = changedToken(output[at], { kind: 'attribute', text });
        at = end;
      } else output[kept++] = output[at];
    }
    output.length = kept;
  }

  private pragma(written: Token[], position: Token): Token {
    if (this.preprocessor.stackMacro(written)) this.directives += `${spell(written)}\n`;
    const words = written[0]?.text === 'omp' ? this.preprocessor.expander.expand(written, [written[0]], 1) : written;
    return changedToken(position, { kind: 'pragma', text: `#pragma ${spell(words)}`, words });
  }

  private directive(line: Token[], path: string, depth: number): void {
    const span = spanOver(line[0], line[line.length - 1]);
    if (line[1]?.text === 'pragma') {
      if (!this.preprocessor.active) return;
      if (line[2]?.text === 'once') this.once.add(path);
      else this.output.push(this.pragma(line.slice(2), changedToken(line[0], span)));
      return;
    }
    if (depth === 0) this.directives += `${spell(line)}\n`;
    const include = this.preprocessor.directive(line, path);
    if (depth === 0) this.preprocessor.passed(span);
    if (include && depth === 0) this.includeInFile(include, path, span);
    else if (include) this.follow(include, path, span, depth);
  }

  private includeInFile(include: IncludeName, path: string, span: Span): void {
    const own = this.output;
    const inclusion = this.replay() ?? this.record(include, path, span);
    this.inclusions.push(inclusion);
    this.pieces.push({ tokens: own }, { tokens: inclusion.tokens, include: span });
    for (const { kind, message } of inclusion.problems) this.preprocessor.report(kind, message, span);
    this.output = [];
    this.directives = '';
  }

  /** Repeats what this include did last time, if all that came before it and all that it read are the same. */
  private replay(): Inclusion | undefined {
    const inclusion = this.reusable[this.inclusions.length] as Inclusion | undefined;
    const unchanged = inclusion?.directives === this.directives;
    if (!unchanged || inclusion.probed.some(([path, text]) => this.host.readFile(path) !== text)) {
      this.reusable = [];
      return undefined;
    }
    const { macros, probed, expander } = this.preprocessor;
    for (const [name, macro] of inclusion.macroChanges) {
      if (macro) macros.set(name, macro);
      else macros.delete(name);
    }
    for (const [path, text] of inclusion.probed) probed.set(path, text);
    this.once = new Set(inclusion.once);
    this.missingHeaders = new Set(inclusion.missingHeaders);
    expander.budget -= inclusion.budget;
    return inclusion;
  }

  private record(include: IncludeName, path: string, span: Span): Inclusion {
    const { macros, probed, problems, expander } = this.preprocessor;
    const before = { macros: new Map(macros), problems: problems.length, budget: expander.budget };
    const probedBefore = this.inclusions.reduce((count, each) => count + each.probed.length, 0);
    this.output = [];
    this.follow(include, path, span, 0);
    const names = [...new Set([...before.macros.keys(), ...macros.keys()])];
    const located = ({ kind, message }: Problem): Omit<Problem, 'span'> => ({
      kind,
      message: kind === 'missing-file' ? message : `In ${include.name}: ${message}`,
    });
    return {
      directives: this.directives,
      tokens: this.output,
      macroChanges: names
        .filter((name) => macros.get(name) !== before.macros.get(name))
        .map((name) => [name, macros.get(name)]),
      probed: [...probed].slice(probedBefore),
      once: [...this.once],
      missingHeaders: [...this.missingHeaders],
      problems: [...new Map(problems.splice(before.problems).map((each) => [each.message, located(each)])).values()],
      budget: before.budget - expander.budget,
    };
  }

  private follow(include: IncludeName, fromPath: string, span: Span, depth: number): void {
    const { preprocessor } = this;
    const file = preprocessor.find(include, fromPath);
    if (!file) {
      if (this.dialect.isBuiltIn(include.name) || this.missingHeaders.has(include.name)) return;
      this.missingHeaders.add(include.name);
      return preprocessor.report(
        'missing-file',
        `${include.name} was not found. Add its folder to the include paths.`,
        span,
      );
    }
    if (file.path === this.header?.path) return this.passHeader(this.header, depth);
    if (this.once.has(file.path)) return;
    const limit = this.passedLimit(depth);
    if (limit) return preprocessor.report('limit', `${include.name} is not read: ${limit}.`, span);
    const tokens = this.headerTokens.get(file.path) ?? tokenize(file.text);
    this.headerTokens.set(file.path, tokens);
    const guard = includeGuard(tokens);
    if (guard && preprocessor.macros.has(guard)) return;
    preprocessor.expander.budget -= tokens.length;
    this.walk(tokens, file.path, depth + 1);
  }

  private passedLimit(depth: number): string | undefined {
    if (depth >= LIMITS.includeDepth) return `includes nest more than ${LIMITS.includeDepth} deep`;
    if (++this.includeCount > LIMITS.includes) return `the file has more than ${LIMITS.includes} includes`;
    return this.preprocessor.expander.budget < 0 ? `the file grows past ${LIMITS.tokensPerFile} tokens` : undefined;
  }
}

/** The index of an `__attribute__`'s last token. One that is still being typed must not swallow the file. */
function attributeEnd(tokens: Token[], start: number): number {
  const limit = Math.min(tokens.length, start + 200);
  const end = closerOf(tokens, start + 1, limit);
  return end < limit ? end : start;
}

/** The macro of an `#ifndef` that encloses the whole file. */
function includeGuard(tokens: Token[]): string | undefined {
  if (tokens[0]?.text !== '#' || tokens[1]?.text !== 'ifndef') return undefined;
  for (let at = 0, depth = 0; at < tokens.length - 1; at++) {
    if (tokens[at].indent < 0 || tokens[at].text !== '#') continue;
    const keyword = tokens[at + 1].text;
    if (keyword.startsWith('if')) depth++;
    else if (keyword.startsWith('el') && depth === 1) return undefined;
    else if (keyword === 'endif' && --depth === 0) return at + 2 === tokens.length ? tokens[2].text : undefined;
  }
  return undefined;
}
