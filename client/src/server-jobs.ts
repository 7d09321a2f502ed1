import { randomUUID } from 'node:crypto';
import type { CancellationToken } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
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
