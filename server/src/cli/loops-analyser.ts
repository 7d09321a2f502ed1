import { absolutePath, CompileCommands, NodeHost, readText } from '../host';
import { LoopAnalyser } from '../loops';
import type { FileReport, LoopOptions } from '../protocol/loops';
import type { Source } from './loops-files';

export interface LoopSettings {
  options: LoopOptions;
  /** Folders to search for Fortran modules. */
  moduleRoots: string[];
  compileCommands?: string;
}

/** Both are there when the file was analysed without its compilation database. */
export interface FileOutcome {
  report?: FileReport;
  error?: string;
}

/** Analyses files from disk, in the calling thread. */
export class SourceAnalyser {
  private readonly analyser: LoopAnalyser;
  private readonly compileCommands = new CompileCommands();
  private readonly options: LoopOptions;

  constructor(private readonly settings: LoopSettings) {
    this.analyser = new LoopAnalyser(new NodeHost({ roots: () => settings.moduleRoots }));
    const includePaths = settings.options.includePaths?.map((folder) => absolutePath(folder));
    this.options = { ...settings.options, includePaths };
  }

  async analyse({ path, language }: Source): Promise<FileOutcome> {
    const { options, problem } = this.compileCommands.optionsFor(path, this.options, this.settings.compileCommands);
    try {
      const document = await this.analyser.open(language);
      const { report } = document.analyse({ path: absolutePath(path), language, text: readText(path) }, options);
      return { report: { ...report, path }, error: problem };
    } catch (error) {
      const isUnreadable = error instanceof Error && 'code' in error;
      return { error: isUnreadable ? `${path}: ${error.message}` : `${path}: internal error: ${String(error)}` };
    }
  }
}
