import type { Explanation } from '../protocol/explain';
import type { FileReport, LoopLanguage, LoopOptions, LoopReport, SourceRange } from '../protocol/loops';
import { Adviser, type Reading, type Steps } from './advice';
import {
  AnalysisCache,
  everyLoop,
  everyRegion,
  type JudgedLoop,
  type Linker,
  needsJudging,
  type OutsideLoops,
  ProgramAnalysis,
} from './analysis';
import { Comments } from './comments';
import type { PlacedRoutine, Program, Routine } from './ir';
import type { Reader, SourceFile } from './languages/front-end';
import { LineMap } from './line-map';
import { Project, Reads, readSource, type Workspace } from './project';
import { placeExplanation, placeLoop } from './placing';
import { finish } from './steps';

export { finish };

export { type Adviser, type FileWork, type Fix, type FixNote, type LineCounts, summarise } from './advice';
export type { Archive } from './analysis';
export { familyOf } from './project';
export { languageOfPath, LANGUAGES } from './languages';
export type { Host, SourceFile } from './languages/front-end';
export { type FileTree, isWithin, ProjectFiles, type Workspace } from './project';

export interface Analysis {
  report: FileReport;
  /** The other files that the report depends on, found or not. */
  dependencies: string[];
  /** The functions whose definitions were searched for in the project. */
  searched: ReadonlySet<string>;
  /** The lines of the functions that have not been judged yet. Those that were not edited show their last result. */
  pending: { line: number; endLine: number }[];
}

export interface Onlooker {
  /** The line around which to judge first. */
  focus(): number;
  /** Called between functions. `endsEdit`: all that were edited have now been judged. */
  onProgress?(soFar: () => Analysis, endsEdit: boolean): void;
}

type Marks = Pick<FileReport, 'loops' | 'races' | 'unknownRegions'>;

export interface FoundLoop extends JudgedLoop {
  placed: PlacedRoutine;
  program: Program;
  report: LoopReport;
  explain(sizes: Record<string, number>): Explanation | undefined;
}

/** The way in to the loop analysis, for the language server and the command line alike. */
export class LoopAnalyser {
  readonly project: Project;
  private readonly cache = new AnalysisCache();

  constructor(workspace: Workspace) {
    this.project = new Project(workspace);
  }

  async open(language: LoopLanguage): Promise<LoopDocument> {
    await this.project.prepare(language);
    return new LoopDocument(this.project.newReader(language), this.project, this.cache);
  }

  /** Works out fixes, for one file at a time. */
  async adviser(language: LoopLanguage): Promise<Adviser> {
    return (await this.open(language)).adviser;
  }
}

/** Analyses successive versions of one file, and reuses the results of the functions that did not change. */
export class LoopDocument {
  private readonly placements = new WeakMap<JudgedLoop[], { key: string; reports: LoopReport[] }>();
  private readonly seen = new WeakSet<Routine>();
  private readonly lastResults = new WeakMap<Routine, [JudgedLoop[], OutsideLoops]>();

  constructor(
    private readonly reader: Reader,
    private readonly project?: Project,
    private readonly cache = new AnalysisCache(),
  ) {}

  /** Its trial edits replace what this document remembers. */
  get adviser(): Adviser {
    return new Adviser((file, options) => this.read(file, options));
  }

  analyse(file: SourceFile, options: LoopOptions): Analysis {
    return finish(this.analyseInSteps(file, options));
  }

  /** Yields between loops, so that the caller can do other work or give up. */
  *analyseInSteps(file: SourceFile, options: LoopOptions, onlooker?: Onlooker): Generator<void, Analysis> {
    const program = yield* readSource(this.reader, file, options);
    const reads = new Reads();
    const { lines, comments, analysis } = this.begin(program, file, options, reads);
    const problems = [
      ...program.problems,
      ...comments.problemsIn(program.routines).map((problem) => ({ ...problem, kind: 'comment' as const })),
    ].map(({ kind, message, span }) => ({ ...lines.rangeOf(span), kind, message }));

    const marks = new Map<PlacedRoutine, Marks>();
    const pending = program.routines.flatMap((placed) => {
      const { routine, origin } = placed;
      if (origin === null || !needsJudging(placed)) return [];
      const { line, endLine } = lines.rangeOf({ start: 0, end: routine.length }, origin);
      return [{ placed, line, endLine, isEdited: !this.seen.has(routine) }];
    });
    for (const { placed } of pending) this.seen.add(placed.routine);
    const marksOf = (placed: PlacedRoutine, judged: JudgedLoop[], outside: OutsideLoops): Marks => ({
      loops: this.place(judged, placed, lines, comments),
      ...placeOutsideLoops(outside, placed, lines, comments),
    });
    const soFar = (): Analysis => {
      const earlier = pending.flatMap(({ placed }) => {
        const last = this.lastResults.get(placed.routine);
        return last ? [marksOf(placed, ...last)] : [];
      });
      const all = [...program.routines.flatMap((placed) => marks.get(placed) ?? []), ...earlier];
      return {
        report: {
          path: file.path,
          language: file.language,
          problems,
          loops: all.flatMap(({ loops }) => loops).sort(byPlace),
          races: all.flatMap(({ races }) => races).sort((one, other) => byPlace(one.sink, other.sink)),
          unknownRegions: all.flatMap(({ unknownRegions }) => unknownRegions).sort(byPlace),
        },
        dependencies: [...new Set([...program.dependencies, ...reads.files])],
        searched: reads.names,
        pending: pending.map(({ line, endLine }) => ({ line, endLine })),
      };
    };
    // Even to learn that a caller's result still holds may take new summaries of its callees, so it too waits its turn.
    while (pending.length > 0) {
      yield;
      const [{ placed, isEdited }] = pending.splice(onlooker ? mostWanted(onlooker.focus(), pending) : 0, 1);
      const result: [JudgedLoop[], OutsideLoops] = [yield* judge(analysis, placed), outsideLoops(analysis, placed)];
      this.lastResults.set(placed.routine, result);
      marks.set(placed, marksOf(placed, ...result));
      const endsEdit = isEdited && !pending.some((other) => other.isEdited);
      if (pending.length > 0) onlooker?.onProgress?.(soFar, endsEdit);
    }
    return soFar();
  }

