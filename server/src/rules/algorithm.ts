// From an `algorithm` block, and those that it extends, to what the engines run.
import { RULE_LIMITS } from './limits';
import { attempt, describeLine, problemAt, refuse, refuseName } from './problems';
import type { RuleProblem, RuleSpan, Source } from './problems';
import type { Program, Property } from './program';
import type {
  AlgorithmSyntax,
  DeclarationOf,
  DeclarationSyntax,
  EventName,
  ExpressionSyntax,
  StatementSyntax,
} from './syntax/tree';
import { partsOf } from './types';
import type { Type } from './types';
import { STANDARD_PROPERTIES, typeProgram } from './typing/declarations';
import { Ghosts } from './typing/ghosts';
import type { Reference } from './typing/scope';
import { wholeProblems } from './typing/whole';
import { everythingIn, nodesIn } from './walk';

/** One line of the text in force. */
export interface ListedLine {
  source: Source;
  /** From 1, in its source. */
  line: number;
  text: string;
  /** It belongs to the mutation in force. */
  mutated: boolean;
}

export interface Algorithm extends Program {
  name: string;
  /** The one in force. */
  mutation: string | null;
  /** Its own block first, then each that it extends. */
  blocks: AlgorithmSyntax[];
  /** The lines of those blocks, the base's first, without the declarations that were replaced. */
  listing: ListedLine[];
  /** The standard properties that apply to it, then its own. */
  propertyNames: string[];
  mutationNames: string[];
  /** It reads `holders`, and so allows for several tokens. */
  severalTokens: boolean;
  /** It reads `parent`, and so honours the scenario's `father` and `fathers`. */
  readsParents: boolean;
  /** Some message may have to wait for its guard. */
  guarded: boolean;
  /** Beyond this its variables would fill the memory. */
  mostSites: number;
  handles(event: EventName): boolean;
  /** One of `mutationNames`. Null if the mutation does not fit the rules that extend it. */
  mutate(name: string): Algorithm | null;
  /** With these of its own properties alone, and only the ghost code that they need. */
  keeping(properties: readonly string[]): Program;
}

export interface Definition {
  /** Null if any problem is an error. */
  algorithm: Algorithm | null;
  /** With those of the syntax. A span may lie in a block that this one extends. */
  problems: RuleProblem[];
  references: Reference[];
}

/** A declaration replaces the inherited ones with the same key. */
function keyOf(declaration: DeclarationSyntax): string {
  const { kind } = declaration;
  if (kind === 'token' || kind === 'enter') return kind;
  if (kind === 'handler') return `${declaration.ghost ? 'ghost ' : ''}on ${declaration.event} ${declaration.name.text}`;
  return `${kind} ${kind === 'property' || kind === 'mutation' ? declaration.name.text.toLowerCase() : declaration.name.text}`;
}

function rootName(target: ExpressionSyntax): string[] {
  return target.kind === 'index' ? rootName(target.map) : 'name' in target ? [target.name.text] : [];
}

function namesChangedBy(statements: StatementSyntax[]): string[] {
  return statements.flatMap((statement) => {
    if (statement.kind === 'if') return namesChangedBy([...statement.then, ...statement.otherwise]);
    if (statement.kind === 'for') return namesChangedBy(statement.body);
    return 'target' in statement ? rootName(statement.target) : [];
  });
}

/** A `ghost on` that keeps a history of its own must not stop the one that inherited properties read. */
function runsBeside(inherited: DeclarationSyntax, own: DeclarationSyntax[]): boolean {
  if (inherited.kind !== 'handler' || !inherited.ghost) return false;
  const changed = own.flatMap((other) =>
    other.kind === 'handler' && keyOf(other) === keyOf(inherited) ? namesChangedBy(other.body) : [],
  );
  return changed.length > 0 && !namesChangedBy(inherited.body).some((name) => changed.includes(name));
}

