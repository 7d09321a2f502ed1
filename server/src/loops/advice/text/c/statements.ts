// Where statements end, and what they declare, from their tokens alone.
import type { Span } from '../../../ir';
import { type Token, tokenize } from '../../../languages/preprocessor/tokens';
import { refuse } from '../../refusal';
import { linesOf, type OldComment, shifted, withoutBlankEnds } from '../indentation';
import type { Source } from '../source';

const DEPTHS: Record<string, number> = { '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 };
export const depthChange = ({ text, kind }: Token): number => (kind === 'punctuator' ? (DEPTHS[text] ?? 0) : 0);

const NOT_A_TYPE = /^(?:return|goto|else|do|case|delete|throw|new|sizeof)$/;
const UNCLEAR = 'Its statements cannot be told apart in the text.';

/** With spans that count from the start of the file. */
export const tokensIn = (source: Source, span: Span): Token[] =>
  tokenize(source.slice(span)).map((token) => ({
    ...token,
    start: token.start + span.start,
    end: token.end + span.start,
  }));

/** The comments between the tokens of a statement. */
export function commentsIn(source: Source, span: Span): OldComment[] {
  const tokens = tokensIn(source, span);
  const last = tokens.findLastIndex(({ text }) => text !== '}');
  return tokens.flatMap(({ end }, at) => {
    const gap = source.text.slice(end, tokens[at + 1]?.start ?? span.end);
    const comments = gap.match(/\/\/.*|\/\*[^]*?\*\//g) ?? [];
    return comments.map((text) => ({ code: shifted(withoutBlankEnds(linesOf(text)), -Infinity), isLast: at >= last }));
  });
}

export function closerOf(tokens: Token[], opener: number): number {
  for (let [at, depth] = [opener, 0]; at < tokens.length; at++) if ((depth += depthChange(tokens[at])) === 0) return at;
  return refuse(UNCLEAR);
}

/** The pieces between separators that stand in no brackets. */
export function split(tokens: Token[], separator: string): Token[][] {
  const pieces: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (depth === 0 && token.text === separator) pieces.push([]);
    else pieces.at(-1)!.push(token);
  }
  return pieces;
}

/** The position of the last token of the statement that starts at `at`. */
export function endOfStatement(tokens: Token[], at: number): number {
  const word = (tokens[at] ?? refuse(UNCLEAR)).text;
  if (word === '{') return closerOf(tokens, at);
  if (word === 'do') return endOfStatement(tokens, endOfStatement(tokens, at + 1) + 1);
  if (/^(?:if|for|while|switch)$/.test(word)) {
    const end = endOfStatement(tokens, closerOf(tokens, at + (tokens[at + 1]?.text === '(' ? 1 : 2)) + 1);
    return word === 'if' && tokens[end + 1]?.text === 'else' ? endOfStatement(tokens, end + 2) : end;
  }
  let end = at;
  while ((tokens[end] ?? refuse(UNCLEAR)).text !== ';')
    end = (depthChange(tokens[end]) > 0 ? closerOf(tokens, end) : end) + 1;
  return end;
}

/** Whether a statement starts as `double x`, `T *p`, `a::b<c> v` and `using` do. Some expressions are taken for one too. */
function mayDeclare(tokens: Token[]): boolean {
  if (tokens[0].kind !== 'name' || /^(?:if|for|while|switch|do)$/.test(tokens[0].text)) return false;
  return tokens[1]?.kind === 'name' || /^(?:[*&<]|&&|::)$/.test(tokens[1]?.text ?? '');
}

/** The names that a statement may declare: those that stand before `=` in each of its parts. */
export function declaredNames(tokens: Token[]): string[] {
  if (!mayDeclare(tokens)) return [];
  if (/^(?:struct|class|enum|union|using|typedef)$/.test(tokens[0].text))
    return tokens.filter(({ kind }) => kind === 'name').map(({ text }) => text);
  return split(tokens, ',').flatMap((part) => {
    const head = split(part, '=')[0];
    const isBinding = head.some(({ text }, at) => text === '[' && /^(?:auto|&&?)$/.test(head[at - 1]?.text ?? ''));
    const end = isBinding ? -1 : head.findIndex(({ text }) => text === '[' || text === '{');
    const isName = ({ kind }: Token, at: number): boolean =>
      kind === 'name' && /^(?:[,()[\]{;]|)$/.test(head[at + 1]?.text ?? '');
    return head
      .slice(0, end < 0 ? undefined : end)
      .filter(isName)
      .map(({ text }) => text);
  });
}

/** The type in `double a, b = 1`, if that declares `name` with no `*`, `&` or `[]`. */
export function scalarTypeIn(source: Source, tokens: Token[], name: string): string | undefined {
  const parts = split(tokens, ',').map((part) => split(part, '=')[0]);
  const stop = parts[0].findIndex(({ kind, text }) => kind !== 'name' && text !== '::');
  const words = stop < 0 ? parts[0] : parts[0].slice(0, stop);
  const type = words.length === parts[0].length || parts[0][words.length].text === '[' ? words.slice(0, -1) : words;
  const declarators = [parts[0].slice(type.length), ...parts.slice(1)];
  if (
    type.length === 0 ||
    NOT_A_TYPE.test(type[0].text) ||
    !declarators.some((each) => each.length === 1 && each[0].text === name)
  )
    return undefined;
  const written = source.slice({ start: type[0].start, end: type.at(-1)!.end });
  return /\bauto\b/.test(written) ? undefined : written.replace(/\b(?:register|static|const)\s+|\s+const\b/g, '');
}

/** The type of the scalar that a name means at the end of `before`, which starts where its function does. */
export function typeInScope(source: Source, before: Span, name: string): string | undefined {
  const declaration = declarationInScope(source, before, name);
  return declaration && scalarTypeIn(source, declaration, name);
}

/** Where a declaration can be added so that it has the scope of this name, if the name is declared in the function. */
export function placeBeside(source: Source, before: Span, name: string): number | undefined {
  const last = declarationInScope(source, before, name)?.at(-1);
  return last && tokensIn(source, { start: last.end, end: before.end }).find(({ text }) => /^[;{]$/.test(text))?.end;
}

function declarationInScope(source: Source, before: Span, name: string): Token[] | undefined {
  const tokens = tokensIn(source, before);
  const body = tokens.findIndex(({ text }) => text === '{');
  const opener = tokens.findIndex(({ text }) => text === '(');
  const parameters = opener >= 0 && opener < body ? split(tokens.slice(opener + 1, closerOf(tokens, opener)), ',') : [];
  const scopes: Token[][][] = [parameters];
  let [statement, depth]: [Token[], number] = [[], 0];
  for (const token of tokens.slice(body)) {
    const isInitialiser = token.text === '{' && statement.at(-1)?.text === '=';
    if (depth > 0 || isInitialiser || !/^[;{}]$/.test(token.text)) {
      depth += depthChange(token);
      statement.push(token);
      continue;
    }
    if (token.text === '{') scopes.push([]);
    else if (token.text === '}') scopes.pop();
    else scopes.at(-1)?.push(statement);
    statement = [];
  }
  return scopes.flat().findLast((each) => each.length > 1 && declaredNames(each).includes(name));
}
