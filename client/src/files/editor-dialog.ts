import { type Uri, window, workspace } from 'vscode';
import { writeWhole } from '../../../server/src/host/write';
import type { SaveDialog } from './saving';

export const editorDialog: SaveDialog<Uri> = {
  get defaultFolder() {
    return workspace.workspaceFolders?.[0]?.uri;
  },
  ask: (defaultUri, filters) => window.showSaveDialog({ defaultUri, filters }),
  async write(target, contents) {
    // In a remote window the dialog can also choose the user's own disk, which only the editor can reach.
    if (target.scheme === 'file') writeWhole(target.fsPath, contents);
    else await workspace.fs.writeFile(target, Buffer.from(contents));
  },
  confirm: (message) => void window.setStatusBarMessage(message, 5000),
};