/** A replacement takes the place of what it replaces, so that variables and messages keep their order. */
function override(inherited: DeclarationSyntax[], own: DeclarationSyntax[]): DeclarationSyntax[] {
  const groups = new Map<string, DeclarationSyntax[]>();
  for (const layer of [inherited, own]) {
    const fresh = new Set<string>();
    for (const declaration of layer) {
      const key = keyOf(declaration);
      if (fresh.has(key)) groups.get(key)!.push(declaration);
      else groups.set(key, [...(groups.get(key) ?? []).filter((earlier) => runsBeside(earlier, own)), declaration]);
      fresh.add(key);
    }
  }
  return [...groups.values()].flat();
}

/** Names in scope are checked as they are declared. These have none there. */
function repeatsIn(declarations: DeclarationSyntax[], inMutation = false): RuleProblem[] {
  const seen = new Map<string, RuleSpan>();
  return declarations.flatMap((declaration) => {
    const { kind, span } = declaration;
    if (kind === 'mutation' && inMutation)
      return [problemAt(declaration.name.span, 'misplaced', 'A mutation cannot hold another.')];
    if (!['token', 'enter', 'property', 'mutation'].includes(kind)) return [];
    const earlier = seen.get(keyOf(declaration));
    seen.set(keyOf(declaration), span);
    if (earlier) return [problemAt(span, 'duplicate', `This is already declared on ${describeLine(earlier)}.`)];
    return kind === 'mutation' ? repeatsIn(declaration.declarations, true) : [];
  });
}

const hasError = (problems: RuleProblem[]): boolean => problems.some(({ severity }) => severity === 'error');

/** `extends NAME` takes the first of `available` with that name that is not already in the chain. */
export function defineAlgorithm(syntax: AlgorithmSyntax, available: readonly AlgorithmSyntax[]): Definition {
  const blocks = [syntax];
  const problems: RuleProblem[] = [];
  attempt(problems, () => {
    for (let base = syntax.base; base; base = blocks.at(-1)!.base) {
      const { text, span } = base;
      // The library's texts extend each other, whatever a user's file calls its own.
      const named = available.filter(
        (block) =>
          block.name.text.toLowerCase() === text.toLowerCase() &&
          (span.source.origin !== 'library' || block.span.source.origin === 'library'),
      );
      if (named.length === 0)
        refuseName(
          span,
          `There is no algorithm '${text}' to extend.`,
          available.map(({ name }) => name.text),
        );
      if (blocks.length > RULE_LIMITS.ancestors)
        refuse(
          syntax.base!.span,
          'limit',
          `At most ${RULE_LIMITS.ancestors} algorithms can extend each other in a row.`,
        );
      blocks.push(
        named.find((block) => !blocks.includes(block)) ??
          refuse(syntax.base!.span, 'recursion', `'${text}' extends itself.`),
      );
    }
  });
  const isRooted = problems.length === 0;
  problems.push(...blocks.flatMap((block) => [...block.problems, ...repeatsIn(block.declarations)]));
  if (!isRooted) return { algorithm: null, problems, references: [] };
  const plain = build(blocks, null);
  // After a syntax error a declaration is missing, and complaints about its name would mislead.
  if (hasError(problems)) return { algorithm: null, problems, references: plain.references };
  const isVetted = syntax.span.source.origin === 'library' || !plain.algorithm;
  const mutations = syntax.declarations.filter((declaration) => declaration.kind === 'mutation');
  const all = [
    plain,
    ...(isVetted ? [] : mutations.slice(0, RULE_LIMITS.ancestors).map((mutation) => build(blocks, mutation))),
  ];
  const found = distinct(all.flatMap((definition) => definition.problems)).slice(0, RULE_LIMITS.problems);
  const references = distinct(all.flatMap((definition) => definition.references));
  return { algorithm: hasError(found) ? null : plain.algorithm, problems: found, references };
}

function distinct<Item extends { span: RuleSpan }>(items: Item[]): Item[] {
  return [
    ...new Map(
      items
        .map((item) => [`${item.span.source.origin} ${item.span.source.name} ${item.span.start}`, item] as const)
        .reverse(),
    ).values(),
  ].reverse();
}

