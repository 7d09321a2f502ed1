// Every occurrence of a name that rules declare, in the rules and in the statements about them.
import type { ScenarioAnalysis } from '..';
import { describeLine, libraryBlocks } from '../../rules';
import type { AlgorithmSyntax, DeclarationSyntax, RuleSpan } from '../../rules';
import type { Name, Statement, Step } from '../syntax';

export interface Occurrence {
  start: number;
  end: number;
  /** The same for all the occurrences of one thing. */
  key: string;
  /** Null for what the language gives. */
  definition: RuleSpan | null;
  /** As in `var father: site?`. */
  signature: string;
  description?: string;
}

const spelling = ({ source, start, end }: RuleSpan): string => source.text.slice(start, end);
const isNamed = (block: AlgorithmSyntax, name: string): boolean => block.name.text.toLowerCase() === name.toLowerCase();

/** The block, and then those that it extends. */
export function lineageOf({ catalogue }: ScenarioAnalysis, block: AlgorithmSyntax): AlgorithmSyntax[] {
  const lineage = [block];
  for (const { base, span } of lineage) {
    if (!base) break;
    const available = [...(span.source.origin === 'library' ? [] : catalogue.blocks), ...libraryBlocks()];
    const next = available.find((other) => isNamed(other, base.text) && !lineage.includes(other));
    if (next) lineage.push(next);
  }
  return lineage;
}

/** With those inside its mutations. */
export function declarationsIn({ declarations }: AlgorithmSyntax): DeclarationSyntax[] {
  return declarations.flatMap((declaration) => [declaration, ...(declaration.kind === 'mutation' ? declaration.declarations : [])]);
}

const placeOf = ({ source, start }: RuleSpan): string => `${source.origin} ${source.name} ${start}`;

class Occurrences {
  private readonly found = new Map<number, Occurrence>();

  constructor(private readonly analysis: ScenarioAnalysis) {
    for (const block of analysis.catalogue.own) this.addBlock(block);
    for (const statement of analysis.syntax.statements) this.addStatement(statement);
  }

  get all(): Occurrence[] {
    return [...this.found.values()].sort((a, b) => a.start - b.start);
  }

  private add({ start, end }: Pick<RuleSpan, 'start' | 'end'>, meaning: Omit<Occurrence, 'start' | 'end'> | undefined): void {
    if (meaning && !this.found.has(start)) this.found.set(start, { ...meaning, start, end });
  }

  /** A declaration that replaces an inherited one is the same thing, so the key is that of the oldest. */
  private keyOf(block: AlgorithmSyntax, name: string, isTitle: boolean): string {
    const declares = (ancestor: AlgorithmSyntax): boolean =>
      declarationsIn(ancestor).some(
        (declaration) =>
          'name' in declaration &&
          declaration.kind !== 'handler' &&
          (declaration.kind === 'property' || declaration.kind === 'mutation') === isTitle &&
          (declaration.name.text === name || (declaration.kind === 'enum' && declaration.members.some(({ text }) => text === name))),
      );
    return `${placeOf((lineageOf(this.analysis, block).findLast(declares) ?? block).span)} ${isTitle} ${name}`;
  }

  private addBlock(block: AlgorithmSyntax): void {
    const [, base] = lineageOf(this.analysis, block);
    this.add(block.name.span, algorithmMeaning(block));
    if (block.base) this.add(block.base.span, base && algorithmMeaning(base));
    const keys = new Map<string, string>();
    for (const { span, kind, definition, signature, description } of this.analysis.catalogue.definitionOf(block).references) {
      if (span.source !== block.span.source || span.start < block.span.start || span.end > block.span.end) continue;
      const name = spelling(span);
      if (definition && kind !== 'local' && !keys.has(name)) keys.set(name, this.keyOf(block, name, false));
      const key = !definition ? `given ${name}` : kind === 'local' ? placeOf(definition) : keys.get(name)!;
      this.add(span, { key, definition, signature, description: description ?? (definition && originOf(definition)) ?? undefined });
    }
    for (const declaration of declarationsIn(block))
      if (declaration.kind === 'property' || declaration.kind === 'mutation')
        this.add(declaration.name.span, this.declared(block, declaration.kind, declaration.name.text));
  }

  private declared(block: AlgorithmSyntax, kind: DeclarationSyntax['kind'], written: string): Omit<Occurrence, 'start' | 'end'> | undefined {
    for (const declaration of lineageOf(this.analysis, block).flatMap(declarationsIn)) {
      if (declaration.kind !== kind || !('name' in declaration)) continue;
      const { text, span } = declaration.name;
      if (text.toLowerCase() !== written.toLowerCase()) continue;
      const [signature] = spelling(declaration.span).split(kind === 'var' ? /\s*:?=/ : /\s*(?:[{"#\r\n]|:(?![^(]*\)))/);
      const description = (declaration.kind === 'property' && declaration.statement) || originOf(span);
      return { key: this.keyOf(block, text, kind === 'property' || kind === 'mutation'), definition: span, signature, description };
    }
    return undefined;
  }

  private addStatement(statement: Statement): void {
    const { catalogue, algorithms } = this.analysis;
    for (const [kind, { value, span }] of namesIn(statement)) {
      const block =
        kind === 'algorithm' ? [...catalogue.blocks, ...libraryBlocks()].find((each) => isNamed(each, value)) : algorithms[0]?.blocks[0];
      if (block) this.add(span, kind === 'algorithm' ? algorithmMeaning(block) : this.declared(block, kind, value));
    }
  }
}

function originOf(definition: RuleSpan): string | undefined {
  return definition.source.origin === 'scenario' ? undefined : `Declared on ${describeLine(definition)}.`;
}

function algorithmMeaning({ name, base }: AlgorithmSyntax): Omit<Occurrence, 'start' | 'end'> {
  const signature = `algorithm ${name.text}${base ? ` extends ${base.text}` : ''}`;
  return { key: placeOf(name.span), definition: name.span, signature, description: originOf(name.span) };
}

type Mention = [DeclarationSyntax['kind'] | 'algorithm', Name];

function namesInStep(step: Step): Mention[] {
  return 'message' in step ? [['message', step.message]] : step.kind === 'timeout' ? [['timer', step.timer]] : [];
}

function namesIn(statement: Statement): Mention[] {
  switch (statement.kind) {
    case 'algorithm':
      return [['algorithm', statement.name]];
    case 'sweep':
      return statement.parameter === 'algorithm' ? statement.values.map((name) => ['algorithm', name as Name]) : [];
    case 'mutate':
      return [['mutation', statement.name]];
    case 'expect':
      return 'property' in statement.expectation && statement.expectation.property ? [['property', statement.expectation.property]] : [];
    case 'at':
      return statement.action.kind === 'lose' ? [['message', statement.action.message]] : [];
    case 'steps':
      return statement.steps.flatMap(namesInStep);
    case 'state':
      return statement.facts.flatMap((fact): Mention[] =>
        fact.kind === 'message' ? [['message', fact.message]] : [['var', fact.variable], ['timer', fact.variable]],
      );
    default:
      return [];
  }
}

const cache = new WeakMap<ScenarioAnalysis['syntax'], Occurrence[]>();

/** In the order of the text. */
export function occurrencesIn(analysis: ScenarioAnalysis): Occurrence[] {
  if (!cache.has(analysis.syntax)) cache.set(analysis.syntax, new Occurrences(analysis).all);
  return cache.get(analysis.syntax)!;
}

export function occurrenceAt(analysis: ScenarioAnalysis, offset: number): Occurrence | undefined {
  return occurrencesIn(analysis).findLast(({ start, end }) => start <= offset && offset <= end);
}
