import { type CancellationToken, Emitter } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { QUESTIONS } from '../../jobs/loop-questions';
import type { Delivery, Finished, Revision, SentLoop } from '../../jobs/loop-session';
import type { FileReport, LoopReport } from '../../protocol/loops';
import { outlastsQueue } from '../diagnostics';
import type { Server } from '../feature';
import { fortranFormOf, languageOf } from '../languages';
import { pathOf } from '../paths';
import { cellImports, otherCells, textToAnalyse } from './notebooks';
import { Session } from './session';
import { Watching } from './watching';

export interface Analysis {
  report: FileReport;
  /** The lines of the functions that have not been judged yet. */
  pending: Delivery['pending'];
  /** What is wrong with the build's settings, if anything. */
  setupProblem?: string;
}

interface OpenFile {
  document: TextDocument;
  path: string;
  /** Counts the changes to the text, the settings and the files that it depends on. */
  changes: number;
  latest?: Promise<Analysis | undefined>;
  /** What is known so far of the current revision. */
  soFar?: Analysis;
  revision?: Revision;
  running: boolean;
  /** The user is working elsewhere. */
  isInBackground: boolean;
  /** Its work in the worker, which a change makes pointless. */
  work: Set<AbortController>;
  focus: Int32Array;
  /** The loops of the last delivery, by their numbers. */
  received: Map<number, LoopReport>;
  /** Absent until it has been analysed with the present settings. */
  dependencies?: string[];
  /** Of a notebook cell, as its neighbours last saw them. */
  imports?: string;
}

type Questions = typeof QUESTIONS;

/** The current analysis of each open document: made on demand, once, and abandoned when it goes out of date. */
export class Analyses {
  private readonly open = new Map<string, OpenFile>();
  private readonly session = new Session({
    roots: () => this.server.settings.folders,
    openTexts: () => new Map([...this.open.values()].map(({ path, document }) => [path, document.getText()])),
    outdate: (uri) => this.outdate(uri),
  });
  readonly watching: Watching;
  private readonly outdated = new Emitter<TextDocument>();
  /** Fires when a change to another file puts a document's analysis out of date. */
  readonly onOutdated = this.outdated.event;
  private readonly progressed = new Emitter<{ document: TextDocument; soFar: Analysis }>();
  /** Fires while a long analysis goes on. */
  readonly onProgress = this.progressed.event;

  constructor(private readonly server: Server) {
    const { documents, settings } = server;
    this.watching = new Watching(server, (path) => this.session.tell((news) => news.changedOnDisk.add(path)));
    documents.onDidChangeContent(({ document }) => this.edited(document));
    documents.onDidClose(({ document }) => this.closed(document));
    settings.onDidChange(() => {
      for (const file of this.open.values()) {
        file.dependencies = undefined;
        invalidate(file);
      }
      this.session.tell((news) => settings.folders.forEach((folder) => news.changedOnDisk.add(folder)));
    });
  }

  /** `undefined` for a document that is closed, or in a language that is not analysed. */
  async of({ uri }: TextDocument): Promise<Analysis | undefined> {
    const file = this.open.get(uri);
    return file && (file.latest ??= this.analyseLatest(file));
  }

  /** As `of`, but it answers once these lines, from 1, have been judged, and has them judged first. */
  covering(document: TextDocument, line: number, endLine: number): Promise<Analysis | undefined> {
    const file = this.open.get(document.uri);
    if (file) Atomics.store(file.focus, 0, (line + endLine) >> 1);
    const covers = ({ pending }: Analysis): boolean => pending.every((p) => p.endLine < line || endLine < p.line);
    if (file?.soFar && covers(file.soFar)) return Promise.resolve(file.soFar);
    return new Promise((resolve, reject) => {
      const listener = this.onProgress(
        (event) => event.document === document && covers(event.soFar) && resolve(event.soFar),
      );
      void this.of(document)
        .then(resolve, reject)
        .finally(() => listener.dispose());
    });
  }

  /** `undefined` if the document is not analysed, or if it is edited or the request is cancelled before the answer. */
  async ask<Name extends keyof Questions>(
    document: TextDocument,
    question: Name,
    params: Parameters<Questions[Name]>[1],
    token?: CancellationToken,
  ): Promise<Awaited<ReturnType<Questions[Name]>> | undefined> {
    const { version } = document;
    // A change to another file or a setting also stops the work, but the question still stands.
    while (document.version === version) {
      const file = (await this.of(document)) && this.open.get(document.uri);
      if (!file?.revision || token?.isCancellationRequested) return undefined;
      const { revision } = file;
      const stop = new AbortController();
      const listener = token?.onCancellationRequested(() => stop.abort());
      file.work.add(stop);
      try {
        const answer = await this.session.take('question', stop, (worker) =>
          worker.run('ask', { revision, question, params }, { signal: stop.signal }),
        );
        if (!stop.signal.aborted) return answer as never;
      } finally {
        file.work.delete(stop);
        listener?.dispose();
      }
    }
    return undefined;
  }

