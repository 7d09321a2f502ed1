import { and, atLeast, atom, equal, type Formula, TRUE } from '../../../math/formula';
import type { Polynomial, Unknown } from '../../../math/polynomial';
import { PairSpace, type Point } from '../../dependences/pair-space';
import type { Guard } from '../../model/guards';
import type { LoopInstance, RoutineModel } from '../../model/routine-model';
import type { Construct } from '../run/constructs';
import { holdsOwnValues, variationAt } from '../run/variation';

/** Two executions that part at `fork`. They are in the same iteration of the loops that are less deep than `depth`. */
export class ExecutionPair extends PairSpace {
  override readonly varies: (unknown: Unknown) => boolean;

  constructor(
    model: RoutineModel,
    readonly fork: Construct,
    depth: number,
    entry: Guard,
  ) {
    super(model, depth, undefined, entry);
    this.varies = variationAt(model.symbols, fork, depth);
  }

  override reachBoth(first: Point, second: Point): Formula {
    return and(this.reaches(first), this.secondFormula(this.reaches(second)));
  }

  protected override isSameFunctionInBoth(unknown: Unknown): boolean {
    const from = this.symbols.info(unknown).loadedFrom?.location;
    const isOwn = from && (holdsOwnValues(from, this.fork) || from.base.pointer?.mentions(this.varies));
    return !isOwn && super.isSameFunctionInBoth(unknown);
  }

  /** By how much the value in the second execution exceeds `other`, or itself, in the first. */
  gap(value: Polynomial, other = value): Polynomial {
    return this.second(value).minus(other);
  }

  differ(value: Polynomial, other = value): Formula {
    return atom('non-zero', this.gap(value, other));
  }

  agree(value: Polynomial): Formula {
    return equal(this.gap(value), 0n);
  }

  /** The team has a second thread, as far as the program asks. */
  hasTwoThreads({ size, isNumberUsed }: Construct): Formula {
    return size && (isNumberUsed || size.isConstant || size.asUnknown !== undefined) ? atLeast(size, 2n) : TRUE;
  }
}

/** From 0. */
export const iterationOf = ({ counter, first }: LoopInstance): Polynomial => counter.minus(first);
