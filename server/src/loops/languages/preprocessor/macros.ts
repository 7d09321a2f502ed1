import type { Problem, Span } from '../../ir';
import { LIMITS } from './limits';
import { changedToken, closerOf, movedTo, spanOver, spell, tokenize, type Token } from './tokens';

export interface Macro {
  name: string;
  /** Absent for an object-like macro. */
  parameters?: string[];
  /** The last parameter takes all remaining arguments. */
  variadic: boolean;
  body: Token[];
}

/** Reads what follows `#define`. */
export function readMacro(tokens: Token[]): Macro | undefined {
  if (tokens[0]?.kind !== 'name') return undefined;
  const name = tokens[0].text;
  if (tokens[1]?.text !== '(' || tokens[1].spaced) return { name, variadic: false, body: tokens.slice(1) };
  const close = closerOf(tokens, 1);
  if (close === tokens.length) return undefined;
  const list = tokens.slice(2, close);
  const parameters = list.filter((token) => token.kind === 'name').map((token) => token.text);
  const variadic = list.at(-1)?.text === '...';
  if (variadic && list.at(-2)?.kind !== 'name') parameters.push('__VA_ARGS__');
  return { name, parameters, variadic, body: tokens.slice(close + 1) };
}

class LimitReached extends Error {}

/** Tokens being read, and the macro that they came from, which stays disabled until they run out. */
interface Frame {
  tokens: Token[];
  at: number;
  end: number;
  macro?: Macro;
}

interface Use {
  macro: Macro;
  span: Span;
  arguments: Token[][];
  expanded: Token[][];
}

export class MacroExpander {
  /** What is left of the file's allowance of tokens. */
  budget = LIMITS.tokensPerFile;
  private madeByUse = 0;
  private placesNamed = 0;
  /** What `__LINE__` stands for in the current use. */
  private line?: number;
  private readonly disabled = new Set<Macro>();

  constructor(
    private readonly macros: ReadonlyMap<string, Macro>,
    private readonly report: (problem: Problem) => void,
  ) {}

  /** Appends the expansion of `tokens[from..to)` to `output`. A use that passes a limit stays as it is written. */
  expand(tokens: Token[], output: Token[] = [], from = 0, to = tokens.length): Token[] {
    const frame: Frame = { tokens, at: from, end: to };
    while (frame.at < to) {
      const token = tokens[frame.at];
      if (token.kind === 'name' && this.macros.has(token.text)) this.expandUse(frame, output);
      else output.push(tokens[frame.at++]);
    }
    return output;
  }

  private expandUse(frame: Frame, output: Token[]): void {
    const { at } = frame;
    const { length } = output;
    const name = frame.tokens[at];
    this.madeByUse = 0;
    this.line = undefined;
    try {
      const stack = [frame];
      do this.step(stack, output, 0);
      while (this.top(stack) !== frame);
      if (output.length > length) output[length].indent = name.indent;
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.report({ kind: 'limit', message: `\`${name.text}\` is not expanded: ${error.message}.`, span: name });
      this.disabled.clear();
      output.length = length;
      // A stray character keeps the parser from taking the name for an ordinary variable or call.
      output.push(changedToken(name, { kind: 'punctuator', text: '@' }));
      const hasArguments = this.macros.get(name.text)?.parameters && frame.tokens[at + 1]?.text === '(';
      frame.at = hasArguments ? closerOf(frame.tokens, at + 1, frame.end) + 1 : at + 1;
    }
  }

  /** The frame that the next token comes from. */
  private top(stack: Frame[]): Frame {
    let frame = stack[stack.length - 1];
    while (frame.macro && frame.at === frame.end) {
      this.disabled.delete(frame.macro);
      stack.pop();
      frame = stack[stack.length - 1];
    }
    return frame;
  }

  private peek(stack: Frame[]): Token | undefined {
    const frame = this.top(stack);
    return frame.at < frame.end ? frame.tokens[frame.at] : undefined;
  }

  private take(stack: Frame[]): Token {
    const frame = this.top(stack);
    const token = frame.tokens[frame.at++];
    const macro = this.disabled.size > 0 ? this.macros.get(token.text) : undefined;
    return macro && this.disabled.has(macro) ? changedToken(token, { painted: true }) : token;
  }

  private step(stack: Frame[], output: Token[], depth: number): void {
    const name = this.take(stack);
    const macro = name.kind === 'name' && !name.painted ? this.macros.get(name.text) : undefined;
    if (!macro || (macro.parameters && this.peek(stack)?.text !== '(')) {
      output.push(name);
      return;
    }
    if (macro.name === '__LINE__' || macro.name === '__COUNTER__') {
      // An unknown constant for each use, since a real line number would change whenever a line is added above.
      const place = macro.name === '__LINE__' ? (this.line ??= this.placesNamed++) : this.placesNamed++;
      output.push(changedToken(name, { text: macro.name + place }));
      return;
    }
    const use: Use = { macro, span: name, arguments: [], expanded: [] };
    if (macro.parameters) {
      const written = this.takeArguments(stack, use);
      if (written) {
        this.report({ kind: 'syntax', message: `The arguments of \`${name.text}\` are not closed.`, span: name });
        for (const token of [name, ...written]) output.push(token);
        return;
      }
    }
    const tokens = this.substitute(use, macro.body, depth);
    if (tokens.length > 0) tokens[0].spaced = name.spaced;
    this.disabled.add(macro);
    stack.push({ tokens, at: 0, end: tokens.length, macro });
  }