  private edited(document: TextDocument): void {
    const path = pathOf(document.uri);
    const file: OpenFile = this.open.get(document.uri) ?? {
      document,
      path,
      changes: 0,
      running: false,
      isInBackground: false,
      work: new Set(),
      focus: new Int32Array(new SharedArrayBuffer(4)),
      received: new Map(),
    };
    this.open.set(document.uri, file);
    invalidate(file);
    file.isInBackground = false;
    this.session.tell((news) => news.texts.set(path, document.getText()));
    const imports = cellImports(document).join();
    if (imports === (file.imports ?? '')) return;
    file.imports = imports;
    for (const cell of otherCells(document, this.server.documents.all())) this.outdate(cell.uri);
  }

  private closed({ uri }: TextDocument): void {
    const file = this.open.get(uri);
    if (!file) return;
    this.open.delete(uri);
    invalidate(file);
    this.watchDependencies();
    this.session.tell((news) => {
      news.texts.set(file.path, undefined);
      news.closed.push(uri);
    });
  }

  private outdate(uri: string): void {
    const file = this.open.get(uri);
    if (!file) return;
    file.isInBackground ||= !file.running;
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
        const revision = await this.revisionOf(file);
        if (!isCurrent()) continue;
        file.revision = revision;
        const analysis = revision && (await this.analyse(file, revision, isCurrent));
        if (isCurrent() && (analysis || !revision)) return (file.soFar = analysis);
        // It gave way to another document.
        file.isInBackground ||= isCurrent();
      }
      return undefined;
    } finally {
      file.running = false;
    }
  }

  private async revisionOf({ document, path, changes, focus }: OpenFile): Promise<Revision | undefined> {
    const language = languageOf(document);
    const settings = await this.server.settings.of(document.uri);
    if (!language || settings.disabledLanguages.includes(language)) return undefined;
    if (language === 'nt' && !/^[^\S\r\n]*loop\b/im.test(document.getText())) return undefined;
    const { includePaths, defines, assumeNoOverlap, fortranForm = fortranFormOf(document) } = settings;
    return {
      uri: document.uri,
      number: changes,
      file: { path, language, text: textToAnalyse(document, this.server.documents.all()) },
      options: { includePaths, defines, assumeNoOverlap, fortranForm },
      database: settings.compileCommands,
      focus,
    };
  }

  private async analyse(file: OpenFile, revision: Revision, isCurrent: () => boolean): Promise<Analysis | undefined> {
    const stop = new AbortController();
    const onProgress = (delivery: Delivery): void => {
      const soFar = receive(file, delivery);
      if (isCurrent()) this.progressed.fire({ document: file.document, soFar: (file.soFar = soFar) });
    };
    file.work.add(stop);
    let finished: Finished | undefined;
    try {
      finished = await this.session.take(file.isInBackground ? 'background' : 'analysis', stop, (worker) =>
        worker.run('analyse', revision, { signal: stop.signal, onProgress }),
      );
    } catch (error) {
      return failure(revision, error);
    } finally {
      file.work.delete(stop);
    }
    if (!finished) return undefined;
    if (file.dependencies?.join('\n') !== finished.dependencies.join('\n')) {
      file.dependencies = finished.dependencies;
      this.watchDependencies();
    }
    return { ...receive(file, finished.delivery), setupProblem: finished.setupProblem };
  }

  private watchDependencies(): void {
    this.watching.follow([...this.open.values()].flatMap(({ dependencies = [] }) => dependencies));
  }
}

function invalidate(file: OpenFile): void {
  file.changes++;
  file.soFar = undefined;
  file.work.forEach((stop) => stop.abort());
  // A running analysis starts again by itself, so that those who wait for it get the new result.
  if (!file.running) file.latest = undefined;
}

function receive(file: OpenFile, { loops, pending, ...rest }: Delivery): Analysis {
  file.received = new Map(
    loops.map((loop) => (typeof loop === 'number' ? [loop, file.received.get(loop)!] : [loop[0], unpacked(loop)])),
  );
  return { report: { ...rest, loops: [...file.received.values()] }, pending };
}

function unpacked([, rest, independent]: SentLoop): LoopReport {
  return Object.defineProperty(JSON.parse(rest), 'independent', {
    enumerable: true,
    get: () => JSON.parse(independent),
  });
}

function failure({ file: { path, language } }: Revision, error: unknown): Analysis {
  const message = `This file could not be analysed (${String(error)}).`;
  const problem = { line: 1, column: 1, endLine: 1, endColumn: 1, kind: 'limit' as const, message };
  return { report: { path, language, problems: [problem], loops: [], races: [], unknownRegions: [] }, pending: [] };
}
