import type { Node } from 'web-tree-sitter';
import type { Span } from '../../../ir';
import { firstError } from './parsing';
import { type Shape, WHOLE } from './shapes';
import type { Code, Step, StepOf, Term } from './tree';

/** Deeper code is not read, since lowering and analysis recurse over it. */
const MAX_NESTING = 250;
const SYNTAX_ERROR = 'It has a syntax error.';
const LOOP_LINE = /^([ \t]*(?:\w+:\s*|async\s+)?)(for|while|do)\b.*/gm;

/** The grammars reject some valid types, and an error in a type cannot change what runs. */
const ONLY_TYPES = new Set([
  'type_annotation',
  'type_alias_declaration',
  'type_arguments',
  'type_parameters',
  'ambient_declaration',
]);

class TooDeep extends Error {}

/** Code that could not be read: its loops are found by their keywords, so that each can say so. */
export function unreadableCode(text: string, span: Span, limit?: string): Code {
  const body = [...text.matchAll(LOOP_LINE)].map(({ 0: line, 1: lead, 2: word, index }): Step => {
    const [start, end] = [index + lead.length, index + line.length];
    return {
      type: 'while',
      initial: [],
      update: [],
      body: [],
      test: { type: 'opaque', reason: 'its header', parts: [], start, end },
      keyword: { start, end: start + word.length },
      headerEnd: end,
      start,
      end,
    };
  });
  const message = limit ?? SYNTAX_ERROR;
  return {
    role: 'function',
    name: '',
    text,
    parameters: [],
    body,
    problem: { kind: limit ? 'limit' : 'syntax', message, span },
  };
}

export const fieldOf = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;
export const childrenOf = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter((child) => !child.isExtra || child.isError) ?? [];
export const childOfType = (node: Node | undefined, type: string): Node | undefined =>
  node?.children.find((child) => child.type === type);

type CodeParts = Omit<Code, 'text' | 'key' | 'problem'>;

/** Turns one grammar's nodes into the shared syntax. */
export abstract class Translator {
  private origin = 0;
  private source: string;
  private depth = 0;

  constructor(
    private readonly fileText: string,
    private readonly known: Map<string, Code>,
  ) {
    this.source = fileText;
  }

  /** The types of the nodes that are `Code` of their own. */
  protected abstract readonly codeTypes: ReadonlySet<string>;
  protected abstract topLevel(root: Node): CodeParts;
  protected abstract termOf(node: Node): Term | undefined;
  protected abstract stepsOf(node: Node): Step[] | undefined;

  file(root: Node): Code {
    return this.build(root, this.fileText, () => this.topLevel(root));
  }

  /** Nested code, which is translated only if its text is new. `variant` is whatever else its meaning depends on. */
  protected code(node: Node, parts: () => CodeParts, variant = ''): Term {
    const span = this.at(node);
    const key = `${node.type} ${variant} ${this.source.slice(span.start, span.end)}`;
    let code = this.known.get(key);
    if (!code) {
      const { origin, source } = this;
      // A copy, since a slice would keep this version of the whole file alive.
      const own = structuredClone(key);
      [this.origin, this.source] = [node.startIndex, own.slice(own.length - (span.end - span.start))];
      code = { ...this.build(node, this.source, parts), key: own };
      [this.origin, this.source] = [origin, source];
    }
    return { type: 'code', code, ...span };
  }

  private build(node: Node, text: string, parts: () => CodeParts): Code {
    const { depth, origin } = this;
    try {
      const error = node.hasError
        ? firstError(node, ({ type }) => this.codeTypes.has(type) || ONLY_TYPES.has(type))
        : undefined;
      const span = error && { start: error.start - origin, end: error.end - origin };
      return { ...parts(), text, problem: span && { kind: 'syntax', message: SYNTAX_ERROR, span } };
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      this.depth = depth;
      return unreadableCode(text, { start: 0, end: 0 }, `It is nested more than ${MAX_NESTING} levels deep.`);
    }
  }

  protected at(node: Node): Span {
    return { start: node.startIndex - this.origin, end: node.endIndex - this.origin };
  }

