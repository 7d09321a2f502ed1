// The syntax that Python, JavaScript and Java are all translated to. Offsets count from the start of the enclosing `Code`.
import type { Span } from '../../../ir';
import type { Shape } from './shapes';

export type Term = Span &
  (
    | { type: 'integer'; value: bigint; shape: Shape }
    | { type: 'constant'; text: string; shape: Shape; key?: string }
    | { type: 'name'; name: string }
    | { type: 'member'; object: Term; name: string }
    | { type: 'subscript'; object: Term; indices: Term[] }
    | { type: 'slice'; first?: Term; limit?: Term; step?: Term }
    | { type: 'unary'; operator: string; operand: Term }
    | { type: 'binary'; operator: string; left: Term; right: Term }
    | { type: 'conditional'; test: Term; then: Term; otherwise: Term }
    | { type: 'assign'; target: Term; value: Term; operator?: string; yieldsOld?: boolean }
    | { type: 'call'; callee: Term; arguments: Term[]; isNew?: boolean }
    | { type: 'keyword'; name: string; value: Term }
    /** A list or tuple written out. */
    | { type: 'list'; items: Term[]; shape: Shape }
    /** Any other new object that holds or is sized by `parts`. */
    | { type: 'new'; parts: Term[]; sizes: Term[]; shape: Shape }
    /** A target that takes a value apart: by position, by name, or with no `key` in a way that is not followed. */
    | { type: 'pattern'; parts: PatternPart[] }
    | { type: 'comprehension'; clauses: Term[]; element: Term; shape: Shape; isLazy?: boolean }
    | { type: 'generator'; target: Term; source: Term }
    | { type: 'spread'; operand: Term }
    | { type: 'cast'; operand: Term; shape: Shape }
    /** A value computed from the parts with no other effect, such as an interpolated string. */
    | { type: 'derived'; name: string; parts: Term[]; shape: Shape }
    | { type: 'sequence'; parts: Term[] }
    | { type: 'code'; code: Code }
    | { type: 'opaque'; reason: string; parts: Term[]; body?: Step[] }
  );

export type PatternPart = Span & { type: 'part'; key?: string | number; target: Term; others?: Term[] };
export type TermOf<Type extends Term['type']> = Term & { type: Type };

interface LoopParts {
  keyword: Span;
  headerEnd: number;
  body: Step[];
  /** Runs when the loop ends without a `break`. */
  otherwise?: Step[];
}

export type Step = Span &
  (
    | { type: 'evaluate'; term: Term }
    | Declaration
    | { type: 'block'; body: Step[] }
    | { type: 'if'; test: Term; then: Step[]; otherwise: Step[] }
    | ({ type: 'while'; initial: Step[]; test?: Term; update: Term[]; testsLast?: boolean } & LoopParts)
    /** `declares` holds the target's declaration, in languages that have one. */
    | ({ type: 'each'; declares: Step[]; target: Term; source: Term } & LoopParts)
    | { type: 'labelled'; label: string; body: Step[] }
    | { type: 'break' | 'continue'; label?: string }
    | { type: 'return' | 'throw'; value?: Term }
    | { type: 'try'; body: Step[]; handlers: Step[]; otherwise: Step[]; cleanup: Step[] }
    | { type: 'switch'; subject: Term; cases: Case[] }
  );

export interface Declaration {
  type: 'declare';
  target: Term;
  value?: Term;
  shape?: Shape;
  /** It belongs to the function and not to the block. */
  hoisted?: boolean;
  constant?: boolean;
  /** It declares a function or class, so there is nothing to run. */
  isFunction?: boolean;
  /** A class's own, and not its instances'. */
  isStatic?: boolean;
  /** The qualified name of what is imported. */
  library?: string;
}

/** No `labels` is the default case. */
export type Case = Span & { type: 'case'; labels: Term[]; body: Step[] };
export type StepOf<Type extends Step['type']> = Step & { type: Type };
export type Syntax = Term | Step | Case | PatternPart;

export interface Parameter {
  name: string;
  shape?: Shape;
}

/** A file, class or function. It depends on nothing but its own text, so an unchanged one is kept across edits. */
export interface Code {
  role: 'file' | 'class' | 'function';
  name: string;
  text: string;
  /** Under this it is found again in the next version of the file. */
  key?: string;
  parameters: Parameter[];
  result?: Shape;
  body: Step[];
  /** Defaults and decorators: they run elsewhere, but may hold functions. */
  detached?: Term[];
  /** Names that it assigns but that belong further out. */
  outerNames?: string[];
  /** Why a call need not run this body there and then. */
  indirection?: string;
  /** Its decorators, which the dialect interprets. */
  decorators?: Term[];
  /** Members whose shape is declared, and members that run code when they are used. */
  fields?: { className: string; name: string; shape: Shape }[];
  accessors?: string[];
  problem?: { kind: 'syntax' | 'limit'; message: string; span: Span };
}

const isSyntax = (value: unknown): value is Syntax =>
  typeof value === 'object' && value !== null && 'start' in value && 'type' in value;

/** The parts of a node, short of any nested `Code`. */
export function partsOf(node: Syntax): Syntax[] {
  const parts: Syntax[] = [];
  if (node.type === 'name' || node.type === 'code') return parts;
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) for (const item of value) parts.push(item);
    else if (isSyntax(value)) parts.push(value);
  }
  return parts;
}

export function forEachNode(nodes: readonly Syntax[], action: (node: Syntax) => void): void {
  for (const node of nodes) {
    action(node);
    forEachNode(partsOf(node), action);
  }
}

/** The names that an assignment to the target sets. */
export function namesIn(target: Term): TermOf<'name'>[] {
  if (target.type === 'pattern') return target.parts.flatMap((part) => namesIn(part.target));
  return target.type === 'name' ? [target] : [];
}

export const spanOf = ({ start, end }: Span): Span => ({ start, end });
