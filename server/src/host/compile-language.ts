import { basename, dirname } from 'node:path';
import { languageOfPath } from '../loops';
import type { LoopLanguage, LoopOptions } from '../protocol/loops';
import type { BuildOptions, CompileCommands } from './compile-commands';
import { absolutePath, filesUnder, readTextIfFile } from './files';

/** Past this many files near a header, the rest are not searched for who includes it. */
const MAX_NEIGHBOURS = 2000;

const isHeader = (path: string): boolean => /\.(?:h|hpp|hh|hxx|h\+\+|cuh|ipp|tpp|inl)$/i.test(path);
const isCFamily = (language?: LoopLanguage): boolean => language === 'c' || language === 'cpp' || language === 'cuda';

/** Says which language a file is compiled as. Its name does not always tell: a `.h` file may be C, C++ or CUDA. */
export class CompiledLanguages {
  private readonly includes = new Map<string, string[]>();

  constructor(private readonly commands: CompileCommands) {}

  /** `database` is as for `optionsFor`. `text` is the file's, if it is not that on the disk. */
  languageOf(path: string, database?: string, text?: string): LoopLanguage | undefined {
    const byName = languageOfPath(path);
    if (byName !== undefined && !isCFamily(byName)) return byName;
    const compiled = this.commands.languageFor(path, database);
    // `g++` and `-x c++` do not make CUDA plain C++.
    if (compiled) return byName === 'cuda' ? byName : compiled;
    if (!isHeader(path)) return byName;
    const code = unconditionalCode(text ?? readTextIfFile(path) ?? '');
    const byText = IS_CUDA.test(code) ? 'cuda' : ONLY_CPP.test(code) ? 'cpp' : undefined;
    if (!/\.h$/i.test(path)) return byText === 'cuda' ? byText : byName;
    return byText ?? this.languageOfIncluders(absolutePath(path), database) ?? (LIKELY_CPP.test(code) ? 'cpp' : 'c');
  }

  /** To be called when a file changes, since it may now include other headers. */
  forget(path: string): void {
    this.includes.delete(absolutePath(path));
  }

  /**
   * As `CompileCommands.optionsFor`. A header with loops is read in a source file that includes it, which may
   * define its macros and instantiate its templates. That is looked for near the header, in its database and among `others`.
   */
  optionsFor(path: string, given: LoopOptions, database?: string, others: () => string[] = () => []): BuildOptions {
    const hasLoops = isHeader(path) && /\b(?:for|while)\s*\(|\btemplate\s*</.test(readTextIfFile(path) ?? '');
    const isC = (file: string): boolean => this.languageOf(file, database) === 'c';
    const isHeaderC = hasLoops && isC(path);
    for (const includer of hasLoops ? this.includersOf(absolutePath(path), database, others()) : []) {
      if (isHeader(includer) || isC(includer) !== isHeaderC) continue;
      const built = this.commands.optionsFor(includer, given, database);
      return { ...built, options: { ...built.options, includer } };
    }
    return this.commands.optionsFor(path, given, database);
  }

  /** A header that C includes is C, whoever else includes it too. */
  private languageOfIncluders(header: string, database: string | undefined): LoopLanguage | undefined {
    const found = new Set<LoopLanguage | undefined>();
    for (const file of this.includersOf(header, database, [])) {
      if (!/\.h$/i.test(file)) found.add(this.commands.languageFor(file, database) ?? languageOfPath(file));
      if (found.has('c')) return 'c';
    }
    return (['cpp', 'cuda'] as const).find((language) => found.has(language));
  }

  /** The files that include a header, directly or through others, nearest first. */
  private *includersOf(header: string, database: string | undefined, others: string[]): Generator<string> {
    const files = new Set([...this.commands.sourcesFor(header, database), ...neighboursOf(header), ...others]);
    const candidates = [...files].filter((file) => isCFamily(languageOfPath(file)));
    const reached = new Set([header]);
    for (const included of reached) {
      if (!isHeader(included)) continue;
      const names = (name: string): boolean => included.endsWith(`/${name}`);
      for (const file of candidates) {
        if (reached.has(file) || !this.includesOf(file).some(names)) continue;
        reached.add(file);
        yield file;
      }
    }
  }

  /** The names in a file's `#include` lines, without leading `./` and `../`. */
  private includesOf(file: string): string[] {
    if (!this.includes.has(file)) {
      const lines = (readTextIfFile(file) ?? '').matchAll(/^[ \t]*#[ \t]*include[ \t]*["<](?:\.\.?\/)*([^">\n]+)/gm);
      this.includes.set(
        file,
        [...lines].map(([, name]) => name),
      );
    }
    return this.includes.get(file)!;
  }
}

/** The files beside a header; and for one under `include`, those of the project that holds that folder. */
function neighboursOf(header: string): string[] {
  const folders = [dirname(header), dirname(dirname(header)), dirname(dirname(dirname(header)))];
  const includeFolder = folders.find((folder) => /^(?:inc|includes?|headers)$/i.test(basename(folder)));
  const found = [...filesUnder(folders[0], 0)];
  for (const file of includeFolder ? filesUnder(dirname(includeFolder), 3) : []) {
    if (found.push(file) >= MAX_NEIGHBOURS) break;
  }
  return found;
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'/g;
const ONLY_CPP =
  /^[ \t]*#[ \t]*include[ \t]*<[a-z_]+>|\btemplate\s*<|\bnamespace(?:\s+[\w:]+)?\s*\{|\busing\s+namespace\b|\bclass\s+\w+\s*[:{;]|\b(?:public|private|protected)\s*:\s*\n|\bstd::|\b(?:static|reinterpret)_cast\s*<|\boperator\s*(?:\(\)|\[\]|[-+*/<>=]+)\s*\(/m;

/** A parameter that is a reference, or a `const` member function. A macro could make C of either. */
const LIKELY_CPP = /[(,]\s*(?:const\s+\w+|int|long|float|double|char|bool|size_t)\s*&\s*\w+\s*[,)]|\)\s*const\s*[{;]/;
const IS_CUDA = /^\s*(?:\w+\s+)*__(?:global|device)__\s/m;

/** The text without comments, literals, and the branches that test for C++. */
function unconditionalCode(text: string): string {
  const testsForCpp: boolean[] = [];
  const lines = text.replace(COMMENT_OR_LITERAL, ' ').split('\n');
  const unconditional = lines.filter((line) => {
    const keyword = /^\s*#\s*(if|el|endif)/.exec(line)?.[1];
    const isTest = /__cplusplus|__CUDACC__/.test(line);
    if (keyword === 'if') testsForCpp.push(isTest);
    else if (keyword === 'el') testsForCpp.push(testsForCpp.pop() || isTest);
    else if (keyword) testsForCpp.pop();
    return !testsForCpp.includes(true);
  });
  return unconditional.join('\n');
}
