import { commands, type TextDocument, Uri, window, workspace } from 'vscode';
import { SCENARIO_LANGUAGE } from './documents';
import { readText, registerCommand, type Services } from './services';

/** Opens text as a new, unsaved document, which the user is free to change. */
export async function openDraft(language: string, content: string): Promise<TextDocument> {
  return (await window.showTextDocument(await workspace.openTextDocument({ language, content }))).document;
}

export function registerSamples(services: Services): void {
  const open = async (language: string, file: string): Promise<TextDocument> =>
    openDraft(language, await readText(Uri.joinPath(services.context.extensionUri, 'examples', file)));
  registerCommand(services, 'tokenloop.openLoopSample', () => open('c', 'dependences.c'));
  registerCommand(services, 'tokenloop.openScenarioSample', () => open(SCENARIO_LANGUAGE, 'textbook.nt'));
  registerCommand(services, 'tokenloop.checkSample', async () => {
    const { uri } = await open(SCENARIO_LANGUAGE, 'forget-next.nt');
    await commands.executeCommand('tokenloop.checkInterleavings', uri);
  });
}
