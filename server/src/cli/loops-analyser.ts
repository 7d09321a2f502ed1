import { absolutePath, deferOptimisation, DiskCache, NodeHost, readText } from '../host';
import { finish, type FixNote, LoopAnalyser, type SourceFile } from '../loops';
import type { FileReport, LoopOptions } from '../protocol/loops';
import { InputError } from './exit';
import type { Source } from './loops-files';
import { rewrite } from './loops-fix';

export interface LoopSettings {
  options: LoopOptions;
  /** The folders and files of the project. */
  roots: string[];
  compileCommands?: string;
  fix?: boolean;
}

/** Both are there when the file was analysed without its compilation database. */
export interface FileOutcome {
  report?: FileReport;
  error?: string;
  fixes?: FixNote[];
}

/** Analyses files from disk, in the calling thread. */
export class SourceAnalyser {
  private readonly analyser: LoopAnalyser;
  private readonly cache = new DiskCache();
  private readonly host: NodeHost;
  private readonly options: LoopOptions;

  constructor(private readonly settings: LoopSettings) {
    deferOptimisation();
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
    const { options, problem } = this.host.tree.compileCommands.optionsFor(
      path,
      this.options,
      this.settings.compileCommands,
    );
    try {
      const read = (): SourceFile => ({ path: absolutePath(path), language, text: readText(path) });
      // Without the build's flags, the loops may not be those that it compiles.
      const fixing = this.settings.fix && problem === undefined ? await this.fix(path, read(), options) : {};
      const document = await this.analyser.open(language);
      const { report } = document.analyse(read(), options);
      this.cache.save();
      return { report: { ...report, path }, error: problem, ...fixing };
    } catch (error) {
      const isUnreadable = error instanceof Error && 'code' in error;
      return { error: isUnreadable ? `${path}: ${error.message}` : `${path}: internal error: ${String(error)}` };
    }
  }

  private async fix(path: string, file: SourceFile, options: LoopOptions): Promise<FileOutcome> {
    const { text, notes } = finish((await this.analyser.adviser(file.language)).fixAll(file, options));
    try {
      if (text !== file.text) rewrite(path, file.text, text);
      return { fixes: notes };
    } catch (error) {
      if (!(error instanceof InputError || (error instanceof Error && 'code' in error))) throw error;
      return { error: `${path}: not fixed: ${error.message}` };
    }
  }
}
