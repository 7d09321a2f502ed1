import { commands, Uri, window } from 'vscode';
import {
  LOOP_SCENARIO,
  type LoopScenarioParams,
  type LoopScenarioResult,
  SIMULATE_LOOP_COMMAND,
} from '../../server/src/protocol/loop-scenario';
import { SCENARIO_LANGUAGE } from './documents';
import { openDraft } from './samples';
import { registerCommand, type Services, withoutLinks } from './services';

/** Writes the loop as a new, unsaved scenario, and runs that. */
export function registerSimulateLoop(services: Services): void {
  registerCommand(services, SIMULATE_LOOP_COMMAND, async (given?: LoopScenarioParams | Uri) => {
    const place = given && !(given instanceof Uri) ? given : placeOfCursor();
    if (!place) return void window.showInformationMessage('Open a file, and put the cursor in a loop.');
    const scenario = await services.server.ask<LoopScenarioResult>(LOOP_SCENARIO, place);
    if (!scenario.ok) {
      const [{ line, message }] = scenario.problems;
      return void window.showWarningMessage(`Line ${line}: ${withoutLinks(message)}`);
    }
    const { uri } = await openDraft(SCENARIO_LANGUAGE, scenario.text);
    await commands.executeCommand('tokenloop.runSimulation', uri);
  });
}

function placeOfCursor(): LoopScenarioParams | undefined {
  const editor = window.activeTextEditor ?? window.visibleTextEditors[0];
  if (!editor) return undefined;
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}
