// Rewrites the tokens that the grammars do not know, or would misplace, into ones that mean the same.
import { changedToken, closerOf, spanOver, tokenize, type Token } from '../../preprocessor/tokens';
import { captureByValue, isKokkosCapture, pragmasAmong } from './parallel-spellings';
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

/** `TYPE_OF<T>` stands for `T`. */
export const TYPE_OF = '__type_of';

const STARTS_DECLARATION = new Set([...TYPE_KEYWORDS, ...words('static inline extern')]);

const NOT_A_DECLARED_NAME = new Set([
  ...STATEMENT_KEYWORDS,
  ...words('const volatile restrict __restrict__ constexpr static inline operator asm typedef'),
]);

/** Names the union of `static union { int a; float b; };`. */
export const ANONYMOUS = '__anonymous';

/** Reads `written` from `at`, and adds to `cleaned`. Gives the index of the last token taken, or nothing to decline. */
type Rewrite = (written: Token[], at: number, cleaned: CleanTokens) => number | undefined;

export function clean(written: Token[], cpp: boolean): CleanTokens {
  const cleaned: CleanTokens = { tokens: [], pragmas: new Map(), attributes: [] };
  const { tokens, attributes } = cleaned;
  const rewrites = cpp ? IN_CPP : IN_C;
  const keyword = written[0]?.text === 'extern' ? 1 : 0;
  const isInstantiation = cpp && written[keyword]?.text === 'template' && written[keyword + 1]?.text !== '<';
  if (isInstantiation) attributes.push({ name: 'instantiation', at: 0 });
  for (let at = isInstantiation ? keyword + 1 : 0; at < written.length; at++) {
    const token = written[at];
    const last = token.kind === 'attribute' ? undefined : rewrites.get(token.text)?.(written, at, cleaned);
    const previous = tokens.at(-1);
    if (last !== undefined) at = last;
    else if (token.kind === 'pragma') addPragma(cleaned, token);
    else if (token.kind === 'attribute') attributes.push({ name: token.text, at: tokens.length });
    else if (token.kind !== 'name') tokens.push(token);
    else if (isKokkosCapture(token)) tokens.push(...captureByValue(token));
    else if (written[at + 1]?.text === '::' && written[at + 2]?.text === '*') at = pointerToMember(written, at, tokens);
    else if (cpp && previous?.kind === 'string' && !token.spaced && /^(?:sv?|_\w+)$/.test(token.text))
      callSuffix(tokens, token);
    else if (previous && isComplexPair(previous.text, token.text, cpp)) {
      const long = tokens.at(-2)?.text === 'long' ? tokens.splice(-2, 1) : [];
      const precision = [previous.text, token.text].includes('float') ? 'float' : long.length > 0 ? 'long' : 'double';
      tokens[tokens.length - 1] = changedToken(previous, {
        ...spanOver(previous, token),
        text: `__complex_${precision}_t`,
      });
    } else if (!isUnknownAnnotation(written, at)) tokens.push(token);
  }
  return cleaned;
}

/** The tokens of `text`, all standing where `token` does. */
const inPlaceOf = (token: Token, text: string): Token[] =>
  tokenize(text).map((each) => changedToken(token, { kind: each.kind, text: each.text }));

function addPragma({ tokens, pragmas }: CleanTokens, pragma: Token): void {
  pragmas.set(tokens.length, [...(pragmas.get(tokens.length) ?? []), pragma]);
}

const dropAttributes: Rewrite = (written, at, cleaned) => {
  const { tokens, attributes } = cleaned;
  if (written[at + 1]?.text !== '[') return undefined;
  const end = closerOf(written, at);
  const name = attributeAmong(written.slice(at, end));
  if (name) attributes.push({ name, at: tokens.length });
  for (const pragma of pragmasAmong(written.slice(at, end))) addPragma(cleaned, pragma);
  return end;
};

const dropLinkage: Rewrite = (written, at, { tokens, attributes }) => {
  if (written[at + 1]?.kind !== 'string') return undefined;
  if (written[at + 1].text === '"C"') attributes.push({ name: 'extern "C"', at: tokens.length });
  tokens.push(written[at]);
  return at + 1;
};

const complexLong: Rewrite = (written, at, { tokens }) => {
  if (written[at + 1]?.text !== 'long' || written[at + 2]?.text !== 'double') return undefined;
  tokens.push(changedToken(written[at], { ...spanOver(written[at], written[at + 2]), text: '__complex_long_t' }));
  return at + 2;
};

const noteAssembly: Rewrite = (_, __, { tokens, attributes }) =>
  void attributes.push({ name: 'asm', at: tokens.length });

