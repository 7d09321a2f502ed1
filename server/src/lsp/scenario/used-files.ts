// The files that a scenario's `use` statements bring in: from an editor if one has them open, and otherwise from the disk.
import { dirname } from 'node:path';
import { URI } from 'vscode-uri';
import { absolutePath, readTextIfFile } from '../../host';
import { type Files, gatherFiles } from '../../scenario';
import type { Server } from '../feature';
import { pathOf } from '../paths';

/** `used` has the URI of each, by its path from the scenario's folder, even if it could not be read. */
export function filesUsedBy(
  text: string,
  uri: string | undefined,
  documents: Server['documents'],
): { files: Files; used: Record<string, string> } {
  const used: Record<string, string> = {};
  if (uri === undefined || URI.parse(uri).scheme === 'untitled') return { files: {}, used };
  const files = gatherFiles(text, (relative) => {
    const path = absolutePath(dirname(pathOf(uri)), relative);
    const open = documents.all().find((document) => document.uri.startsWith('file:') && pathOf(document.uri) === path);
    used[relative] = open?.uri ?? URI.file(path).toString();
    return open?.getText() ?? readTextIfFile(path);
  });
  return { files, used };
}
