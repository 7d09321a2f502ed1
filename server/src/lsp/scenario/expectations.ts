import {
  type CancellationToken,
  CancellationTokenSource,
  type Diagnostic,
  DiagnosticSeverity,
} from 'vscode-languageserver';
import type { ExpectationResult } from '../../protocol/simulation';
import type { Feature, Server } from '../feature';
import { judge } from '../runs';
import { type OpenScenario, scenarioOf } from './documents';

/** A run that nobody asked for gives up after this long. */
const BACKGROUND_MS = 5000;

/** Judges scenarios in the background as they are edited. */
export function scenarioExpectations(server: Server): Feature {
  return {
    async slowDiagnostics(document, token) {
      const open = scenarioOf(server, document);
      const scenario = open?.scenario;
      if (!scenario || (scenario.expectations.length === 0 && !scenario.steps)) return [];
      if (!(await server.settings.of(document.uri)).checkExpectations) return [];
      const result = await withinBudget(token, (limited) => judge({ text: scenario.text, files: open.files }, limited));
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
