import type { Expression, Span, Statement } from '../../../ir';
import { LIMITS, Unreadable } from '../limits';
import type { SourceStatement } from '../source/statement';
import type { Context } from './context';

/** A construct that is open. */
export interface Construct {
  opener: SourceStatement;
  /** Whether the statement ends it, or starts its next branch. */
  closes(statement: SourceStatement): boolean;
  /** For a DO: the label of its last statement, if it names one. */
  terminal?: string;
  /** Made when a jump first needs them. */
  cycle?: string;
  exit?: string;
}

/** The statements of one routine being read in order, with the constructs that are open. */
export class Flow {
  at = 0;
  readonly open: Construct[] = [];
  /** The statement that just ended a labelled DO, and may end the one around it too. */
  ended?: SourceStatement;
  /** Counts constructs that did not nest properly. */
  faults = 0;
  /** The rest of the routine was skipped, so nothing that is open will be closed. */
  isAbandoned = false;
  readonly labels: Set<string | undefined>;
  readonly entries: Statement[] = [];

  constructor(
    readonly context: Context,
    readonly statements: SourceStatement[],
  ) {
    this.labels = new Set([...statements, context.unitScope.unit.last].map(({ label }) => label));
  }

  get next(): SourceStatement | undefined {
    return this.statements[this.at];
  }

  get isTooDeep(): boolean {
    return this.open.length >= LIMITS.nesting;
  }

  fault(message: string, { span }: SourceStatement, kind?: 'limit'): void {
    this.faults++;
    if (!this.isAbandoned) this.context.report(message, span, kind);
  }

  /** Runs `lower` with the construct open, and then places the label that EXIT leads to. */
  inside(construct: Construct, lower: () => void): void {
    const repeats = Number(construct.opener.kind === 'do' || construct.opener.kind === 'directive');
    this.open.push(construct);
    this.context.repetitions += repeats;
    lower();
    this.context.repetitions -= repeats;
    this.open.pop();
    this.place(construct.exit);
  }

  place(label: string | undefined): void {
    if (label) this.context.out.push({ kind: 'label', label });
  }

  /** A jump to the last statement of an open DO continues that loop, even if an inner one ends there too. */
  jumpTo(label: string, span: Span): Statement {
    if (!this.labels.has(label)) throw new Unreadable(`jumps to ${label}, which is no label here`);
    const loop = this.open.findLast(({ terminal }) => terminal === label);
    const isShared = loop && !this.isLastToEndAt(loop);
    return { kind: 'goto', label: isShared ? this.labelOf(loop, 'cycle') : label, span };
  }

  labelOf(construct: Construct, jump: 'cycle' | 'exit'): string {
    return (construct[jump] ??= `${jump} ${this.context.fresh()}`);
  }

  private isLastToEndAt({ terminal }: Construct): boolean {
    for (let at = this.at; at < this.statements.length && this.statements[at].label !== terminal; at++) {
      if (terminalOf(this.statements[at]) === terminal) return false;
    }
    return true;
  }
}

export function terminalOf({ kind, tail }: SourceStatement): string | undefined {
  const digits = kind === 'do' ? /^\d+/.exec(tail)?.[0] : undefined;
  return digits && String(Number(digits));
}

export interface Branch {
  /** What the condition needs run first. */
  before: Statement[];
  /** Absent for ELSE and DEFAULT. */
  condition?: Expression;
  body: Statement[];
  span: Span;
}

/** Longer chains are written with jumps, so that the IR stays shallow. */
const MAX_NESTED_BRANCHES = 8;

/** Emits the first branch whose condition holds. */
export function emitBranches({ context }: Flow, branches: Branch[]): void {
  const label = branches.length > MAX_NESTED_BRANCHES ? `branches ${context.fresh()}` : undefined;
  let out = context.out;
  for (const { before, condition, body, span } of branches) {
    for (const statement of condition ? before : body) out.push(statement);
    if (!condition) continue;
    const otherwise: Statement[] = [];
    out.push({ kind: 'if', condition, then: label ? [...body, { kind: 'goto', label, span }] : body, otherwise, span });
    if (!label) out = otherwise;
  }
  if (label) context.out.push({ kind: 'label', label });
}
