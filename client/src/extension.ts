import { type ExtensionContext, languages, type TextDocument, workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { EXPLAIN_COMMAND } from '../../server/src/protocol/explain';
import { SIMULATE_LOOP_COMMAND } from '../../server/src/protocol/loop-scenario';
import { DOCUMENTS } from './documents';
import { FileChanges } from './files/changes';
import { registerLibrary } from './library';
import { registerPreviews, withPreview } from './loops/fixes';
import { registerLoopsView } from './loops/loops-view';
import { registerPanels } from './panels';
import { registerExplainLoop } from './panels/explain-panel';
import { registerSamples } from './samples';
import { registerScenarioLenses } from './scenario-lenses';
import { ServerJobs } from './server-jobs';
import { registerSimulateLoop } from './simulate-loop';
import { registerScenarioTests } from './testing';

/** What the server may offer in a code action, or link to from a hover. None of them changes a file. */
const OFFERED_COMMANDS = [EXPLAIN_COMMAND, SIMULATE_LOOP_COMMAND];

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  client = new LanguageClient(
    'tokenloop',
    'Tokenloop',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    {
      documentSelector: DOCUMENTS,
      markdown: { isTrusted: { enabledCommands: OFFERED_COMMANDS } },
      middleware: {
        async provideCodeActions(document, range, context, token, next) {
          const { version } = document;
          return (await next(document, range, context, token))?.map((action) => withPreview(action, document, version));
        },
      },
    },
  );
  client.registerFeature({
    fillClientCapabilities: (capabilities) => (capabilities.experimental = { commands: OFFERED_COMMANDS }),
    getState: () => ({ kind: 'static' }),
    initialize() {},
    clear() {},
  });
  const services = { context, server: new ServerJobs(client), files: new FileChanges() };
  context.subscriptions.push(services.files);
  registerExplainLoop(services);
  registerSimulateLoop(services);
  registerLoopsView(services);
  registerPreviews(services);
  registerPanels(services);
  registerSamples(services);
  registerLibrary(services);
  registerScenarioLenses(context);
  registerScenarioTests(services);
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
