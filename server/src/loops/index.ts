import type { Explanation } from '../protocol/explain';
import type { FileReport, LoopLanguage, LoopOptions, LoopReport } from '../protocol/loops';
import { Adviser, type Reading, type Steps } from './advice';
import { AnalysisCache, everyLoop, type JudgedLoop, ProgramAnalysis } from './analysis';
import { Comments } from './comments';
import type { PlacedRoutine, Program } from './ir';
import { FRONT_ENDS } from './languages';
import type { Host, Reader, SourceFile } from './languages/front-end';
import { LineMap } from './line-map';
import { placeExplanation, placeLoop } from './report';
import { finish } from './steps';

export { finish };

export type { Adviser, Fix, FixNote } from './advice';
export { languageOfPath } from './languages';
export type { Host, SourceFile } from './languages/front-end';

const MAX_CHARACTERS = 10_000_000;

export interface Analysis {
  report: FileReport;
  /** The other files that the report depends on, found or not. */
  dependencies: string[];
}

export interface FoundLoop extends JudgedLoop {
  placed: PlacedRoutine;
  program: Program;
  report: LoopReport;
  explain(sizes: Record<string, number>): Explanation | undefined;
}

/** The way in to the loop analysis, for the language server and the command line alike. */
export class LoopAnalyser {
  private readonly readerMakers = new Map<LoopLanguage, Promise<() => Reader>>();

  constructor(private readonly host: Host) {}

  async open(language: LoopLanguage): Promise<LoopDocument> {
    const load = FRONT_ENDS[language];
    if (!load) throw new Error(`Loops in ${language} are not supported.`);
    if (!this.readerMakers.has(language))
      this.readerMakers.set(
        language,
        load().then((frontEnd) => frontEnd(this.host, language)),
      );
    return new LoopDocument((await this.readerMakers.get(language)!)());
  }

  /** Works out fixes, for one file at a time. */
  async adviser(language: LoopLanguage): Promise<Adviser> {
    const trials = await this.open(language);
    return new Adviser((file, options) => trials.read(file, options));
  }
}

/** Analyses successive versions of one file, and reuses the results of the functions that did not change. */
export class LoopDocument {
  private readonly cache = new AnalysisCache();
  private readonly placements = new WeakMap<JudgedLoop[], { key: string; reports: LoopReport[] }>();

  constructor(private readonly reader: Reader) {}

  analyse(file: SourceFile, options: LoopOptions): Analysis {
    return finish(this.analyseInSteps(file, options));
  }

  /** Yields between loops, so that the caller can do other work or give up. */
  *analyseInSteps(file: SourceFile, options: LoopOptions): Generator<void, Analysis> {
    const program = yield* this.programOf(file, options);
    const { lines, comments, analysis } = this.begin(program, file, options);
    const loops: LoopReport[] = [];
    for (const placed of program.routines) {
      if (placed.origin === null) continue;
      loops.push(...this.place(yield* judge(analysis, placed), placed, lines, comments));
      yield;
    }
    loops.sort((first, second) => first.line - second.line || first.column - second.column);
    const problems = [
      ...program.problems,
      ...comments.problems.map((problem) => ({ ...problem, kind: 'comment' as const })),
    ];
    const placedProblems = problems.map(({ kind, message, span }) => ({ ...lines.rangeOf(span), kind, message }));
    return {
      report: { path: file.path, language: file.language, problems: placedProblems, loops },
      dependencies: program.dependencies,
    };
  }

