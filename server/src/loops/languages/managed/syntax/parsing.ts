import { Edit, type Node, type Parser, type Point, type Tree } from 'web-tree-sitter';
import type { Span } from '../../../ir';
import type { Dialect } from '../dialect';

export interface Parsed {
  /** Valid until the next parse. */
  root: Node;
  /** Declarations that were blanked out, because their error would have swallowed their neighbours. */
  setAside: { span: Span; error: Span }[];
  inertText: Span[];
}

const CONTINUES = /^(?:[)\]}{.?:|&+*,=>#/-]|(?:else|elif|except|finally|catch|extends|implements|throws)\b)/;
const CLASS_HEAD = /^(?:\s*@.*\n)*[^\n(=]*\b(?:class|interface|enum|record)\s+\w/;

/** Parses successive texts, each as an edit of the one before. So it holds one tree, however many files are open. */
class Reparser {
  private last?: { text: string; tree: Tree };

  constructor(private readonly parser: Parser) {}

  parse(text: string): Node {
    const { last } = this;
    last?.tree.edit(editBetween(last.text, text));
    const tree = this.parser.parse(text, last?.tree)!;
    last?.tree.delete();
    this.last = { text, tree };
    return tree.rootNode;
  }
}

function editBetween(before: string, after: string): Edit {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  while (
    tail < most - head &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  )
    tail++;
  const [oldEndIndex, newEndIndex] = [before.length - tail, after.length - tail];
  return new Edit({
    startIndex: head,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(before, head),
    oldEndPosition: pointAt(before, oldEndIndex),
    newEndPosition: pointAt(after, newEndIndex),
  });
}

function pointAt(text: string, offset: number): Point {
  let [row, start] = [0, 0];
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', start))
    [row, start] = [row + 1, end + 1];
  return { row, column: offset - start };
}

/** The first error in a node, short of the nodes that `skips` accepts. */
export function firstError(root: Node, skips: (node: Node) => boolean = () => false): Span | undefined {
  const pending = [root];
  let found: Node | undefined;
  for (let node = pending.pop(); node; node = pending.pop()) {
    const broken = node.children.filter((child) => child.hasError);
    if (node.isError || node.isMissing || broken.length === 0) {
      found = node;
      pending.length = 0;
    }
    pending.push(...broken.filter((child) => !skips(child)).reverse());
  }
  if (!found) return undefined;
  const { startIndex: start, text } = found;
  return { start, end: start + (/^.*/.exec(text)?.[0].length ?? 0) };
}

/** Only the strings that could pass for a comment of ours: to list them all would walk the tree at each keystroke. */
function quotedMarkers(root: Node, text: string): Span[] {
  return [...text.matchAll(/tokenloop:/gi)].flatMap(({ index }) => {
    const node = root.descendantForIndex(index, index + 1);
    return node && /string|jsx_text/.test(node.type) ? [{ start: node.startIndex, end: node.endIndex }] : [];
  });
}

export class Parsing {
  private readonly asWritten: Reparser;
  private readonly repaired: Reparser;
  private verdicts = new Map<string, Span | undefined>();

  constructor(
    private readonly parser: Parser,
    private readonly dialect: Dialect,
  ) {
    this.asWritten = new Reparser(parser);
    this.repaired = new Reparser(parser);
  }

  parse(written: string): Parsed {
    let text = written;
    let root = this.asWritten.parse(text);
    const inertText = quotedMarkers(root, text);
    if (root.hasError && (text = this.dialect.mask?.(text) ?? text) !== written) root = this.repaired.parse(text);
    if (!root.hasError) return { root, setAside: [], inertText };
    const known = this.verdicts;
    this.verdicts = new Map();
    const setAside = this.brokenIn(text, { start: 0, end: text.length }, root, known, false);
    for (const { span } of setAside)
      text =
        text.slice(0, span.start) + text.slice(span.start, span.end).replace(/[^\r\n]/g, ' ') + text.slice(span.end);
    return { root: setAside.length > 0 ? this.repaired.parse(text) : root, setAside, inertText };
  }

  /** Indentation shows where a declaration ends even when its brackets do not. */
  private brokenIn(
    text: string,
    within: Span,
    root: Node,
    known: Map<string, Span | undefined>,
    inClass: boolean,
  ): Parsed['setAside'] {
    return declarationsIn(text, within, root, inClass).flatMap((span) => {
      const source = text.slice(span.start, span.end);
      const node = root.descendantForIndex(span.start, span.end);
      const isContained =
        node?.startIndex === span.start && node.endIndex === span.end && !node.isError && node.id !== root.id;
      const isClass = CLASS_HEAD.test(source);
      if (isContained && !(isClass && node.hasError)) return [];
      const inner = isClass ? this.brokenIn(text, span, root, known, true) : [];
      if (inner.length > 0 || isContained) return inner;
      const indentation = text.slice(text.lastIndexOf('\n', span.start) + 1, span.start);
      const error = this.errorIn(source, inClass ? indentation : undefined, known);
      return error ? [{ span, error: { start: span.start + error.start, end: span.start + error.end } }] : [];
    });
  }

  /** The first error of a declaration that is parsed alone. A member has an `indentation`. */
  private errorIn(
    source: string,
    indentation: string | undefined,
    known: Map<string, Span | undefined>,
  ): Span | undefined {
    const [open, close] = this.dialect.classWrapper;
    const before = indentation === undefined ? '' : `${open}\n${indentation}`;
    const text = `${before}${source}\n${before && close}`;
    let error = known.get(text);
    if (!known.has(text)) {
      const tree = this.parser.parse(text)!;
      const found = tree.rootNode.hasError ? firstError(tree.rootNode) : undefined;
      tree.delete();
      const inSource = (offset: number): number => Math.min(Math.max(offset - before.length, 0), source.length);
      error = found && { start: inSource(found.start), end: inSource(found.end) };
    }
    this.verdicts.set(text, error);
    return error;
  }
}

/** The stretches that each start with a line of the outermost indentation; in a class, of that of its members. */
function declarationsIn(text: string, within: Span, root: Node, inClass: boolean): Span[] {
  const spans: Span[] = [];
  let level = inClass ? undefined : 0;
  const own = within.start - text.lastIndexOf('\n', within.start) - 1;
  let isDecorated = false;
  for (const { 1: indentation, 2: content, index } of text
    .slice(within.start, within.end)
    .matchAll(/^([ \t\uFEFF]*)(\S(?:.*\S)?)/gm)) {
    const start = within.start + index + indentation.length;
    const depth = indentation.replace('\uFEFF', '').length;
    if (/^(?:#|\/\/|\/\*|\*)/.test(content) && depth <= (level ?? Infinity) + 1 && !/^#\w.*[;({]/.test(content))
      continue;
    const isQuoted = (): boolean => {
      const node = root.descendantForIndex(start);
      return (
        !!node &&
        /string|comment/.test(node.type) &&
        (node.parent?.type === 'string' ? node.parent : node).startIndex < start
      );
    };
    if (inClass && (index === 0 || (depth <= own && !isQuoted()))) continue;
    level ??= depth;
    const opens = depth === level && !CONTINUES.test(content) && !isQuoted();
    if (opens && !isDecorated) spans.push({ start, end: start });
    if (opens) isDecorated = /^@[\w.]+(?:\(.*)?$/.test(content);
    if (spans.length > 0) spans.at(-1)!.end = start + content.length;
  }
  return spans;
}
