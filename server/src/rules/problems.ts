import { closest } from './words';

/** A text that holds algorithms. `name` is a used file as its `use` spells it, or an algorithm of the library. */
export interface Source {
  origin: 'scenario' | 'file' | 'library';
  name: string;
  text: string;
}

/** UTF-16 offsets into the source, and the line (from 1) on which it starts. */
export interface RuleSpan {
  source: Source;
  start: number;
  end: number;
  line: number;
}

export interface RuleProblem {
  span: RuleSpan;
  severity: 'error' | 'warning';
  code: string;
  message: string;
  /** "Did you mean": text to put in place of `span`. */
  suggestion?: string;
}

/** Abandons the statement or declaration in hand. */
export class RuleError extends Error {
  constructor(readonly problem: RuleProblem) {
    super(problem.message);
  }
}

export function problemAt({ source, start, end, line }: RuleSpan, code: string, message: string): RuleProblem {
  return { span: { source, start, end, line }, severity: 'error', code, message };
}

export function refuse(span: RuleSpan, code: string, message: string): never {
  throw new RuleError(problemAt(span, code, message));
}

/** Adds "Did you mean" when one of the candidates is close to what is written there. */
export function refuseName(span: RuleSpan, message: string, candidates: Iterable<string>): never {
  const problem = problemAt(span, 'unknown-name', message);
  const suggestion = closest(textOf(span), candidates);
  throw new RuleError(
    suggestion === undefined
      ? problem
      : { ...problem, suggestion, message: `${message} Did you mean '${suggestion}'?` },
  );
}

/** Runs `work`, and turns a RuleError into one more of `problems`. */
export function attempt<Result>(problems: RuleProblem[], work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    problems.push(error.problem);
    return undefined;
  }
}

export const textOf = ({ source, start, end }: RuleSpan): string => source.text.slice(start, end);

/** As in "line 7", or "line 7 of raymond" outside the scenario's own file. */
export function describeLine({ source, line }: RuleSpan): string {
  return source.origin === 'scenario' ? `line ${line}` : `line ${line} of ${source.name}`;
}
