// Old C declares a function's parameters after its parentheses. The grammar reads only some such functions.
import { changedToken, closerOf, type Token } from '../../preprocessor/tokens';

/** `f(a, n) double *a; {` as `f(double *a, int n) {`. Any other tokens come back as they are. */
export function withPrototype(tokens: Token[]): Token[] {
  const open = tokens.findIndex(({ text }) => /^[({=;]$/.test(text));
  if (tokens[open]?.text !== '(') return tokens;
  const close = closerOf(tokens, open);
  const body = tokens.findIndex(({ text }) => text === '{');
  const listed = tokens.slice(open + 1, close);
  const isNameList = listed.every(({ kind, text }, at) => (at % 2 === 0 ? kind === 'name' : text === ','));
  if (!isNameList || body <= close || tokens[body - 1].text !== ';') return tokens;

  const names = new Set(listed.map(({ text }) => text));
  const isParameter = (token: Token, at: number, all: Token[]): boolean =>
    token.kind === 'name' && names.has(token.text) && !/^(?:struct|union|enum)$/.test(all[at - 1]?.text);
  const declared = new Map<string | undefined, Token[]>();
  for (const declaration of splitAt(';', tokens.slice(close + 1, body - 1))) {
    const start = declaration.findIndex((token, at, all) => /^[*(]$/.test(token.text) || isParameter(token, at, all));
    if (start < 0) return tokens;
    const specifiers = declaration.slice(0, start).filter(({ text }) => text !== 'register');
    for (const declarator of splitAt(',', declaration.slice(start)))
      declared.set(declarator.find(isParameter)?.text, [...specifiers, ...declarator]);
  }
  if (declared.has(undefined)) return tokens;
  const parameters = listed.flatMap((token) => {
    const parameter = declared.get(token.text) ?? [token];
    const lacksType = token.kind === 'name' && (parameter[0].text === token.text || parameter[0].text === '*');
    return lacksType ? [changedToken(token, { text: 'int' }), ...parameter] : parameter;
  });
  return [...tokens.slice(0, open + 1), ...parameters, tokens[close], ...tokens.slice(body)];
}

function splitAt(separator: string, tokens: Token[]): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0, at = 0; at <= tokens.length; at++) {
    if (/^[([]$/.test(tokens[at]?.text)) at = Math.min(closerOf(tokens, at), tokens.length - 1);
    else if (at === tokens.length || tokens[at].text === separator) {
      parts.push(tokens.slice(start, at));
      start = at + 1;
    }
  }
  return parts;
}
