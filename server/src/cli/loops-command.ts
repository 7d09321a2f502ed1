import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LANGUAGES } from '../loops';
import { isIgnored } from '../loops/report';
import type { FileReport, LoopLanguage, LoopOptions } from '../protocol/loops';
import { EXIT } from './exit';
import type { FileOutcome, LoopSettings } from './loops-analyser';
import { Baseline } from './loops-baseline';
import { builtWith, findSources, requireFolder } from './loops-files';
import { loopsAsJson } from './loops-json';
import { analyseSources } from './loops-pool';
import { loopsAsSarif } from './loops-sarif';
import { describeFixes, loopsAsText } from './loops-text';
import { ProgressLine } from './progress';

/** Reports stream through a format, so that memory does not grow with the number of files. */
type Format = (reports: AsyncIterable<FileReport>) => AsyncIterable<string>;

const FORMATS = { text: loopsAsText, json: loopsAsJson, sarif: loopsAsSarif } satisfies Record<string, Format>;

export interface PreprocessorFlags {
  include?: string[];
  define?: string[];
}

interface Flags extends PreprocessorFlags {
  project?: string[];
  language?: LoopLanguage;
  assumeNoOverlap?: boolean;
  compileCommands?: string;
  fortranForm?: LoopOptions['fortranForm'];
  jobs?: number;
  fix?: boolean;
  baseline?: string;
  format: keyof typeof FORMATS;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function registerLoopsCommand(program: Command): void {
  withPreprocessorFlags(program.command('loops'))
    .description('say which loops can run in parallel, and what stops the others')
    .argument('<path...>', 'source files, or folders to search for them')
    .option('--project <dir>', 'also read the sources here for definitions and callers (repeatable)', collect)
    .addOption(new Option('--language <name>', 'read the files as this, whatever their names').choices(LANGUAGES))
    .option('--assume-no-overlap', 'take distinct pointers and references to reach distinct memory')
    .option('-p, --compile-commands <path>', 'take flags from this compile_commands.json or build folder')
    .addOption(new Option('--fortran-form <form>', 'override what the file name suggests').choices(['fixed', 'free']))
    .option('-j, --jobs <n>', 'threads to use (default: one a core, if there is much to read)', parseJobs)
    .addOption(new Option('--format <format>', 'how to print').choices(Object.keys(FORMATS)).default('text'))
    .option('--fix', 'add OpenMP directives to parallel loops and repair racy clauses, in place')
    .option('--baseline <file>', 'report only the findings that this earlier --format sarif output lacks')
    .action(runLoops);
}

export function withPreprocessorFlags(command: Command): Command {
  return command
    .option('-I, --include <dir>', 'search this folder for headers and Fortran modules (repeatable)', collect)
    .option('-D, --define <name[=value]>', 'define a macro (repeatable)', collect);
}

function parseJobs(text: string): number {
  if (!/^[1-9]\d?$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 to 99.');
  return Number(text);
}

async function runLoops(paths: string[], flags: Flags): Promise<void> {
  const { include: includePaths = [], define: defines, assumeNoOverlap, fortranForm, compileCommands } = flags;
  const sources = findSources(paths, flags.language);
  for (const folder of flags.project ?? []) requireFolder(folder);
  const settings: LoopSettings = {
    options: { includePaths, defines, assumeNoOverlap, fortranForm },
    roots: [...paths, ...(flags.project ?? []), ...builtWith(sources, compileCommands)],
    compileCommands,
    fix: flags.fix,
  };
  const baseline = flags.baseline === undefined ? undefined : new Baseline(flags.baseline);
  const reports = reportsOf(analyseSources(sources, settings, flags.jobs), sources.length, baseline);
  await pipeline(FORMATS[flags.format](reports), process.stdout, { end: false });
  if (baseline) console.error(`Findings left out because the baseline has them: ${baseline.excused}.`);
}

/** Passes the reports on, and sets the exit status. A file that fails does not stop the rest. */
async function* reportsOf(
  outcomes: AsyncIterable<FileOutcome>,
  total: number,
  baseline: Baseline | undefined,
): AsyncIterable<FileReport> {
  const printed = new Set<string>();
  const progress = new ProgressLine();
  let done = 0;
  for await (const { report: whole, error, fixes } of outcomes) {
    const report = whole && baseline ? baseline.newIn(whole) : whole;
    progress.clear();
    if (report && fixes?.length) console.error(describeFixes(report, fixes));
    if (error !== undefined) {
      if (!printed.has(error)) console.error(error);
      printed.add(error);
      process.exitCode = EXIT.badInput;
    }
    if (report) {
      if (hasProvenRace(report)) process.exitCode ??= EXIT.finding;
      yield report;
    }
    if (++done < total) progress.show(`Analysed ${done} of ${total} files`);
  }
}

function hasProvenRace({ loops, races }: FileReport): boolean {
  return (
    races.some((race) => race.race === 'proven' && !isIgnored(race, race.kind)) ||
    loops.some(
      (loop) => loop.race === 'proven' && loop.races.some((race) => race.certain && !isIgnored(loop, race.kind)),
    )
  );
}
