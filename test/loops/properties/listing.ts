/** Prefixes the text of a node with an invisible tag, so that the listing knows where it was printed. */
export type Tag<Node> = (node: Node, text: string) => string;

export interface Listing<Node> {
  text: string;
  places: Map<Node, { line: number; column: number }>;
}

/** Runs a printer, and takes the tags out of its lines. */
export function list<Node>(print: (tag: Tag<Node>) => string[]): Listing<Node> {
  const nodes: Node[] = [];
  const places: Listing<Node>['places'] = new Map();
  const lines = print((node, text) => `⟦${nodes.push(node) - 1}⟧${text}`).map((tagged, row) =>
    tagged.split(/⟦(\d+)⟧/).reduce((text, piece, at) => {
      if (at % 2 === 0) return text + piece;
      places.set(nodes[Number(piece)], { line: row + 1, column: text.length + 1 });
      return text;
    }),
  );
  return { text: `${lines.join('\n')}\n`, places };
}

export const indent = (lines: string[]) => lines.map((line) => `  ${line}`);

/** Fails with the numbered source, which says more than the tree that fast-check would print. */
export function failOn(faults: string[], text: string) {
  if (faults.length === 0) return;
  const numbered = text.split('\n').map((line, row) => `${String(row + 1).padStart(3)}  ${line}`);
  throw new Error([...faults.slice(0, 3), ...numbered].join('\n'));
}
