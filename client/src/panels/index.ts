import { commands, type ExtensionContext, type TextDocument, Uri, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { SCENARIO_LANGUAGE } from '../documents';
import { CheckPanel } from './check-panel';
import { ReplayPanel } from './replay-panel';
import { ServerJobs } from './server-jobs';
import { SweepPanel } from './sweep-panel';
import { reportingErrors } from './view-panel';

export function registerPanels(context: ExtensionContext, client: LanguageClient): void {
  const server = new ServerJobs(client);
  const replay = new ReplayPanel(context, server);
  const sweep = new SweepPanel(context, server);
  const check = new CheckPanel(context, server, replay);

  const register = (command: string, action: (uri: Uri | undefined) => Promise<void>): void => {
    const run = (argument: unknown): Promise<void> =>
      reportingErrors(() => action(argument instanceof Uri ? argument : undefined));
    context.subscriptions.push(commands.registerCommand(command, run));
  };
  const onScenario = (open: (document: TextDocument) => Promise<void>) => async (uri: Uri | undefined) => {
    const document = await findScenario(uri);
    if (document) await open(document);
  };
  register(
    'tokenloop.runSimulation',
    onScenario((document) => replay.openScenario(document)),
  );
  register(
    'tokenloop.runSweep',
    onScenario((document) => sweep.open(document)),
  );
  register(
    'tokenloop.checkInterleavings',
    onScenario((document) => check.open(document)),
  );
  register('tokenloop.openTrace', async (uri) => {
    const file = uri ?? (await pickFile('Open a trace', { 'Tokenloop trace': ['json'] }));
    if (file) await replay.openTraceFile(file);
  });
}

/** The scenario named, or the one in view (a panel may have the focus), or else one that the user picks. */
async function findScenario(uri: Uri | undefined): Promise<TextDocument | undefined> {
  if (uri) return workspace.openTextDocument(uri);
  const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
    (candidate) => candidate?.document.languageId === SCENARIO_LANGUAGE,
  );
  if (editor) return editor.document;
  const file = await pickFile('Open a scenario', { 'Tokenloop scenario': ['nt'] });
  return file && (await window.showTextDocument(file)).document;
}

async function pickFile(title: string, filters: Record<string, string[]>): Promise<Uri | undefined> {
  return (await window.showOpenDialog({ title, filters }))?.[0];
}
