import { type TextDocument, window, workspace } from 'vscode';
import { LIBRARY, type LibraryEntry } from '../../server/src/protocol/scenario-library';
import { SCENARIO_LANGUAGE } from './documents';
import { registerCommand, type Services } from './services';

/** It goes after the algorithm, so that each line keeps the number that it has in the library. */
const STARTER = `
# A small system to try it on. Run Simulation and Check All Interleavings
# are above the first line.
sites A, B, C
workload think exponential(10ms), 2 requests each
check requests 1
`;

/** An unsaved scenario with this text: the one that is open, or else a new one. */
export async function draftOf(content: string): Promise<TextDocument> {
  const open = workspace.textDocuments.find((document) => document.isUntitled && document.getText() === content);
  return open ?? workspace.openTextDocument({ language: SCENARIO_LANGUAGE, content });
}

/** A copy of one of the library's algorithms, which the user is free to change. */
export async function openAlgorithm({ server }: Services, name: string): Promise<TextDocument> {
  const entry = (await server.ask<LibraryEntry[]>(LIBRARY, {})).find((candidate) => candidate.name === name);
  if (!entry) throw new Error(`The library has no algorithm ${name}.`);
  return draftOf(entry.text + STARTER);
}

export function registerLibrary(services: Services): void {
  async function pickName(): Promise<string | undefined> {
    const items = services.server
      .ask<LibraryEntry[]>(LIBRARY, {})
      .then((entries) => entries.map(({ name, summary }) => ({ label: name, detail: summary })));
    return (await window.showQuickPick(items, { placeHolder: 'Open a copy of an algorithm', matchOnDetail: true }))
      ?.label;
  }
  registerCommand(services, 'tokenloop.openAlgorithm', async (given: unknown) => {
    const name = typeof given === 'string' ? given : await pickName();
    if (name) await window.showTextDocument(await openAlgorithm(services, name));
  });
}
