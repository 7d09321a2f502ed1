// What a compiler's command line says about the program that it builds.
import type { LoopLanguage, LoopOptions, Toolchain } from '../protocol/loops';

/** The files around a command. Paths that it gives are absolute, with `/`. */
export interface CommandFolder {
  resolve(path: string): string;
  read(path: string): string | undefined;
}

export interface CompilerFlags {
  options: LoopOptions;
  /** Set where the command overrides the file's extension. */
  language?: LoopLanguage;
  responseFiles: string[];
}

const LAUNCHERS = /^(?:ccache|sccache|clcache|buildcache|distcc|icecc|gomacc|env|time|xcrun|nice)$|=/;
const MAX_RESPONSE_FILES = 64;

/** The language of `-x NAME`, without its `-header`. */
const LANGUAGES: Record<string, LoopLanguage> = { c: 'c', 'c++': 'cpp', cu: 'cuda', cuda: 'cuda' };

/** Each x86 vector extension implies those before it. */
const VECTOR_EXTENSIONS = ['sse3', 'ssse3', 'sse4.1', 'sse4.2', 'avx', 'avx2', 'avx512f'];

/** `native` is not among them, since it depends on the machine that builds. */
const WITH_AVX2 = /^-march=(?:x86-64-v[34]|core-avx2|haswell|broadwell|skylake.*|\w+lake.*|sapphirerapids|znver\d)$/;

const IMPLIED_MACROS: [RegExp, string][] = [
  [/^-O(?:[1-9sgz]|fast)?$/, '__OPTIMIZE__'],
  [/^-(?:ffast-math|Ofast)$/, '__FAST_MATH__'],
  [/^-(?:fopenacc|acc(?:=.*)?)$/, '_OPENACC=201711'],
  [/^-pthread$/, '_REENTRANT'],
  [/^-mfma$/, '__FMA__'],
  [/^\/(?:MDd|MTd)$/, '_DEBUG'],
];

