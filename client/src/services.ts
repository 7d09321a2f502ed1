import { commands, type ExtensionContext, type Uri, window, workspace } from 'vscode';
import type { FileChanges } from './files/changes';
import type { ServerJobs } from './server-jobs';

/** What the extension's parts share. */
export interface Services {
  context: ExtensionContext;
  server: ServerJobs;
  files: FileChanges;
}

export function registerCommand<Argument>(
  { context }: Services,
  command: string,
  action: (argument: Argument) => unknown,
): void {
  const run = (argument: Argument): Promise<void> => reportingErrors(() => action(argument));
  context.subscriptions.push(commands.registerCommand(command, run));
}

export async function reportingErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void window.showErrorMessage(withoutLinks((error as Error).message));
  }
}

/** A notification turns [text](target) into a link, and a message may quote a user's file. */
export const withoutLinks = (message: string): string => message.replaceAll('](', '] (');

export async function readText(uri: Uri): Promise<string> {
  return new TextDecoder().decode(await workspace.fs.readFile(uri));
}
