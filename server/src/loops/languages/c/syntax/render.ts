import { closerOf, spanOver, type Token } from '../../preprocessor/tokens';
import { attributeAmong } from './attributes';
import { isMacroLike, STATEMENT_KEYWORDS, TYPE_KEYWORDS, words } from './dialect';
import { angleCloser } from './split';

export interface CleanTokens {
  tokens: Token[];
  /** The pragmas that stood before the token of each index. */
  pragmas: Map<number, Token[]>;
  /** The attributes that matter, and each `asm`, with the index of the token that they stood before. */
  attributes: { name: string; at: number }[];
}

/** Stands for the `<<<…>>>` of a CUDA launch, as if it were a member of the kernel. */
export const KERNEL_LAUNCH = '__launch';

/** `POINTER_TO<T>` stands for `T *`. */
export const POINTER_TO = '__pointer_to';

const STARTS_DECLARATION = new Set([...TYPE_KEYWORDS, ...words('static inline extern')]);

/** Takes out what the grammars do not know, or would misplace. */
export function clean(written: Token[], cpp: boolean): CleanTokens {
  const tokens: Token[] = [];
  const pragmas = new Map<number, Token[]>();
  const attributes: CleanTokens['attributes'] = [];
  const keyword = written[0]?.text === 'extern' ? 1 : 0;
  const isInstantiation = cpp && written[keyword]?.text === 'template' && written[keyword + 1]?.text !== '<';
  if (isInstantiation) attributes.push({ name: 'instantiation', at: 0 });
  for (let at = isInstantiation ? keyword + 1 : 0; at < written.length; at++) {
    const token = written[at];
    const next = written[at + 1] as Token | undefined;
    const previous = tokens.at(-1);
    if (token.text === 'asm') attributes.push({ name: 'asm', at: tokens.length });
    if (token.kind === 'pragma') pragmas.set(tokens.length, [...(pragmas.get(tokens.length) ?? []), token]);
    else if (token.kind === 'attribute') attributes.push({ name: token.text, at: tokens.length });
    else if (token.text === '[' && next?.text === '[') {
      const end = closerOf(written, at);
      const name = attributeAmong(written.slice(at, end));
      if (name) attributes.push({ name, at: tokens.length });
      at = end;
    } else if (token.text === 'extern' && next?.kind === 'string') {
      if (next.text === '"C"') attributes.push({ name: 'extern "C"', at: tokens.length });
      tokens.push(written[at++]);
    } else if (token.text === '<<' && next?.text === '<' && previous?.text !== 'operator') {
      while (at < written.length - 1 && !(written[at].text === '>' && written[at - 1].text === '>>')) at++;
      tokens.push({ ...token, text: '.' }, { ...token, kind: 'name', text: KERNEL_LAUNCH });
    } else if (token.kind !== 'name') tokens.push(token);
    else if (cpp && token.text === 'new' && previous?.text !== 'operator') at = pushNew(written, at, tokens);
    else if (next?.text === '::' && written[at + 2]?.text === '*') at++;
    else if (previous && isComplexPair(previous.text, token.text, cpp)) {
      const long = tokens.at(-2)?.text === 'long' ? tokens.splice(-2, 1) : [];
      const precision = [previous.text, token.text].includes('float') ? 'float' : long.length > 0 ? 'long' : 'double';
      tokens[tokens.length - 1] = { ...previous, ...spanOver(previous, token), text: `__complex_${precision}_t` };
    } else if (!isUnknownAnnotation(written, at)) tokens.push(token);
  }
  return { tokens, pragmas, attributes };
}

/** The grammar has no `new T*[n]`, so each `*` becomes a template. Gives the index of the last token taken. */
function pushNew(written: Token[], start: number, tokens: Token[]): number {
  tokens.push(written[start]);
  let end = start + 1;
  while (written[end]?.kind === 'name' || /^(?:::|<)$/.test(written[end]?.text)) {
    end = (written[end].text === '<' ? (angleCloser(written, end) ?? end) : end) + 1;
  }
  let last = end;
  while (written[last]?.text === '*') last++;
  if (last === end || end === start + 1) return start;
  const stars = written.slice(end, last);
  const first = written[start + 1];
  const opening = stars.flatMap((): Token[] => [
    { ...first, kind: 'name', text: POINTER_TO },
    { ...first, kind: 'punctuator', text: '<' },
  ]);
  tokens.push(...opening, ...written.slice(start + 1, end), ...stars.map((star) => ({ ...star, text: '>' })));
  return last - 1;
}

function isComplexPair(first: string, second: string, cpp: boolean): boolean {
  const isComplex = (word: string): boolean => word === '_Complex' || (!cpp && word === 'complex');
  const isReal = (word: string): boolean => word === 'float' || word === 'double';
  return (isComplex(first) && isReal(second)) || (isReal(first) && isComplex(second));
}

/** A macro of a missing header, where only an annotation can stand: `API void f(double *RESTRICT a)`. */
function isUnknownAnnotation(tokens: Token[], at: number): boolean {
  const next = tokens[at + 1] as Token | undefined;
  if (next?.kind !== 'name' || !isMacroLike(tokens[at].text)) return false;
  const previous = tokens[at - 1]?.text ?? ';';
  const startsLine = /^(?:[;}:>]|static|inline|extern)$/.test(previous) && !/^(?:class|typename)$/.test(previous);
  return (startsLine && STARTS_DECLARATION.has(next.text)) || (previous === '*' && next.text !== 'const');
}

