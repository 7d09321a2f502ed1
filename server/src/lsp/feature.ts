import type {
  CancellationToken,
  ClientCapabilities,
  CodeAction,
  Connection,
  Diagnostic,
  Hover,
  InlayHint,
  MarkupContent,
  Position,
  Range,
  ServerCapabilities,
  TextDocuments,
} from 'vscode-languageserver';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { asPlainText } from './markdown';
import type { SettingsStore } from './settings';

/** What every feature may use. */
export interface Server {
  connection: Connection;
  documents: TextDocuments<TextDocument>;
  settings: SettingsStore;
}

type Answer<T> = T | Promise<T>;

/**
 * A feature's share of what several can answer: a `.nt` file holds both statements and loops. Each is asked about
 * every document. A request that is one feature's alone, it registers on the connection itself.
 */
export interface Feature {
  capabilities?(client: ClientCapabilities): ServerCapabilities;
  initialized?(client: ClientCapabilities): void;
  /** `showSoFar` publishes some of them while the rest are being worked out. */
  diagnostics?(document: TextDocument, showSoFar: (found: Diagnostic[]) => void): Answer<Diagnostic[]>;
  /** Added to the others when ready. The next edit cancels it. */
  slowDiagnostics?(document: TextDocument, token: CancellationToken): Answer<Diagnostic[]>;
  hover?(document: TextDocument, position: Position): Answer<Hover | undefined>;
  inlayHints?(document: TextDocument, range: Range): Answer<InlayHint[]>;
  codeActions?(document: TextDocument, range: Range, token: CancellationToken): Answer<CodeAction[]>;
}

/** Asks every feature, and joins their lists. One that fails is logged, and costs the others nothing. */
export async function gather<T>(features: Feature[], ask: (feature: Feature) => Answer<T[]> | undefined): Promise<T[]> {
  const answers = await Promise.allSettled(features.map(async (feature) => (await ask(feature)) ?? []));
  for (const answer of answers) if (answer.status === 'rejected') console.error(answer.reason);
  return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
}

export const SHARED_CAPABILITIES = {
  hoverProvider: true,
  inlayHintProvider: true,
  codeActionProvider: { codeActionKinds: ['quickfix', 'refactor'] },
};

/** Routes the shared requests to the features. */
export function serveFeatures(
  { connection, documents }: Server,
  features: Feature[],
  client: () => ClientCapabilities,
): void {
  connection.onHover(async ({ textDocument, position }) => {
    const document = documents.get(textDocument.uri);
    if (!document) return null;
    const hovers = await gather(features, async (feature) => [await feature.hover?.(document, position)]);
    const hover = hovers.find((each) => each) ?? null;
    const showsMarkdown = client().textDocument?.hover?.contentFormat?.includes('markdown') ?? true;
    return hover && !showsMarkdown ? { ...hover, contents: asPlainText(hover.contents as MarkupContent) } : hover;
  });
  connection.languages.inlayHint.on(({ textDocument, range }) => {
    const document = documents.get(textDocument.uri);
    return document ? gather(features, (feature) => feature.inlayHints?.(document, range)) : [];
  });
  connection.onCodeAction(async ({ textDocument, range, context: { only } }, token) => {
    const document = documents.get(textDocument.uri);
    const actions = document ? await gather(features, (feature) => feature.codeActions?.(document, range, token)) : [];
    if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    return actions.filter(({ kind }) => !only || only.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)));
  });
}