  /** Fills in the use's arguments. If they are not closed, as while typing, gives back the tokens that it took. */
  private takeArguments(stack: Frame[], use: Use): Token[] | undefined {
    const { parameters = [], variadic } = use.macro;
    const taken = [this.take(stack)];
    use.arguments.push([]);
    for (let depth = 0, braces = 0, next; (next = this.peek(stack));) {
      if (next.text === '{') braces++;
      if (next.text === '}' && --braces < 0 && next.indent >= 0) break;
      const token = this.take(stack);
      taken.push(token);
      if (token.text === ')' && depth === 0) {
        use.span = spanOver(use.span, token);
        this.charge(taken.length);
        return undefined;
      }
      if (token.text === '(') depth++;
      if (token.text === ')') depth--;
      const inRest = variadic && use.arguments.length === parameters.length;
      if (token.text === ',' && depth === 0 && !inRest) use.arguments.push([]);
      else use.arguments[use.arguments.length - 1].push(token);
    }
    return taken;
  }

  private charge(tokens: number): void {
    this.budget -= tokens;
    this.madeByUse += tokens;
    if (this.madeByUse > LIMITS.tokensPerUse)
      throw new LimitReached(`it makes more than ${LIMITS.tokensPerUse} tokens`);
    if (this.budget < 0) throw new LimitReached(`the file grows past ${LIMITS.tokensPerFile} tokens`);
  }

  private substitute(use: Use, body: Token[], depth: number): Token[] {
    const { parameters = [], variadic } = use.macro;
    const result: Token[] = [];
    // Whether a `##` is pending, and whether the operand before it gave any token.
    let pasting = false;
    let hasLeft = false;
    this.charge(1);
    for (let at = 0; at < body.length; at++) {
      const token = body[at];
      if (token.text === '##') {
        pasting = true;
        continue;
      }
      const position = parameters.indexOf(token.text);
      let part: Token[];
      if (token.text === '#' && parameters.includes(body[at + 1]?.text)) {
        const text = JSON.stringify(spell(use.arguments[parameters.indexOf(body[++at].text)] ?? []));
        this.charge(text.length >> 4);
        part = [movedTo(changedToken(token, { kind: 'string', text }), use.span, 'macro')];
      } else if (token.text === '__VA_OPT__' && variadic && body[at + 1]?.text === '(') {
        const close = closerOf(body, at + 1);
        const present = this.expandedArgument(use, parameters.length - 1, depth).length > 0;
        part = present ? this.substitute(use, body.slice(at + 2, close), depth + 1) : [];
        at = close;
      } else if (position >= 0) {
        const raw = pasting || body[at + 1]?.text === '##';
        const tokens = raw ? (use.arguments[position] ?? []) : this.expandedArgument(use, position, depth);
        part = tokens.map((each) => movedTo(each, each, each.via ?? 'argument'));
        if (part.length > 0) part[0].spaced = token.spaced;
        if (pasting && variadic && position === parameters.length - 1 && body[at - 2]?.text === ',') {
          // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma before an empty list.
          if (part.length === 0) result.pop();
          pasting = false;
        }
      } else {
        part = [movedTo(token, use.span, 'macro')];
      }
      this.charge(part.length);
      const isEmpty = part.length === 0;
      if (pasting && hasLeft && !isEmpty) part.splice(0, 1, ...this.paste(result.pop()!, part[0], use.span));
      hasLeft = !isEmpty || (pasting && hasLeft);
      pasting = false;
      for (const each of part) result.push(each);
    }
    return result;
  }

  private paste(left: Token, right: Token, span: Span): Token[] {
    const text = left.text + right.text;
    this.charge(text.length >> 4);
    const pasted = tokenize(text, false);
    return pasted.length === 1
      ? [movedTo(changedToken(pasted[0], { spaced: left.spaced }), span, 'macro')]
      : [left, right];
  }

  private expandedArgument(use: Use, position: number, depth: number): Token[] {
    if (depth > LIMITS.nesting) throw new LimitReached(`macro calls nest more than ${LIMITS.nesting} deep`);
    if (!use.expanded[position]) {
      const tokens = use.arguments[position] ?? [];
      const stack = [{ tokens, at: 0, end: tokens.length }];
      use.expanded[position] = [];
      while (this.peek(stack)) this.step(stack, use.expanded[position], depth + 1);
    }
    return use.expanded[position];
  }
}