/** The names that these tokens declare as types, for all that follows them and for themselves alone. */
export function typeNamesIn(tokens: Token[], cpp: boolean): { exported: string[]; local: string[] } {
  const exported: string[] = [];
  const local: string[] = [];
  tokens.forEach(({ text }, at) => {
    if (text === 'typedef') exported.push(...typedefNames(tokens, at));
    else if (cpp && /^(?:struct|class|union|enum|typename|using)$/.test(text) && tokens[at + 1]?.kind === 'name') {
      (/^[<,]$/.test(tokens[at - 1]?.text) ? local : exported).push(tokens[at + 1].text);
    }
  });
  return { exported, local };
}

function typedefNames(tokens: Token[], start: number): string[] {
  const names: string[] = [];
  for (let at = start; at < tokens.length - 1 && tokens[at].text !== ';'; at++) {
    if (/^[{[(]$/.test(tokens[at].text)) at = closerOf(tokens, at);
    else if (tokens[at].text === '<') at = angleCloser(tokens, at) ?? at;
    else if (tokens[at].kind === 'name' && /^[;,[]$/.test(tokens[at + 1].text)) names.push(tokens[at].text);
  }
  return names;
}

/** Stands before a name in parentheses that is no type. The tree builder takes it out again. */
export const EXPRESSION_HINT = '+';

/**
 * The text to parse for each token. The grammars do not know which names are types or templates, and guess wrongly at
 * `(T) - x`, `(a) + b * c` and `i < n && j > (k)`; so these are spelt in a way that has one reading.
 */
export function render(tokens: Token[], cpp: boolean, isType: (name: string) => boolean): string[] {
  let hiddenUntil = -1;
  return tokens.map(({ kind, text }, at) => {
    if (at <= hiddenUntil) return '';
    if (tokens[at - 1]?.text === 'operator' && cpp && (text === '(' || text === '[')) {
      hiddenUntil = at + 1;
      return text + (tokens[at + 1]?.text ?? '');
    }
    if (tokens[at - 2]?.text === 'typeof' && tokens[at - 1].text === '(') {
      // C's grammar allows only a type here. The operand is parsed when it is needed.
      hiddenUntil = closerOf(tokens, at - 1) - 1;
      return 'operand';
    }
    if (text === ',' && tokens[at - 3]?.text === 'va_arg' && tokens[at - 2].text === '(') {
      hiddenUntil = closerOf(tokens, at - 2) - 1;
      return '';
    }
    // C allows a function without a result type, and a label without a statement.
    if (!cpp && at === 0 && kind === 'name' && tokens[1]?.text === '(' && tokens.at(-1)?.text === '}')
      return `int ${text}`;
    if (!cpp && text === ':' && tokens[at + 1]?.text === '}') return ':;';
    if (kind === 'string') return '""';
    if (kind === 'character') return "'c'";
    if (kind === 'number') return '1';
    if (kind === 'name') return tokens[at - 1]?.text === '(' ? parenthesisedName(tokens, at, isType) : text;
    if (text === '<' && cpp && isComparison(tokens, at)) return '<=';
    if (text === '...' && tokens[at - 2]?.text === 'case') return '|';
    return text.includes('#') || text === '"' || text === "'" ? '@' : text;
  });
}

function parenthesisedName(tokens: Token[], at: number, isType: (name: string) => boolean): string {
  const { text } = tokens[at];
  const before = tokens[at - 2] as Token | undefined;
  const isCallOrDeclarator = before?.kind === 'name' && !/^(?:return|else|case)$/.test(before.text);
  if (isCallOrDeclarator || TYPE_KEYWORDS.has(text) || STATEMENT_KEYWORDS.has(text)) return text;
  const close = closerOf(tokens, at - 1);
  const after = tokens[close + 1]?.text;
  if (!/^(?:[-+*&(]|\+\+|--)$/.test(after) || tokens[at + 1].kind === 'name') return text;
  if (close === at + 1 && (text.endsWith('_t') || isType(text))) return `const ${text}`;
  const last = tokens[close - 1].text;
  const mayBeType = /^[*&>]$|_t$|^const$|restrict/.test(last) || tokens[at + 1].text === '::' || isType(text);
  return after === '(' || mayBeType ? text : EXPRESSION_HINT + text;
}

function isComparison(tokens: Token[], at: number): boolean {
  const name = tokens[at - 1] as Token | undefined;
  if (name?.kind !== 'name' || /^(?:template|operator|enable_if|conditional|bool_constant)/.test(name.text))
    return false;
  const close = angleCloser(tokens, at);
  if (close === undefined) return true;
  if (tokens[close + 1]?.kind === 'number' || (tokens[at - 2]?.text === ';' && isLoopTest(tokens, at))) return true;
  for (let inside = at + 1; inside < close; inside++) {
    const { text } = tokens[inside];
    if (text === '||' || (text === '&&' && !/^(?:[>,)]|>>|\.\.\.)$/.test(tokens[inside + 1].text))) return true;
  }
  return false;
}

/** Whether the name before `at` is the first thing in a `for` loop's condition. */
function isLoopTest(tokens: Token[], at: number): boolean {
  for (let back = at - 3; back > 0 && !/^[;{}]$/.test(tokens[back].text); back--)
    if (tokens[back - 1].text === 'for') return true;
  return false;
}
