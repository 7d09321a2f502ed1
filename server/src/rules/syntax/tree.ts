// The syntax tree of an `algorithm` block. What does not parse leaves a problem and its tokens, but no node.
import type { RuleProblem, RuleSpan } from '../problems';

export interface RuleToken extends RuleSpan {
  /** A `number` includes its unit, as in 50ms. `end` follows the last token. */
  kind: 'word' | 'number' | 'string' | 'symbol' | 'comment' | 'end';
  text: string;
  /** The parser took this word for a keyword. Most keywords may also name a variable. */
  keyword?: boolean;
}

export interface Name {
  text: string;
  span: RuleSpan;
}

export type TypeSyntax = { span: RuleSpan } & (
  | { kind: 'named'; name: Name; optional: boolean }
  | { kind: 'range'; low: number; high: number }
  | { kind: 'set' | 'queue' | 'map'; item: TypeSyntax }
  | { kind: 'tuple'; items: TypeSyntax[] }
);

/** `j in S`, `(t, j) in S`, or `Request(j) from a to b in flight`. Several names take a tuple apart. */
export type BindingSyntax =
  | { kind: 'members'; names: Name[]; collection: ExpressionSyntax }
  | { kind: 'flight'; message: Name; parameters: Name[]; from: Name | null; to: Name | null };

/** `filter` is written `{j in S: C}`. */
export type Quantifier = 'all' | 'some' | 'count' | 'filter';

export type ExpressionSyntax = { span: RuleSpan } & (
  | { kind: 'number'; value: number }
  | { kind: 'name'; name: Name }
  | { kind: 'member'; site: ExpressionSyntax; name: Name }
  | { kind: 'index'; map: ExpressionSyntax; site: ExpressionSyntax }
  | { kind: 'call'; name: Name; operands: ExpressionSyntax[] }
  | { kind: 'not' | 'negate'; operand: ExpressionSyntax }
  | { kind: 'binary'; operator: string; left: ExpressionSyntax; right: ExpressionSyntax }
  | { kind: 'if'; condition: ExpressionSyntax; then: ExpressionSyntax; otherwise: ExpressionSyntax }
  | { kind: 'quantifier'; quantifier: Quantifier; binding: BindingSyntax; body: ExpressionSyntax | null }
  | { kind: 'set' | 'queue' | 'tuple'; items: ExpressionSyntax[] }
  | { kind: 'brackets'; inner: ExpressionSyntax }
);

export type StatementSyntax = { span: RuleSpan } & (
  | { kind: 'assign' | 'add' | 'remove' | 'append'; target: ExpressionSyntax; value: ExpressionSyntax }
  /** Several names take a tuple apart. */
  | { kind: 'let'; names: Name[]; type: TypeSyntax | null; value: ExpressionSyntax }
  | { kind: 'if'; condition: ExpressionSyntax; then: StatementSyntax[]; otherwise: StatementSyntax[] }
  | { kind: 'for'; binding: BindingSyntax; body: StatementSyntax[] }
  | { kind: 'choose'; name: Name; candidates: ExpressionSyntax }
  | { kind: 'send'; message: Name; operands: ExpressionSyntax[]; to: ExpressionSyntax }
  | { kind: 'call'; name: Name; operands: ExpressionSyntax[] }
  | { kind: 'enter' }
  | { kind: 'reset'; target: ExpressionSyntax }
  | { kind: 'cancel'; name: Name }
  /** Durations are in ms. */
  | { kind: 'start'; name: Name; duration: number | null }
  | { kind: 'edge'; from: ExpressionSyntax; to: ExpressionSyntax }
);

export interface ParameterSyntax {
  name: Name;
  type: TypeSyntax;
}

export const EVENTS = ['start', 'request', 'release', 'timeout', 'suspect', 'recover', 'meet'] as const;
export type EventName = (typeof EVENTS)[number];

export type DeclarationSyntax = { span: RuleSpan } & (
  | { kind: 'var'; name: Name; role: 'plain' | 'ghost' | 'const'; type: TypeSyntax; initial: ExpressionSyntax }
  | { kind: 'enum'; name: Name; members: Name[] }
  | { kind: 'message'; name: Name; parameters: ParameterSyntax[] }
  | { kind: 'timer'; name: Name; duration: number | null }
  | { kind: 'token'; held: ExpressionSyntax; carriers: Name[] }
  | { kind: 'enter'; condition: ExpressionSyntax }
  | { kind: 'procedure'; name: Name; parameters: ParameterSyntax[]; body: StatementSyntax[] }
  | { kind: 'relation'; name: Name; body: StatementSyntax[] }
  | {
      kind: 'handler';
      ghost: boolean;
      event: EventName | 'receive';
      /** The message or the timer; otherwise the event's own word. */
      name: Name;
      parameters: Name[];
      from: Name | null;
      guard: ExpressionSyntax | null;
      body: StatementSyntax[];
    }
  | {
      kind: 'property';
      name: Name;
      label: string | null;
      statement: string | null;
      /** The invariant, or what stands before `leads to`. */
      condition: ExpressionSyntax;
      /** Null for an invariant. */
      goal: ExpressionSyntax | null;
      /** What to say when it fails. */
      complaint: string | null;
    }
  | { kind: 'mutation'; name: Name; declarations: DeclarationSyntax[] }
);
export type DeclarationOf<Kind> = DeclarationSyntax & { kind: Kind };

export interface AlgorithmSyntax {
  name: Name;
  base: Name | null;
  declarations: DeclarationSyntax[];
  /** From `algorithm` to the closing brace. */
  span: RuleSpan;
  /** Everything but white space, in order. */
  tokens: RuleToken[];
  problems: RuleProblem[];
}
