// The facade of the .nt language.
import { ModelBuilder } from './build-model';
import { findInconsistencies } from './consistency';
import { SCENARIO_LIMITS } from './limits';
import type { Scenario } from './model';
import { parseScenario } from './parser';
import type { Problem, ScenarioSyntax } from './syntax';

export { ALGORITHM_NAMES, MESSAGE_NAMES, MUTATION_NAMES } from '../mutex/algorithms';
export { ignoredBy } from './ignored';
export { spellSite } from './lexer';
export { formatCount, SCENARIO_LIMITS } from './limits';
export { numberedSites } from './model';
export type * from './model';
export { parseScenario } from './parser';
export { describePoint, labelsOf, scenarioAt, seedsOf, type SweepPoint, sweepPoints } from './points';
export { errorAt, FILE_START, locate, locateErrors, ScenarioError } from './problems';
export type * from './syntax';
export { closest, listOf, STATEMENT_KEYWORDS, TOPOLOGY_KINDS } from './vocabulary';

export interface ScenarioAnalysis {
  syntax: ScenarioSyntax;
  /** From parsing and validation, in the order of the text. */
  problems: Problem[];
  /** Null if any problem is an error. */
  scenario: Scenario | null;
}

const hasError = (problems: Problem[]): boolean => problems.some(({ severity }) => severity === 'error');

export function analyseScenario(text: string): ScenarioAnalysis {
  const syntax = parseScenario(text);
  const { scenario, problems: modelProblems } = new ModelBuilder(syntax);
  const own = [...syntax.problems, ...modelProblems];
  // A statement that failed has left a default in its place, and conflicts with that default would mislead.
  const all = hasError(own) ? own : findInconsistencies(scenario);
  const problems = all
    .toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    .slice(0, SCENARIO_LIMITS.problems)
    .sort((a, b) => a.span.start - b.span.start);
  return { syntax, problems, scenario: hasError(problems) ? null : scenario };
}
