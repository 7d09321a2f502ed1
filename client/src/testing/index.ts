import {
  type CancellationToken,
  Location,
  Position,
  Range,
  type TestItem,
  TestMessage,
  type TestRun,
  TestRunProfileKind,
  type TestRunRequest,
  tests,
  workspace,
} from 'vscode';
import { JUDGE, type Judgement, type JudgeResult } from '../../../server/src/protocol/judge';
import type { Services } from '../services';
import { ScenarioList } from './scenario-list';

export function registerScenarioTests({ context, files, server }: Services): void {
  const controller = tests.createTestController('tokenloop', 'Tokenloop scenarios');
  const list = new ScenarioList(controller);

  async function judge(run: TestRun, scenario: TestItem, token: CancellationToken): Promise<void> {
    const document = await workspace.openTextDocument(scenario.uri!);
    const { version } = document;
    list.listExpectations(document);
    list.testedVersions.set(document, version);
    const expectations = [...scenario.children].map(([, item]) => item);
    const params = { text: document.getText(), uri: document.uri.toString() };
    const result = await server.send<JudgeResult>(JUDGE, params, token);
    if (token.isCancellationRequested) return;
    list.used.set(scenario, Object.values(result.used ?? {}));
    if (result.ok) report(run, scenario, expectations, result);
    else {
      const problems = result.problems.map(({ line, message }) => messageAt(scenario, line, message));
      // Left alone, they would keep the results of the last run that worked.
      expectations.forEach((item) => run.skipped(item));
      run.errored(scenario, problems);
    }
    if (document.version !== version) controller.invalidateTestResults(scenario);
  }

  async function runTests(request: TestRunRequest, token: CancellationToken): Promise<void> {
    const run = controller.createTestRun(request);
    if (!request.include) await list.refresh();
    const chosen = new Set((request.include ?? list.items).map((item) => item.parent ?? item));
    const scenarios = [...chosen].filter((item) => !request.exclude?.includes(item));
    scenarios.forEach((item) => run.enqueued(item));
    for (const scenario of scenarios) {
      if (token.isCancellationRequested) break;
      run.started(scenario);
      await judge(run, scenario, token).catch((error: Error) => {
        if (!token.isCancellationRequested) run.errored(scenario, new TestMessage(error.message));
      });
    }
    run.end();
  }

  controller.refreshHandler = () => list.refresh();
  controller.resolveHandler = async (item) =>
    item ? list.listExpectations(await workspace.openTextDocument(item.uri!)) : list.refresh();
  controller.createRunProfile('Run', TestRunProfileKind.Run, runTests, true);
  workspace.textDocuments.forEach((document) => list.listExpectations(document));
  context.subscriptions.push(
    controller,
    files.onChange((change) => list.follow(change)),
    workspace.onDidOpenTextDocument((document) => list.listExpectations(document)),
  );
}

function report(run: TestRun, scenario: TestItem, items: TestItem[], judgement: Judgement): void {
  const { expectations, undecided, violations, incomplete, skipped } = judgement;
  if (skipped) return run.skipped(scenario);
  for (const item of items) {
    const result = expectations.find(({ line }) => line === item.range!.start.line + 1);
    if (!result) run.skipped(item);
    else if (result.passed) run.passed(item);
    else run.failed(item, messageAt(item, result.line, `Found: ${result.actual}`));
  }
  const held = expectations.filter(({ passed }) => passed).length;
  run.appendOutput(`${scenario.label}: ${held} of ${expectations.length + undecided.length} expectations hold.\r\n`);
  for (const { text, reason } of undecided) run.appendOutput(`Not decided: ${text}. ${reason}\r\n`);
  for (const { text, reason } of judgement.ignored ?? []) run.appendOutput(`Ignored: ${text}. ${reason}\r\n`);
  const hasFailed = violations.length > 0 || expectations.some(({ passed }) => !passed);
  if (hasFailed)
    run.failed(
      scenario,
      violations.map((text) => messageAt(scenario, 1, text)),
    );
  else if (undecided.length > 0)
    run.errored(
      scenario,
      undecided.map(({ line, reason }) => messageAt(scenario, line, `Not decided. ${reason}`)),
    );
  else if (incomplete) run.errored(scenario, messageAt(scenario, 1, `Incomplete: ${incomplete}`));
  else run.passed(scenario);
}

function messageAt(item: TestItem, line: number, text: string): TestMessage {
  const start = new Position(line - 1, 0);
  return Object.assign(new TestMessage(text), { location: new Location(item.uri!, new Range(start, start)) });
}
