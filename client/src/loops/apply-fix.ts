import { type CodeAction, commands, Position, Range, type Uri, workspace } from 'vscode';
import type { Place } from '../files/moved-lines';

/** More than any loop has on offer. */
const MOST_ACTIONS = 32;

/** Takes the code action of this title, as the light bulb would. The editor previews one that reorders code. */
export async function applyFix(uri: Uri, { line, character }: Place, title: string): Promise<void> {
  await workspace.openTextDocument(uri);
  const at = new Position(line, character);
  const actions = await commands.executeCommand<CodeAction[]>(
    'vscode.executeCodeActionProvider',
    uri,
    new Range(at, at),
    undefined,
    MOST_ACTIONS,
  );
  const edit = actions.find((action) => action.title === title)?.edit;
  if (!edit) throw new Error(`"${title}" is no longer on offer: the code has changed.`);
  await workspace.applyEdit(edit, { isRefactoring: true });
}
