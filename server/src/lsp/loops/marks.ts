import { type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isIgnored, LOOP_CODES, type Mark, marksOf } from '../../loops/report';
import type { FileReport } from '../../protocol/loops';
import { SEVERITIES } from '../diagnostics';
import type { Settings } from '../settings';
import type { Analysis } from './analyses';
import { contains, startsLoop, toRange } from './ranges';

type Problem = FileReport['problems'][number];

export function loopDiagnostics(document: TextDocument, analysis: Analysis, settings: Settings): Diagnostic[] {
  const { report, setupProblem } = analysis;
  const marks = marksOf(report, (code) => settings.severity[code] !== 'off');
  const diagnostics = [
    ...marks.map((mark) => markDiagnostic(mark, document.uri)),
    ...report.problems.flatMap((problem) => problemDiagnostic(problem, report, document) ?? []),
  ];
  if (setupProblem && report.loops.length > 0) {
    const range = Range.create(0, 0, 0, 0);
    diagnostics.push({
      range,
      code: 'compile-commands',
      severity: DiagnosticSeverity.Information,
      message: setupProblem,
    });
  }
  return diagnostics;
}

function markDiagnostic({ code, message, at, related }: Mark, uri: string): Diagnostic {
  return {
    range: toRange(at),
    code,
    severity: SEVERITIES[LOOP_CODES[code].level],
    message,
    relatedInformation: [{ location: { uri, range: toRange(related.at) }, message: related.message }],
  };
}

/** A missing header gets no mark: it is named in the verdicts that it costs. */
function problemDiagnostic(problem: Problem, report: FileReport, document: TextDocument): Diagnostic | undefined {
  const { kind, message } = problem;
  const range = toRange(problem);
  if (kind === 'limit') return { range, code: 'limit', severity: DiagnosticSeverity.Information, message };
  if (kind === 'comment') return { range, code: 'bad-comment', severity: DiagnosticSeverity.Warning, message };
  if (kind !== 'syntax') return undefined;
  // No other tool reads the loops of a scenario.
  if (report.language === 'nt') return { range, code: 'loop-syntax', severity: DiagnosticSeverity.Error, message };
  if (!costsAVerdict(problem, report, document)) return undefined;
  const explanation = `This loop is not analysed until it can be read. ${message}`;
  return { range, code: 'not-analysed', severity: DiagnosticSeverity.Hint, message: explanation };
}

/** Syntax errors are the compiler's to report; we only say why a loop has lost its marks. */
function costsAVerdict(problem: Problem, { loops }: FileReport, document: TextDocument): boolean {
  const { start } = toRange(problem);
  const around = loops.filter((loop) => contains(loop, start));
  if (around.length > 0) return around.some((loop) => loop.verdict === 'unknown' && !isIgnored(loop, 'not-analysed'));
  return startsLoop(document, start.line);
}
