// The data-sharing rules of OpenMP 5.2, section 5.1.
import { isOwned } from '../model/aliasing';
import { type Base, objectLength, objectName, startsWith } from '../model/locations';
import { type Access, during, type Event, type RegionInstance, type RoutineModel } from '../model/routine-model';
import { associatedLoops, clausesNamed, directiveOn, type Executors, isConstruct, regionsAround } from './constructs';

type Use = Event & Pick<Access, 'location'>;

const UNSEEN_OUTSIDE = ['private', 'firstprivate'];
/** These also store into the original when the construct ends. */
const COPYING_BACK = ['lastprivate', 'linear', 'reduction', 'in_reduction'];

/** Whether the executors of a loop under `directive` all reach one and the same object by this access. */
export function isShared(
  model: RoutineModel,
  access: Use,
  directive: RegionInstance,
  { kind, creator }: Executors,
): boolean {
  const { location } = access;
  const { base } = location;
  if (location.synchronised) return false;
  const isOwn = isOwned(location, Infinity);
  if (base.variable?.threadPrivate && kind !== 'lanes' && objectLength(location) === 0) return false;
  const isAutomatic = base.variable ? base.variable.storage === 'local' : true;
  if (isOwn && isAutomatic && base.madeAt >= (creator?.start ?? 0)) return false;

  const regions = regionsAround(access);
  const within = creator ? regions.slice(0, regions.indexOf(creator) + 1) : regions;
  const nestedCount = regions.indexOf(directive);
  if (within.some((region, at) => isPrivateIn(model, access, region, at < nestedCount))) return false;
  return kind !== 'tasks' || !isFirstprivateInTask(model, access, directive);
}

/** `isNested`: the construct is inside the loop in question, whose executors then all copy back into one original. */
function isPrivateIn(model: RoutineModel, access: Use, region: RegionInstance, isNested: boolean): boolean {
  const { location } = access;
  const { base } = location;
  if (isNested && clausesNamed(region, 'lastprivate').some(({ bases }) => bases.includes(base))) return false;
  const privatising = clausesNamed(region, ...UNSEEN_OUTSIDE, ...(isNested ? [] : COPYING_BACK));
  // A reduction can also name what a pointer points at.
  const reducesTarget = privatising.some(
    ({ clause, bases }) =>
      clause.name.endsWith('reduction') &&
      bases.some(
        (listed) =>
          listed !== base &&
          listed.variable?.type.kind !== 'integer' &&
          !access.callee &&
          namesSameArray(model, access, listed),
      ),
  );
  if (reducesTarget || privatising.some((listing) => isInListedPart(model, access, listing))) return true;
  // A callee that names a global sees the original, unless the construct is in that callee.
  const isNamedInside = region.inCallee || (location.namedAt ?? -1) >= region.start;
  if (base.kind !== 'variable' || objectLength(location) > 0 || !isNamedInside) return false;
  if (privatising.some(({ bases }) => bases.includes(base)) || isPredeterminedPrivate(model, base, region)) return true;
  const [byDefault] = clausesNamed(region, 'default');
  const isListed = region.clauses.some(({ clause, bases }) => clause.name !== 'default' && bases.includes(base));
  return !isListed && UNSEEN_OUTSIDE.includes(byDefault?.clause.words[0]?.toLowerCase());
}

/** A callee reaches the copy of a member, or of what a reference names, only if the call names it. */
function isInListedPart(
  model: RoutineModel,
  { location, callee, span }: Use,
  { clause, parts }: RegionInstance['clauses'][number],
): boolean {
  const isListed = parts.some(
    (part) =>
      startsWith(location, part) && (objectLength(location) <= part.path.length || clause.name.endsWith('reduction')),
  );
  return (
    isListed &&
    (!callee ||
      model
        .textOf(span)
        .split(/\W+/)
        .some((word) => clause.words.includes(word)))
  );
}

function namesSameArray(model: RoutineModel, { location, span }: Use, listed: Base): boolean {
  const isElement = location.path.length > 0;
  return (
    isElement &&
    (objectName(location) === listed.name || /^\*?([\p{L}\p{N}_$]+)/u.exec(model.textOf(span))?.[1] === listed.name)
  );
}

export function isPredeterminedPrivate(model: RoutineModel, base: Base, region: RegionInstance): boolean {
  const isLoopConstruct = model.loops.some((loop) => directiveOn(loop) === region);
  if (isLoopConstruct && associatedLoops(model, region).some(({ index }) => index?.base === base)) return true;
  if (
    !model.semantics.innerIndicesPrivate ||
    !isConstruct(region, 'parallel', 'teams', 'task', 'taskloop', 'for', 'simd', 'distribute')
  )
    return false;
  const inside = during(
    model.loops.map((loop) => ({ time: loop.start, loop })),
    region,
  );
  return inside.some(({ loop }) => loop.node.header.kind === 'range' && loop.index?.base === base);
}

/** In a task, a variable with no clause is shared only if the whole team shares it. */
function isFirstprivateInTask(model: RoutineModel, access: Use, task: RegionInstance): boolean {
  const { base } = access.location;
  if (base.kind !== 'variable' || objectLength(access.location) > 0 || access.location.namedAt === undefined)
    return false;
  if (
    clausesNamed(task, 'shared').some(({ bases }) => bases.includes(base)) ||
    clausesNamed(task, 'default').length > 0
  )
    return false;
  const team = regionsAround({ region: task }).find((region) => isConstruct(region, 'parallel'));
  return team
    ? !isShared(model, access, task, { kind: 'threads', creator: team })
    : base.variable!.storage !== 'static';
}
