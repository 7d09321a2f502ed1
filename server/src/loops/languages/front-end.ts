import type { LoopLanguage, LoopOptions } from '../../protocol/loops';
import type { Program } from '../ir';

/** All that the analysis needs from the outside world. Paths use `/`. */
export interface Host {
  /** The text of a header or included file, or `undefined` if there is none. */
  readFile(path: string): string | undefined;
  /** The path of the workspace file that defines this Fortran module (its name in lower case); several if it is unclear. */
  findModule(name: string, fromPath: string): string | string[] | undefined;
  /** The bytes of a bundled WebAssembly file, such as `tree-sitter-c.wasm`. */
  loadWasm(fileName: string): Promise<Uint8Array>;
}

export interface SourceFile {
  path: string;
  language: LoopLanguage;
  text: string;
}

/** Reads successive versions of one file, and may keep what did not change. It never throws on bad input. */
export interface Reader {
  read(file: SourceFile, options: LoopOptions): Program;
  /** The same, yielding now and then. It may be dropped at any yield. */
  readInSteps?(file: SourceFile, options: LoopOptions): Generator<void, Program>;
}

/** Loads what a language needs, once, and gives a maker of readers. */
export type FrontEnd = (host: Host, language: LoopLanguage) => Promise<() => Reader>;
