// Runs inside VS Code's extension host, on an empty folder. extension-host.test.ts launches it.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { contributes } from '../../package.json';

const SHIFT =
  'double a[99], x[99];\nvoid f(void) {\n  for (int i = 1; i <= 10; i++) {\n    a[i + 9] = 1;\n    x[i] = a[i];\n  }\n}\n';
const SCENARIO = 'sites A, B\ntoken at A\nat 0ms B requests\nexpect messages <= 1\n';

const execute = vscode.commands.executeCommand;

async function open(name: string, text: string) {
  const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, name);
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  return (await vscode.window.showTextDocument(uri)).document;
}

async function eventually(check: () => unknown) {
  for (const deadline = Date.now() + 60_000; ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

function marksBecome(document: vscode.TextDocument, ...expected: string[]) {
  return eventually(() => {
    const ours = vscode.languages.getDiagnostics(document.uri).filter(({ source }) => source === 'tokenloop');
    assert.deepEqual(
      ours.map(({ code, range }) => `${code}: ${document.getText(range)}`),
      expected,
    );
  });
}

async function replace(document: vscode.TextDocument, before: string, after: string) {
  const offset = document.getText().indexOf(before);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(offset), document.positionAt(offset + before.length)),
    after,
  );
  assert.ok(await vscode.workspace.applyEdit(edit));
}

const tests: Record<string, () => Promise<void>> = {
  async 'it is not active until one of its files opens'() {
    assert.equal(vscode.extensions.getExtension('tokenloop.tokenloop')!.isActive, false);
  },

  async 'Fortran is marked with no Fortran extension installed'() {
    const document = await open('sum.f90', 'real :: a(9)\ndo i = 2, 9\n  a(i) = a(i-1)\nend do\nend\n');
    assert.equal(document.languageId, 'plaintext');
    await marksBecome(document, 'flow-dependence: a(i-1)');
  },

  async 'every contributed command is registered'() {
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  },

  async 'a mark follows an edit and a setting'() {
    const document = await open('shift.c', SHIFT);
    await marksBecome(document, 'flow-dependence: a[i]');
    await replace(document, '10', '9');
    await marksBecome(document);
    await replace(document, '<= 9', '<= 10');
    await marksBecome(document, 'flow-dependence: a[i]');
    const settings = vscode.workspace.getConfiguration('tokenloop');
    await settings.update('severity', { 'flow-dependence': 'off' });
    await marksBecome(document);
    await settings.update('severity', undefined);
  },

  async 'the unsaved sample is marked'() {
    await execute('tokenloop.openLoopSample');
    const { document } = vscode.window.activeTextEditor!;
    await marksBecome(
      document,
      'flow-dependence: a[i]',
      'flow-dependence: grid[i - 1][j]',
      'flow-dependence: grid[i - 1][j + 1]',
    );
  },

  async 'a notebook cell is marked'() {
    const source = ['def f(a):\n', '    for i in range(1, 9):\n', '        a[i] = a[i - 1]'];
    const cells = [{ cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null }];
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0].uri, 'n.ipynb');
    const json = { cells, metadata: { language_info: { name: 'python' } }, nbformat: 4, nbformat_minor: 2 };
    await vscode.workspace.fs.writeFile(uri, Buffer.from(JSON.stringify(json)));
    const notebook = await vscode.workspace.openNotebookDocument(uri);
    await vscode.window.showNotebookDocument(notebook);
    await marksBecome(notebook.cellAt(0).document, 'flow-dependence: a[i - 1]');
  },

  async 'a scenario has lenses, a failed expectation on its line, and rename'() {
    const document = await open('pair.nt', SCENARIO);
    await marksBecome(document, 'failed-expectation: expect messages <= 1');
    const lenses = await execute<vscode.CodeLens[]>('vscode.executeCodeLensProvider', document.uri);
    assert.deepEqual(
      lenses.map(({ command }) => command!.command),
      ['tokenloop.runSimulation', 'tokenloop.checkInterleavings'],
    );
    const position = new vscode.Position(0, 9);
    await vscode.workspace.applyEdit(
      await execute('vscode.executeDocumentRenameProvider', document.uri, position, 'Zoë'),
    );
    assert.equal(document.getText(), SCENARIO.replaceAll('B', 'Zoë'));
  },

  async 'Run Simulation opens a panel beside the editor'() {
    await execute('tokenloop.runSimulation', (await open('run.nt', SCENARIO)).uri);
    await eventually(() =>
      assert.ok(vscode.window.tabGroups.all[1].activeTab!.input instanceof vscode.TabInputWebview),
    );
  },
};

export async function run() {
  let failed = 0;
  for (const [name, test] of Object.entries(tests)) {
    try {
      await test();
      console.log(`ok: ${name}`);
    } catch (error) {
      failed++;
      console.log(`FAILED: ${name}\n${(error as Error).stack}`);
    }
  }
  console.log(`${Object.keys(tests).length - failed} passed, ${failed} failed`);
  if (failed > 0) throw new Error('The extension-host suite failed.');
}
