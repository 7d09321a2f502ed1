import type { ScenarioProblem } from '../protocol/simulation';
import { closest } from '../rules';
import type { Problem, Span } from './syntax';

/** Abandons the statement being read, or the run, because of a fault in the scenario. */
export class ScenarioError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** Where a problem goes that has no place of its own. */
export const FILE_START: Span = { start: 0, end: 0, line: 1 };

export function errorAt({ start, end, line }: Span, code: string, message: string): Problem {
  return { span: { start, end, line }, severity: 'error', code, message };
}

export function warningAt(span: Span, code: string, message: string): Problem {
  return { ...errorAt(span, code, message), severity: 'warning' };
}

/** Adds "Did you mean" when one of the candidates is close to what was typed. */
export function suggesting(problem: Problem, typed: string, candidates: Iterable<string>): Problem {
  const suggestion = closest(typed, candidates);
  return suggestion === undefined
    ? problem
    : { ...problem, suggestion, message: `${problem.message} Did you mean '${suggestion}'?` };
}

/** The errors among `problems`, by line and column. */
export function locateErrors(text: string, problems: Problem[]): ScenarioProblem[] {
  return problems.filter(({ severity }) => severity === 'error').map((problem) => locate(text, problem));
}

export function locate(text: string, { span, message }: Problem): ScenarioProblem {
  let lineStart = span.start;
  while (lineStart > 0 && !'\r\n\uFEFF'.includes(text[lineStart - 1])) lineStart--;
  return { line: span.line, column: span.start - lineStart + 1, message };
}
