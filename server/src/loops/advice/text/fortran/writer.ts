import { refuse } from '../../refusal';
import type { Code, CodeWriter, LoopRange, TypeOf, WrittenLoop } from '../editor';
import type { Edit } from '../edits';
import {
  freshName,
  Indentation,
  linesOf,
  type OldComment,
  shifted,
  widthOf,
  withLostComments,
  withoutBlankEnds,
} from '../indentation';
import type { Source } from '../source';
import { isComment, logicalLines, withComment } from './lines';

/** In fixed form, columns 1 to 6 never move. In `Code` they follow the line's indentation, between these marks. */
const COLUMNS = /^(\s*)\0(.*?)\0/;
const BODY_COLUMN = 6;

export class FortranWriter implements CodeWriter {
  private readonly indentation: Indentation;
  private readonly isUpperCase: boolean;
  private readonly names = new Set<string>();
  private readonly declarations: Code = [];

  constructor(
    private readonly source: Source,
    private readonly old: WrittenLoop,
  ) {
    if (source.textBefore(old.span.start).trim() !== '') refuse('It has a name or a label.');
    this.isUpperCase = source.text.startsWith('DO', old.span.start);
    this.indentation = new Indentation(source, old.span.start, old.span.end);
  }

  /** Lines of fixed form, indented from the line `model`. */
  static fromColumns(code: Code, model: string): Code {
    const margin = widthOf(model.slice(BODY_COLUMN));
    return code.map((line) => {
      if (line.trim() === '') return '';
      if (isComment(line, true) && !line.startsWith(' ')) return `\0${line}\0`;
      const [moved] = shifted([line.slice(BODY_COLUMN)], -margin);
      const fixed = line.slice(0, BODY_COLUMN);
      if (isComment(line, true) && fixed.trim() !== '') return `\0${line}\0`;
      return fixed.trim() === '' ? moved : moved.replace(/^ */, (blanks) => `${blanks}\0${fixed}\0`);
    });
  }

  private word(text: string): string {
    return this.isUpperCase ? text.toUpperCase() : text;
  }

  /** A variable of that name would hide the intrinsic. */
  private intrinsic(name: string, operands: string[]): string {
    const code = logicalText(this.source.slice(this.old.routine));
    const declares = new RegExp(
      String.raw`^\s*(?:integer|real|double|logical|dimension|external|use)\b.*\b${name}\b(?!\s*[=(])`,
      'im',
    );
    if (
      this.old.hiddenIntrinsics?.includes(name) ||
      declares.test(code) ||
      new RegExp(String.raw`^\s*${name}\s*(?:\(.*\)\s*)?=`, 'im').test(code)
    )
      refuse(`A variable hides the intrinsic \`${name}\`.`);
    return `${this.word(name)}(${operands.join(', ')})`;
  }

  freshName(wanted: string): string {
    return freshName(this.source, this.names, this.word(wanted), this.old.routine);
  }

  private declare(name: string, type: TypeOf): void {
    if (!('variable' in type)) refuse('The type of a new variable cannot be written.');
    const base = { integer: 'integer', real: 'real', boolean: 'logical' }[type.kind];
    this.declarations.push(`${this.word(base)}(${this.intrinsic('kind', [type.variable])}) :: ${name}`);
  }

  control({ index, first, bound, isInclusive, step }: LoopRange, type?: TypeOf): string {
    if (type) this.declare(index, type);
    return `${index} = ${first}, ${bound}${isInclusive ? '' : ' - 1'}${step === '1' ? '' : `, ${step}`}`;
  }

  loop(control: string, body: Code): Code {
    return [`${this.word('do')} ${control}`, ...this.indentation.indent(withoutBlankEnds(body)), this.word('end do')];
  }

  branch(condition: string, then: Code, otherwise: Code): Code {
    const { indentation } = this;
    const opening = `${this.word('if')} (${condition}) ${this.word('then')}`;
    return [
      opening,
      ...indentation.indent(then),
      this.word('else'),
      ...indentation.indent(otherwise),
      this.word('end if'),
    ];
  }

  constant(name: string, type: TypeOf, value: string): Code {
    this.declare(name, type);
    return [`${name} = ${value}`];
  }

  array(name: string, type: TypeOf, size: number): Code {
    this.declare(`${name}(0:${size - 1})`, type);
    return [];
  }

  element(array: string, index: string): string {
    return `${array}(${index})`;
  }

  setIndex({ index }: LoopRange, value: string): Code {
    return [`${index} = ${value}`];
  }

  minimum(first: string, second: string): string {
    return this.intrinsic('min', this.ofOneKind(first, second));
  }

  maximum(first: string, second: string): string {
    return this.intrinsic('max', this.ofOneKind(first, second));
  }

  remainder(dividend: string, divisor: number): string {
    return this.intrinsic('mod', this.ofOneKind(dividend.replace(/^\((.*)\)$/, '$1'), `${divisor}`));
  }

  /** The standard lets `min`, `max` and `mod` take only integers of one kind. */
  private ofOneKind(first: string, second: string): string[] {
    const mayDiffer = this.old.hasIntegerKinds || /\b\d+_\w|\bkind\s*=/i.test(`${first} ${second}`);
    return [first, mayDiffer ? this.intrinsic('int', [second, this.intrinsic('kind', [first])]) : second];
  }

