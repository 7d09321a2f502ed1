import { commands, type ExtensionContext, Uri, ViewColumn, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  LOOP_SCENARIO,
  type LoopScenarioParams,
  type LoopScenarioResult,
  SIMULATE_LOOP_COMMAND,
} from '../../server/src/protocol/loop-scenario';
import { SCENARIO_LANGUAGE } from './documents';
import { reportingErrors, withoutLinks } from './panels/view-panel';

/** Writes the loop as a new, unsaved scenario, and runs that. */
export function registerSimulateLoop(context: ExtensionContext, client: LanguageClient): void {
  function placeOfCursor(): LoopScenarioParams | undefined {
    const editor = window.activeTextEditor ?? window.visibleTextEditors[0];
    if (!editor) return undefined;
    const { line, character } = editor.selection.active;
    return { uri: client.code2ProtocolConverter.asUri(editor.document.uri), position: { line, character } };
  }

  async function simulateLoop(given?: LoopScenarioParams | Uri): Promise<void> {
    const place = given && !(given instanceof Uri) ? given : placeOfCursor();
    if (!place) return void window.showInformationMessage('Open a file, and put the cursor in a loop.');
    const scenario = await client.sendRequest<LoopScenarioResult>(LOOP_SCENARIO, place);
    if (!scenario.ok) {
      const [{ line, message }] = scenario.problems;
      return void window.showWarningMessage(`Line ${line}: ${withoutLinks(message)}`);
    }
    const document = await workspace.openTextDocument({ language: SCENARIO_LANGUAGE, content: scenario.text });
    await window.showTextDocument(document, ViewColumn.Active);
    await commands.executeCommand('tokenloop.runSimulation', document.uri);
  }

  context.subscriptions.push(
    commands.registerCommand(SIMULATE_LOOP_COMMAND, (given) => reportingErrors(() => simulateLoop(given))),
  );
}
