import {
  type CancellationToken,
  CancellationTokenSource,
  type Diagnostic,
  DiagnosticSeverity,
} from 'vscode-languageserver';
import { JUDGE, type Judgement, type JudgeParams, type JudgeResult } from '../../protocol/judge';
import type { ExpectationResult } from '../../protocol/simulation';
import { analyseScenario, locateErrors, type Scenario } from '../../scenario';
import type { Feature, Server } from '../feature';
import { check, simulate } from '../runs';
import { type OpenScenario, scenarioOf } from './documents';

/** A run that nobody asked for gives up after this long. */
const BACKGROUND_MS = 5000;

/** Judges scenarios on request, and in the background as they are edited. */
export function scenarioExpectations({ connection, settings }: Server): Feature {
  connection.onRequest<JudgeResult, never>(
    JUDGE,
    async ({ text }: JudgeParams, token: CancellationToken): Promise<JudgeResult> => {
      const { scenario, problems } = analyseScenario(text);
      return scenario ? judge(text, scenario, token) : { ok: false, problems: locateErrors(text, problems) };
    },
  );
  return {
    async slowDiagnostics(document, token) {
      const open = scenarioOf(document);
      const scenario = open?.scenario;
      if (!scenario || (scenario.expectations.length === 0 && !scenario.steps)) return [];
      if (!(await settings.of(document.uri)).checkExpectations) return [];
      const result = await withinBudget(token, (limited) => judge(open.syntax.text, scenario, limited));
      if (!result) return [];
      if (result.ok) return result.expectations.filter(({ passed }) => !passed).map((found) => failure(open, found));
      // A step that is not possible shows only when the steps are taken.
      return result.problems.map(({ line, column, message }) => ({
        range: { start: { line: line - 1, character: column - 1 }, end: { line, character: 0 } },
        code: 'cannot-run',
        severity: DiagnosticSeverity.Error,
        message,
      }));
    },
  };
}

async function judge(
  text: string,
  { expectations, steps, statements }: Scenario,
  token: CancellationToken,
): Promise<JudgeResult> {
  const expectsViolation = expectations.some(({ kind }) => kind === 'violation');
  const needsCheck = !steps && (expectsViolation || statements.some(({ kind }) => kind === 'check'));
  const judgement: Judgement = { expectations: [], violations: [], incomplete: null };
  if (!needsCheck || expectations.some(({ kind }) => kind !== 'violation')) {
    const run = await simulate({ text, trace: false }, token);
    if (!run.ok) return run;
    judgement.expectations.push(...run.report.expectations);
    judgement.violations.push(...run.report.violations.map(({ property, message }) => `${property}: ${message}`));
    if (run.report.ended === 'limit') judgement.incomplete = 'The run reached its limit of events.';
  }
  if (needsCheck) {
    const search = await check({ text }, token);
    if (!search.ok) return search;
    const { expectations, properties, stopped } = search.report;
    // A search that was cut off has not shown that the violation is absent.
    judgement.expectations.push(...expectations.filter(({ passed }) => passed || !stopped));
    const violated = properties.filter(({ result }) => result === 'violated');
    judgement.violations.push(...violated.map(({ name, message }) => `${name}: ${message}`));
    judgement.incomplete ??= stopped;
  }
  return { ok: true, ...judgement, violations: expectsViolation ? [] : judgement.violations };
}

async function withinBudget<T>(
  token: CancellationToken,
  work: (token: CancellationToken) => Promise<T>,
): Promise<T | undefined> {
  if (token.isCancellationRequested) return undefined;
  const limited = new CancellationTokenSource();
  const timer = setTimeout(() => limited.cancel(), BACKGROUND_MS);
  const listener = token.onCancellationRequested(() => limited.cancel());
  try {
    const result = await work(limited.token);
    return limited.token.isCancellationRequested ? undefined : result;
  } catch (error) {
    if (limited.token.isCancellationRequested) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
    listener.dispose();
  }
}

function failure({ syntax, rangeOf }: OpenScenario, { line, actual }: ExpectationResult): Diagnostic {
  const { span } = syntax.statements.find(({ span }) => span.line === line)!;
  const message = `This expectation fails. Found: ${actual}`;
  return { range: rangeOf(span), code: 'failed-expectation', severity: DiagnosticSeverity.Warning, message };
}
