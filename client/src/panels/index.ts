import { type TextDocument, Uri, window, workspace } from 'vscode';
import { SCENARIO_LANGUAGE } from '../documents';
import { registerCommand, type Services } from '../services';
import { CheckPanel } from './check-panel';
import { ReplayPanel } from './replay-panel';
import { SweepPanel } from './sweep-panel';

export function registerPanels(services: Services): void {
  const replay = new ReplayPanel(services);
  const sweep = new SweepPanel(services);
  const check = new CheckPanel(services, replay);

  const onScenario = (command: string, open: (document: TextDocument) => Promise<void>): void =>
    registerCommand(services, command, async (given: unknown) => {
      const document = await findScenario(given instanceof Uri ? given : undefined);
      if (document) await open(document);
    });
  onScenario('tokenloop.runSimulation', (document) => replay.openScenario(document));
  onScenario('tokenloop.runSweep', (document) => sweep.open(document));
  onScenario('tokenloop.checkInterleavings', (document) => check.open(document, false));
  onScenario('tokenloop.checkInduction', (document) => check.open(document, true));
  registerCommand(services, 'tokenloop.openTrace', async (given: unknown) => {
    const file = given instanceof Uri ? given : await pickFile('Open a trace', { 'Tokenloop trace': ['json'] });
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
