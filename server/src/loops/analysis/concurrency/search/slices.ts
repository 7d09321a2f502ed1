// The usual case, settled without the solver: each iteration keeps to a slice of its own, as with `a[i][...]`.
import { isOwned } from '../../alias';
import { type Overlap, overlapOf } from '../../dependences/overlap';
import { ENDLESS } from '../../model/endless';
import { type Location, shapeKey } from '../../model/locations';
import type { Access } from '../../model/routine-model';
import { dealtLoopsOf } from '../parallel/iterations';
import type { ExecutionPair } from '../parallel/pair';
import type { Parting } from '../parallel/parting';
import type { Construct } from '../run/constructs';

/** Whether the pointer that leads to the location may be another in each of the two executions. */
export function isMoving({ depth, varies, fork }: ExecutionPair, location: Location): boolean {
  if (isOwned(location, ENDLESS)) return false;
  const { base, path } = location;
  const isOwnHolder = base.kind !== 'target' && (base.madeAt > fork.start || base.variable?.threadPrivate === true);
  if (isOwnHolder || base.depth >= depth || base.pointer?.mentions(varies)) return true;
  return path.some((step) => step.kind === 'follow' && step.depth >= depth);
}

/** For each loop that is dealt out, the dimension in which both have one subscript, which only its index moves; or -1. */
function slicedDimensions(pair: ExecutionPair, work: Construct, { subscripts }: Overlap): number[] {
  return dealtLoopsOf(work).map(({ counter }) => {
    const index = counter.asUnknown!;
    return subscripts.findIndex(([own, other]) => {
      const moving = own.terms.filter(({ unknowns }) => unknowns.some(pair.varies));
      const [first] = moving;
      return moving.length === 1 && first.unknowns.length === 1 && first.unknowns[0] === index && own.equals(other);
    });
  });
}

export function isPlainlyApart({ pair, cause }: Parting, overlap: Overlap): boolean {
  const differ = overlap.subscripts.some(
    ([own, other]) => !own.mentions(pair.varies) && own.differsByConstantFrom(other) && !own.equals(other),
  );
  return differ || (cause.kind === 'iterations' && !slicedDimensions(pair, cause.work, overlap).includes(-1));
}

/** Two accesses with one key never meet in different iterations of the work. */
export function sliceKey(pair: ExecutionPair, work: Construct, access: Access): string | undefined {
  const { location, type } = access;
  const overlap = isMoving(pair, location) ? undefined : overlapOf(pair, access, access);
  const steps = location.path.filter((step) => step.kind === 'index');
  if (overlap?.subscripts.length !== steps.length) return undefined;
  const dimensions = slicedDimensions(pair, work, overlap);
  if (dimensions.includes(-1)) return undefined;
  const element = type.kind === 'real' ? type.name : type.kind === 'integer' ? type.bits : type.kind;
  const slices = dimensions.map((at) => `${at}:${overlap.subscripts[at][0].key}`);
  return `${shapeKey(location)} ${element} ${steps.map(({ extent }) => extent?.key).join()} ${slices.join()}`;
}
