import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type FileWork, LANGUAGES, summarise } from '../loops';
import { isIgnored } from '../loops/report';
import type { FileReport, LoopLanguage, LoopOptions } from '../protocol/loops';
import { EXIT, InputError } from './exit';
import type { FileOutcome, LoopSettings } from './loops-analyser';
import { Baseline } from './loops-baseline';
import { builtWith, findSources, requireFolder } from './loops-files';
import { loopsAsJson } from './loops-json';
import { analyseSources } from './loops-pool';
import { readProfiles } from './loops-profile';
import { loopsAsSarif } from './loops-sarif';
import { summaryAsText } from './loops-summary';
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
  restructure?: boolean;
  diff?: boolean;
  summary?: boolean;
  profile?: string[];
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
    .option('--fix', 'add OpenMP directives where they pay and repair racy clauses, in place')
    .option('--restructure', 'with --fix: also interchange, split, skew, tile and version loops')
    .addOption(
      new Option('--diff', 'with --fix: print a unified diff, and write nothing').conflicts(['summary', 'profile']),
    )
    .option('--summary', 'rank functions and loop nests by likely gain, and obstacles by the work they block')
    .addOption(
      new Option('--profile <file>', "rank by the counts in gcov's output (repeatable)")
        .argParser(collect)
        .implies({ summary: true }),
    )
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
  const { fix, restructure, diff, summary, format } = flags;
  if (!fix && (restructure || diff)) throw new InputError(`--${diff ? 'diff' : 'restructure'} needs --fix.`);
  if (diff ? format !== 'text' : summary && format === 'sarif')
    throw new InputError(`--${diff ? 'diff' : 'summary'} cannot be printed as ${format}.`);
  const profile = flags.profile && readProfiles(flags.profile);
  const sources = findSources(paths, flags.language);
  for (const folder of flags.project ?? []) requireFolder(folder);
  const settings: LoopSettings = {
    options: { includePaths, defines, assumeNoOverlap, fortranForm },
    roots: [...paths, ...(flags.project ?? []), ...builtWith(sources, compileCommands)],
    compileCommands,
    fix: fix ? { restructure, diff } : undefined,
    summary: summary ? { profile } : undefined,
  };
  const baseline = flags.baseline === undefined ? undefined : new Baseline(flags.baseline);
  const outcomes = noted(analyseSources(sources, settings, flags.jobs), sources.length, baseline);
  const output = diff ? diffsOf(outcomes) : summary ? summaryOf(outcomes, flags) : FORMATS[format](reportsOf(outcomes));
  await pipeline(output, process.stdout, { end: false });
  if (baseline) console.error(`Findings left out because the baseline has them: ${baseline.excused}.`);
}

async function* reportsOf(outcomes: AsyncIterable<FileOutcome>): AsyncIterable<FileReport> {
  for await (const { report } of outcomes) yield report!;
}

async function* diffsOf(outcomes: AsyncIterable<FileOutcome>): AsyncIterable<Buffer> {
  for await (const { diff } of outcomes) if (diff) yield Buffer.from(diff, 'latin1');
}

async function* summaryOf(outcomes: AsyncIterable<FileOutcome>, { profile, format }: Flags): AsyncIterable<string> {
  const files: FileWork[] = [];
  for await (const { work, report } of outcomes) {
    if (work) files.push(work);
    else if (report!.loops.length > 0) console.error(`${report!.path}: left out, as the profile has no counts for it.`);
  }
  const summary = summarise(files, profile ? 'profile' : 'estimate');
  yield format === 'json' ? `${JSON.stringify(summary, null, 2)}\n` : summaryAsText(summary);
}

/** Passes on the outcomes that have a report, and sets the exit status. A file that fails does not stop the rest. */
async function* noted(
  outcomes: AsyncIterable<FileOutcome>,
  total: number,
  baseline: Baseline | undefined,
): AsyncIterable<FileOutcome> {
  const printed = new Set<string>();
  const progress = new ProgressLine();
  let done = 0;
  for await (const { report: whole, error, fixes, ...rest } of outcomes) {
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
      yield { ...rest, report };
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
