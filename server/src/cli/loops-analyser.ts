import { absolutePath, deferOptimisation, DiskCache, limitHeapGrowth, NodeHost, readText } from '../host';
import { type FileWork, finish, LoopAnalyser, type SourceFile } from '../loops';
import type { FileReport, LoopOptions } from '../protocol/loops';
import type { Source } from './loops-files';
import { fixFile, type FixOutcome, type FixSettings } from './loops-fix';
import { countsFor, type Profile } from './loops-profile';

export interface LoopSettings {
  options: LoopOptions;
  /** The folders and files of the project. */
  roots: string[];
  compileCommands?: string;
  fix?: FixSettings;
  summary?: { profile?: Profile };
}

/** Both are there when the file was analysed without its compilation database. */
export interface FileOutcome extends Omit<FixOutcome, 'text'> {
  report?: FileReport;
  /** For a summary. It is absent if the profile has no counts for the file. */
  work?: FileWork;
}

/** Analyses files from disk, in the calling thread. */
export class SourceAnalyser {
  private readonly analyser: LoopAnalyser;
  private readonly cache = new DiskCache();
  private readonly host: NodeHost;
  private readonly options: LoopOptions;

  constructor(private readonly settings: LoopSettings) {
    deferOptimisation();
    limitHeapGrowth();
    const includePaths = settings.options.includePaths?.map((folder) => absolutePath(folder));
    this.options = { ...settings.options, includePaths };
    this.host = new NodeHost({
      roots: () => settings.roots,
      given: () => this.options,
      database: () => settings.compileCommands,
      cache: this.cache,
    });
    this.analyser = new LoopAnalyser(this.host);
  }

  async analyse({ path, isChosen, ...source }: Source): Promise<FileOutcome> {
    const language = isChosen ? source.language : this.host.tree.languageOf(path)!;
    const { options, problem } = this.host.tree.buildOf(path, this.options, this.settings.compileCommands);
    try {
      const { fix, summary } = this.settings;
      const original: SourceFile = { path: absolutePath(path), language, text: readText(path) };
      const document = await this.analyser.open(language);
      // Without the build's flags, the loops may not be those that it compiles.
      const { text, ...fixing } =
        fix && problem === undefined
          ? fixFile(document.adviser, path, original, options, fix)
          : { text: original.text };
      const file = { ...original, text };
      const { report } = document.analyse(file, options);
      const counts = summary?.profile && countsFor(summary.profile, path);
      const isRanked = summary && (counts || !summary.profile);
      const work = isRanked ? finish(document.adviser.workOf(file, options, path, counts)) : undefined;
      this.cache.save();
      return { report: { ...report, path }, error: problem, work, ...fixing };
    } catch (error) {
      const isUnreadable = error instanceof Error && 'code' in error;
      return { error: isUnreadable ? `${path}: ${error.message}` : `${path}: internal error: ${String(error)}` };
    }
  }
}
