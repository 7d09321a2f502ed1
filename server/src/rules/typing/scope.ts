// What the names of an algorithm stand for.
import { RULE_LIMITS } from '../limits';
import { describeLine, problemAt, refuse, refuseName } from '../problems';
import type { RuleProblem, RuleSpan } from '../problems';
import type { Expression, Local, Message, Procedure, Relation, Variable } from '../program';
import type { Name, TypeSyntax } from '../syntax/tree';
import { BOOL, COUNTER, countParts, describeType, OPTIONAL_SITE, SITE } from '../types';
import type { Type } from '../types';

export type Meaning =
  | { kind: 'variable'; variable: Variable }
  | { kind: 'timer'; variable: Variable; duration: number | null }
  /** With `standsFor`, it is only a name for a part of another local. */
  | { kind: 'local'; local: Local; standsFor?: Expression }
  | { kind: 'message'; message: Message }
  | { kind: 'procedure'; procedure: Procedure }
  | { kind: 'relation'; relation: Relation }
  | { kind: 'enum'; type: Type }
  | { kind: 'member'; type: Type; value: number }
  /** Its declaration has an error, so its uses are passed over in silence. */
  | { kind: 'broken' };

/** One occurrence of a name, for hover, go to definition and rename. */
export interface Reference {
  span: RuleSpan;
  kind: Exclude<Meaning['kind'], 'broken'> | 'given';
  /** The name in its declaration; null for what the language gives. */
  definition: RuleSpan | null;
  /** As in `var father: site?`. */
  signature: string;
  /** What a given name means. */
  description?: string;
}

interface Entry {
  meaning: Meaning;
  span: RuleSpan;
}

/** `initial` is a variable's first value, and `property` also a relation. */
export type Context = 'initial' | 'step' | 'property';

export const SILENT = 'follows-from-another';
const BASIC_TYPES = new Map(Object.entries({ bool: BOOL, counter: COUNTER, site: SITE }));
const NOUNS = { local: 'a value', enum: 'a type', member: 'a value', broken: '' };

const listed = (parameters: { name: string; type: Type }[]): string =>
  parameters.length === 0 ? '' : `(${parameters.map(({ name, type }) => `${name}: ${describeType(type)}`).join(', ')})`;

function signatureOf(name: string, meaning: Meaning): string {
  switch (meaning.kind) {
    case 'variable': {
      const { role, type } = meaning.variable;
      return `${role === 'ghost' ? 'ghost var' : role === 'const' ? 'const' : 'var'} ${name}: ${describeType(type)}`;
    }
    case 'local':
      return `${name}: ${describeType(meaning.local.type)}`;
    case 'member':
      return `${name}: ${describeType(meaning.type)}`;
    case 'message':
      return `message ${name}${listed(meaning.message.parameters)}`;
    case 'procedure':
      return `procedure ${name}${listed(meaning.procedure.parameters)}`;
    default:
      return `${meaning.kind} ${name}`;
  }
}

export const nounOf = ({ kind }: Meaning): string => NOUNS[kind as keyof typeof NOUNS] ?? `a ${kind}`;

export class Scope {
  readonly problems: RuleProblem[] = [];
  readonly references: Reference[] = [];
  context: Context = 'step';
  /** In a property, the site that `self` and a bare variable stand for, once one has been met. */
  implicitSite: Local | null = null;
  /** The algorithm's own names, then those of each enclosing block. */
  private readonly levels = [new Map<string, Entry>()];
  private locals = 0;

  constructor(readonly status: Variable) {}

  declare(name: Name, meaning: Meaning): void {
    const earlier = this.entryOf(name.text);
    if (earlier && this.levels.at(-1)!.has(name.text))
      refuse(
        name.span,
        'duplicate',
        `'${name.text}' is already declared on ${describeLine(earlier.span)}. Choose another name.`,
      );
    if (earlier?.meaning.kind === 'variable') {
      const message = `'${name.text}' hides the variable of ${describeLine(earlier.span)}, which cannot be used here.`;
      this.problems.push({ ...problemAt(name.span, 'hidden-variable', message), severity: 'warning' });
    }
    this.levels.at(-1)!.set(name.text, { meaning, span: name.span });
    this.find(name);
  }

