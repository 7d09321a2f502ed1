// Whether two executions reach one object by an access, or each a copy that the walk has not made.
import type { Clauses } from '../../../../protocol/loops';
import { isOwned } from '../../alias';
import { ENDLESS } from '../../model/endless';
import { type Location, objectLength, startsWith } from '../../model/locations';
import type { Access } from '../../model/routine-model';
import { clausesNamed } from '../directives';
import type { Concurrency, Parting } from '../parallel/parting';
import { type Construct, constructsAround } from '../run/constructs';
import { isOwnObject } from '../run/variation';

/** `serial` has the clauses that would make the fork's loop parallel if it had no directive. */
export function isShared(
  context: Concurrency,
  { pair, runners, cause }: Parting,
  access: Access,
  serial: Clauses | undefined,
): boolean {
  const { fork, depth } = pair;
  const { location, span } = access;
  const { base } = location;
  if (isOwnObject(location, fork) || (base.depth >= depth && isOwned(location, ENDLESS))) return false;
  // Each construct on the device has its own copies of the scalars.
  if (cause.kind === 'device' && location.path.length === 0) return false;
  const within = constructsAround(access).filter(({ start }) => start >= fork.start);
  if (within.some((construct) => isListedPart(context, construct, access))) return false;
  const { dialect, span: header } = fork.directive;
  if (dialect === 'openmp' && runners !== 'lanes') return true;
  // DO CONCURRENT evaluates its mask before the first iteration.
  if (dialect === 'do-concurrent' && !access.isWrite && header.start <= span.start && span.end <= header.end)
    return false;
  if (!isTemporary(serial, access)) return true;
  // DO CONCURRENT lets an iteration use what it has set itself, and OpenACC's compilers give it a copy of such a scalar, unless a data clause names it.
  if (dialect === 'do-concurrent') return clausesNamed(fork, 'shared').some(({ bases }) => bases.includes(base));
  if (dialect === 'openacc')
    return location.path.length > 0 || clausesNamed(fork, 'map').some(({ bases }) => bases.includes(base));
  // Compilers give each lane a temporary of its own, if its author has made it private to the thread.
  return (
    dialect !== 'openmp' || !constructsAround(access).some(({ copies }) => copies.some((copy) => copy.base === base))
  );
}

/** The workers and lanes of a gang share its scalars (OpenACC 3.3, 2.6.1), though compilers often give each a copy. */
export function isGangsScalar({ pair: { fork }, cause }: Parting, { location, isWrite }: Access): boolean {
  const outer = constructsAround({ region: fork.parent }).findLast(({ directive }) => directive.dialect === 'openacc');
  return (
    fork.directive.dialect === 'openacc' &&
    cause.kind === 'iterations' &&
    outer !== undefined &&
    isWrite &&
    location.path.length === 0 &&
    location.base.depth < (fork.loop?.depth ?? 0) + 1 &&
    !isOwnObject(location, fork)
  );
}

export function isTemporary(serial: Clauses | undefined, { location }: Access): boolean {
  return (
    serial !== undefined &&
    [...serial.private, ...serial.lastprivate, ...serial.firstprivate].includes(location.base.name)
  );
}

/** A clause may list a member of the object at hand. A callee reaches the copy only if the call names it. */
function isListedPart(context: Concurrency, { clauses }: Construct, access: Access): boolean {
  const { location, callee, span } = access;
  if (context.trace.byClause.has(access)) return false;
  return clauses.some(({ clause, parts }) => {
    const covers = (part: Location): boolean =>
      part.path.at(-1)?.kind === 'field' &&
      startsWith(location, part) &&
      (objectLength(location) <= part.path.length || clause.name.endsWith('reduction'));
    return (
      parts.some(covers) &&
      (!callee ||
        context.model
          .textOf(span)
          .split(/\W+/)
          .some((word) => clause.words.includes(word)))
    );
  });
}
