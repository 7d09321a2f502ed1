import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Server } from '../feature';
import { pathOf } from '../paths';
import { scenarioOf } from './documents';

/** Calls `outdated` for each open scenario that uses a file when that is edited, saved under its name, or closed. */
export function onUsedFileChange(server: Server, outdated: (document: TextDocument) => void): void {
  const { documents } = server;
  const changed = ({ document: { uri } }: { document: TextDocument }): void => {
    if (!/\.nt$/i.test(uri)) return;
    for (const user of documents.all()) {
      const used = user.uri === uri ? [] : Object.values(scenarioOf(server, user)?.used ?? {});
      if (used.some((other) => pathOf(other) === pathOf(uri))) outdated(user);
    }
  };
  documents.onDidChangeContent(changed);
  documents.onDidClose(changed);
}
