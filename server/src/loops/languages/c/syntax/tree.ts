import type { Parser, TreeCursor } from 'web-tree-sitter';
import type { Token } from '../../preprocessor/tokens';
import { EXPRESSION_HINT, render } from './render';
import { type Parsed, reparse } from './reparse';

/** A tree-sitter node copied out of WebAssembly memory. It has no position but the indices of its tokens. */
export interface Node {
  type: string;
  /** Its role in its parent. */
  field: string | undefined;
  named: boolean;
  /** The text of its first token. */
  text: string;
  first: number;
  last: number;
  /** Brackets, commas and semicolons are left out. */
  children: Node[];
  /** It is or holds a syntax error. */
  broken: boolean;
}

/** Deeper trees are not read, since the reader and the analysis recurse over them. */
export const MAX_NESTING = 400;
export const TOO_DEEP = 'too_deep';

/** Of a function's own statements: below the file, the function and its body. */
const STATEMENT_DEPTH = 3;

const NO_CHILDREN: Node[] = [];
const PUNCTUATION = new Set('()[]{},;');
const LITERALS = new Set(['string_literal', 'char_literal', 'concatenated_string']);
/** How much header text keeps its trees for other files that include it. */
const SHARED_CHARACTERS = 4_000_000;

export function child(node: Node | undefined, field: string): Node | undefined {
  for (let at = 0; node && at < node.children.length; at++)
    if (node.children[at].field === field) return node.children[at];
  return undefined;
}

export const childrenIn = (node: Node, field: string): Node[] => node.children.filter((each) => each.field === field);
export const childOfType = (node: Node | undefined, type: string): Node | undefined =>
  node?.children.find((each) => each.type === type);
export const namedChildren = (node: Node | undefined): Node[] => node?.children.filter((each) => each.named) ?? [];

export function unparenthesised(node: Node): Node {
  const inner = node.type === 'parenthesized_expression' ? node.children[0] : undefined;
  return inner && inner.type !== 'compound_statement' ? unparenthesised(inner) : node;
}

/** The innermost first node that makes `node` broken. */
export function firstError(node: Node): Node {
  const inner = node.children.find((each) => each.broken);
  return inner ? firstError(inner) : node;
}

export class Syntax {
  private readonly shared = new Map<string, Node>();
  private sharedCharacters = 0;
  private readonly types: string[];
  private readonly fields: (string | null)[];
  private readonly named: boolean[];

  constructor(
    private readonly parser: Parser,
    readonly cpp: boolean,
  ) {
    const language = parser.language!;
    this.types = language.types;
    this.named = this.types.map((_, id) => language.nodeTypeIsNamed(id));
    this.fields = language.fields;
  }

  /** `earlier` may be another version of the same declaration. */
  parse(tokens: Token[], isType: (name: string) => boolean, earlier?: Parsed): Parsed {
    const texts = render(tokens, this.cpp, isType);
    const statements = (first: number, last: number, depth: number): Node[] | undefined => {
      const part = <T>(all: T[]): T[] => all.slice(first, last + 1);
      const root = this.build(part(tokens), part(texts), first, 'int v(){', '}', depth - STATEMENT_DEPTH);
      return root.broken || root.children.length > 1 ? undefined : child(root.children[0], 'body')?.children;
    };
    // The grammar of C++ settles some ambiguous statements by what stands around them.
    const patched = earlier && !this.cpp ? reparse(earlier, { tokens, texts }, statements) : undefined;
    const root = patched ?? this.build(tokens, texts, 0);
    return { tokens, texts, root };
  }

  /** As `parse`, for a declaration that other files may hold too. */
  parseShared(tokens: Token[], isType: (name: string) => boolean): Node {
    const texts = render(tokens, this.cpp, isType);
    const key = texts.map((text, at) => (text === tokens[at].text ? text : `${text}\n${tokens[at].text}`)).join(' ');
    let root = this.shared.get(key);
    if (!root) {
      if ((this.sharedCharacters += key.length) > SHARED_CHARACTERS) {
        this.shared.clear();
        this.sharedCharacters = key.length;
      }
      this.shared.set(key, (root = this.build(tokens, texts, 0)));
    }
    return root;
  }