  /** If `work` fails, the names are still declared, so that one error does not cause many. */
  declaring<Result>(names: Name[], work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      for (const { text, span } of names)
        if (!this.entryOf(text)) this.levels.at(-1)!.set(text, { meaning: { kind: 'broken' }, span });
      throw error;
    }
  }

  newLocal({ text, span }: Name, type: Type, assignable = false): Local {
    return { name: text, type, id: this.locals++, assignable, span };
  }

  /** `_` names a value that is not needed, as often as one likes. */
  bind(name: Name, type: Type, assignable = false): Local {
    const local = this.newLocal(name, type, assignable);
    if (name.text !== '_') this.declare(name, { kind: 'local', local });
    return local;
  }

  alias(name: Name, standsFor: Expression): void {
    if (name.text !== '_') this.declare(name, { kind: 'local', local: this.newLocal(name, standsFor.type), standsFor });
  }

  within<Result>(work: () => Result): Result {
    this.levels.push(new Map());
    try {
      return work();
    } finally {
      this.levels.pop();
    }
  }

  private entryOf(text: string): Entry | undefined {
    return this.levels.findLast((level) => level.has(text))?.get(text);
  }

  find({ text, span }: Name, entry = this.entryOf(text)): Meaning | undefined {
    if (!entry) return undefined;
    const { meaning } = entry;
    if (meaning.kind === 'broken') refuse(span, SILENT, '');
    this.references.push({ span, kind: meaning.kind, definition: entry.span, signature: signatureOf(text, meaning) });
    return meaning;
  }

  /** Looks among the algorithm's own names. */
  require<Kind extends Meaning['kind']>(name: Name, kind: Kind): Meaning & { kind: Kind } {
    const meaning = this.find(name, this.levels[0].get(name.text));
    if (!meaning) refuseName(name.span, `There is no ${kind} '${name.text}'.`, this.namesOf([kind]));
    if (meaning.kind !== kind) refuse(name.span, 'type', `'${name.text}' is ${nounOf(meaning)}, not a ${kind}.`);
    return meaning as Meaning & { kind: Kind };
  }

  namesOf(kinds: Meaning['kind'][]): string[] {
    return this.levels.flatMap((level) =>
      [...level].filter(([, { meaning }]) => kinds.includes(meaning.kind)).map(([name]) => name),
    );
  }

  typeOf(syntax: TypeSyntax): Type {
    switch (syntax.kind) {
      case 'range':
        if (syntax.low > syntax.high) refuse(syntax.span, 'type', 'A range goes from low to high, as in 0..3.');
        return { kind: 'number', low: syntax.low, high: syntax.high };
      case 'tuple':
        return bounded({ kind: 'tuple', items: syntax.items.map((item) => this.typeOf(item)) }, syntax.span);
      case 'named': {
        const { name, optional, span } = syntax;
        if (optional && name.text !== 'site') refuse(span, 'type', "Only 'site' can take a '?'.");
        const basic = optional ? OPTIONAL_SITE : BASIC_TYPES.get(name.text);
        const meaning = basic ? undefined : this.find(name);
        if (basic || meaning?.kind === 'enum') return basic ?? (meaning as { type: Type }).type;
        const hint = /^(int|integer|nat|number)$/i.test(name.text) ? " Write 'counter', or a range such as 0..3." : '';
        return refuseName(span, `There is no type '${name.text}'.${hint}`, [
          ...BASIC_TYPES.keys(),
          ...this.namesOf(['enum']),
        ]);
      }
      default:
        return bounded({ kind: syntax.kind, item: this.typeOf(syntax.item) }, syntax.span);
    }
  }
}

export function bounded(type: Type, span: RuleSpan): Type {
  if (countParts(type) <= RULE_LIMITS.typeParts) return type;
  return refuse(span, 'limit', `A type has at most ${RULE_LIMITS.typeParts} parts.`);
}
