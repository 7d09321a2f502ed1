// The algorithm of a file that is to run in place of a scenario's own.
import type { ScenarioSource } from '../protocol/simulation';
import type { Algorithm } from '../rules';
import { Catalogue } from './catalogue';
import { parseScenario, strayRuleIn } from './parser';
import { errorAt, FILE_START, ScenarioError } from './problems';

/** Only its algorithms count, and its `algorithm NAME` if it has one. Messages call the file `name`. */
export function submittedAlgorithm({ text, files = {} }: ScenarioSource, name: string): Algorithm {
  const syntax = parseScenario(text, name);
  const catalogue = new Catalogue(syntax, files);
  const named = syntax.statements.find((statement) => statement.kind === 'algorithm');
  if (!named && catalogue.blocks.length === 0 && catalogue.problems.length === 0) {
    const [problem] = syntax.problems;
    const cause = problem ? ` On line ${problem.span.line}: ${problem.message}` : '';
    throw new ScenarioError(errorAt(FILE_START, 'missing-algorithm', `${name} defines no algorithm.${cause}`));
  }
  const stray = strayRuleIn(syntax, name);
  if (stray) throw new ScenarioError(errorAt(FILE_START, 'syntax', stray));
  const algorithm = named ? catalogue.named(named.name) : catalogue.unnamed();
  if (algorithm) return algorithm;
  throw new ScenarioError(catalogue.problems.find(({ severity }) => severity === 'error')!);
}
