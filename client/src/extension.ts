import { type ExtensionContext, languages, type TextDocument, workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { DOCUMENTS } from './documents';
import { registerPanels } from './panels';
import { registerSamples } from './samples';
import { registerScenarioLenses } from './scenario-lenses';
import { registerScenarioTests } from './scenario-tests';

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  client = new LanguageClient(
    'tokenloop',
    'Tokenloop',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    { documentSelector: DOCUMENTS },
  );
  registerPanels(context, client);
  registerSamples(context);
  registerScenarioLenses(context);
  registerScenarioTests(context, client);
  startOnFirstDocument(context, client);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

/** Plain text activates us, as it may be Fortran; the server waits for a document of ours, or for a request. */
function startOnFirstDocument(context: ExtensionContext, client: LanguageClient): void {
  const isOurs = (document: TextDocument): boolean => languages.match(DOCUMENTS, document) > 0;
  if (workspace.textDocuments.some(isOurs)) return void client.start();
  const watcher = workspace.onDidOpenTextDocument((document) => {
    if (!isOurs(document)) return;
    watcher.dispose();
    void client.start();
  });
  context.subscriptions.push(watcher);
}
