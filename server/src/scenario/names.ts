// Resolves the names in a scenario, and reports those that it cannot.
import { ALGORITHM_NAMES, ALGORITHMS, MUTATION_NAMES } from '../mutex/algorithms';
import type { AlgorithmName, Mutation } from '../mutex/algorithms';
import { PROPERTY_NAMES } from '../protocol/trace';
import type { MessageDeclaration, PropertyName, SitePair } from '../protocol/trace';
import { spellSite } from './lexer';
import { errorAt, ScenarioError, suggesting } from './problems';
import type { Link, Name } from './syntax';
import { listOf } from './vocabulary';

function oneOf<Word extends string>(name: Name, what: string, words: readonly Word[], owner = 'There is'): Word {
  const found = words.find((word) => word.toLowerCase() === name.value.toLowerCase());
  if (found !== undefined) return found;
  const problem = suggesting(
    errorAt(name.span, `unknown-${what}`, `${owner} no ${what} '${name.value}'.`),
    name.value,
    words,
  );
  if (problem.suggestion === undefined) problem.message += ` Choose ${listOf(words)}.`;
  throw new ScenarioError(problem);
}

export const algorithmNamed = (name: Name): AlgorithmName => oneOf(name, 'algorithm', ALGORITHM_NAMES);
export const mutationNamed = (name: Name): Mutation => oneOf(name, 'mutation', MUTATION_NAMES);
export const propertyNamed = (name: Name): PropertyName => oneOf(name, 'property', PROPERTY_NAMES);

export function messageNamed(name: Name, algorithm: AlgorithmName): MessageDeclaration {
  const { messages } = ALGORITHMS[algorithm];
  const names = messages.map((message) => message.name);
  return messages[names.indexOf(oneOf(name, 'message', names, `${algorithm} has`))];
}

export class SiteTable {
  private readonly indices: Map<string, number>;

  /** `fewest` is the least number of sites in a sweep. With no names, the declaration is broken and any site passes. */
  constructor(
    private readonly names: string[],
    private readonly fewest: number,
  ) {
    this.indices = new Map(names.map((name, index) => [name, index]));
  }

  indexOf({ value, span }: Name): number {
    if (this.names.length === 0 && !this.indices.has(value)) this.indices.set(value, this.indices.size);
    const index = this.indices.get(value);
    if (index === undefined) {
      const known = this.names.length <= 8 ? listOf(this.names, 'and') : `${this.names[0]} to ${this.names.at(-1)}`;
      const problem = errorAt(span, 'unknown-site', `There is no site '${value}'. The sites are ${known}.`);
      throw new ScenarioError(
        suggesting(problem, value, /^\d+$/.test(value) ? [] : this.names.slice(0, 1000).map(spellSite)),
      );
    }
    if (index >= this.fewest)
      throw new ScenarioError(
        errorAt(span, 'unknown-site', `There is no site '${value}' when the sweep has ${this.fewest} sites.`),
      );
    return index;
  }

  pairOf([first, second]: Link): SitePair {
    const pair: SitePair = [this.indexOf(first), this.indexOf(second)];
    if (pair[0] === pair[1])
      throw new ScenarioError(errorAt(second.span, 'conflict', 'A link joins two different sites.'));
    return pair;
  }
}
