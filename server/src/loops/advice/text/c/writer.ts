import type { Span } from '../../../ir';
import { tokenize } from '../../../languages/preprocessor/tokens';
import { refuse } from '../../refusal';
import type { Code, CodeWriter, ElementRun, LoopRange, TypeOf, WrittenLoop } from '../editor';
import { applyEdits, type Edit, insertion } from '../edits';
import { freshName, Indentation, linesOf, shifted, withLostComments, withoutBlankEnds } from '../indentation';
import type { Source } from '../source';
import { codeAndLastPragmas } from './directives';
import { commentsIn, placeBeside, tokensIn, typeInScope } from './statements';

/** Where the comment that ends the line after `offset` ends; `offset` if there is none. */
export function endOfTrailingComment(source: Source, offset: number): number {
  const rest = source.text.slice(offset, source.lineAround(offset).end);
  return /^[ \t]*(?:\/\/.*|\/\*(?:(?!\*\/).)*\*\/[ \t]*)$/.test(rest) ? offset + rest.length : offset;
}

/** Whether more statements can stand at this place, as they cannot after `if (…)`. */
export function startsInBlock(source: Source, routine: Span, offset: number): boolean {
  return /^[;{}]$/.test(codeAndLastPragmas(source.text.slice(routine.start, offset)).code.at(-1)?.text ?? '');
}