  /** The loop whose keyword is on the line (the outermost, unless `column` says otherwise), or else the innermost around it. */
  loopAt(file: SourceFile, options: LoopOptions, line: number, column?: number): FoundLoop | undefined {
    const program = finish(this.programOf(file, options));
    const { lines, comments, analysis } = this.begin(program, file, options);
    const offset = lines.startOf(line) + (column ?? 1) - 1;
    const near = program.routines.filter(
      ({ origin, routine }) =>
        origin !== null && origin < lines.startOf(line + 1) && origin + routine.length >= lines.startOf(line),
    );
    const loops = near.flatMap((placed) => {
      const judged = finish(judge(analysis, placed));
      return this.place(judged, placed, lines, comments).map((report, at) => ({ placed, judged: judged[at], report }));
    });
    const starting = loops.filter(({ report }) => report.line === line);
    const around = (starting.length > 0 ? starting : loops).filter(
      ({ placed: { origin }, judged: { node } }) =>
        origin! + node.span.start <= offset && lines.startOf(line) < origin! + node.span.end,
    );
    const found =
      around.sort((a, b) => a.report.line - b.report.line || a.report.column - b.report.column).at(-1) ?? starting[0];
    if (!found) return undefined;
    const { placed, judged, report } = found;
    const explain: FoundLoop['explain'] = (sizes) => {
      const explanation = analysis.explain(placed, judged, sizes);
      return explanation && placeExplanation(explanation, placed.origin!, lines);
    };
    return { node: judged.node, findings: judged.findings, placed, program, report, explain };
  }

  /** Reads a version of the file, and leaves the caller to choose which functions are judged. */
  *read(file: SourceFile, options: LoopOptions): Steps<Reading> {
    const program = yield* this.programOf(file, options);
    const { comments, analysis } = this.begin(program, file, options);
    return {
      routines: program.routines,
      problems: program.problems,
      comments,
      analysis,
      loopsOf: (placed) => judge(analysis, placed),
    };
  }

  private *programOf(file: SourceFile, options: LoopOptions): Steps<Program> {
    const { reader } = this;
    if (file.text.length <= MAX_CHARACTERS) {
      // An editor ends a line at a lone carriage return, and the grammars do not.
      const source = { ...file, text: file.text.replace(/\r(?!\n)/g, '\n') };
      return reader.readInSteps ? yield* reader.readInSteps(source, options) : reader.read(source, options);
    }
    const message = `This file has more than ${MAX_CHARACTERS / 1e6} million characters, and is not analysed.`;
    return {
      ...reader.read({ ...file, text: '' }, options),
      problems: [{ kind: 'limit', message, span: { start: 0, end: 0 } }],
    };
  }

  private begin(
    program: Program,
    file: SourceFile,
    options: LoopOptions,
  ): { lines: LineMap; comments: Comments; analysis: ProgramAnalysis } {
    const lines = new LineMap(file.text);
    const comments = new Comments(lines, program.inertText ?? []);
    const premises = {
      text: file.text,
      assumeNoOverlap: options.assumeNoOverlap ?? false,
      pureFunctions: comments.pureFunctions,
      factsFor: (placed: PlacedRoutine) => comments.factsFor(placed),
    };
    const analysis = new ProgramAnalysis(program, premises, this.cache);
    return { lines, comments, analysis };
  }

  /** Reuses the reports of a routine that has not moved. */
  private place(judged: JudgedLoop[], placed: PlacedRoutine, lines: LineMap, comments: Comments): LoopReport[] {
    const origin = placed.origin!;
    const ignored = judged.map(({ node }) => comments.ignoredFor(placed, node));
    const line = lines.lineAt(origin);
    const key = `${line}:${origin - lines.startOf(line)}:${ignored.join(';')}`;
    const known = this.placements.get(judged);
    if (known?.key === key) return known.reports;
    const reports = judged.map((loop, at) => placeLoop(loop, origin, lines, ignored[at]));
    this.placements.set(judged, { key, reports });
    return reports;
  }
}

/** A fault in one function's analysis, or nesting that overflows the stack, costs only that function's verdicts. */
function* judge(analysis: ProgramAnalysis, placed: PlacedRoutine): Generator<void, JudgedLoop[]> {
  try {
    return yield* analysis.loopsOf(placed);
  } catch (error) {
    return everyLoop(placed.routine, new Map(), `The analysis of this function failed (${String(error)}).`);
  }
}
