import { setImmediate } from 'node:timers/promises';
import { CancellationTokenSource, type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Level } from '../loops/report';
import { type Feature, gather, type Server } from './feature';
import type { Settings } from './settings';

export const SEVERITIES: Record<Level, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** The connection hands over one message every turn or two of the event loop. */
const TURNS_A_MESSAGE = 3;

/**
 * Lets the messages that have already arrived be handled, and says whether the work is still wanted. This is how a
 * burst of edits costs one analysis, with no timer for a lone keystroke to wait on.
 */
export async function outlastsQueue(isWanted: () => boolean): Promise<boolean> {
  for (let turn = 0; turn < TURNS_A_MESSAGE && isWanted(); turn++) await setImmediate();
  return isWanted();
}

/** Publishes the features' diagnostics together, at the user's levels, and never for a version that has passed. */
export class DiagnosticsPublisher {
  private readonly pending = new Map<string, CancellationTokenSource>();

  constructor(
    private readonly server: Server,
    private readonly features: Feature[],
  ) {
    const { connection, documents, settings } = server;
    documents.onDidChangeContent(({ document }) => this.refresh(document));
    settings.onDidChange(() => documents.all().forEach((document) => this.refresh(document)));
    documents.onDidClose(({ document: { uri } }) => {
      this.pending.get(uri)?.cancel();
      this.pending.delete(uri);
      void connection.sendDiagnostics({ uri, diagnostics: [] });
    });
  }

  refresh(document: TextDocument): void {
    this.pending.get(document.uri)?.cancel();
    const source = new CancellationTokenSource();
    this.pending.set(document.uri, source);
    this.publish(document, source).catch((error: Error) => this.server.connection.console.error(String(error.stack)));
  }

  private async publish(document: TextDocument, { token }: CancellationTokenSource): Promise<void> {
    const { uri, version } = document;
    const isWanted = (): boolean => !token.isCancellationRequested;
    if (!(await outlastsQueue(isWanted))) return;
    const settings = await this.server.settings.of(uri);
    const send = async (found: Diagnostic[]): Promise<void> => {
      const diagnostics = found.flatMap((diagnostic) => atUsersLevel(diagnostic, settings));
      if (isWanted()) await this.server.connection.sendDiagnostics({ uri, version, diagnostics });
    };

    const quick = await gather(this.features, (feature) =>
      feature.diagnostics?.(document, (soFar) => void send(soFar)),
    );
    await send(quick);
    if (!isWanted()) return;
    const slow = await gather(this.features, (feature) => feature.slowDiagnostics?.(document, token));
    if (slow.length > 0) await send([...quick, ...slow]);
  }
}

function atUsersLevel(diagnostic: Diagnostic, settings: Settings): Diagnostic[] {
  const level = settings.severity[String(diagnostic.code)];
  if (level === 'off') return [];
  return [{ ...diagnostic, source: 'tokenloop', severity: level ? SEVERITIES[level] : diagnostic.severity }];
}