/** GNU's `&&label` is some number, and the label is noted as one that `goto *p` may go to. */
const labelAddress: Rewrite = (written, at, { tokens, attributes }) => {
  const isOperand = /^(?:[{,=(?:]|return)$/.test(written[at - 1]?.text) && written[at + 1]?.kind === 'name';
  if (!isOperand || !written.some(({ text }, index) => text === 'goto' && written[index + 1]?.text === '*'))
    return undefined;
  attributes.push({ name: `&&${written[at + 1].text}`, at: tokens.length });
  tokens.push(changedToken(written[at + 1], { text: `__ADDRESS_${at}` }));
  return at + 1;
};

const kernelLaunch: Rewrite = (written, start, { tokens }) => {
  if (written[start + 1]?.text !== '<') return undefined;
  let at = start;
  while (at < written.length - 1 && !(written[at].text === '>' && written[at - 1].text === '>>')) at++;
  tokens.push(...inPlaceOf(written[start], `. ${KERNEL_LAUNCH}`));
  return at;
};

/** An operator's name becomes one name, as `operator==`. That of a conversion does so only where it is used. */
const operatorName: Rewrite = (written, at, { tokens }) => {
  const [first, second] = [written[at + 1], written[at + 2]] as (Token | undefined)[];
  if (!first || !second) return undefined;
  let [text, last] = [`operator${first.text}`, at + 1];
  if (first.text === '(' || first.text === '[' || (first.kind === 'string' && second.kind === 'name'))
    [text, last] = [text + second.text, at + 2];
  else if (/^(?:new|delete|co_await)$/.test(first.text)) last += second.text === '[' ? 2 : 0;
  else if (first.kind === 'name' || first.text === '::') {
    if (!/^(?:\.|->)$/.test(written[at - 1]?.text)) return undefined;
    while (last + 1 < written.length && written[last + 1].text !== '(') last++;
    text = '(conversion)';
  }
  tokens.push(
    changedToken(written[at], { ...spanOver(written[at], written[Math.min(last, written.length - 1)]), text }),
  );
  return last;
};

const memberPointer: Rewrite = (written, at, { tokens }) => {
  if (written[at + 1]?.text !== '*') return undefined;
  tokens.push(changedToken(written[at], { text: '.*' }));
  return at + 1;
};

/** At run time `if consteval` takes its other branch. */
const ifConsteval: Rewrite = (written, at, { tokens }) => {
  const isNegated = written[at + 1]?.text === '!';
  const last = at + (isNegated ? 2 : 1);
  if (written[last]?.text !== 'consteval') return undefined;
  tokens.push(...inPlaceOf(written[at], `if (${Number(isNegated)})`));
  return last;
};

/** Outside a class, the grammar wants a name for a union's variable. */
const anonymousUnion: Rewrite = (written, at, { tokens }) => {
  const close = written[at + 1]?.text === '{' && written[at - 1]?.text === 'static' ? closerOf(written, at + 1) : -1;
  if (written[close + 1]?.text !== ';' || close < 0) return undefined;
  tokens.push(
    ...clean(written.slice(at, close + 1), true).tokens,
    ...inPlaceOf(
      written[close],
      ANONYMOUS + (written.slice(at, close).findLast(({ kind }) => kind === 'name')?.text ?? ''),
    ),
  );
  return close;
};

/** `friend class X;` and `using Base::operator int;` declare nothing that is followed. */
const dropDeclaration: Rewrite = (written, at, { tokens }) => {
  let end = at;
  while (end < written.length && !/^[;({]$/.test(written[end].text)) end++;
  const words = written.slice(at, end).map(({ text }) => text);
  const isIdle =
    words[0] === 'friend' || (words.includes('operator') && /^\w/.test(words[words.indexOf('operator') + 1] ?? ''));
  return isIdle && written[end]?.text === ';' && tokens.at(-1)?.text !== '>' ? end : undefined;
};

/** The grammars want `typedef` first, as in `typedef int T;` for `int typedef T;`. */
const typedefFirst: Rewrite = (written, at, { tokens }) => {
  let first = tokens.length;
  while (tokens[first - 1]?.kind === 'name') first--;
  tokens.splice(first, 0, written[at]);
  return at;
};

/** The grammar takes only a name for the default in `class P = const T *`. */
const defaultType: Rewrite = (written, at, { tokens }) => {
  const isParameter = [1, 2].some(
    (back) => /^(?:class|typename)$/.test(written[at - back]?.text) && /^[<,]$/.test(written[at - back - 1]?.text),
  );
  let end = at + 1;
  while (isParameter && end < written.length && !/^(?:[,>;{]|>>)$/.test(written[end].text))
    end =
      (written[end].text === '<'
        ? (angleCloser(written, end) ?? end)
        : written[end].text === '('
          ? closerOf(written, end)
          : end) + 1;
  const type = written.slice(at + 1, end);
  const needsName = type[0]?.text === 'const' || /^(?:\*|&&?)$/.test(type.at(-1)?.text ?? '');
  if (!needsName || !/^[,>]$/.test(written[end]?.text)) return undefined;
  tokens.push(written[at], ...inPlaceOf(type[0], `${TYPE_OF} <`), ...type, ...inPlaceOf(written[end - 1], '>'));
  return end - 1;
};

const dropExport: Rewrite = (_, at) => (at === 0 ? at : undefined);

/** `"text"s` and its kin become the calls that they stand for. */
function callSuffix(tokens: Token[], suffix: Token): void {
  const callee = { s: 'std::string', sv: 'std::string_view' }[suffix.text] ?? `__literal${suffix.text}`;
  const first = tokens.findLastIndex(({ kind }) => kind !== 'string') + 1;
  tokens.splice(first, 0, ...inPlaceOf(tokens[first], `${callee}(`));
  tokens.push(...inPlaceOf(suffix, ')'));
}

const IN_BOTH = new Map<string, Rewrite>([
  ['[', dropAttributes],
  ['extern', dropLinkage],
  ['asm', noteAssembly],
  ['_Complex', complexLong],
  ['&&', labelAddress],
  ['typedef', typedefFirst],
]);

/** C23's `auto x = 1`. */
const inferredType: Rewrite = (written, at, { tokens }) => {
  if (written[at + 2]?.text !== '=') return undefined;
  tokens.push(changedToken(written[at], { text: '__auto_type' }));
  return at;
};

const IN_C = new Map<string, Rewrite>([...IN_BOTH, ['auto', inferredType], ['complex', complexLong]]);

const IN_CPP = new Map<string, Rewrite>([
  ...IN_BOTH,
  ['<<', kernelLaunch],
  ['operator', operatorName],
  ['.', memberPointer],
  ['if', ifConsteval],
  ['union', anonymousUnion],
  ['export', dropExport],
  ['=', defaultType],
  ['friend', dropDeclaration],
  ['using', dropDeclaration],
  ['new', (written, at, { tokens }) => pushNew(written, at, tokens)],
]);

/** `S::*` becomes a plain `*`, and so `(S::*f)(int) const` loses its qualifiers. Gives the index of the last token taken. */
function pointerToMember(written: Token[], at: number, tokens: Token[]): number {
  const close = written[at - 1]?.text === '(' ? closerOf(written, at - 1) : at;
  const end = written[close + 1]?.text === '(' ? closerOf(written, close + 1) : written.length;
  let last = end;
  while (/^(?:const|volatile|&&?)$/.test(written[last + 1]?.text)) last++;
  if (last === end) return at + 1;
  tokens.push(...written.slice(at + 2, end + 1));
  return last;
}

/** The grammar has no `new T*[n]`, so each `*` becomes a template. Gives the index of the last token taken. */
function pushNew(written: Token[], start: number, tokens: Token[]): number {
  tokens.push(written[start]);
  // `new (std::nothrow) T` differs only when memory runs out.
  const placement = written[start + 1]?.text === '(' ? closerOf(written, start + 1) : start;
  if (written[placement - 1]?.text === 'nothrow') start = placement;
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
    changedToken(first, { kind: 'name', text: POINTER_TO }),
    changedToken(first, { kind: 'punctuator', text: '<' }),
  ]);
  tokens.push(...opening, ...written.slice(start + 1, end), ...stars.map((star) => changedToken(star, { text: '>' })));
  return last - 1;
}

const isComplex = (word: string, cpp: boolean): boolean => word === '_Complex' || (!cpp && word === 'complex');
const isReal = (word: string): boolean => /^(?:float|double|_Float\d+x?)$/.test(word);
const isComplexPair = (first: string, second: string, cpp: boolean): boolean =>
  (isComplex(first, cpp) && isReal(second)) || (isComplex(second, cpp) && isReal(first));

/** A macro of a missing header, where only an annotation can stand: `API void f(double *RESTRICT a)`. */
function isUnknownAnnotation(tokens: Token[], at: number): boolean {
  const next = tokens[at + 1] as Token | undefined;
  if (next?.kind !== 'name' || !isMacroLike(tokens[at].text)) return false;
  const previous = tokens[at - 1]?.text ?? ';';
  const third = tokens[at + 2] as Token | undefined;
  if (/^(?:class|struct)$/.test(previous)) return /^(?:[{:]|final)$/.test(third?.text ?? '') && next.text !== 'final';
  // `int WINAPI f(`, and the like after a type's name.
  const followsType =
    TYPE_KEYWORDS.has(previous) ||
    (tokens[at - 1]?.kind === 'name' &&
      /API$|CALL(?:BACK)?$/.test(tokens[at].text) &&
      !STARTS_DECLARATION.has(previous));
  if (followsType && third?.text === '(' && !NOT_A_DECLARED_NAME.has(next.text)) return true;
  const startsLine = /^(?:[;{}:>]|static|inline|extern)$/.test(previous);
  const precedesType =
    third?.kind === 'name' &&
    !isMacroLike(third.text) &&
    ![next, third].some(({ text }) => NOT_A_DECLARED_NAME.has(text));
  return (
    (startsLine && (STARTS_DECLARATION.has(next.text) || precedesType)) || (previous === '*' && next.text !== 'const')
  );
}
