import { CodeLens, type ExtensionContext, languages, Range, type TextDocument } from 'vscode';
import { SCENARIO_LANGUAGE } from './documents';

export function registerScenarioLenses(context: ExtensionContext): void {
  context.subscriptions.push(languages.registerCodeLensProvider(SCENARIO_LANGUAGE, { provideCodeLenses }));
}

function provideCodeLenses(document: TextDocument): CodeLens[] {
  const lens = (title: string, command: string): CodeLens =>
    new CodeLens(new Range(0, 0, 0, 0), { title, command, arguments: [document.uri] });
  const hasSweep = /^[ \t]*(sweep|runs)\b/im.test(document.getText());
  return [
    lens('$(play) Run Simulation', 'tokenloop.runSimulation'),
    ...(hasSweep ? [lens('$(graph-line) Run Sweep', 'tokenloop.runSweep')] : []),
    lens('$(verified) Check All Interleavings', 'tokenloop.checkInterleavings'),
  ];
}
