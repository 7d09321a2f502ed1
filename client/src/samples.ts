import { commands, type ExtensionContext, Uri, window, workspace } from 'vscode';
import { SCENARIO_LANGUAGE } from './documents';

const SAMPLES = {
  'tokenloop.openLoopSample': { file: 'dependences.c', language: 'c' },
  'tokenloop.openScenarioSample': { file: 'textbook.nt', language: SCENARIO_LANGUAGE },
};

/** Opens an example as a new, unsaved document, which the user is free to change. */
export function registerSamples(context: ExtensionContext): void {
  for (const [command, { file, language }] of Object.entries(SAMPLES)) {
    const open = async (): Promise<void> => {
      const bytes = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, 'examples', file));
      await window.showTextDocument(
        await workspace.openTextDocument({ language, content: new TextDecoder().decode(bytes) }),
      );
    };
    context.subscriptions.push(commands.registerCommand(command, open));
  }
}
