import { Language, Parser, type Tree } from 'web-tree-sitter';
import type { Host } from './front-end';

type Operation = `cursor_${'new' | 'delete' | Move | Reading}` | 'root_node';
type Move = `goto_${'first_child' | 'next_sibling' | 'parent'}`;
type Reading = `current_${'node_type_id' | 'node_is_missing' | 'field_id'}` | `${'start' | 'end'}_index`;

/** `Parser.init` adds the WebAssembly module's functions to the object that it is given. */
const wasm = {} as Record<`_ts_tree_${Operation}_wasm`, (tree: number) => number>;
let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** The one parser for a bundled grammar, such as `c` or `python`. The caller deletes each tree that it makes. */
export function loadParser(host: Host, grammar: string): Promise<Parser> {
  let parser = parsers.get(grammar);
  if (!parser) {
    parser = createParser(host, grammar);
    parsers.set(grammar, parser);
  }
  return parser;
}

async function createParser(host: Host, grammar: string): Promise<Parser> {
  runtime ??= host
    .loadWasm('web-tree-sitter.wasm')
    .then((bytes) => Parser.init(Object.assign(wasm, { wasmBinary: new Uint8Array(bytes).buffer })));
  const [bytes] = await Promise.all([host.loadWasm(`tree-sitter-${grammar}.wasm`), runtime]);
  return new Parser().setLanguage(await Language.load(bytes));
}

/**
 * The library's cursor spends half its time copying its state into the module and out again at each call. This one leaves
 * it there, so nothing else may call the library until it is deleted.
 */
export class Cursor {
  private readonly tree: number;

  constructor(tree: Tree) {
    this.tree = (tree as unknown as [address: number])[0];
    wasm._ts_tree_root_node_wasm(this.tree);
    wasm._ts_tree_cursor_new_wasm(this.tree);
  }

  get nodeTypeId(): number {
    return wasm._ts_tree_cursor_current_node_type_id_wasm(this.tree);
  }

  get nodeIsMissing(): boolean {
    return wasm._ts_tree_cursor_current_node_is_missing_wasm(this.tree) === 1;
  }

  get currentFieldId(): number {
    return wasm._ts_tree_cursor_current_field_id_wasm(this.tree);
  }

  get startIndex(): number {
    return wasm._ts_tree_cursor_start_index_wasm(this.tree);
  }

  get endIndex(): number {
    return wasm._ts_tree_cursor_end_index_wasm(this.tree);
  }

  gotoFirstChild(): boolean {
    return wasm._ts_tree_cursor_goto_first_child_wasm(this.tree) === 1;
  }

  gotoNextSibling(): boolean {
    return wasm._ts_tree_cursor_goto_next_sibling_wasm(this.tree) === 1;
  }

  gotoParent(): void {
    wasm._ts_tree_cursor_goto_parent_wasm(this.tree);
  }

  delete(): void {
    wasm._ts_tree_cursor_delete_wasm(this.tree);
  }
}
