import { type Cell, Interpreter, type Jump, type Scope, type Value } from './interpreter';
import type { Loop, Statement } from './tree';

export interface Touch {
  /** For an access in a callee, the statement that calls it. */
  statement: Statement | undefined;
  isWrite: boolean;
  /** The running loops, outermost first. */
  within: { loop: Loop; value: Value | undefined }[];
}

/** Records the touches of each cell, in order. */
export class TracedRun extends Interpreter {
  readonly touches = new Map<Cell, Touch[]>();
  readonly reached = new Set<Loop>();
  private within: Touch['within'] = [];

  protected override runLoop(loop: Loop, scope: Scope): Jump {
    this.reached.add(loop);
    return super.runLoop(loop, scope);
  }

  protected override runIteration(loop: Loop, scope: Scope): Jump {
    const outside = this.within;
    this.within = [...outside, { loop, value: scope[loop.index].block[0].value }];
    const jump = super.runIteration(loop, scope);
    this.within = outside;
    return jump;
  }

  protected override record(cell: Cell, isWrite: boolean) {
    if (!this.touches.has(cell)) this.touches.set(cell, []);
    this.touches.get(cell)!.push({ statement: this.statement, isWrite, within: this.within });
  }
}