  protected text(node: Node | undefined): string {
    return node ? this.source.slice(node.startIndex - this.origin, node.endIndex - this.origin) : '';
  }

  private nested<T>(run: () => T): T {
    if (++this.depth > MAX_NESTING) throw new TooDeep();
    const result = run();
    this.depth--;
    return result;
  }

  protected term(node: Node | undefined): Term {
    if (!node) return { type: 'opaque', reason: 'a missing expression', parts: [], start: 0, end: 0 };
    return this.nested(() => this.termOf(node) ?? this.unknown(node));
  }

  protected optional(node: Node | undefined): Term | undefined {
    return node && this.term(node);
  }

  protected terms(nodes: Node[]): Term[] {
    return nodes.map((node) => this.term(node));
  }

  protected steps(node: Node | undefined): Step[] {
    if (!node) return [];
    return this.nested(() =>
      node.isError ? this.inError(node) : (this.stepsOf(node) ?? [this.evaluate(this.term(node))]),
    );
  }

  protected allSteps(nodes: Node[]): Step[] {
    return nodes.flatMap((node) => this.steps(node));
  }

  /** What has no translation may do anything, and the loops and functions in it are still found. */
  private unknown(node: Node): Term {
    const body = node.isError ? this.inError(node) : this.allSteps(childrenOf(node));
    return { type: 'opaque', reason: `this ${node.type.replaceAll('_', ' ')}`, parts: [], body, ...this.at(node) };
  }

  private inError(node: Node): Step[] {
    return node.children.flatMap((child) => {
      if (child.isNamed) return child.isExtra && !child.isError ? [] : this.steps(child);
      if (!['for', 'while', 'do'].includes(child.type)) return [];
      const keyword = this.at(child);
      return [
        {
          type: 'while',
          initial: [],
          update: [],
          test: this.term(undefined),
          body: [],
          keyword,
          headerEnd: keyword.end,
          ...keyword,
        },
      ];
    });
  }

  protected evaluate(term: Term): Step {
    return { type: 'evaluate', term, start: term.start, end: term.end };
  }

  protected name(node: Node | undefined, name = this.text(node)): Term {
    return node ? { type: 'name', name, ...this.at(node) } : this.term(undefined);
  }

  protected opaque(node: Node, reason: string, parts: Term[] = []): Term {
    return { type: 'opaque', reason, parts, ...this.at(node) };
  }

  protected integer(node: Node, value: bigint | boolean, shape: Shape = WHOLE): Term {
    return { type: 'integer', value: BigInt(value), shape, ...this.at(node) };
  }

  protected constant(node: Node, shape: Shape, key?: string): Term {
    return { type: 'constant', text: this.text(node), shape, key, ...this.at(node) };
  }

  protected block(node: Node, body: Step[]): Step {
    return { type: 'block', body, ...this.at(node) };
  }

  /** `left OPERATOR right`, as all three grammars have it. */
  protected binary(node: Node, spellings: Record<string, string> = {}): Term {
    const written = this.text(fieldOf(node, 'operator'));
    const [left, right] = [this.term(fieldOf(node, 'left')), this.term(fieldOf(node, 'right'))];
    return { type: 'binary', operator: spellings[written] ?? written, left, right, ...this.at(node) };
  }

  protected assignment(node: Node, target: Term, value: Term): Term {
    const operator = this.text(fieldOf(node, 'operator')).slice(0, -1) || undefined;
    return { type: 'assign', target, value, operator, ...this.at(node) };
  }

  /** The keyword, header and body of a loop. */
  protected loop(node: Node): Pick<StepOf<'each'>, 'keyword' | 'headerEnd' | 'body' | 'start' | 'end'> {
    const body = fieldOf(node, 'body');
    const { children } = node;
    const keyword = this.at(children.find(({ type }) => type === 'for' || type === 'while' || type === 'do') ?? node);
    const last = children.findLast(
      (child) =>
        !child.isExtra &&
        child.type !== ':' &&
        child.endIndex <= (body?.startIndex ?? Infinity) &&
        child.id !== body?.id,
    );
    return { keyword, headerEnd: last ? this.at(last).end : keyword.end, body: this.steps(body), ...this.at(node) };
  }
}