function build(blocks: AlgorithmSyntax[], mutation: DeclarationOf<'mutation'> | null): Definition {
  const { name } = blocks[0];
  const written = blocks.reduceRight<DeclarationSyntax[]>(
    (inherited, block) => override(inherited, block.declarations),
    [],
  );
  const declarations = override(written, mutation?.declarations ?? []);
  const { program, problems, references } = typeProgram(declarations, name.span);
  const ghosts = new Ghosts(program);
  problems.push(...ghosts.problems);
  if (!hasError(problems)) problems.push(...wholeProblems(program, name.span));
  if (hasError(problems)) return { algorithm: null, problems, references };

  const mutations = written.filter((declaration) => declaration.kind === 'mutation');
  const operators = new Set(everythingIn(program).map((node) => node.kind === 'operation' && node.operator));
  const [mutants, programs] = [new Map<string, Algorithm | null>(), new Map<string, Program>()];
  const algorithm: Algorithm = {
    ...program,
    name: name.text,
    mutation: mutation?.name.text ?? null,
    blocks,
    listing: listingOf(blocks, declarations, mutation),
    propertyNames: [
      ...STANDARD_PROPERTIES.filter((property) => property !== 'token-count' || program.tokenHeld),
      ...program.properties.map((property) => property.name),
    ],
    mutationNames: mutations.map((each) => each.name.text),
    severalTokens: operators.has('holders'),
    readsParents: operators.has('parent'),
    guarded: program.handlers.some(({ guard }) => guard),
    mostSites: mostSitesOf(program),
    handles: (event) => program.handlers.some((handler) => handler.event === event && !handler.ghost),
    mutate: (wanted) =>
      remembered(
        mutants,
        wanted,
        () =>
          build(
            blocks,
            mutations.find((each) => each.name.text === wanted)!,
          ).algorithm,
      ),
    keeping: (names) => {
      const properties: Property[] = program.properties.filter((property) => names.includes(property.name));
      return remembered(programs, properties.map((property) => property.name).join(), () => ghosts.keeping(properties));
    },
  };
  return { algorithm, problems, references };
}

function remembered<Result>(known: Map<string, Result>, key: string, make: () => Result): Result {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}

/** A variable with d maps within each other holds n^d values at each of n sites. */
function mostSitesOf({ variables }: Program): number {
  const depthOf = (type: Type): number => Number(type.kind === 'map') + Math.max(0, ...partsOf(type).map(depthOf));
  const depths = variables.map(({ type, initial }) => {
    const listsSites = nodesIn([initial]).some(
      (node) => node.kind === 'operation' && ['sites', 'others'].includes(node.operator),
    );
    return Math.max(depthOf(type), Number(listsSites));
  });
  return Math.round(RULE_LIMITS.valuesInVariable ** (1 / (1 + Math.max(...depths))));
}

function listingOf(
  blocks: AlgorithmSyntax[],
  declarations: DeclarationSyntax[],
  mutation: DeclarationSyntax | null,
): ListedLine[] {
  const inForce = new Set(
    declarations.filter((declaration) => declaration.kind !== 'mutation' || declaration === mutation),
  );
  return blocks.toReversed().flatMap(({ span: { source, start, end, line: firstLine }, declarations: own }) => {
    const split = (span: { start: number; end: number }): string[] =>
      source.text.slice(span.start, span.end).split(/\r\n?|\n/);
    const linesOf = (chosen: DeclarationSyntax[]): Set<number> =>
      new Set(chosen.flatMap(({ span }) => split(span).map((_, offset) => span.line + offset)));
    const [written, kept] = [linesOf(own), linesOf(own.filter((each) => inForce.has(each)))];
    const mutated = linesOf(own.filter((each) => each === mutation));
    const lines = split({ start, end }).map((text, offset) => ({
      source,
      line: firstLine + offset,
      text,
      mutated: mutated.has(firstLine + offset),
    }));
    // A comment or a blank line goes with the declaration below it.
    let isShown = true;
    const shown = lines.toReversed().filter(({ line }) => {
      if (written.has(line)) isShown = kept.has(line);
      return isShown || line === firstLine;
    });
    return shown.reverse();
  });
}
