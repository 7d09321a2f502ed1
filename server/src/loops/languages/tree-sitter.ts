import { Language, Parser } from 'web-tree-sitter';
import type { Host } from './front-end';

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
    .then((bytes) => Parser.init({ wasmBinary: new Uint8Array(bytes).buffer }));
  const [bytes] = await Promise.all([host.loadWasm(`tree-sitter-${grammar}.wasm`), runtime]);
  return new Parser().setLanguage(await Language.load(bytes));
}
