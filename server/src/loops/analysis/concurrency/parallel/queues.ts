// Two OpenACC loops that the device may run at once. Gangs do not wait for each other between the loops of one
// `parallel` construct (OpenACC 3.3, 2.5.1), and an `async` construct is ordered only with its own queue (2.16).
import { FALSE, TRUE } from '../../../math/formula';
import { Polynomial } from '../../../math/polynomial';
import type { Doubt } from '../../../report/races';
import { inSameObject } from '../../alias';
import { ENDLESS } from '../../model/endless';
import { objectName } from '../../model/locations';
import { type Access, during, type LoopInstance, nestOf } from '../../model/routine-model';
import { clauseOf, clausesNamed } from '../directives';
import { type Construct, constructsAround, contains, hasClause } from '../run/constructs';
import { isOwnObject } from '../run/variation';
import { notDealtAlike } from './iterations';
import type { ExecutionPair } from './pair';
import { both, type Concurrency, exactly, type Parting, partingAt, type Position, type Unordered } from './parting';
import { inOrder, noWaitAcross, noWaitBetween, type Waits } from './waits';

/** The `for` leaf of the outermost OpenACC loop around the position. */
const deviceLoopAt = (position: Position): Construct | undefined =>
  constructsAround(position).findLast(({ directive, name }) => directive.dialect === 'openacc' && name === 'for');

/** `async` with no number is a queue too. */
const DEFAULT_QUEUE = Polynomial.of(-1n);

const queueOf = (work: Construct): Polynomial | undefined =>
  hasClause(work, 'async') ? (clausesNamed(work, 'async')[0].value ?? DEFAULT_QUEUE) : undefined;

export function partingsOnDevice(context: Concurrency, first: Position, second: Position): Parting[] {
  const [work, other] = [deviceLoopAt(first), deviceLoopAt(second)];
  if (!work || !other) return [];
  const fork = work.parent!;
  const [gangs, otherGangs] = [work, other].map(({ directive }) => clauseOf(directive, 'gangs')?.span);
  const queue = queueOf(work);
  if (!gangs && !queue) return [];
  const common = nestOf(fork.loop).filter((loop, level) => loop === nestOf(other.loop)[level]);
  const isLater = second.time > first.time && !contains(fork, second.time);
  return [...(isLater ? [undefined] : []), ...common].flatMap((round: LoopInstance | undefined): Parting[] => {
    const isInOneRegion =
      gangs !== undefined &&
      gangs.start === otherGangs?.start &&
      work.calledAt === other.calledAt &&
      (!round || (round.start > work.calledAt && round.node.span.start > gangs.start));
    if (!isInOneRegion && !queue) return [];
    const pair = context.pairAt(fork, round?.depth ?? common.length + 1, first);
    const waits = isInOneRegion ? { points: [], hidden: [] } : waitsFor(context, work);
    const open = round ? noWaitAcross(pair, waits, first, second, round) : noWaitBetween(pair, waits, first, second);
    const apart = isInOneRegion
      ? exactly(notDealtAlike(pair, work, first, other, second).apart)
      : inOtherQueue(pair, queue!, other);
    const unordered = both(open, apart);
    const cause = { kind: 'device', work, other, by: isInOneRegion ? 'gangs' : 'queue', round } as const;
    return unordered.may === FALSE ? [] : [partingAt(pair, unordered, 'threads', cause)];
  });
}

/** What may run beside an OpenACC loop and is not compared with it: its runs in other gangs, and the host. */
export function doubtOnDevice(context: Concurrency, fork: Construct): Doubt | undefined {
  if (fork.directive.dialect !== 'openacc' || fork.name !== 'parallel') return undefined;
  const { trace } = context.model;
  const reduced = clausesNamed(fork, 'reduction').flatMap(({ bases }) => bases);
  const own = during(trace.accesses, fork).filter(
    ({ location }) => !isOwnObject(location, fork) && (location.path.length > 0 || reduced.includes(location.base)),
  );
  const write = own.find(({ isWrite, location }) => isWrite && location.path.length > 0);
  if (write && hasClause(fork, 'every-gang')) return { kind: 'every-gang', name: objectName(write.location) };
  if (!hasClause(fork, 'async')) return undefined;
  const wait = waitsFor(context, fork).points.find(({ time }) => time >= fork.end);
  const isBeside = (access: Access): boolean =>
    !constructsAround(access).some(({ directive }) => directive.dialect === 'openacc') &&
    own.some(({ isWrite, location }) => (isWrite || access.isWrite) && inSameObject(location, access.location));
  const rival = during(trace.accesses, { start: fork.end, end: wait?.time ?? ENDLESS }).find(isBeside);
  return rival && { kind: 'async-host', name: objectName(rival.location) };
}

function inOtherQueue(pair: ExecutionPair, queue: Polynomial, other: Construct): Unordered {
  const otherQueue = queueOf(other);
  return exactly(otherQueue ? pair.differ(otherQueue, queue) : TRUE);
}

/** A `wait` directive or clause waits for the queues that it lists, or else for all. */
function waitsFor({ trace, model }: Concurrency, work: Construct): Waits {
  const [queue] = clauseOf(work.directive, 'async')!.words;
  const waits = trace.constructs.filter((each) => each.name !== 'for' && hasClause(each, 'wait'));
  const listsOf = ({ directive }: Construct): string[] => clauseOf(directive, 'wait')!.words;
  const isSure = (wait: Construct): boolean => listsOf(wait).length === 0 || listsOf(wait).includes(queue);
  const mayBeSame = (wait: Construct): boolean => ![queue ?? '0', ...listsOf(wait)].every((word) => /^\d+$/.test(word));
  const startOf = ({ start, loop, parent, guard }: Construct): Position => ({
    time: start,
    loop,
    region: parent,
    guard,
  });
  return {
    points: inOrder(waits.filter(isSure).map(startOf)),
    hidden: inOrder([...waits.filter(mayBeSame).map(startOf), ...model.trace.obstacles]),
  };
}
