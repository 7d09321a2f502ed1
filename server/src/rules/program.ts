// An algorithm with its names resolved and its types checked. The compiler, the analyses and the exports read this.
import type { RuleSpan } from './problems';
import type { EventName, Quantifier } from './syntax/tree';
import type { Type } from './types';
import type { Value } from './values';

/** A site's variables are a row of values. Its status (THINKING, HUNGRY or EATING) comes first. */
export const STATUS = 0;

export interface Variable {
  name: string;
  type: Type;
  /** A `timer` is a bool that is true while the timer runs. */
  role: 'status' | 'plain' | 'const' | 'ghost' | 'timer';
  /** Its place in a row. */
  slot: number;
  initial: Expression;
  span: RuleSpan;
}

/** A parameter, or a name that `let`, `for`, `choose` or a quantifier binds. */
export interface Local {
  name: string;
  type: Type;
  id: number;
  assignable: boolean;
  span: RuleSpan;
}

export interface Message {
  name: string;
  /** Its place among the algorithm's messages. */
  index: number;
  parameters: { name: string; type: Type }[];
  carriesToken: boolean;
  span: RuleSpan;
}

export type Operator =
  // What every site is given.
  | 'self'
  | 'sites'
  | 'others'
  | 'neighbours'
  | 'holder'
  | 'holders'
  | 'toward'
  | 'parent'
  | 'after'
  | 'index'
  | 'crashed'
  | 'not'
  | 'and'
  | 'or'
  | '='
  | '<'
  | '<='
  | 'in'
  | 'subset'
  | '+'
  | '-'
  | '*'
  | '/'
  | 'mod'
  | 'union'
  | 'difference'
  | 'intersection'
  | 'if'
  // Of one set, queue or map.
  | 'min'
  | 'max'
  | 'size'
  | 'head'
  | 'tail'
  // These build a value from their operands. `map` gives every site the one item.
  | 'set'
  | 'queue'
  | 'tuple'
  | 'map'
  /** Of a map and a site, or of a tuple and a position. */
  | 'item'
  /** The operand, which must be a value of this expression's type. */
  | 'narrow';

export type Binding =
  | { kind: 'members'; local: Local; collection: Expression }
  | { kind: 'flight'; message: Message; parameters: Local[]; from: Local | null; to: Local | null };

export type Expression = { type: Type; span: RuleSpan } & (
  | { kind: 'literal'; value: Value }
  /** Without `site`, the site's own. */
  | { kind: 'variable'; variable: Variable; site: Expression | null }
  /** The value that the site's variable had at the start. */
  | { kind: 'first'; variable: Variable }
  | { kind: 'local'; local: Local }
  | { kind: 'operation'; operator: Operator; operands: Expression[] }
  | { kind: 'quantifier'; quantifier: Quantifier; binding: Binding; body: Expression }
  | { kind: 'relation'; query: 'successors' | 'reaches' | 'acyclic'; relation: Relation; operands: Expression[] }
);

export type Statement = { span: RuleSpan } & (
  | { kind: 'assign' | 'add' | 'remove' | 'append'; target: Expression; value: Expression }
  | { kind: 'let' | 'choose'; local: Local; value: Expression }
  | { kind: 'if'; condition: Expression; then: Statement[]; otherwise: Statement[] }
  | { kind: 'for'; binding: Binding; body: Statement[] }
  | { kind: 'send'; message: Message; operands: Expression[]; to: Expression }
  | { kind: 'call'; procedure: Procedure; operands: Expression[] }
  | { kind: 'enter' }
  /** In ms. */
  | { kind: 'start'; timer: Variable; duration: number }
  | { kind: 'cancel'; timer: Variable }
  | { kind: 'edge'; from: Expression; to: Expression }
);

export interface Procedure {
  name: string;
  index: number;
  parameters: Local[];
  body: Statement[];
  span: RuleSpan;
}

/** Its body lists the edges. */
export interface Relation {
  name: string;
  index: number;
  body: Statement[];
  span: RuleSpan;
}

export interface Handler {
  event: EventName | 'receive';
  /** The message's index, or the timer's slot; otherwise 0. */
  subject: number;
  /** As in `on Request`. */
  title: string;
  /** It runs before the event's own handler, in the same step. */
  ghost: boolean;
  /** The message's; or the other site of `suspect` and `meet`. */
  parameters: Local[];
  from: Local | null;
  guard: Expression | null;
  body: Statement[];
  span: RuleSpan;
}

export interface Property {
  name: string;
  kind: 'invariant' | 'leads-to';
  /** As in "A7". */
  label: string | null;
  /** Its description, or else its text. */
  statement: string;
  /** A `leads to` holds for each site that this may stand for. */
  site: Local | null;
  /** The invariant, or what stands before `leads to`. */
  condition: Expression;
  goal: Expression | null;
  complaint: string | null;
  span: RuleSpan;
}

export interface Program {
  /** By slot. */
  variables: Variable[];
  messages: Message[];
  procedures: Procedure[];
  relations: Relation[];
  /** Of those for one message, the first whose guard is true takes it. */
  handlers: Handler[];
  enterWhen: Expression | null;
  tokenHeld: Expression | null;
  properties: Property[];
}

/** A message's arguments travel as one value: 0 if it has none, the argument if it has one, and otherwise an array. */
export function argumentsOf({ parameters }: { parameters: unknown[] }, payload: Value): Value[] {
  return parameters.length === 0 ? [] : parameters.length === 1 ? [payload] : (payload as Value[]);
}

export function payloadOf(values: Value[]): Value {
  return values.length > 1 ? values : (values[0] ?? 0);
}

export function payloadType({ parameters }: Message): Type {
  const items = parameters.map(({ type }) => type);
  return items.length > 1 ? { kind: 'tuple', items } : (items[0] ?? { kind: 'bool' });
}
