// Resolves the names in a scenario, and reports those that it cannot.
import type { SitePair } from '../protocol/trace';
import { describeType, listOf, parseValue, RULE_FAULT } from '../rules';
import type { Algorithm, Message, Type, Value } from '../rules';
import { spellSite } from './lexer';
import { errorAt, ScenarioError, suggesting } from './problems';
import type { Link, Name } from './syntax';

/** Case matters only between words that differ in nothing else. */
export function oneOf(name: Name, what: string, words: readonly string[], owner = 'There is'): string {
  const found = words.includes(name.value)
    ? name.value
    : words.find((word) => word.toLowerCase() === name.value.toLowerCase());
  if (found !== undefined) return found;
  const problem = suggesting(
    errorAt(name.span, `unknown-${what}`, `${owner} no ${what} '${name.value}'.`),
    name.value,
    words,
  );
  if (problem.suggestion === undefined && words.length > 0) problem.message += ` Choose ${listOf(words)}.`;
  throw new ScenarioError(problem);
}

export function propertyNamed(name: Name, algorithm: Algorithm): string {
  return oneOf(name, 'property', [...algorithm.propertyNames, RULE_FAULT], `${algorithm.name} has`);
}

export function memberNamed<Member extends { name: string }>(
  name: Name,
  what: string,
  members: Member[],
  algorithm: Algorithm,
): Member {
  const names = members.map((member) => member.name);
  return members[names.indexOf(oneOf(name, what, names, `${algorithm.name} has`))];
}

export const messageNamed = (name: Name, algorithm: Algorithm): Message =>
  memberNamed(name, 'message', algorithm.messages, algorithm);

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

  valueOf(written: Name, type: Type): Value {
    const { value: text, span } = written;
    const siteNamed = (name: string): number => this.indexOf({ value: name, span });
    const value = parseValue(type, text, this.names.length, siteNamed);
    if (value !== undefined) return value;
    throw new ScenarioError(errorAt(span, 'type', `This is not a value of the type ${describeType(type)}.`));
  }

  pairOf([first, second]: Link, objection = 'A link joins two different sites.'): SitePair {
    const pair: SitePair = [this.indexOf(first), this.indexOf(second)];
    if (pair[0] === pair[1]) throw new ScenarioError(errorAt(second.span, 'conflict', objection));
    return pair;
  }
}