  /** The loop whose keyword is on the line (the outermost, unless `column` says otherwise), or else the innermost around it. */
  loopAt(file: SourceFile, options: LoopOptions, line: number, column?: number): FoundLoop | undefined {
    const program = finish(readSource(this.reader, file, options));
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
    const program = yield* readSource(this.reader, file, options);
    const { comments, analysis, linker } = this.begin(program, file, options);
    return {
      linker,
      routines: program.routines,
      problems: program.problems,
      headers: () => program.dependencies.flatMap((path) => this.project?.workspace.readFile(path) ?? []),
      comments,
      analysis,
      loopsOf: (placed) => judge(analysis, placed),
    };
  }

  private begin(
    program: Program,
    file: SourceFile,
    options: LoopOptions,
    reads = new Reads(),
  ): { lines: LineMap; comments: Comments; analysis: ProgramAnalysis; linker?: Linker } {
    const lines = new LineMap(file.text);
    const comments = new Comments(lines, program.inertText ?? []);
    const premises = {
      text: file.text,
      assumeNoOverlap: options.assumeNoOverlap ?? false,
      pureFunctions: comments.pureFunctions,
      writingFunctions: comments.writingFunctions,
      factsFor: (placed: PlacedRoutine) => comments.factsFor(placed),
    };
    const linker = this.project?.linkerFor(file, program, reads);
    return { lines, comments, linker, analysis: new ProgramAnalysis(program, premises, this.cache, linker) };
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

const byPlace = (first: SourceRange, second: SourceRange): number =>
  first.line - second.line || first.column - second.column;

/** The function nearest to the focus, among those that were just edited if there are any. */
function mostWanted(focus: number, pending: { line: number; endLine: number; isEdited: boolean }[]): number {
  const hasEdited = pending.some(({ isEdited }) => isEdited);
  const distances = pending.map(({ line, endLine, isEdited }) =>
    hasEdited && !isEdited ? Infinity : Math.max(0, line - focus, focus - endLine),
  );
  return distances.reduce((best, distance, at) => (distance < distances[best] ? at : best), 0);
}

function placeOutsideLoops(
  { races, unknownRegions }: OutsideLoops,
  placed: PlacedRoutine,
  lines: LineMap,
  comments: Comments,
): Omit<Marks, 'loops'> {
  const origin = placed.origin!;
  return {
    races: races.map((race) => ({
      ...race,
      source: lines.excerptOf(race.source, origin),
      sink: lines.excerptOf(race.sink, origin),
      race: race.certain && race.kind === 'data-race' ? 'proven' : 'possible',
      ignored: comments.ignoredFor(placed, { span: race.sink }),
    })),
    unknownRegions: unknownRegions.map(({ directive, raceReason }) => ({
      ...lines.excerptOf(directive, origin),
      raceReason,
    })),
  };
}

/** A fault in one function's analysis, or nesting that overflows the stack, costs only that function's verdicts. */
function* judge(analysis: ProgramAnalysis, placed: PlacedRoutine): Generator<void, JudgedLoop[]> {
  try {
    return yield* analysis.loopsOf(placed);
  } catch (error) {
    return everyLoop(placed.routine, new Map(), failure(error));
  }
}

/** Known by now, with the routine's loops. */
function outsideLoops(analysis: ProgramAnalysis, placed: PlacedRoutine): OutsideLoops {
  try {
    return finish(analysis.outsideLoopsOf(placed));
  } catch (error) {
    return everyRegion(placed.routine, failure(error));
  }
}

const failure = (error: unknown): string => `The analysis of this function failed (${String(error)}).`;