/** Splits as a shell does, except that a backslash in a Windows path stays. */
export function splitCommand(command: string): string[] {
  const unescape = (text: string): string => text.replace(/\\(["'\\ ()])/g, '$1');
  return (command.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/g) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\./g, (all, double, single) => single ?? unescape(double ?? all)),
  );
}

const programName = (word: string): string => word.replace(/^[^=]*[\\/]|\.exe$/gi, '').toLowerCase();

/** Throws if a response file cannot be read: without its flags the program would be another. */
export function readCommand(command: string[], folder: CommandFolder): CompilerFlags {
  const start = command.findIndex((word) => !LAUNCHERS.test(programName(word)));
  const compiler = programName(command[start] ?? '');
  const responseFiles: string[] = [];
  const words = unwrapped(command.slice(start + 1), folder, responseFiles);
  const isMsvc = /(?:^|-)i?cl$/.test(compiler) || words.includes('--driver-mode=cl');
  const hasSlashes = isMsvc || (/^if(?:ort|x)$/.test(compiler) && /\.exe$/i.test(command[start]));
  const toolchain = toolchainOf(compiler, words, isMsvc);
  const flags = new FlagReader(folder, hasSlashes);
  if (/\+\+|^icp[cx]$|cxx$/.test(compiler)) flags.language = 'cpp';
  // MSVC never optimises by the types of pointers, so its programs need not keep that rule.
  if (isMsvc) flags.options.strictAliasing = false;
  flags.read(words);
  const isUsual = toolchain.compiler === 'gcc' && toolchain.system === 'linux' && toolchain.processor === 'x86-64';
  return { options: { ...flags.result(), ...(!isUsual && { toolchain }) }, language: flags.language, responseFiles };
}

/** The words with those of response files in place, and without the flags that only pass others on. */
function unwrapped(words: string[], folder: CommandFolder, responseFiles: string[]): string[] {
  const included = (name: string): string[] => {
    const path = folder.resolve(name);
    const text = folder.read(path);
    if (text === undefined) throw new Error(`its response file ${path} cannot be read.`);
    if (responseFiles.push(path) > MAX_RESPONSE_FILES) throw new Error(`its response file ${path} includes itself.`);
    return unwrapped(splitCommand(text), folder, responseFiles);
  };
  const namesFile = (word?: string): boolean => word === '--options-file' || word === '-optf';
  return words.flatMap((word, at) => {
    // CMake writes a module map only while it builds, and it holds nothing of interest.
    if (word.startsWith('@')) return word.endsWith('.modmap') ? [] : included(word.slice(1));
    if (namesFile(words[at - 1])) return included(word);
    if (words[at - 1] === '-Xcompiler') return word.split(/[, ]/);
    if (/^-X(?:clang|preprocessor|compiler)$/.test(word) || namesFile(word)) return [];
    const passedOn = /^(?:-Wp,|-Xcompiler=|[-/]clang:)(.*)/s.exec(word);
    return passedOn ? passedOn[1].split(',') : word;
  });
}

function toolchainOf(compiler: string, words: string[], isMsvc: boolean): Toolchain {
  const stated = words.filter((word, at) => /^--target=/.test(word) || /^-(?:target|arch)$/.test(words[at - 1]));
  const target = [compiler, ...stated].join(' ');
  const isApple = /apple|darwin/.test(target) || words.some((word) => /^-arch$|^-mmacos|MacOSX[\d.]*\.sdk/.test(word));
  return {
    compiler: isMsvc
      ? 'msvc'
      : /clang|^icp?x$/.test(compiler) || (isApple && /^c[c+]+$/.test(compiler))
        ? 'clang'
        : 'gcc',
    system: isMsvc || /mingw|windows/.test(target) ? 'windows' : isApple ? 'macos' : 'linux',
    processor: /aarch64|arm64/.test(target) ? 'arm64' : 'x86-64',
  };
}

const macroName = (define: string): string => define.split(/[=(]/)[0];

/** The flags whose value is attached, or is the next word. */
const WITH_VALUE =
  /^(?:-(I|D|U|x(?=$|c\+\+|c$|cu)|iquote|isystem(?!-)|idirafter|imacros|include(?!-))=?|--(include-directory|define-macro|undefine-macro|include)(?:=|$))(.*)/s;
const WITH_VALUE_IN_MSVC = /^[-/](I|D|U|FI|external:I|imsvc)(.*)/s;

class FlagReader {
  readonly options: LoopOptions = {};
  language?: LoopLanguage;
  private readonly defines = new Map<string, string>();
  private readonly undefines = new Set<string>();
  private readonly lastPaths: string[] = [];

  constructor(
    private readonly folder: CommandFolder,
    private readonly hasSlashes: boolean,
  ) {}

  read(words: string[]): void {
    for (let at = 0; at < words.length; at++) {
      const word = words[at];
      const inMsvc = this.hasSlashes ? WITH_VALUE_IN_MSVC.exec(word) : null;
      const usual = WITH_VALUE.exec(word);
      if (inMsvc) this.withValue(inMsvc[1], (inMsvc[2] || (words[++at] ?? '')).replace(/^(\w+)#/, '$1='));
      else if (usual) this.withValue(usual[1] ?? usual[2], usual[3] || (words[++at] ?? ''));
      else if (/^(?:--std|-extend.source)$/.test(word) && /^(?:\d+|c\+\+\d+)$/.test(words[at + 1]))
        this.alone(`${word}=${words[++at]}`);
      else this.alone(word);
    }
  }

  result(): LoopOptions {
    const { options, defines, undefines, lastPaths } = this;
    for (const path of lastPaths) this.add('systemIncludePaths', path);
    return { ...options, defines: [...defines.values()], ...(undefines.size > 0 && { undefines: [...undefines] }) };
  }

  private add(
    list: 'includePaths' | 'quotedIncludePaths' | 'systemIncludePaths' | 'forcedIncludes',
    path: string,
  ): void {
    (this.options[list] ??= []).push(path);
  }

  private define(define: string): void {
    this.defines.set(macroName(define), define);
    this.undefines.delete(macroName(define));
  }

  private withValue(flag: string, value: string): void {
    const path = this.folder.resolve(value);
    if (flag === 'D' || flag === 'define-macro') this.define(value);
    else if (flag === 'U' || flag === 'undefine-macro') {
      if (!this.defines.delete(value)) this.undefines.add(value);
    } else if (flag === 'x') this.language = LANGUAGES[value.replace('-header', '')];
    else if (flag === 'I' || flag === 'include-directory') this.add('includePaths', path);
    else if (flag === 'iquote') this.add('quotedIncludePaths', path);
    else if (flag === 'idirafter') this.lastPaths.push(path);
    else if (/^(?:include|imacros|FI)$/.test(flag))
      this.add('forcedIncludes', this.folder.read(path) === undefined ? value : path);
    else this.add('systemIncludePaths', path);
  }

  private alone(word: string): void {
    const { options } = this;
    const flag = this.hasSlashes ? word.replace(/^\//, '-') : word;
    for (const implied of WITH_AVX2.test(flag) ? ['-mavx2', '-mfma'] : []) this.alone(implied);
    const standard = /^--?std[=:](.+)/.exec(flag)?.[1] ?? (flag === '-ansi' ? 'c89' : undefined);
    if (standard) options.standard = standard;
    if (/^-(?:f(?:no-)?strict-aliasing|(?:no-)?ansi-alias)$/.test(flag)) options.strictAliasing = !flag.includes('no-');
    if (this.hasSlashes && /^-T[CcPp]/.test(flag)) this.language = /^-T[Cc]/.test(flag) ? 'c' : 'cpp';
    for (const [pattern, define] of IMPLIED_MACROS) if (pattern.test(word)) this.define(define);
    const extension = VECTOR_EXTENSIONS.indexOf(
      flag
        .replace(/^-(?:m|arch:)/, '')
        .toLowerCase()
        .replace(/512$/, '512f'),
    );
    for (const name of flag.startsWith('-') ? VECTOR_EXTENSIONS.slice(0, extension + 1) : [])
      this.define(`__${name.toUpperCase().replace('.', '_')}__`);
    this.fortranFlag(flag);
  }

  /** As gfortran, flang, Intel's and NVIDIA's compilers spell them. */
  private fortranFlag(flag: string): void {
    const { options } = this;
    if (/^-(?:ffixed-form|fixed|Mfixed|nofree)$/.test(flag)) options.fortranForm = 'fixed';
    if (/^-(?:ffree-form|free|Mfree(?:form)?|FR|nofixed)$/.test(flag)) options.fortranForm = 'free';
    if (/^-(?:(?:no)?[cf]pp|Mpreprocess)$/.test(flag)) options.fortranPreprocessed = !flag.startsWith('-no');
    const length = /^-(?:ffixed-line-length[-=]|extend.source[=:]|(?=132$|80$|72$))(\d+|none)$/.exec(flag)?.[1];
    if (length) options.fortranLineLength = length === 'none' ? 0 : Number(length);
    if (/^-(?:extend.source|Mextend)$/.test(flag)) options.fortranLineLength = 132;
  }
}

/** A build's options together with the user's own, which win. */
export function mergeOptions(built: LoopOptions, given: LoopOptions): LoopOptions {
  const defines = [...(built.defines ?? []), ...(given.defines ?? [])];
  return {
    ...built,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    includePaths: [...(given.includePaths ?? []), ...(built.includePaths ?? [])],
    defines: [...new Map(defines.map((define) => [macroName(define), define])).values()],
  };
}
