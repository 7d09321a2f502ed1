import { closerOf, type Token } from '../../preprocessor/tokens';
import { STATEMENT_KEYWORDS, TYPE_KEYWORDS } from './dialect';
import { angleCloser } from './split';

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
  let variables: Set<string> | undefined;
  const isVariable = (name: string): boolean => (variables ??= variablesIn(tokens)).has(name) && !isType(name);
  const doubled = bracketsAroundCommas(tokens, cpp);
  let hiddenUntil = -1;
  return tokens.map(({ kind, text }, at) => {
    if (at <= hiddenUntil) return '';
    const hidden = hiddenAt(tokens, at, cpp);
    if (hidden) {
      hiddenUntil = hidden.last;
      return hidden.text;
    }
    if (doubled.has(at)) return /[[(]/.test(text) ? `${text}(` : `)${text}`;
    if (kind === 'string') return '""';
    if (kind === 'character') return "'c'";
    if (kind === 'number') return '1';
    if (cpp && declaresInParentheses(tokens, at, isType)) return `${text} const`;
    if (kind === 'name') return nameAt(tokens, at, cpp, isType);
    return text === '<' && cpp && isComparison(tokens, at, isVariable) ? '<=' : punctuatorAt(tokens, at, cpp);
  });
}

/** The grammars want parentheses around a comma in `decltype(a, b)` and in C's `p[a, b]`. */
function bracketsAroundCommas(tokens: Token[], cpp: boolean): Set<number> {
  const found = new Set<number>();
  tokens.forEach(({ text }, open) => {
    if (cpp ? text !== '(' || tokens[open - 1]?.text !== 'decltype' : text !== '[') return;
    const close = closerOf(tokens, open);
    for (let at = open + 1; at < close; at++) {
      if (/^[([{]$/.test(tokens[at].text)) at = closerOf(tokens, at, close);
      else if (cpp && tokens[at].text === '<') at = angleCloser(tokens, at) ?? at;
      else if (tokens[at].text === ',') found.add(open).add(close);
    }
  });
  return found;
}

/** These take types among their operands. None is needed but that of `typeof`, which is parsed when it is. */
const TAKES_TYPES =
  /^(?:_Generic|typeof|typeid|offsetof|alignof|_Alignof|__builtin_(?:types_compatible_p|bit_cast)|__(?:is|has)_(?:same|base_of|trivial\w*|pod|class|enum|union|empty|final|abstract|polymorphic|constructible|assignable))$/;

const STAND_INS: Record<string, string | undefined> = { offsetof: 'a, b', _Generic: 'operand, default: 1' };

/** The tokens from `at` on that the grammar cannot take, and what stands for them. */
function hiddenAt(tokens: Token[], at: number, cpp: boolean): { last: number; text: string } | undefined {
  const before = tokens[at - 1]?.text;
  const { text } = tokens[at];
  if (before === '(' && TAKES_TYPES.test(tokens[at - 2]?.text ?? '') && text !== ')')
    return { last: closerOf(tokens, at - 1) - 1, text: STAND_INS[tokens[at - 2].text] ?? 'operand' };
  if (before === '(' && /^(?:__builtin_)?va_arg$/.test(tokens[at - 2]?.text ?? ''))
    return { last: closerOf(tokens, at - 1) - 1, text: 'operand' };
  if (!cpp) return undefined;
  // The grammar has no pure destructor, no qualifiers on a type of member function, and no `restrict` on a reference.
  if (text === '=' && tokens[at + 1]?.text === '0' && isAfterDestructor(tokens, at)) return { last: at + 1, text: '' };
  if (text === '__restrict__' && /^(?:&&?|\))$/.test(before)) return { last: at, text: '' };
  if (text === '<' && tokens[at - 2]?.text === '~' && tokens[(angleCloser(tokens, at) ?? at) + 2]?.text === ')')
    return { last: angleCloser(tokens, at)!, text: '' };
  if (text === '...' && tokens[at + 1]?.text === ';') return { last: at, text: '' };
  // The grammar cannot assign to a variable template.
  if (text === '<' && /^(?:[;{})]|else)$/.test(tokens[at - 2]?.text ?? '') && tokens[at - 1].kind === 'name') {
    const last = angleCloser(tokens, at) ?? at;
    return /^(?:[-+*/%&|^]?=|\+\+|--)$/.test(tokens[last + 1]?.text ?? '') && last > at && !isLoopTest(tokens, at)
      ? { last, text: '' }
      : undefined;
  }
  // Nor has it a default value for a bit-field, as in `int a : 3 = 1;`.
  if (/^[={]$/.test(text) && tokens[at - 1]?.kind === 'number' && tokens[at - 2]?.text === ':') {
    const last = text === '{' ? closerOf(tokens, at) : at + 1;
    if (/^[;,]$/.test(tokens[last + 1]?.text)) return { last, text: '' };
  }
  // The grammar lets only a member be deleted or defaulted.
  if (text === '=' && /^(?:delete|default)$/.test(tokens[at + 1]?.text ?? '') && at === tokens.length - 3)
    return { last: at + 1, text: '' };
  return text === 'typename' && (before === 'using' || isCastTo(tokens, at + 1)) ? { last: at, text: '' } : undefined;
}

function isAfterDestructor(tokens: Token[], at: number): boolean {
  let close = at - 1;
  while (/^(?:noexcept|override)$/.test(tokens[close]?.text)) close--;
  const open = tokens[close - 1]?.text === 'void' ? close - 2 : close - 1;
  return tokens[close]?.text === ')' && tokens[open]?.text === '(' && tokens[open - 2]?.text === '~';
}

/** Whether the qualified name at `start` is that of a cast, as in `typename T::real(1)`. */
function isCastTo(tokens: Token[], start: number): boolean {
  if (!/^(?:[-+*/=?(,]|return)$/.test(tokens[start - 2]?.text ?? '')) return false;
  let at = start;
  while (tokens[at]?.kind === 'name' && (at === start || /^(?:::|template)$/.test(tokens[at - 1].text))) {
    at = (tokens[at + 1]?.text === '<' ? (angleCloser(tokens, at + 1) ?? at) : at) + 1;
    if (tokens[at]?.text === '::') at++;
  }
  return tokens[at]?.text === '{' || (tokens[at]?.text === '(' && tokens[at + 1]?.text !== '*');
}

function nameAt(tokens: Token[], at: number, cpp: boolean, isType: (name: string) => boolean): string {
  const before = tokens[at - 1]?.text;
  const { text } = tokens[at];
  const after = tokens[at + 1]?.text;
  // C allows a function without a result type.
  const isFirst = at === 0 ? tokens.at(-1)?.text === '}' : at === 1 && before === 'extern';
  if (!cpp && isFirst && after === '(' && !TYPE_KEYWORDS.has(text)) return `int ${text}`;
  // These become operators and statements that the grammar knows. The tree keeps the tokens' own texts.
  if (!cpp && isImplicitInt(tokens, at)) return `${text} int`;
  if (text === 'enum' && after === ':') return 'enum unnamed';
  if (text === 'throw' && /^[;:)]$/.test(after) && isThrownInExpression(tokens, at)) return '- unnamed';
  if (text === '__real__' || text === '__imag__' || (text === 'throw' && isThrownInExpression(tokens, at))) return '-';
  if (text === 'goto' && after === '*') return 'return';
  if (text === '(conversion)' || (text.startsWith('operator') && /^operator(?:\W|new$|delete$)/.test(text)))
    return 'operator_';
  // Taken for a type, `static_cast<int>(x) & y` would declare a reference.
  if (cpp && before === '(' && /^(?:static|const|reinterpret|dynamic)_cast$/.test(text)) return EXPRESSION_HINT + text;
  if (cpp && before === '.' && after === '{' && /^[{,]$/.test(tokens[at - 2].text)) return `${text} =`;
  return before === '(' ? parenthesisedName(tokens, at, isType) : text;
}

const STANDARD_TYPE = /^(?:s?size_t|ptrdiff_t|u?int\w*_t)$/;
const STANDARD_TEMPLATE = /^(?:complex|array|vector|pair|tuple|atomic)$/;

/**
 * Whether a type ends at `at`. The grammar takes the statements `double (*rows)[n] = p;`, `real (&row)[n] = a;` and
 * `real (*f)(real) = g;` for a cast and a store, unless their type has a qualifier.
 */
function declaresInParentheses(tokens: Token[], at: number, isType: (name: string) => boolean): boolean {
  if (tokens[at + 1]?.text !== '(' || !/^(?:\*|&&?)$/.test(tokens[at + 2]?.text)) return false;
  const namesType = (text: string): boolean => TYPE_KEYWORDS.has(text) || STANDARD_TYPE.test(text) || isType(text);
  let [first, close] = [at, at + 3];
  const opensHere = (open: number): boolean => tokens[open].text === '<' && angleCloser(tokens, open) === at;
  if (tokens[at].kind !== 'name') {
    while (first > 1 && !/^[;{}]$/.test(tokens[first].text) && !opensHere(first)) first--;
    if (first === 0 || !opensHere(first--)) return false;
  }
  const { text } = tokens[first];
  if (!namesType(text) && !(first < at && STANDARD_TEMPLATE.test(text))) return false;
  while (tokens[first - 1]?.text === '::') first -= tokens[first - 2]?.kind === 'name' ? 2 : 1;
  while (tokens[close]?.kind === 'name' || tokens[close]?.text === '*') close++;
  const before = tokens[first - 1]?.text ?? ';';
  const startsStatement = /^[;{}]$/.test(before) || (before === '(' && tokens[first - 2]?.text === 'for');
  if (!startsStatement || tokens[close]?.text !== ')') return false;
  const [next, parameter] = [tokens[close + 1]?.text, tokens[close + 2]?.text ?? ''];
  if (next === '(') return parameter === ')' || namesType(parameter);
  // A reference needs a value, so `stat(&info);` is a call even where `stat` also names a class.
  return /^[[=]$/.test(next) || (next === ';' && tokens[at + 2].text === '*');
}

/** As in old C's `register i;` and `static n = 0;`. */
const isImplicitInt = (tokens: Token[], at: number): boolean =>
  tokens[at + 1]?.kind === 'name' &&
  /^(?:register|static|extern|auto)$/.test(tokens[at].text) &&
  /^[;,=[]$/.test(tokens[at + 2]?.text) &&
  (at === 0 || /^[;{})]$/.test(tokens[at - 1].text)) &&
  (tokens[at].text !== 'auto' || tokens[at + 2].text !== '=');

function isThrownInExpression(tokens: Token[], at: number): boolean {
  if (tokens[at - 1]?.text !== ':') return /^[?(,]$/.test(tokens[at - 1]?.text ?? '');
  for (let back = at - 2; back > 0 && !/^[;{}]$/.test(tokens[back].text); back--)
    if (tokens[back].text === '?') return true;
  return false;
}

function punctuatorAt(tokens: Token[], at: number, cpp: boolean): string {
  const { text } = tokens[at];
  const after = tokens[at + 1]?.text;
  if (text === '.*' || text === '->*') return '%';
  if (cpp && text === ']' && /^(?:mutable|constexpr|noexcept)$/.test(after)) return '] ()';
  // A default argument cannot be a bare list. The tree builder takes the name out again.
  if (
    cpp &&
    text === '{' &&
    tokens[at - 1]?.text === '=' &&
    /^[,)]$/.test(tokens[closerOf(tokens, at) + 1]?.text) &&
    tokens[at - 3]?.text !== '.'
  )
    return 'unnamed {';
  if (text === ':' && after === '}') return ':;';
  if (cpp && text === '{' && after === '}' && tokens[at + 2]?.text === ';' && followsParameters(tokens, at))
    return '{;';
  if (text === ':' && isUnnamedBitField(tokens, at)) return 'unnamed :';
  if (cpp && text === '(' && isDirectInitialiser(tokens, at)) return '= (';
  // A parameter with a default needs no name.
  if (
    cpp &&
    after === '=' &&
    /^(?:\*|&&?)$/.test(text) &&
    !/^[[,]$/.test(tokens[at - 1].text) &&
    tokens[at + 3]?.text !== ';'
  )
    return `${text} unnamed`;
  if (text === '...' && isInCase(tokens, at)) return '|';
  return text.includes('#') || text === '"' || text === "'" ? '@' : text;
}

/** The grammar takes the member `void f() {};` for a variable with an empty initialiser. */
function followsParameters(tokens: Token[], at: number): boolean {
  let open = at - 1;
  while (/^(?:const|override|final|noexcept)$/.test(tokens[open]?.text)) open--;
  if (tokens[open]?.text !== ')') return false;
  for (let depth = 1; depth > 0 && open > 0;) depth += { ')': 1, '(': -1 }[tokens[--open].text] ?? 0;
  const [result, name] = [tokens[open - 2]?.text ?? '', tokens[open - 1]];
  return (
    /^[\w*&>]/.test(result) && name.kind === 'name' && name.text !== 'decltype' && !STATEMENT_KEYWORDS.has(name.text)
  );
}

function isUnnamedBitField(tokens: Token[], at: number): boolean {
  if (tokens[at + 1]?.kind !== 'number' || !/^[;,]$/.test(tokens[at + 2]?.text ?? '') || at < 2) return false;
  const [type, before] = [tokens[at - 1], tokens[at - 2]];
  const isInList = type.text === ',' && tokens[at - 3]?.text === ':';
  return (
    isInList ||
    (type.kind === 'name' &&
      (/^[;{]$/.test(before.text) || (TYPE_KEYWORDS.has(type.text) && !/^[(?]$/.test(before.text))) &&
      type.text !== 'default')
  );
}

/** In `double *p(v.data());` the grammar takes the parentheses for parameters. */
function isDirectInitialiser(tokens: Token[], at: number): boolean {
  if (at < 4 || tokens[at - 1].kind !== 'name') return false;
  if (!/^[*&]$/.test(tokens[/^(?:const|__restrict__)$/.test(tokens[at - 2].text) ? at - 3 : at - 2].text)) return false;
  let start = at - 3;
  while (
    start > 0 &&
    (tokens[start].kind === 'name' || /^(?:\*|::)$/.test(tokens[start].text)) &&
    !STATEMENT_KEYWORDS.has(tokens[start].text)
  )
    start--;
  const startsStatement = start < at - 3 && (/^[;{}]$/.test(tokens[start].text) || tokens[start - 1]?.text === 'for');
  const isOperand =
    /^[&*]$/.test(tokens[at + 1]?.text ?? '') ||
    (/^(?:\.|->|[-+])$/.test(tokens[at + 2]?.text ?? '') && tokens[at + 1].kind === 'name');
  // `a * f(x.y);` would compute a product and drop it.
  return startsStatement && isOperand && tokens[closerOf(tokens, at) + 1]?.text === ';';
}

function isInCase(tokens: Token[], at: number): boolean {
  for (let back = at - 1; back >= 0 && !/^[;:{},]$/.test(tokens[back].text); back--)
    if (tokens[back].text === 'case') return true;
  return false;
}

/** The names that are plainly no templates, since they are assigned, stepped or subscripted. */
function variablesIn(tokens: Token[]): Set<string> {
  const isUsed = (at: number): boolean =>
    /^(?:[-+]?=|\+\+|--|\[)$/.test(tokens[at + 1]?.text ?? '') &&
    !/^(?:using|class|typename|concept)$/.test(tokens[at - 1]?.text ?? '');
  return new Set(tokens.filter(({ kind }, at) => kind === 'name' && isUsed(at)).map(({ text }) => text));
}

function parenthesisedName(tokens: Token[], at: number, isType: (name: string) => boolean): string {
  const { text } = tokens[at];
  const before = tokens[at - 2] as Token | undefined;
  const isCallOrDeclarator =
    before?.kind === 'name' ? !/^(?:return|else|case)$/.test(before.text) : before?.text === '...';
  if (isCallOrDeclarator || TYPE_KEYWORDS.has(text) || STATEMENT_KEYWORDS.has(text)) return text;
  const close = closerOf(tokens, at - 1);
  const after = tokens[close + 1]?.text;
  if (!/^(?:[-+*&(]|\+\+|--)$/.test(after) || tokens[at + 1].kind === 'name') return text;
  if (close === at + 1 && (text.endsWith('_t') || isType(text))) return `const ${text}`;
  const last = tokens[close - 1].text;
  const mayBeType = /^[*&>]$|_t$|^const$|restrict/.test(last) || tokens[at + 1].text === '::' || isType(text);
  return after === '(' || mayBeType ? text : EXPRESSION_HINT + text;
}

function isComparison(tokens: Token[], at: number, isVariable: (name: string) => boolean): boolean {
  const name = tokens[at - 1] as Token | undefined;
  if (name?.kind !== 'name' || /^_*(?:template|operator|enable_if|conditional|bool_constant)/.test(name.text))
    return false;
  const close = angleCloser(tokens, at);
  if (close === undefined) return true;
  const first = tokens[at + 1].text;
  if ((TYPE_KEYWORDS.has(first) && tokens[at + 2].text !== '(') || /^(?:typename|const|decltype)$/.test(first))
    return false;
  if (tokens[close + 1]?.kind === 'number' || (tokens[at - 2]?.text === ';' && isLoopTest(tokens, at))) return true;
  const isArgument = /^[(,=?]$|^(?:&&|\|\||return)$/.test(tokens[at - 2]?.text ?? '');
  if (isArgument && isVariable(name.text)) return true;
  for (let inside = at + 1; inside < close; inside++) {
    const { text } = tokens[inside];
    if (text === '(') inside = closerOf(tokens, inside);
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
