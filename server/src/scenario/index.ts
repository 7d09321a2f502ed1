// The facade of the .nt language.
import type { Algorithm, RuleFault } from '../rules';
import { ModelBuilder } from './build-model';
import { Catalogue } from './catalogue';
import { findInconsistencies } from './consistency';
import type { Files } from './files';
import { SCENARIO_LIMITS } from './limits';
import type { Scenario } from './model';
import { parseScenario } from './parser';
import { errorAt, FILE_START, ScenarioError } from './problems';
import type { Problem, ScenarioSyntax } from './syntax';

export { closest, listOf } from '../rules';
export { DEFAULT_ALGORITHM } from './catalogue';
export { type Files, gatherFiles, usedPath } from './files';
export { ignoredBy } from './ignored';
export { spellSite } from './lexer';
export { formatCount, SCENARIO_LIMITS } from './limits';
export { numberedSites } from './model';
export type * from './model';
export { parseScenario } from './parser';
export { describePoint, labelsOf, scenarioAt, seedsOf, type SweepPoint, sweepPoints } from './points';
export { errorAt, FILE_START, locate, locateErrors, ScenarioError } from './problems';
export { submittedAlgorithm } from './submission';
export type * from './syntax';
export { STATEMENT_KEYWORDS, TOPOLOGY_KINDS } from './vocabulary';

export interface ScenarioAnalysis {
  syntax: ScenarioSyntax;
  /** From parsing and validation, in the order of the text. */
  problems: Problem[];
  /** Null if any problem is an error. */
  scenario: Scenario | null;
  catalogue: Catalogue;
  /** Those that it runs, even if it has errors elsewhere. */
  algorithms: Algorithm[];
}

const hasError = (problems: Problem[]): boolean => problems.some(({ severity }) => severity === 'error');

/** A `substitute` runs in place of whatever algorithms the scenario names. */
export function analyseScenario(text: string, files: Files = {}, substitute?: Algorithm): ScenarioAnalysis {
  const syntax = parseScenario(text);
  const catalogue = new Catalogue(syntax, files);
  const { scenario, algorithms, problems: modelProblems } = new ModelBuilder(syntax, catalogue, substitute);
  const own = [...syntax.problems, ...catalogue.problems, ...modelProblems];
  // A statement that failed has left a default in its place, and conflicts with that default would mislead.
  const all = hasError(own) ? own : [...own, ...findInconsistencies(scenario)];
  const problems = all
    .toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    .slice(0, SCENARIO_LIMITS.problems)
    .sort((a, b) => a.span.start - b.span.start);
  return { syntax, problems, scenario: hasError(problems) ? null : scenario, catalogue, algorithms };
}

/** Whether the file only defines algorithms, for scenarios to use. */
export function definesOnly({ statements }: ScenarioSyntax): boolean {
  return statements.some(({ kind }) => kind === 'definition') && statements.every(({ kind }) => kind === 'definition' || kind === 'use');
}

/** For a fault in a rule that leaves nothing to run, as in the first value of a variable. */
export function refusalOf({ statements }: Scenario, { span, message }: RuleFault): ScenarioError {
  const statement = statements.find(({ kind }) => kind === 'algorithm' || kind === 'use' || kind === 'definition');
  return new ScenarioError(
    errorAt(span.source.origin === 'scenario' ? span : (statement?.span ?? FILE_START), 'rule-fault', message),
  );
}
