import { FileType, type TestController, type TestItem, type TextDocument, Uri, workspace } from 'vscode';
import { SCENARIO_LANGUAGE } from '../documents';
import type { FileChange } from '../files/changes';
import { isWithin } from '../files/locations';
import { expectationsIn } from './expectations';

const isScenarioFile = ({ scheme, path }: Uri): boolean =>
  scheme === 'file' && path.endsWith('.nt') && !path.includes('/node_modules/');

const typeOf = (uri: Uri): Thenable<FileType | undefined> =>
  workspace.fs.stat(uri).then(
    ({ type }) => type,
    () => undefined,
  );

/** The scenarios in the Testing view, each with its `expect` lines beneath it, kept true to the files. */
export class ScenarioList {
  /** The workspace is searched only once someone looks at the list. */
  private isSearched = false;
  private timer: NodeJS.Timeout | undefined;
  /** The version of each document that its results belong to. */
  readonly testedVersions = new WeakMap<TextDocument, number>();
  /** The URIs of the files that each scenario used when it was last run. */
  readonly used = new WeakMap<TestItem, string[]>();

  constructor(private readonly controller: TestController) {}

  get items(): TestItem[] {
    return [...this.controller.items].map(([, item]) => item);
  }

  async refresh(): Promise<void> {
    this.isSearched = true;
    for (const uri of await workspace.findFiles('**/*.nt', '**/node_modules/**')) this.itemFor(uri);
    await this.dropMissing(this.items);
  }

  async follow(change: FileChange): Promise<void> {
    if (change.kind === 'saved') return;
    const users = this.items.filter((item) => this.used.get(item)?.some((uri) => isWithin(Uri.parse(uri), change.uri)));
    if (users.length > 0) this.controller.invalidateTestResults(users);
    if (change.kind === 'edited') return this.listIfOpen(change.uri);
    const affected = this.items.filter((item) => isWithin(item.uri!, change.uri));
    // Saving writes the text that was tested, and a document that is open reports its own changes.
    const unopened = affected.filter(({ uri }) => !openDocument(uri!));
    if (unopened.length > 0) this.controller.invalidateTestResults(unopened);
    if (change.kind === 'changed') return;
    await this.dropMissing(affected);
    if (change.kind !== 'deleted') await this.add(change.kind === 'moved' ? change.to : change.uri);
  }

  listExpectations(document: TextDocument): void {
    if (document.languageId !== SCENARIO_LANGUAGE || document.uri.scheme !== 'file') return;
    this.itemFor(document.uri).children.replace(
      expectationsIn(document.getText()).map(({ id, label, line }) => {
        const item = this.controller.createTestItem(id, label, document.uri);
        item.range = document.lineAt(line).range;
        item.sortText = String(line).padStart(7, '0');
        return item;
      }),
    );
  }

  private listIfOpen(uri: Uri): void {
    const document = openDocument(uri);
    const item = this.controller.items.get(uri.toString());
    if (!document || !item || this.testedVersions.get(document) === document.version) return;
    this.listExpectations(document);
    this.controller.invalidateTestResults(item);
  }

  private async add(uri: Uri): Promise<void> {
    if (isScenarioFile(uri)) this.itemFor(uri);
    else if (this.isSearched && ((await typeOf(uri)) ?? 0) & FileType.Directory) this.refreshSoon();
  }

  /** A build may make hundreds of folders at once. */
  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), 300);
  }

  private async dropMissing(items: TestItem[]): Promise<void> {
    const types = await Promise.all(items.map(({ uri }) => typeOf(uri!)));
    for (const [at, { id }] of items.entries()) if (types[at] === undefined) this.controller.items.delete(id);
  }

  private itemFor(uri: Uri): TestItem {
    const known = this.controller.items.get(uri.toString());
    if (known) return known;
    const item = this.controller.createTestItem(uri.toString(), workspace.asRelativePath(uri), uri);
    item.canResolveChildren = true;
    this.controller.items.add(item);
    // The editor keeps results by name, also those of an earlier file that had this one.
    this.controller.invalidateTestResults(item);
    return item;
  }
}

const openDocument = (uri: Uri): TextDocument | undefined =>
  workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
