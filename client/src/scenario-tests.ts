import {
  type CancellationToken,
  type ExtensionContext,
  Location,
  Position,
  Range,
  type TestController,
  type TestItem,
  type TestItemCollection,
  TestMessage,
  type TestRun,
  TestRunProfileKind,
  type TestRunRequest,
  tests,
  type TextDocument,
  type Uri,
  workspace,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { JUDGE, type Judgement, type JudgeParams, type JudgeResult } from '../../server/src/protocol/judge';
import { SCENARIO_LANGUAGE } from './documents';

const SCENARIO_FILES = '**/*.nt';

/** Lists each scenario in the Testing view, with its `expect` lines beneath it. */
export function registerScenarioTests(context: ExtensionContext, client: LanguageClient): void {
  const controller = tests.createTestController('tokenloop', 'Tokenloop scenarios');
  const watcher = workspace.createFileSystemWatcher(SCENARIO_FILES, false, true);
  const update = (document: TextDocument): void => {
    if (document.languageId !== SCENARIO_LANGUAGE || document.uri.scheme !== 'file') return;
    listExpectations(controller, scenarioItem(controller, document.uri), document);
  };

  controller.resolveHandler = async (item) => {
    if (item) return listExpectations(controller, item, await workspace.openTextDocument(item.uri!));
    for (const uri of await workspace.findFiles(SCENARIO_FILES, '**/node_modules/**')) scenarioItem(controller, uri);
  };
  controller.createRunProfile(
    'Run',
    TestRunProfileKind.Run,
    (request, token) => runTests(controller, client, request, token),
    true,
  );
  workspace.textDocuments.forEach(update);
  context.subscriptions.push(
    controller,
    watcher,
    watcher.onDidCreate((uri) => scenarioItem(controller, uri)),
    watcher.onDidDelete((uri) => controller.items.delete(uri.toString())),
    workspace.onDidOpenTextDocument(update),
    workspace.onDidChangeTextDocument(({ document }) => update(document)),
  );
}

function scenarioItem(controller: TestController, uri: Uri): TestItem {
  const known = controller.items.get(uri.toString());
  if (known) return known;
  const item = controller.createTestItem(uri.toString(), workspace.asRelativePath(uri), uri);
  item.canResolveChildren = true;
  controller.items.add(item);
  return item;
}

function listExpectations(controller: TestController, scenario: TestItem, document: TextDocument): void {
  const matches = [...document.getText().matchAll(/^[ \t]*(expect\b(?:"[^"\r\n]*"|[^#\r\n])*)/gim)];
  scenario.children.replace(
    matches.map((match, ordinal) => {
      const item = controller.createTestItem(String(ordinal), match[1].trim(), document.uri);
      item.range = document.lineAt(document.positionAt(match.index).line).range;
      return item;
    }),
  );
}

async function runTests(
  controller: TestController,
  client: LanguageClient,
  request: TestRunRequest,
  token: CancellationToken,
): Promise<void> {
  const run = controller.createTestRun(request);
  if (!request.include) await controller.resolveHandler?.(undefined);
  const chosen = new Set((request.include ?? itemsOf(controller.items)).map((item) => item.parent ?? item));
  const scenarios = [...chosen].filter((item) => !request.exclude?.includes(item));
  scenarios.forEach((item) => run.enqueued(item));
  for (const scenario of scenarios) {
    if (token.isCancellationRequested) break;
    run.started(scenario);
    try {
      const document = await workspace.openTextDocument(scenario.uri!);
      listExpectations(controller, scenario, document);
      const params: JudgeParams = { text: document.getText() };
      const result = await client.sendRequest<JudgeResult>(JUDGE, params, token);
      if (token.isCancellationRequested) break;
      if (result.ok) report(run, scenario, result);
      else
        run.errored(
          scenario,
          result.problems.map((problem) => messageAt(scenario, problem.line, problem.message)),
        );
    } catch (error) {
      if (!token.isCancellationRequested) run.errored(scenario, new TestMessage((error as Error).message));
    }
  }
  run.end();
}

function report(run: TestRun, scenario: TestItem, { expectations, violations, incomplete }: Judgement): void {
  for (const item of itemsOf(scenario.children)) {
    const result = expectations.find(({ line }) => line === item.range!.start.line + 1);
    if (!result) run.skipped(item);
    else if (result.passed) run.passed(item);
    else run.failed(item, messageAt(item, result.line, `Found: ${result.actual}`));
  }
  const held = expectations.filter(({ passed }) => passed).length;
  run.appendOutput(`${scenario.label}: ${held} of ${expectations.length} expectations hold.\r\n`);
  const hasFailed = violations.length > 0 || expectations.some(({ passed }) => !passed);
  if (hasFailed)
    run.failed(
      scenario,
      violations.map((text) => messageAt(scenario, 1, text)),
    );
  else if (incomplete) run.errored(scenario, messageAt(scenario, 1, `Incomplete: ${incomplete}`));
  else run.passed(scenario);
}

function messageAt(item: TestItem, line: number, text: string): TestMessage {
  const start = new Position(line - 1, 0);
  return Object.assign(new TestMessage(text), { location: new Location(item.uri!, new Range(start, start)) });
}

function itemsOf(collection: TestItemCollection): TestItem[] {
  return [...collection].map(([, item]) => item);
}
