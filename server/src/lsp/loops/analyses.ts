import { Emitter } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { absolutePath, CompileCommands, deferOptimisation, NodeHost } from '../../host';
import { LoopAnalyser, type LoopDocument, type SourceFile } from '../../loops';
import type { FileReport, LoopOptions } from '../../protocol/loops';
import { outlastsQueue } from '../diagnostics';
import type { Server } from '../feature';
import { fortranFormOf, languageOf } from '../languages';
import { pathOf } from '../paths';
import { cellImports, otherCells, textToAnalyse } from './notebooks';
import { FolderWatcher } from './watcher';

/** How long an analysis runs before other messages get a turn. */
const SLICE_MS = 8;

export interface Analysis {
  report: FileReport;
  /** What was analysed. */
  file: SourceFile;
  options: LoopOptions;
  /** For further questions about `file`. */
  loops: LoopDocument;
  /** What is wrong with the build's settings, if anything. */
  setupProblem?: string;
}

interface OpenFile {
  document: TextDocument;
  path: string;
  loops?: Promise<LoopDocument>;
  /** Counts the changes to the text, the settings and the files that it depends on. */
  changes: number;
  latest?: Promise<Analysis | undefined>;
  running: boolean;
  dependencies: Set<string>;
  includePaths?: string[];
  /** Of a notebook cell, as its neighbours last saw them. */
  imports?: string;
}

/** The current analysis of each open document: made on demand, once, and abandoned when it goes out of date. */
export class Analyses {
  private readonly open = new Map<string, OpenFile>();
  private readonly host = new NodeHost({
    roots: () => [
      ...this.server.settings.folders,
      ...[...this.open.values()].flatMap((file) => file.includePaths ?? []),
    ],
    openText: (path) => [...this.open.values()].find((file) => file.path === path)?.document.getText(),
  });
  readonly analyser = new LoopAnalyser(this.host);
  private readonly compileCommands = new CompileCommands();
  private readonly watcher = new FolderWatcher((path) => this.fileChanged(path));
  private readonly outdated = new Emitter<TextDocument>();
  /** Fires when a change to another file puts a document's analysis out of date. */
  readonly onOutdated = this.outdated.event;

  constructor(private readonly server: Server) {
    deferOptimisation();
    const { documents, settings } = server;
    documents.onDidChangeContent(({ document }) => this.edited(document));
    documents.onDidClose(({ document }) => this.closed(document));
    settings.onDidChange(() => this.open.forEach(invalidate));
  }

  /** `undefined` for a document that is closed, or in a language that is not analysed. */
  async of({ uri }: TextDocument): Promise<Analysis | undefined> {
    const file = this.open.get(uri);
    return file && (file.latest ??= this.analyseLatest(file));
  }

  fileChanged(path: string): void {
    const modulesMoved = this.host.updateModules(path);
    for (const file of this.open.values()) {
      const usesModules = modulesMoved && languageOf(file.document) === 'fortran';
      const isAffected = file.dependencies.has(path) || usesModules || path.endsWith('/compile_commands.json');
      if (isAffected && file.path !== path) this.outdate(file);
    }
  }

  private edited(document: TextDocument): void {
    const path = pathOf(document.uri);
    const file: OpenFile = this.open.get(document.uri) ?? {
      document,
      path,
      changes: 0,
      running: false,
      dependencies: new Set(),
    };
    this.open.set(document.uri, file);
    invalidate(file);
    this.fileChanged(path);
    const imports = cellImports(document).join();
    if (imports === (file.imports ?? '')) return;
    file.imports = imports;
    for (const cell of otherCells(document, this.server.documents.all())) this.outdate(this.open.get(cell.uri)!);
  }

  private closed({ uri }: TextDocument): void {
    const file = this.open.get(uri);
    if (!file) return;
    this.open.delete(uri);
    invalidate(file);
    this.watchDependencies();
    this.fileChanged(file.path);
  }

  private outdate(file: OpenFile): void {
    invalidate(file);
    this.outdated.fire(file.document);
  }

  private async analyseLatest(file: OpenFile): Promise<Analysis | undefined> {
    file.running = true;
    try {
      while (this.open.get(file.document.uri) === file) {
        const { changes } = file;
        const isCurrent = (): boolean => file.changes === changes;
        if (!(await outlastsQueue(isCurrent))) continue;
        const analysis = await this.analyse(file, isCurrent);
        if (isCurrent()) return analysis;
      }
      return undefined;
    } finally {
      file.running = false;
    }
  }

  private async analyse(open: OpenFile, isCurrent: () => boolean): Promise<Analysis | undefined> {
    const { document, path } = open;
    const language = languageOf(document);
    const settings = await this.server.settings.of(document.uri);
    if (!language || settings.disabledLanguages.includes(language) || !isCurrent()) return undefined;
    if (language === 'nt' && !/^[^\S\r\n]*loop\b/im.test(document.getText())) return undefined;
    const loops = await (open.loops ??= this.analyser.open(language));
    if (!isCurrent()) return undefined;

    const { includePaths, defines, assumeNoOverlap, fortranForm = fortranFormOf(document) } = settings;
    const given = { includePaths, defines, assumeNoOverlap, fortranForm };
    const { options, database, problem } = ['c', 'cpp', 'cuda', 'fortran'].includes(language)
      ? this.compileCommands.optionsFor(path, given, settings.compileCommands)
      : { options: given };
    open.includePaths = includePaths;
    const file = { path, language, text: textToAnalyse(document, this.server.documents.all()) };
    const result = await runInSlices(loops.analyseInSteps(file, options), isCurrent);
    if (!result) return undefined;

    open.dependencies = new Set([...result.dependencies, database ?? []].flat().map((path) => absolutePath(path)));
    this.watchDependencies();
    return { report: result.report, file, options, loops, setupProblem: problem };
  }

  private watchDependencies(): void {
    this.watcher.watchOnly([...this.open.values()].flatMap(({ dependencies }) => [...dependencies]));
  }
}

function invalidate(file: OpenFile): void {
  file.changes++;
  // A running analysis starts again by itself, so that those who wait for it get the new result.
  if (!file.running) file.latest = undefined;
}

export async function runInSlices<T>(steps: Iterator<unknown, T>, isCurrent: () => boolean): Promise<T | undefined> {
  for (let sliceEnd = performance.now() + SLICE_MS; isCurrent();) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd) continue;
    await outlastsQueue(isCurrent);
    sliceEnd = performance.now() + SLICE_MS;
  }
  return undefined;
}