/** Refuses text that would mean something else if its lines were moved. */
export function checkMovable(source: Source, span: Span): void {
  if (/\\[ \t]*[\r\n]|R"|^[ \t]*#/m.test(source.slice(span)))
    refuse('It holds a preprocessor line, a raw string or a continued line, which cannot be moved.');
}

/** Whether the build may be of C89, as nothing in the file is newer: it takes no `//`, and no declaration in a `for`. */
function mayBeC89({ language, standard, text }: Source): boolean {
  if (language !== 'c') return false;
  if (standard) return /^(?:ansi|(?:c|gnu)(?:89|90)|iso9899:199[04].*)$/.test(standard);
  return !/\bfor\s*\(\s*\w+[\s*]+\w/.test(text);
}

export class CWriter implements CodeWriter {
  private readonly indentation: Indentation;
  private readonly text: string;
  private readonly names = new Set<string>();
  /** The new indices that their loops cannot declare, each with the variable whose type it has. */
  private readonly indices: { declaration: string; model: string }[] = [];
  private needsStdint = false;

  constructor(
    private readonly source: Source,
    private readonly old: WrittenLoop,
  ) {
    checkMovable(source, old.span);
    this.text = source.slice(old.span);
    this.indentation = new Indentation(source, old.span.start, old.span.end);
  }

  freshName(wanted: string): string {
    return freshName(this.source, this.names, wanted, this.old.routine);
  }

  private spell(type: TypeOf): string {
    const { routine, span } = this.old;
    const written =
      'written' in type
        ? type.written
        : typeInScope(this.source, { start: routine.start, end: span.start }, type.variable);
    if (written && !/\bauto\b/.test(written)) return written;
    return refuse(
      `The type of ${'variable' in type ? `\`${type.variable}\`` : 'its index'} is not written in the function.`,
    );
  }

  control({ index, first, bound, isInclusive, step }: LoopRange, type?: TypeOf): string {
    const update = step === '1' ? `${index}++` : `${index} += ${step}`;
    const isApart = type && 'variable' in type && mayBeC89(this.source);
    if (isApart) this.indices.push({ declaration: `${this.spell(type)} ${index};`, model: type.variable });
    return `${type && !isApart ? `${this.spell(type)} ` : ''}${index} = ${first}; ${index} ${isInclusive ? '<=' : '<'} ${bound}; ${update}`;
  }

  loop(control: string, body: Code, isSingle = false): Code {
    const head = `for${/^for\(/.test(this.text) ? '' : ' '}(${control})`;
    const omitsBraces =
      tokenize(this.text).filter(({ text }) => text === 'for').length > this.text.split('{').length - 1;
    return isSingle && omitsBraces
      ? [head, ...this.indentation.indent(withoutBlankEnds(body))]
      : this.braced(head, body);
  }

  private braced(head: string, body: Code): Code {
    const opening = /^[ \t]*\{/m.test(this.text) ? [head, '{'] : [`${head} {`];
    return [...opening, ...this.indentation.indent(withoutBlankEnds(body)), '}'];
  }

  branch(condition: string, then: Code, otherwise: Code): Code {
    const [first, ...more] = linesOf(`if (${condition})`);
    const head = [first, ...shifted(more, 'if ('.length)];
    const taken = [...head.slice(0, -1), ...this.braced(head.at(-1)!, then)];
    const isCuddled = !/^[ \t]*\{/m.test(this.text);
    return [...taken.slice(0, isCuddled ? -1 : undefined), ...this.braced(isCuddled ? '} else' : 'else', otherwise)];
  }

  constant(name: string, type: TypeOf, value: string): Code {
    return [`const ${this.spell(type)} ${name} = ${value};`];
  }

  array(name: string, type: TypeOf, size: number): Code {
    return [`${this.spell(type)} ${name}[${size}];`];
  }

  element(array: string, index: string): string {
    return `${array}[${index}]`;
  }

  setIndex({ index, declaredAs }: LoopRange, value: string): Code {
    return [`${declaredAs ? `${declaredAs} ` : ''}${index} = ${value};`];
  }

  minimum(first: string, second: string): string {
    return `${first} < ${second} ? ${first} : ${second}`;
  }

  maximum(first: string, second: string): string {
    return `${first} > ${second} ? ${first} : ${second}`;
  }

  remainder(dividend: string, divisor: number): string {
    return `${dividend} % ${divisor}`;
  }

  /** The brackets stay in a call, which may be of a macro. */
  advance(code: Code, index: string, amount: number): Code {
    if (/^\s*\w+\s*:(?!:)/m.test(code.join('\n'))) refuse('A copy would repeat its labels.');
    const sum = `${index} + ${amount}`;
    return this.rename(code, index, `(${sum})`).map((line) => line.replaceAll(`[(${sum})]`, `[${sum}]`));
  }

  comment(text: string): Code {
    const { source } = this;
    const isBlock = !source.text.includes('//') && (source.text.includes('/*') || mayBeC89(source));
    return [isBlock ? `/* ${text} */` : `// ${text}`];
  }

  rename(code: Code, name: string, replacement: string): Code {
    const text = code.join('\n');
    if (new RegExp(String.raw`\bdecltype\s*\(\s*(?:${name}|auto)\s*\)`).test(text))
      refuse(`\`decltype\` would give another type for what takes the place of \`${name}\`.`);
    const uses = tokenize(text).filter(
      (token, at, all) => token.text === name && !/^(?:\.|->|::)$/.test(all[at - 1]?.text ?? ''),
    );
    return code.length === 0
      ? []
      : linesOf(
          applyEdits(
            text,
            uses.map((use) => ({ ...use, text: replacement })),
          ),
        );
  }

  comparison(left: string, operator: string, right: string): string {
    return `${left} ${operator} ${right}`;
  }

  widened(product: string): string {
    return `(double)${product}`;
  }

  all(conditions: string[]): string {
    const grouped = conditions.map((each) => (conditions.length > 1 && each.includes('||') ? `(${each})` : each));
    return grouped.join(' &&\n');
  }

  /** C orders pointers only within one object, so the addresses are compared as numbers. */
  apart(first: ElementRun, second: ElementRun): string {
    this.needsStdint = true;
    const endsBefore = (one: ElementRun, other: ElementRun): string =>
      `(uintptr_t)(&${one.last} + 1) <= (uintptr_t)&${other.first}`;
    return `${endsBefore(first, second)} ||\n${endsBefore(second, first)}`;
  }

  copy(): Code {
    if (tokenize(this.text).some(({ text }) => text === 'static'))
      refuse('A copy would have static variables of its own.');
    const [first, ...rest] = linesOf(this.source.slice(this.extent));
    return [first, ...shifted(rest, -this.indentation.margin)];
  }

  private get extent(): Span {
    return { start: this.old.span.start, end: endOfTrailingComment(this.source, this.old.span.end) };
  }

  finish(code: Code, isSingle: boolean): Edit[] {
    const { source, old, extent, indices } = this;
    const before = { start: old.routine.start, end: old.span.start };
    const lines = withLostComments(code, commentsIn(source, extent));
    // A block of their own would hide the loops from the loop around them, so indices go beside the old ones if they can.
    if (indices.length > 0 && (old.isInConstruct || code[0].startsWith('const ')))
      return this.replace([...indices.map(({ declaration }) => declaration), ...lines], isSingle, true);
    const declarations = indices.map(({ declaration, model }) => {
      const at = placeBeside(source, before, model) ?? refuse(`No variable can be declared beside \`${model}\`.`);
      const margin = source.indentAt(
        source.text[at - 1] === '{' ? tokensIn(source, { start: at, end: old.span.end })[0].start : at,
      );
      return insertion(endOfTrailingComment(source, at), source.lineEndAt(at) + margin + declaration);
    });
    return [
      ...declarations,
      ...this.replace(
        lines,
        isSingle,
        code.some((line) => line.startsWith('const ')),
      ),
    ];
  }

  private replace(code: Code, isSingle: boolean, declares: boolean): Edit[] {
    const { source, indentation, old, extent } = this;
    // A single statement gets braces too before `else`, which an `if` inside it would take.
    const next = tokensIn(source, { start: old.span.end, end: old.routine.end })[0]?.text;
    const isSafe = startsInBlock(source, old.routine, old.span.start) || (isSingle && next !== 'else');
    const opening = isSafe ? undefined : this.endOfHeadAbove;
    const lines =
      opening !== undefined
        ? [...indentation.place(code), `${source.indentAt(opening)}}`]
        : indentation.place(isSafe && !declares ? code : ['{', ...indentation.indent(code), '}']);
    const endsInComment = /\/\//.test(lines.at(-1)!) && source.lineAround(extent.end).end > extent.end;
    const text = indentation.join(endsInComment ? [...lines, ''] : lines).trimStart();
    return [...this.includes(), ...(opening === undefined ? [] : [insertion(opening, ' {')]), { ...extent, text }];
  }

  /** Where the `for (…)` or `if (…)` on the line above ends, if the function's style would put a brace there. */
  private get endOfHeadAbove(): number | undefined {
    const { source, old } = this;
    const above = source.text.slice(old.routine.start, old.span.start);
    const head = /\n[ \t]*(?:for|if|while)\b[^\n/]*\)(?=[ \t]*\r?\n[ \t]*$)/.exec(above);
    const hasOwnLines = /^[ \t]+\{/m.test(source.slice(old.routine));
    return head && !hasOwnLines ? old.routine.start + head.index + head[0].length : undefined;
  }

  /** After the last `#include` above that stands under no condition. Some headers must come first. */
  private includes(): Edit[] {
    const { source, old } = this;
    let [depth, at] = [0, source.lineAround(0).start];
    const above = source.text.slice(0, old.routine.start);
    const code = new Set(tokenize(above).map(({ start }) => start));
    for (const { 0: line, 1: margin, 2: word, index } of above.matchAll(
      /^([ \t\uFEFF]*)#[ \t]*(\w+).*(?:\r\n?|\n)/gm,
    )) {
      if (!code.has(index + margin.length)) continue;
      depth += Number(word.startsWith('if')) - Number(word === 'endif');
      if (word !== 'include' || depth > 0 || /\/\*(?!.*\*\/)/.test(line)) continue;
      if (line.includes('<stdint.h>')) return [];
      at = index + line.length;
    }
    return this.needsStdint ? [{ start: at, end: at, text: `#include <stdint.h>${source.lineEndAt(at)}` }] : [];
  }
}
