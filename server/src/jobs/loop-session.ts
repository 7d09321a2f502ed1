// The loop analysis of an editor's open documents. It lives in a worker, so that the server can always answer.
import {
  absolutePath,
  deferOptimisation,
  DiskCache,
  leaveParsersUnoptimised,
  limitHeapGrowth,
  limitInlining,
  NodeHost,
} from '../host';
import {
  type Analysis,
  familyOf,
  isWithin,
  languageOfPath,
  LoopAnalyser,
  type LoopDocument,
  type Onlooker,
  type SourceFile,
} from '../loops';
import type { FileReport, LoopLanguage, LoopOptions, LoopReport } from '../protocol/loops';
import { QUESTIONS } from './loop-questions';
import type { Analysed } from './loop-questions/analysed';
import type { Job } from './serve';

/** One state of a document. */
export interface Revision {
  uri: string;
  /** Goes up with each change to the text, to the settings or to a file that was read for it. */
  number: number;
  file: SourceFile;
  options: LoopOptions;
  database?: string;
  /** Holds the line that the user is looking at, from 1, and may be changed during an analysis. */
  focus: Int32Array;
}

/** What has happened since the last news. */
export interface News {
  roots: string[];
  /** `undefined` for a file that was closed. */
  texts: Map<string, string | undefined>;
  changedOnDisk: Set<string>;
  closed: string[];
}

/** As JSON, which is quicker than a cloned object. Its independent pairs are most of it, and only a hover reads them. */
export type SentLoop = [id: number, rest: string, independent: string];

export interface Delivery extends Omit<FileReport, 'loops'> {
  /** A loop that was sent before is sent as its number alone. */
  loops: (number | SentLoop)[];
  /** The lines of the functions that have not been judged yet. */
  pending: { line: number; endLine: number }[];
}

export interface Finished {
  delivery: Delivery;
  /** The files that were read or looked for. */
  dependencies: string[];
  /** What is wrong with the build's settings, if anything. */
  setupProblem?: string;
}

interface OpenDocument {
  loops: LoopDocument;
  file: SourceFile;
  options: LoopOptions;
  latest?: { revision: number; analysis: Analysis; setupProblem?: string };
  dependencies: string[];
  sent: Map<LoopReport, number>;
}

class Stopped extends Error {}

export class LoopSession {
  private readonly texts = new Map<string, string>();
  private readonly documents = new Map<string, OpenDocument>();
  private readonly cache = new DiskCache();
  private roots: string[] = [];
  private current?: Revision;
  private readonly host = new NodeHost({
    roots: () => this.roots,
    given: () => this.current?.options ?? {},
    database: () => this.current?.database,
    openText: (path) => this.texts.get(path),
    cache: this.cache,
  });
  private readonly analyser = new LoopAnalyser(this.host);
  private loopsSent = 0;

  constructor() {
    deferOptimisation('starting server');
    leaveParsersUnoptimised();
    limitHeapGrowth();
    limitInlining();
  }

  /** Gives the documents that the news puts out of date, other than by their own edits. */
  hear({ roots, texts, changedOnDisk, closed }: News): string[] {
    this.roots = roots;
    for (const uri of closed) this.documents.delete(uri);
    for (const [path, text] of texts) {
      if (text === undefined) this.texts.delete(path);
      else this.texts.set(path, text);
    }
    const outdated = new Set<string>();
    for (const path of new Set([...texts.keys(), ...changedOnDisk])) {
      const hasMoved = changedOnDisk.has(path) && this.host.tree.relist(path);
      this.host.tree.languages.forget(path);
      const isBuild = path.endsWith('/compile_commands.json');
      const affects = this.analyser.project.changed(path, hasMoved || isBuild);
      for (const [uri, { file, latest, dependencies }] of this.documents) {
        const wasRead = dependencies.some((dependency) => isWithin(dependency, path));
        if (file.path !== path && (wasRead || !latest || affects(file.language, latest.analysis.searched)))
          outdated.add(uri);
      }
    }
    return [...outdated];
  }

  /** `undefined` if it was stopped. What it had found by then is not worked out again. */
  analyse(revision: Revision, job: Job<Delivery>): Promise<Finished | undefined> {
    return unlessStopped(async () => {
      const document = await this.analysed(revision, job, (soFar, endsEdit) =>
        job.report(() => this.deliver(revision, soFar()), endsEdit),
      );
      const { analysis, setupProblem } = document.latest!;
      deferOptimisation('running server');
      // The answer does not wait for the disk.
      setImmediate(() => this.cache.save());
      return { delivery: this.deliver(revision, analysis), dependencies: document.dependencies, setupProblem };
    });
  }

  ask(revision: Revision, question: keyof typeof QUESTIONS, params: never, job: Job<never>): Promise<unknown> {
    return unlessStopped(async () => {
      const { loops, file, options, latest } = await this.analysed(revision, job);
      const { report } = latest!.analysis;
      const analysed: Analysed = { analyser: this.analyser, loops, file, options, report, run: runner(job) };
      return QUESTIONS[question](analysed, params);
    });
  }

  private async analysed(
    revision: Revision,
    job: Job<never>,
    onProgress?: Onlooker['onProgress'],
  ): Promise<OpenDocument> {
    const { uri, number, focus } = (this.current = revision);
    const known = this.documents.get(uri);
    if (known?.latest?.revision === number) return known;
    const file = { ...revision.file, language: this.languageOf(revision.file) };
    const {
      options,
      database,
      responseFiles = [],
      problem,
    } = this.host.tree.buildOf(file.path, revision.options, revision.database);
    await this.analyser.project.prepare(file.language);
    const loops = known?.file.language === file.language ? known.loops : await this.analyser.open(file.language);
    const document: OpenDocument = {
      dependencies: [],
      sent: new Map(),
      ...known,
      loops,
      file,
      options,
      latest: undefined,
    };
    this.documents.set(uri, document);
    const analysis = runner(job)(
      loops.analyseInSteps(file, options, { focus: () => Atomics.load(focus, 0), onProgress }),
    );
    document.latest = { revision: number, analysis, setupProblem: problem };
    document.dependencies = [...analysis.dependencies, ...responseFiles, database ?? []]
      .flat()
      .map((path) => absolutePath(path));
    return document;
  }

  /** An editor's choice for a `.h` file is a guess from its name. A choice that goes against the name is the user's. */
  private languageOf({ path, language }: SourceFile): LoopLanguage {
    const isGuess = familyOf(language) === 'c' && (/\.h$/i.test(path) || language === languageOfPath(path));
    return (isGuess && this.host.tree.languageOf(path)) || language;
  }

  private deliver({ uri }: Revision, { report, pending }: Analysis): Delivery {
    const document = this.documents.get(uri)!;
    const earlier = document.sent;
    document.sent = new Map(report.loops.map((loop) => [loop, earlier.get(loop) ?? this.loopsSent++]));
    const loops: Delivery['loops'] = [...document.sent].map(([loop, id]) =>
      earlier.has(loop)
        ? id
        : [id, JSON.stringify({ ...loop, independent: undefined }), JSON.stringify(loop.independent)],
    );
    return { ...report, loops, pending };
  }
}

function runner(job: Job<never>): Analysed['run'] {
  return (steps) => {
    while (!job.isStopped()) {
      const step = steps.next();
      if (step.done) return step.value;
    }
    throw new Stopped();
  };
}

async function unlessStopped<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Stopped) return undefined;
    throw error;
  }
}
