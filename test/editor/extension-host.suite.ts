// Runs inside VS Code's extension host, on an empty folder. extension-host.test.ts launches it.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { contributes } from '../../package.json';

const SHIFT =
  'double a[99], x[99];\nvoid f(void) {\n  for (int i = 1; i <= 10; i++) {\n    a[i + 9] = 1;\n    x[i] = a[i];\n  }\n}\n';
const SIZED = SHIFT.replace('<= 10', '<= N');
const SCENARIO = 'sites A, B\ntoken at A\nat 0ms B requests\nexpect messages <= 1\n';

const execute = vscode.commands.executeCommand;

const onDisk = (name: string) => join(vscode.workspace.workspaceFolders![0].uri.fsPath, name);

/** As a build would, behind the editor's back. */
function write(name: string, text: string) {
  mkdirSync(dirname(onDisk(name)), { recursive: true });
  writeFileSync(onDisk(name), text);
}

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

const whole = (document: vscode.TextDocument) => new vscode.Range(0, 0, document.lineCount, 0);

function hintsBecome(document: vscode.TextDocument, expected: RegExp) {
  return eventually(async () => {
    const hints = await execute<vscode.InlayHint[]>('vscode.executeInlayHintProvider', document.uri, whole(document));
    const labels = hints.flatMap(({ label }) => (typeof label === 'string' ? label : label.map(({ value }) => value)));
    assert.match(labels.join(), expected);
    return hints;
  }) as Promise<vscode.InlayHint[]>;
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

  async 'marks follow an include folder that is deleted, copied back and edited'() {
    write('kept/size.h', '#define N 9\n');
    cpSync(onDisk('kept'), onDisk('include'), { recursive: true });
    const settings = vscode.workspace.getConfiguration('tokenloop');
    await settings.update('includePaths', ['include']);
    const text = `#include "size.h"\n${SIZED.replace('  for', '#pragma omp parallel for\n  for')}`;
    const document = await open('sized.c', text);
    await hintsBecome(document, /^no race$/);
    rmSync(onDisk('include'), { recursive: true });
    await hintsBecome(document, /^(?!no race)./);
    cpSync(onDisk('kept'), onDisk('include'), { recursive: true });
    await hintsBecome(document, /^no race$/);
    write('include/size.h', '#define N 10\n');
    await marksBecome(document, 'data-race: a[i]');
    await settings.update('includePaths', undefined);
  },

  async 'marks follow a build folder that is made anew, also when the setting names the folder'() {
    const build = (folder: string, size: number) => {
      rmSync(onDisk(folder), { recursive: true, force: true });
      const entry = { directory: onDisk(''), file: 'built.c', command: `cc -DN=${size} built.c` };
      write(`${folder}/compile_commands.json`, JSON.stringify([entry]));
    };
    build('build', 9);
    const document = await open('built.c', SIZED);
    await hintsBecome(document, /^parallel/);
    build('build', 10);
    await hintsBecome(document, /^carried/);
    build('build', 9);
    await hintsBecome(document, /^parallel/);
    build('other', 10);
    const settings = vscode.workspace.getConfiguration('tokenloop');
    await settings.update('compileCommands', 'other');
    await marksBecome(document, 'flow-dependence: a[i]');
    await settings.update('compileCommands', undefined);
  },

  async 'a Fortran module is found again when its folder is renamed'() {
    const sizes = (size: number) => `module sizes\ninteger, parameter :: n = ${size}\nend module\n`;
    write('old/sizes.f90', sizes(9));
    const text = 'subroutine s(a)\nuse sizes\nreal a(99)\ndo i = 1, n\na(i + 9) = a(i)\nend do\nend\n';
    const document = await open('user.f90', text);
    await hintsBecome(document, /^parallel/);
    renameSync(onDisk('old'), onDisk('new'));
    write('new/sizes.f90', sizes(10));
    await hintsBecome(document, /^carried: flow on a, distance 9/);
  },

  async 'Ignore this loop keeps out of a block comment that ends on its line'() {
    const document = await open('comment.c', SHIFT.replace('  for', '  /* one\n  two */ for'));
    await marksBecome(document, 'flow-dependence: a[i]');
    const at = document.positionAt(document.getText().indexOf('for'));
    const actions = await execute<vscode.CodeAction[]>(
      'vscode.executeCodeActionProvider',
      document.uri,
      new vscode.Range(at, at),
    );
    assert.ok(await vscode.workspace.applyEdit(actions.find(({ title }) => title === 'Ignore this loop')!.edit!));
    assert.ok(document.getText().includes('/* one\n  two */'), document.getText());
    await marksBecome(document);
  },

  async 'a comment may give a reason, and one with a slip is marked'() {
    const text = `void f(int n, double *p, double *q) {
  // tokenloop: ignore - serial on purpose
  for (int i = 1; i < n; i++) p[i] = p[i - 1];
  // tokenloop: ignore flow-dependance
  for (int i = 1; i < n; i++) p[i] = 0;
  // tokenloop: assume no-overlap(p, qq)
  for (int i = 1; i < n; i++) q[i] = 0;
}`;
    const document = await open('comments.c', text);
    await eventually(() =>
      assert.deepEqual(
        vscode.languages.getDiagnostics(document.uri).map(({ code, range }) => `${code} ${range.start.line + 1}`),
        ['bad-comment 4', 'bad-comment 6'],
      ),
    );
  },

  async "marks in a nest name their loops, a macro's loop names its index, and a Python hint follows the colon"() {
    const text = `#define EACH(k) for (int k = 1; k < 9; k++)
double a[9][9];
void f(void) {
  for (int i = 1; i < 9; i++)
    EACH(j) a[i][j] = a[i - 1][j] + a[i][j - 1];
}`;
    const { uri } = await open('nest.c', text);
    await eventually(() =>
      assert.deepEqual(
        vscode.languages.getDiagnostics(uri).map(({ message }) => /loop over `?(\w+)/.exec(message)?.[1]),
        ['i', 'j'],
      ),
    );
    const python = await open('a.py', 'def f(a):\n    for i in range(9):\n        a[i + 1] = a[i]\n');
    const [{ position }] = await hintsBecome(python, /^carried/);
    assert.ok(position.isEqual(python.lineAt(1).range.end));
  },

  async 'a misspelt verb is blamed, and not the site before it'() {
    const document = await open('verb.nt', 'sites Pune, Rose\nat 2ms Pune rquests\nat 3ms Rose rquests\n');
    await eventually(() =>
      assert.deepEqual(
        vscode.languages.getDiagnostics(document.uri).map(({ range }) => document.getText(range)),
        ['rquests', 'rquests'],
      ),
    );
  },

  async "the walkthrough's buttons name commands, and its last opens a verdict"() {
    const links = contributes.walkthroughs[0].steps.map(
      ({ description }) => /\(command:([\w.]+)/.exec(description)![1],
    );
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      links.filter((link) => !registered.includes(link)),
      [],
    );
    await execute(links.at(-1)!);
    await eventually(() => assert.match(vscode.window.tabGroups.all[1].activeTab!.label, /^Check: /));
    await vscode.window.tabGroups.close(vscode.window.tabGroups.all[1]);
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
