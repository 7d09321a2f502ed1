// Makes the copies that the data-sharing rules ask for, and the accesses to the originals that go with them.
import { AGGREGATE, type Span, type Type, type Variable } from '../../../ir';
import { TRUE } from '../../../math/formula';
import {
  type Base,
  FIRST_ELEMENT,
  isRegister,
  type Location,
  locationIn,
  marked,
  prefixOf,
  type Value,
} from '../../model/locations';
import { read, record, resolve, wholeOf, write } from '../../walk/places';
import { targetsOf } from '../../walk/pointers';
import { only, type Walk } from '../../walk/walk';
import { mayChange, type Privatisation } from '../sharing';
import { type Construct, type Copy, isTask, type ThreadedTrace } from './constructs';

/** A copy that is still to be made, with what was found at the original. */
export interface PlannedCopy extends Privatisation {
  original: Location;
  type: Type;
  value?: Value;
  /** The copy points at a new object, which stands for `original`. */
  isIndirect: boolean;
}

export function planCopy(walk: Walk, privatisation: Privatisation): PlannedCopy {
  const { variable, referent, clause } = privatisation;
  const own = walk.locate(variable);
  const reducesTarget = clause?.name.endsWith('reduction') && variable.type.kind === 'pointer' && isRegister(own);
  if (!referent && !reducesTarget) return { ...privatisation, original: own, type: variable.type, isIndirect: false };
  const [target] = referent
    ? silently(walk, () => resolve(walk, referent).targets)
    : targetsOf(walk, walk.valueOf(own.base));
  const location = target?.location ?? own;
  const original = referent ? location : prefixOf(location, -1);
  return { ...privatisation, original, type: referent?.type ?? AGGREGATE, isIndirect: true };
}

export function silently<T>(walk: Walk, run: () => T): T {
  const { recording } = walk;
  walk.recording = false;
  const result = run();
  walk.recording = recording;
  return result;
}

/** An array or a record that is only read needs no copy, and what is known of its contents is kept. */
export const needsCopy = ({ variable, copiesIn }: Privatisation, construct: Construct): boolean =>
  !copiesIn || variable.type.kind !== 'aggregate' || isTask(construct) || mayChange(construct, variable);

const spanOf = ({ clause }: Privatisation, { directive }: Construct): Span => clause?.span ?? directive.span;

/** Runs `access`, and notes that a clause makes the accesses that it records. */
function asClause(walk: Walk, trace: ThreadedTrace, copy: PlannedCopy, access: () => void): void {
  const { accesses } = walk.trace;
  const from = accesses.length;
  access();
  for (const made of accesses.slice(from)) trace.byClause.set(made, copy);
}

export function copyIn(walk: Walk, trace: ThreadedTrace, plan: PlannedCopy, construct: Construct): void {
  if (!plan.copiesIn) return;
  const original = wholeOf(plan.original, { type: plan.type, span: spanOf(plan, construct) });
  asClause(walk, trace, plan, () => (plan.value = read(walk, original)));
}

const asLocal = (variable: Variable): Variable =>
  variable.storage === 'local' ? variable : { ...variable, storage: 'local', blockPart: undefined };

export function makeCopy(walk: Walk, plan: PlannedCopy): Copy {
  const { variable, original, type, value, isIndirect } = plan;
  const newObject = (like: Variable): Base => walk.newBase('variable', variable.name, { variable: asLocal(like) });
  const fill = (base: Base): void => {
    if (type.kind !== 'aggregate')
      walk.state.values.set(base, value ?? walk.anyValue('lost', type, variable.name, true));
    // The pointers in the copy are those of the original.
    else if (value) walk.shareRows(base, 0);
  };
  const base = newObject(variable);
  if (!isIndirect) {
    fill(base);
    return { ...plan, base, original };
  }
  const target = newObject({ id: `${variable.id} target`, name: variable.name, type, storage: 'local' });
  fill(target);
  walk.state.values.set(base, only(locationIn(target, plan.referent ? [] : [FIRST_ELEMENT])));
  return { ...plan, base, original, target };
}

export function copyOut(walk: Walk, trace: ThreadedTrace, plan: PlannedCopy, construct: Construct): void {
  if (!plan.copiesOut) return;
  const { original, type, variable, isIndirect, referent } = plan;
  const place = { type, span: spanOf(plan, construct) };
  const section = construct.sections.find(
    ({ clause, location }) => clause === plan.clause && location.base === original.base,
  );
  const isPart = section !== undefined || (isIndirect && !referent);
  const targets = [{ when: TRUE, location: isPart ? marked(original, { approximate: true }) : original }];
  const resolved = Object.assign(wholeOf(original, place), { targets });
  const value = walk.anyValue('lost', type, variable.name, false);
  // Every thread that comes to a `simd` loop would store its index, which nobody means to share.
  if (plan.isIndex && !plan.clause) return silently(walk, () => write(walk, resolved, value));
  asClause(walk, trace, plan, () => record(walk, resolved, true));
  silently(walk, () => write(walk, resolved, value));
}
