import type { LoopOptions } from '../../../../protocol/loops';
import type { Problem, Span } from '../../../ir';
import type { Host } from '../../front-end';
import { LIMITS as PREPROCESSOR_LIMITS } from '../../preprocessor/limits';
import { fortranMacros } from '../../preprocessor/predefined';
import { type IncludeName, macrosOf, Preprocessor } from '../../preprocessor/preprocessor';
import { movedTo, tokenize } from '../../preprocessor/tokens';
import { LIMITS } from '../limits';
import { type Form, hasWideLines, type Line, LineJoiner, type Piece, spanIn, startsInFixedForm } from './lines';
import { LineSplitter, type SourceStatement } from './statement';

export interface Source {
  statements: SourceStatement[];
  problems: Problem[];
  /** Every path that was tried for an included file, with what it held. */
  probed: Map<string, string | undefined>;
  /** The branches that cpp leaves out. */
  skipped: Span[];
}

const INCLUDE_LINE = /^(?:[c*!]\$|\s*!\$)?\s*include\s*(['"])(.+?)\1\s*(?:!.*|\w{8})?$/i;
const C_COMMENT = /^(?![c*]\s)([^!'"\r\n]*?)(\/\*[^]*?\*\/)/gim;

export const hasFreeFormName = (path: string): boolean => /\.f(?:90|95|03|08|18|23)$/i.test(path);

export function formOf(path: string, text: string): Form {
  return hasFreeFormName(path) || !startsInFixedForm(text) ? 'free' : 'fixed';
}

/** The statements of a file, with its included files in place and its macros expanded. */
export function readSource(
  host: Host,
  path: string,
  text: string,
  options: LoopOptions,
  splitter = new LineSplitter(),
): Source {
  const form = options.fortranForm ?? formOf(path, text);
  const usesCpp =
    options.fortranPreprocessed ??
    (/\.(?:F[^.]*|fpp)$/.test(path) || /^\uFEFF?[ \t]*#[ \t]*(?:if|define|include)/m.test(text));
  splitter.begin(form);
  const { fortranLineLength = form === 'fixed' && hasWideLines(text) ? 0 : 72 } = options;
  const preprocessor = new Preprocessor(host, options, macrosOf(fortranMacros(options)));
  return new SourceReader(preprocessor, splitter, form, fortranLineLength || Infinity, usesCpp, text).read(path);
}

class SourceReader {
  private readonly statements: SourceStatement[] = [];
  private readonly joiner: LineJoiner;
  private includedCharacters = 0;
  private includes = 0;

  constructor(
    private readonly preprocessor: Preprocessor,
    splitter: LineSplitter,
    private readonly form: Form,
    lastColumn: number,
    private readonly usesCpp: boolean,
    private readonly text: string,
  ) {
    this.joiner = new LineJoiner(form, lastColumn, (line) =>
      splitter.split(usesCpp ? this.expanded(line) : line, this.statements),
    );
  }

  read(path: string): Source {
    this.walk(this.text, path, 0);
    this.joiner.flush();
    const { problems, probed, skipped } = this.preprocessor;
    return { statements: this.statements, problems, probed, skipped };
  }

  private walk(written: string, path: string, depth: number): void {
    const { preprocessor, joiner } = this;
    const text = this.usesCpp ? withoutCComments(written) : written;
    const outerConditionals = preprocessor.openConditionals;
    const lines = /(?:[ \t]*#(?:.*\\(?:\r\n?|\n))+)?[^\r\n]*/y;
    for (let start = text[0] === '\uFEFF' ? 1 : 0; start < text.length; start = lines.lastIndex + 1) {
      lines.lastIndex = start;
      lines.test(text);
      const line = text.slice(start, lines.lastIndex);
      if (line === '') continue;
      const isDirective = /^\s*#/.test(line) && !(this.form === 'fixed' && line.startsWith('     #'));
      const include = isDirective ? this.directive(line, start, path) : this.includeIn(line);
      if (isDirective && depth === 0) preprocessor.passed({ start, end: lines.lastIndex });
      if (include) this.include(include, path, joiner.inclusion ?? { start, end: lines.lastIndex }, depth);
      else if (!isDirective && preprocessor.active) joiner.add(line, start);
    }
    preprocessor.closeConditionals(outerConditionals);
  }

  private includeIn(line: string): IncludeName | undefined {
    const name = this.preprocessor.active ? INCLUDE_LINE.exec(line)?.[2] : undefined;
    return name === undefined ? undefined : { name, system: false };
  }

  private directive(line: string, start: number, path: string): IncludeName | undefined {
    // What came before is expanded with the macros as they were.
    if (/^\s*#\s*(?:define|undef)/.test(line) && this.preprocessor.active) this.joiner.flush();
    const span = this.joiner.inclusion ?? { start, end: start + line.length };
    const tokens = tokenize(line, false).map((token) => movedTo(token, span, undefined));
    return this.preprocessor.directive(tokens, path);
  }

  private include(include: IncludeName, fromPath: string, span: Span, depth: number): void {
    const { preprocessor, joiner } = this;
    const limit = this.passedLimit(depth);
    const file = limit ? undefined : preprocessor.find(include, fromPath);
    const outer = joiner.inclusion;
    joiner.inclusion = span;
    if (file) {
      this.includedCharacters += file.text.length;
      this.walk(file.text, file.path, depth + 1);
    } else {
      const isKnown = preprocessor.problems.at(-1)?.span.start === span.start;
      if (limit && !isKnown) preprocessor.report('limit', `${include.name} is not read: ${limit}.`, span);
      else if (!limit && !/^omp_lib/.test(include.name))
        preprocessor.report(
          'missing-file',
          `${include.name} was not found. Add its folder to the include paths.`,
          span,
        );
      // The statement stays, to cast doubt on the names that the file might have declared.
      joiner.add(`      include '${include.name.slice(-50).replaceAll("'", '')}'`, span.start);
    }
    joiner.inclusion = outer;
  }

  private passedLimit(depth: number): string | undefined {
    const { includeDepth, includes } = PREPROCESSOR_LIMITS;
    if (depth >= includeDepth) return `includes nest more than ${includeDepth} deep`;
    if (++this.includes > includes) return `the file has more than ${includes} includes`;
    const isFull = this.includedCharacters > LIMITS.includedCharacters;
    return isFull ? `included files add more than ${LIMITS.includedCharacters} characters` : undefined;
  }

  private expanded(line: Line): Line {
    const { macros, expander } = this.preprocessor;
    if (!line.text.match(/[a-z_]\w*/gi)?.some((word) => macros.has(word))) return line;
    // Set apart, so that the `.and.N` of `1.and.N` is not taken for the rest of a number.
    const words = line.text.replace(/(?<=\d)\.(?=[a-z]+\.)/gi, '`');
    const tokens = tokenize(words, false).map((token) => ({ ...token, ...spanIn(line, token.start, token.end - 1) }));
    const pieces: Piece[] = [{ ...line.pieces[0] }];
    let text = '';
    for (const token of expander.expand(tokens)) {
      if (token.spaced) text += ' ';
      const isAsWritten = token.via !== 'macro' && token.end - token.start === token.text.length;
      pieces.push({ at: text.length, start: token.start, end: isAsWritten ? undefined : token.end });
      text += token.text === '`' ? '.' : token.text;
    }
    const sentinel = /^\s*!\$omp\b/i.exec(text)?.[0];
    if (sentinel) text = ' '.repeat(sentinel.length) + text.slice(sentinel.length);
    return { ...line, text, pieces, isDirective: line.isDirective || sentinel !== undefined };
  }
}

/** Blanks them out, so that offsets stay. */
function withoutCComments(text: string): string {
  const end = text.lastIndexOf('*/') + 2;
  if (end < 2) return text;
  const blank = (_: string, before: string, comment: string): string => before + comment.replace(/[^\r\n]/g, ' ');
  return text.slice(0, end).replace(C_COMMENT, blank) + text.slice(end);
}