  /** Parses `tokens[from..to)` as expressions between commas. */
  parseExpressions(tokens: Token[], from = 0, to = tokens.length): Node[] | undefined {
    const part = tokens.slice(from, to);
    const texts = render(part, this.cpp, () => false);
    if (texts.length === 0) return undefined;
    const root = this.build(part, texts, from, 'int v(){return f(', ');}');
    const call = namedChildren(child(root.children[0], 'body')?.children[0])[0];
    return root.broken ? undefined : namedChildren(child(call, 'arguments'));
  }

  private build(tokens: Token[], texts: string[], firstIndex: number, before = '', after = '', depth = 0): Node {
    const text = `${before}${texts.join(' ')}${after}`;
    const tokenAt = new Int32Array(text.length + 1).fill(texts.length - 1, before.length);
    for (let index = 0, at = before.length; index < texts.length; index++) {
      for (const end = at + texts[index].length; at <= end; at++) tokenAt[at] = index;
    }
    const tree = this.parser.parse(text)!;
    const cursor = tree.walk();
    try {
      const { hasError } = tree.rootNode;
      return this.copy({ cursor, text, tokens, tokenAt, firstIndex, hasError, open: [] }, depth)!;
    } finally {
      cursor.delete();
      tree.delete();
    }
  }

  private copy(source: Source, depth: number): Node | undefined {
    const { cursor, tokens, tokenAt, firstIndex } = source;
    const id = cursor.nodeTypeId;
    const type = this.types[id] ?? 'ERROR';
    const broken = source.hasError && (type === 'ERROR' || cursor.nodeIsMissing);
    if (PUNCTUATION.has(type) && !broken) return undefined;
    const start = cursor.startIndex;
    const first = tokenAt[start];
    const named = this.named[id] ?? true;
    const field = this.fields[cursor.currentFieldId] ?? undefined;
    const text = tokens[first]?.text ?? '';
    const node: Node = {
      type,
      field,
      named,
      text,
      first: first + firstIndex,
      last: first + firstIndex,
      children: NO_CHILDREN,
      broken,
    };
    if (!named || type === 'identifier' || type === 'number_literal') return node;
    node.last = tokenAt[Math.max(cursor.endIndex - 1, start)] + firstIndex;
    if (depth > MAX_NESTING) return { ...node, type: TOO_DEEP, broken: true };
    if (!LITERALS.has(type) && cursor.gotoFirstChild()) {
      const { open } = source;
      const from = open.length;
      do {
        const part = this.copy(source, depth + 1);
        if (part) open.push(part);
        if (part?.broken) node.broken = true;
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      node.children = open.splice(from);
    }
    if (type === 'compound_literal_expression' && text === '{' && !node.broken)
      return Object.assign(child(node, 'value')!, { field });
    const isHint = type === 'unary_expression' && source.text[start] === EXPRESSION_HINT && text !== EXPRESSION_HINT;
    return isHint && !node.broken ? Object.assign(node.children[1], { field }) : node;
  }
}

interface Source {
  cursor: TreeCursor;
  text: string;
  tokens: Token[];
  /** For each character of the text. */
  tokenAt: Int32Array;
  firstIndex: number;
  hasError: boolean;
  /** The children of the nodes that are being copied. A list that is pushed to would keep room for seventeen. */
  open: Node[];
}

export const holdsStatements = (node: Node): boolean =>
  node.type === 'compound_statement' || node.children.some(holdsStatements);

export const hasSpecifier = (node: Node, word: string): boolean =>
  node.children.some((each) => each.text === word && each.first === each.last && !each.field);

export function lastPart(name: Node): Node {
  const inner = name.type === 'qualified_identifier' ? child(name, 'name') : undefined;
  return inner ? lastPart(inner) : name;
}