  /** The brackets stay in a file with a preprocessor, where `a(k, j)` may be a macro. */
  advance(code: Code, index: string, amount: number): Code {
    if (code.some((line) => /^\s*(?:\0 {0,4})?\d/.test(line))) refuse('A copy would repeat its labels.');
    const sum = `${index} + ${amount}`;
    const renamed = this.rename(code, index, `(${sum})`);
    const subscript = new RegExp(String.raw`(?<=[(,]\s*)\(${index} \+ ${amount}\)(?=\s*[,)])`, 'g');
    return /^\s*#/m.test(this.source.text) ? renamed : renamed.map((line) => line.replace(subscript, sum));
  }

  comment(text: string): Code {
    return [`! ${text}`];
  }

  rename(code: Code, name: string, replacement: string): Code {
    const word = new RegExp(this.source.word(name).source, 'giu');
    return code.map((line) => {
      const [fixed] = COLUMNS.exec(line) ?? [''];
      const [statement, comment] = withComment(line.slice(fixed.length));
      if (new RegExp(String.raw`[(,]\s*${word.source}\s*=(?!=)`, 'iu').test(statement))
        refuse(`\`${name}\` is also a keyword of an argument.`);
      if (/['"]/.test(statement) && statement.search(word) >= 0) refuse(`\`${name}\` stands on a line with a string.`);
      return fixed + statement.replace(word, replacement) + comment;
    });
  }

  comparison(left: string, operator: string, right: string): string {
    return `${left} ${operator === '!=' ? '/=' : operator} ${right}`;
  }

  widened(product: string): string {
    return `1d0 * ${product}`;
  }

  all(conditions: string[]): string {
    return conditions.join(` ${this.word('.and.')} `);
  }

  apart(): string {
    return refuse('Fortran cannot test whether two arrays overlap.');
  }

  copy(): Code {
    const { source, old } = this;
    const statements = source.editor.loops.statementsOf(old);
    if (
      logicalLines(source, old.span)
        .slice(0, -1)
        .some(({ label, text }) => label || /^\w+:/.test(text))
    )
      refuse('A copy would repeat its labels.');
    const control = source.slice(source.editor.loops.controlOf(old.header).span);
    return this.loop(
      control,
      statements.flatMap(({ above, code }) => [...above, ...code]),
    );
  }

  finish(code: Code): Edit[] {
    const { source, indentation, old, declarations } = this;
    const statements =
      declarations.length === 0
        ? code
        : [this.word('block'), ...indentation.indent([...declarations, ...code]), this.word('end block')];
    const whole = withLostComments(code, this.comments, statements);
    const lines = source.isFixedForm ? shifted(whole, indentation.margin).map(toColumns) : indentation.place(whole);
    const text = indentation.join(lines.flatMap((line) => this.wrapped(line)));
    return [{ start: source.lineAround(old.span.start).start, end: source.lineAround(old.span.end).end, text }];
  }

  /** Those of the old loop. */
  private get comments(): OldComment[] {
    const { source, old } = this;
    const { isFixedForm } = source;
    const lines = linesOf(
      source.text.slice(source.lineAround(old.span.start).start, source.lineAround(old.span.end).end),
    );
    const last = lines.findLastIndex(
      (line) => !isComment(line, isFixedForm) && !/^[\s\d]*(?:end\s*do|continue)\b/i.test(line),
    );
    return lines.flatMap((line, at) => {
      const text = isFixedForm && /^[c*!]/i.test(line) ? `\0${line}\0` : withComment(line)[1];
      return text ? { code: [text], isLast: at >= last } : [];
    });
  }

  /** Continues a line that has become too long, at a blank. */
  private wrapped(line: string): Code {
    const { isFixedForm, editor } = this.source;
    const [code] = withComment(line);
    if (isComment(line, isFixedForm) || code.trimEnd().length <= editor.directives.lineLimit) return [line];
    const at = Math.max(...[' ', ','].map((mark) => code.lastIndexOf(mark, editor.directives.lineLimit - 3))) + 1;
    const margin = widthOf(line.slice(BODY_COLUMN)) + BODY_COLUMN;
    if (at <= margin + 2 * this.indentation.step) refuse('A line would become too long.');
    const rest = ' '.repeat(isFixedForm ? this.indentation.step : margin) + line.slice(at);
    const head = line.slice(0, at).trimEnd();
    return isFixedForm ? [head, ...this.wrapped(`     &${rest}`)] : [`${head} &`, ...this.wrapped(rest)];
  }
}

function toColumns(line: string): string {
  const [whole, blanks, fixed] = COLUMNS.exec(line) ?? [];
  if (whole === undefined) return line;
  return isComment(fixed, true) ? fixed : fixed + blanks.slice(BODY_COLUMN) + line.slice(whole.length);
}

const logicalText = (text: string): string =>
  linesOf(text)
    .map((line) => withComment(line)[0])
    .join('\n')
    .replace(/&\s*&?|\n {5}\S/g, ' ');
