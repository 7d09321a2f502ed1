import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import {
  type CancellationToken,
  type ClientCapabilities,
  CodeActionKind,
  CreateFile,
  MessageType,
  ShowMessageNotification,
  TextDocumentEdit,
  TextEdit,
} from 'vscode-languageserver';
import {
  LOOP_SCENARIO,
  type LoopScenarioParams,
  type LoopScenarioResult,
  SIMULATE_LOOP_COMMAND,
} from '../../protocol/loop-scenario';
import { loopOutcome } from '../../replay';
import type { Feature, Server } from '../feature';
import { pathOf } from '../paths';
import { simulate } from '../runs';
import type { Analyses } from './analyses';
import { whyNoLoop } from './explain';
import { contains, toRange } from './ranges';

const TITLE = 'Simulate Loop on Sites';

/** Answers `LOOP_SCENARIO`, and offers the command on a loop's header. */
export function simulateLoopFeature(server: Server, analyses: Analyses): Feature {
  const { connection, documents } = server;
  let showsDocuments = false;
  let createsFiles = false;

  async function scenarioAt(
    { uri, position }: LoopScenarioParams,
    token: CancellationToken,
  ): Promise<LoopScenarioResult> {
    const document = documents.get(uri);
    const [line, column] = [position.line + 1, position.character + 1];
    const scenario = document && (await analyses.ask(document, 'scenario', { line, column }, token));
    if (scenario) return scenario;
    const message = (await whyNoLoop(server, uri)) ?? 'There is no loop here. Put the cursor in one.';
    return { ok: false, problems: [{ line, column, message }] };
  }

  /** For an editor with no replay: the scenario goes beside the file, and the outcome in a message. */
  async function writeAndRun(place: LoopScenarioParams, token: CancellationToken): Promise<string> {
    const scenario = await scenarioAt(place, token);
    if (!scenario.ok) return scenario.problems[0].message;
    if (createsFiles && place.uri.startsWith('file:')) {
      const uri = freeNameBeside(place.uri, scenario.line);
      const text = TextDocumentEdit.create({ uri, version: null }, [
        TextEdit.insert({ line: 0, character: 0 }, scenario.text),
      ]);
      const { applied } = await connection.workspace.applyEdit({ documentChanges: [CreateFile.create(uri), text] });
      if (applied && showsDocuments) void connection.window.showDocument({ uri, takeFocus: true });
    }
    const run = await simulate({ text: scenario.text, trace: false }, token);
    return run.ok ? loopOutcome(run.report.loop!, run.report.messages.total) : run.problems[0].message;
  }

  connection.onRequest<LoopScenarioResult, void>(LOOP_SCENARIO, scenarioAt);
  connection.onExecuteCommand(async ({ arguments: [place] = [] }, token) => {
    const message = await writeAndRun(place, token);
    await connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
  });
  return {
    capabilities: (client) =>
      hasCommand(client) ? {} : { executeCommandProvider: { commands: [SIMULATE_LOOP_COMMAND] } },
    initialized({ window, workspace }) {
      showsDocuments = window?.showDocument?.support ?? false;
      createsFiles = workspace?.workspaceEdit?.resourceOperations?.includes('create') ?? false;
    },
    async codeActions(document, { start }) {
      const loops = (await analyses.of(document))?.report.loops ?? [];
      const loop =
        loops.find(({ header }) => contains(header, start)) ?? loops.find(({ line }) => line === start.line + 1);
      if (!loop) return [];
      const place: LoopScenarioParams = { uri: document.uri, position: toRange(loop).start };
      const command = { title: TITLE, command: SIMULATE_LOOP_COMMAND, arguments: [place] };
      return [{ title: TITLE, kind: CodeActionKind.Refactor, command }];
    },
  };
}

function hasCommand({ experimental }: ClientCapabilities): boolean {
  return Array.isArray(experimental?.commands) && experimental.commands.includes(SIMULATE_LOOP_COMMAND);
}

function freeNameBeside(uri: string, line: number): string {
  const stem = `${pathOf(uri).replace(/\.[^./]*$/, '')}-${line}`;
  let path = `${stem}.nt`;
  for (let copy = 2; existsSync(path); copy++) path = `${stem}-${copy}.nt`;
  return pathToFileURL(path).href;
}
