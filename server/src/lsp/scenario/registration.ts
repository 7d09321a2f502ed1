// Some requests are for scenarios alone. Declared for every document, they would make us a rival formatter for C.
import type { ClientCapabilities, Connection, ServerCapabilities } from 'vscode-languageserver';

const REQUESTS = {
  completion: ['completionProvider', { triggerCharacters: [' '] }],
  definition: ['definitionProvider', {}],
  references: ['referencesProvider', {}],
  documentHighlight: ['documentHighlightProvider', {}],
  rename: ['renameProvider', { prepareProvider: true }],
  documentSymbol: ['documentSymbolProvider', {}],
  formatting: ['documentFormattingProvider', {}],
} as const;
const NAMES = Object.keys(REQUESTS) as (keyof typeof REQUESTS)[];

/** Those that this client cannot register by language. */
export function staticCapabilities({ textDocument }: ClientCapabilities): ServerCapabilities {
  return Object.fromEntries(
    NAMES.filter((name) => !textDocument?.[name]?.dynamicRegistration).map((name) => REQUESTS[name]),
  );
}

export function registerForScenarios(connection: Connection, { textDocument }: ClientCapabilities): void {
  const documentSelector = [{ language: 'tokenloop-scenario' }];
  const registrations = NAMES.filter((name) => textDocument?.[name]?.dynamicRegistration).map((name) => ({
    id: `scenario-${name}`,
    method: `textDocument/${name}`,
    registerOptions: { documentSelector, ...REQUESTS[name][1] },
  }));
  if (registrations.length > 0) void connection.sendRequest('client/registerCapability', { registrations });
}
