import type { Span } from '../../../ir';
import { refuse } from '../../refusal';
import type { BodyStatement, Code, CodeWriter, LoopControl, LoopSyntax, WrittenLoop } from '../editor';
import { type Edit, insertion } from '../edits';
import { linesOf, shifted, widthOf } from '../indentation';
import type { Source } from '../source';
import { isComment, itemsOf, logicalLines, outermostStatements, withComment } from './lines';
import { FortranWriter } from './writer';

export class FortranLoops implements LoopSyntax {
  constructor(private readonly source: Source) {}

  controlOf(header: Span): LoopControl {
    const text = this.source.slice(header);
    const [, keyword, index, list] =
      /^(do[ \t]*\d*[ \t]*,?[ \t]*)(\w+)[ \t]*=([^&!\r\n]+)$/i.exec(text) ?? refuse('Its header is not on one line.');
    const [first, bound, step = '1'] = itemsOf(list).map((item) => item.trim());
    return {
      span: { start: header.start + keyword.length, end: header.end },
      range: { index, first, bound, isInclusive: true, step: step.replace(/^-\s+/, '-') },
    };
  }

  statementsOf({ span }: WrittenLoop): BodyStatement[] {
    const { source } = this;
    const [opening, ...lines] = logicalLines(source, span);
    const closing = lines.pop();
    if (!closing || !/^(?:enddo\w*|continue)$/.test(closing.text)) refuse('Its last statement also ends the loop.');
    const noteOn = (line: Span): Code => {
      const [, comment] = withComment(source.slice(line));
      return comment ? [comment] : [];
    };
    let done = opening.end;
    const statements = outermostStatements(lines).map(({ start, end }): BodyStatement => {
      const first = start + /^\s*/.exec(source.text.slice(start, end))![0].length;
      const above = this.aligned(linesOf(source.text.slice(done, start)).slice(1, -1), start);
      done = end;
      return {
        span: { start: first, end },
        above,
        code: this.aligned(linesOf(source.text.slice(start, end)), start),
        declares: [],
      };
    });
    statements[0]?.above.unshift(...noteOn(opening));
    const last = linesOf(source.text.slice(done, closing.start)).slice(1, -1);
    statements.at(-1)?.code.push(...this.aligned(last, statements.at(-1)!.span.start), ...noteOn(closing));
    return statements;
  }

  /** Indented from the statement at `offset`. */
  private aligned(code: Code, offset: number): Code {
    const { source } = this;
    const line = source.slice(source.lineAround(offset));
    return source.isFixedForm ? FortranWriter.fromColumns(code, line) : shifted(code, -widthOf(line));
  }

  writerFor(loop: WrittenLoop): CodeWriter {
    return new FortranWriter(this.source, loop);
  }

  exceeds(factors: string[], least: number): string {
    return `${[...(factors.length > 1 ? ['1d0'] : []), ...factors].join(' * ')} > ${least}`;
  }

  enclose(loops: WrittenLoop[], opening: string[], own: string[][]): Edit[] {
    const { source } = this;
    for (const [at, { span }] of loops.slice(1).entries()) {
      const between = linesOf(source.text.slice(loops[at].span.end, span.start));
      const isPlain = (line: string): boolean => isComment(line, source.isFixedForm) && !line.includes('$');
      if (!/^\s*(?:!|$)/.test(between[0]) || !between.slice(1, -1).every(isPlain))
        refuse('Something stands between the loops.');
    }
    const last = loops.at(-1)!.span.end;
    if (!/^\s*(?:!|$)/.test(source.text.slice(last, source.lineAround(last).end)))
      refuse('A statement follows on its line.');
    const lineEnd = source.lineEndAt(last);
    const [, sentinel, word] = /^(\s*\S+) (\w+)/.exec(opening[0])!;
    const closing = `${sentinel} ${word === 'PARALLEL' ? 'END' : 'end'} ${word}`;
    return [
      ...loops.map(({ span }, at) =>
        insertion(source.lineAround(span.start).start, [...(at === 0 ? opening : []), ...own[at], ''].join(lineEnd)),
      ),
      insertion(source.lineAround(last).end, lineEnd + closing),
    ];
  }

  restrict(): Edit {
    return refuse('Fortran has no `restrict`.');
  }
}
