import type { Span } from '../../../ir';
import type { Token } from '../../../languages/preprocessor/tokens';
import { refuse } from '../../refusal';
import type { BodyStatement, Code, CodeWriter, LoopControl, LoopRange, LoopSyntax, WrittenLoop } from '../editor';
import { type Edit, insertion } from '../edits';
import { Indentation, linesOf, shifted, widthOf, withoutBlankEnds } from '../indentation';
import type { Source } from '../source';
import { closerOf, declaredNames, endOfStatement, scalarTypeIn, split, tokensIn } from './statements';
import { checkMovable, CWriter, endOfTrailingComment, startsInBlock } from './writer';

export class CLoops implements LoopSyntax {
  constructor(private readonly source: Source) {}

  controlOf(header: Span): LoopControl {
    const tokens = tokensIn(this.source, header);
    if (tokens[0]?.text !== 'for' || tokens[1]?.text !== '(' || tokens.length < 4) refuse('It is not a `for` loop.');
    const inside = tokens.slice(2, -1);
    return { span: { start: inside[0].start, end: inside.at(-1)!.end }, range: this.rangeOf(split(inside, ';')) };
  }

  private rangeOf([start, test, update]: Token[][]): LoopRange | undefined {
    if (!update) return undefined;
    const [target, first] = split(start, '=');
    const index = target.at(-1)?.text;
    if (!index || !first?.length || test[0]?.text !== index || test.length < 3 || !/^(?:[<>]=?|!=)$/.test(test[1].text))
      return undefined;
    const written = update.map(({ text }) => (text === index ? '@' : text)).join(' ');
    const [, unit, sign, amount] =
      /^(?:@ (?=..$)|(?=.. @$))([-+])\1|^@ (?:= @ (?=[-+] \w+$))?([-+])=? (.+)$/.exec(written) ?? [];
    if (!unit && !sign) return undefined;
    return {
      index,
      declaredAs: target.length > 1 ? this.textOf(target.slice(0, -1)) : undefined,
      first: this.textOf(first),
      bound: this.textOf(test.slice(2)),
      isInclusive: /^[<>]=$/.test(test[1].text),
      step: ((unit ?? sign) === '-' ? '-' : '') + (amount ?? '1'),
    };
  }

  private textOf(tokens: Token[]): string {
    return tokens.map(({ text, spaced }, at) => (at > 0 && spaced ? ` ${text}` : text)).join('');
  }

  statementsOf({ span, header }: WrittenLoop): BodyStatement[] {
    const { source } = this;
    const all = tokensIn(source, { start: header.end, end: span.end });
    const isBraced = all[0]?.text === '{';
    if (endOfStatement(all, 0) !== all.length - 1) refuse('Its statements cannot be told apart in the text.');
    const tokens = isBraced ? all.slice(1, -1) : all;
    const loose = (start: number, end: number): Code =>
      shifted(withoutBlankEnds(linesOf(source.text.slice(start, end))), -Infinity);
    const statements: BodyStatement[] = [];
    let done = isBraced ? all[0].end : header.end;
    for (let at = 0; at < tokens.length;) {
      const own = tokens.slice(at, (at = endOfStatement(tokens, at) + 1));
      const end = endOfTrailingComment(source, own.at(-1)!.end);
      statements.push(this.statementAt(own, done, end));
      done = end;
    }
    if (isBraced && statements.length > 0) {
      statements[0].above.unshift(...loose(header.end, all[0].start));
      const closing = all.at(-1)!;
      const after = [...loose(done, closing.start), ...loose(closing.end, endOfTrailingComment(source, closing.end))];
      statements.at(-1)!.code.push(...after);
    }
    return statements;
  }

  /** Its comments run from `from`, and to `end`. */
  private statementAt(tokens: Token[], from: number, end: number): BodyStatement {
    const { source } = this;
    const [{ start }] = tokens;
    const margin = widthOf(source.indentAt(start));
    const aligned = ([first, ...rest]: Code): Code => [first.trimStart(), ...shifted(rest, -margin)];
    const gap = aligned(linesOf(source.text.slice(from, start)));
    const above = gap.filter((line, at) => line.trim() !== '' || (at > 0 && at < gap.length - 1));
    const codeFrom = (offset: number): Code => aligned(linesOf(source.text.slice(offset, end)));
    const declares = declaredNames(tokens);
    const type = declares.length === 1 ? scalarTypeIn(source, tokens.slice(0, -1), declares[0]) : undefined;
    const name = tokens.findIndex(({ text }) => text === declares[0]);
    const isPlain = type !== undefined && tokens[0].text !== 'static' && tokens[name + 2]?.text !== '{';
    const assignment = (): Code =>
      withoutBlankEnds(codeFrom(tokens[name + 1].text === '=' ? tokens[name].start : tokens.at(-1)!.end));
    return {
      span: { start, end: tokens.at(-1)!.end },
      above,
      code: codeFrom(start),
      declares,
      declaration: isPlain ? { type, assignment: assignment() } : undefined,
    };
  }

  writerFor(loop: WrittenLoop): CodeWriter {
    return new CWriter(this.source, loop);
  }

  exceeds(factors: string[], least: number): string {
    return `${factors.length > 1 ? '(double)' : ''}${factors.join(' * ')} > ${least}`;
  }

  enclose(loops: WrittenLoop[], opening: string[], own: string[][]): Edit[] {
    const { source } = this;
    const [{ span: first, routine }] = loops;
    const span = {
      start: source.lineAround(first.start).start,
      end: endOfTrailingComment(source, loops.at(-1)!.span.end),
    };
    const startsLine = ({ span: { start } }: WrittenLoop): boolean => source.textBefore(start).trim() === '';
    if (!loops.every(startsLine) || !startsInBlock(source, routine, first.start))
      refuse('The loops are not in one block.');
    const gaps = loops.slice(1).map((loop, at) => ({ start: loops[at].span.end, end: loop.span.start }));
    if (gaps.some((gap) => tokensIn(source, gap).length > 0)) refuse('Something stands between the loops.');
    checkMovable(source, span);
    const indentation = new Indentation(source, first.start, first.end);
    const moved = (code: Code): Code => indentation.place(shifted(code, indentation.step - indentation.margin));
    const starts = [...loops.map((loop) => source.lineAround(loop.span.start).start), span.end];
    const body = loops.flatMap((_, at) => {
      const lines = linesOf(source.text.slice(starts[at], starts[at + 1]));
      const directive = own[at][0].startsWith('#') && indentation.margin > 0 ? own[at] : moved(own[at]);
      return [...directive, ...moved(at < loops.length - 1 ? lines.slice(0, -1) : lines)];
    });
    const margin = source.indentAt(first.start);
    return [{ ...span, text: indentation.join([...opening, `${margin}{`, ...body, `${margin}}`]) }];
  }

  restrict(routine: Span, parameter: string): Edit {
    const tokens = tokensIn(this.source, routine);
    const opener = tokens.findIndex(({ text }) => text === '(');
    const list = tokens.slice(0, closerOf(tokens, opener));
    const at = list.findIndex(({ text }, position) => position > opener && text === parameter);
    const isC = this.source.language === 'c';
    if (at > 0 && isC && list[at + 1]?.text === '[')
      return insertion(list[at + 1].end, list[at + 2].text === ']' ? 'restrict' : 'restrict ');
    if (at < 0 || list[at - 1].text !== '*' || list[at + 1]?.text === '[')
      refuse(`\`${parameter}\` is not written as a pointer parameter.`);
    return insertion(list[at].start, isC ? 'restrict ' : '__restrict ');
  }
}
