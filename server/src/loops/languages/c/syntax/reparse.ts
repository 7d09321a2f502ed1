// An edit inside one statement of a long function has only that statement parsed again.
import type { Token } from '../../preprocessor/tokens';
import type { Node } from './tree';

/** Tokens, with the text that the grammar is given for each. */
interface Rendered {
  tokens: Token[];
  texts: string[];
}

export interface Parsed extends Rendered {
  root: Node;
}

/** Parses the tokens from `first` to `last` as the statements of a block, whose nodes are `depth` below the root. */
type StatementParser = (first: number, last: number, depth: number) => Node[] | undefined;

/** The tree of `fresh`, if it differs from `old` only inside one statement that stays whole. */
export function reparse(old: Parsed, fresh: Rendered, parse: StatementParser): Node | undefined {
  const shift = fresh.tokens.length - old.tokens.length;
  const isSame = (at: number, by: number): boolean =>
    old.texts[at] === fresh.texts[at + by] && old.tokens[at].text === fresh.tokens[at + by].text;
  let [start, end] = [0, old.tokens.length];
  while (start < end && start < end + shift && isSame(start, 0)) start++;
  while (start < end && start < end + shift && isSame(end - 1, shift)) end--;
  if (shift === 0 && start === end) return old.root;
  if (old.root.broken) return undefined;

  // With its first and last tokens as they were, a statement cannot join its neighbours.
  const holdsEdit = ({ first, last }: Node): boolean => first < start && end <= last;
  const path: Node[] = [];
  for (let node: Node | undefined = old.root; node; node = node.children.find(holdsEdit)) path.push(node);
  const depth = path.findLastIndex(isClosed);
  if (!path.some(({ type }, at) => at < depth && type === 'compound_statement')) return undefined;
  const { type, field, first, last } = path[depth];
  const [statement, ...others] = parse(first, last + shift, depth) ?? [];
  if (statement?.type !== type || others.length > 0 || !isClosed(statement)) return undefined;

  const moved = (index: number): number => (index >= last ? index + shift : index);
  const rebuilt = (node: Node): Node => {
    if (node === path[depth]) return Object.assign(statement, { field });
    if (node.last < first || (shift === 0 && node.first > last)) return node;
    // Spelt out, so that all nodes have one layout.
    const { type: kind, named, text, broken } = node;
    const children = node.children.map(rebuilt);
    return {
      type: kind,
      field: node.field,
      named,
      text,
      first: moved(node.first),
      last: moved(node.last),
      children,
      broken,
    };
  };
  return rebuilt(old.root);
}

/** Nothing that follows can become part of it, as an `else` can of a loop without braces. */
const isClosed = ({ type, children }: Node): boolean =>
  type === 'expression_statement' || (type === 'for_statement' && children.at(-1)?.type === 'compound_statement');
