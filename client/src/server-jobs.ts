import { randomUUID } from 'node:crypto';
import type { CancellationToken, CodeAction, Range, Uri } from 'vscode';
import { CodeActionRequest, type LanguageClient } from 'vscode-languageclient/node';
import { RUN_PROGRESS, type RunProgress } from '../../server/src/protocol/simulation';

type ProgressListener = (progress: RunProgress) => void;

/** Sends requests to the language server, and routes the progress of each to whoever asked. */
export class ServerJobs {
  private readonly listeners = new Map<string, ProgressListener>();

  constructor(private readonly client: LanguageClient) {
    client.onNotification(RUN_PROGRESS, (progress: RunProgress) => this.listeners.get(progress.runId)?.(progress));
  }

  /** For a request that is answered at once. */
  ask<Result>(method: string, params: object): Promise<Result> {
    return this.client.sendRequest<Result>(method, params);
  }

  /** Ours alone, with their edits. */
  async codeActions(uri: Uri, range: Range): Promise<CodeAction[]> {
    const { code2ProtocolConverter: outgoing, protocol2CodeConverter: incoming } = this.client;
    const params = {
      textDocument: { uri: outgoing.asUri(uri) },
      range: outgoing.asRange(range),
      context: { diagnostics: [] },
    };
    return (await incoming.asCodeActionResult(
      (await this.client.sendRequest(CodeActionRequest.type, params)) ?? [],
    )) as CodeAction[];
  }

  async send<Result>(
    method: string,
    params: object,
    token: CancellationToken,
    listener?: ProgressListener,
  ): Promise<Result> {
    const runId = randomUUID();
    if (listener) this.listeners.set(runId, listener);
    try {
      return await this.client.sendRequest<Result>(method, { ...params, runId }, token);
    } finally {
      this.listeners.delete(runId);
    }
  }
}
