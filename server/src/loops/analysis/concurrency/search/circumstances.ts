// What a race rests on besides the two accesses: who calls the routine, and how its threads wait for each other.
import type { Clauses } from '../../../../protocol/loops';
import { polynomialsOf } from '../../../math/formula';
import type { Proviso } from '../../../report/races';
import { inSameObject } from '../../alias';
import type { CallFacts } from '../../call-sites';
import { indicesOf, objectName } from '../../model/locations';
import type { Access } from '../../model/routine-model';
import type { Concurrency, Parting } from '../parallel/parting';
import { workAt } from '../parallel/teams';
import { type Construct, constructsAround, contains, teamOf } from '../run/constructs';
import type { Outcome } from './certainty';
import { handshakesIn, mayOrder } from './handshakes';
import { isTemporary } from './shared';

interface Collision {
  parting: Parting;
  source: Access;
  sink: Access;
  /** What would make the fork's loop parallel if it had no directive. */
  serial: Clauses | undefined;
}

const teamAt = ({ cause, pair: { fork } }: Parting): Construct | undefined =>
  cause.kind === 'task' || fork.loops.length > 0 ? teamOf(fork) : fork;

/** Whether the threads' own waits may order the two. It has the `flag` if the wait is doubtful enough for a mark. */
export function waitByHand(
  context: Concurrency,
  parting: Parting,
  source: Access,
  sink: Access,
): { flag?: string } | undefined {
  const team = teamAt(parting);
  if (!team) return undefined;
  const handshakes = parting.runners === 'lanes' ? [] : handshakesIn(context, team);
  const onFlag = handshakes.find(({ flag }) => inSameObject(flag.location, source.location));
  const between = handshakes.filter((handshake) => mayOrder(handshake, team, source, sink));
  if (team.signalsWithLocks || (!onFlag && between.some(({ acquires }) => acquires))) return {};
  const handshake = onFlag ?? between.at(0);
  // A callee that waits inside its own worksharing loop has the mark already.
  if (handshake?.spin.inCallee && workAt(team, handshake.flag)?.inCallee) return {};
  return handshake && (!onFlag || onFlag.isFlushed) ? { flag: objectName(handshake.flag.location) } : undefined;
}

export function inCircumstances(
  context: Concurrency,
  calls: CallFacts,
  { parting, source, sink, serial }: Collision,
  race: Outcome & { result: 'race' },
): Outcome {
  const { fork, symbols } = parting.pair;
  const { base } = source.location;
  const name = objectName(source.location);
  const team = teamAt(parting);
  const wait = waitByHand(context, parting, source, sink);
  if (wait)
    return wait.flag
      ? { ...race, proviso: { kind: 'handshake', flag: wait.flag } }
      : { result: 'doubt', doubt: { kind: 'handshake', name } };

  const initialises = (access: Access): boolean =>
    polynomialsOf(parting.pair.reaches(access)).some((value) =>
      value.mentions((unknown) => symbols.info(unknown).test === 'first use'),
    );
  if (initialises(source) || initialises(sink)) return { result: 'doubt', doubt: { kind: 'first-use', name } };

  const isBeforeRelease = (access: Access): boolean =>
    context.trace.strayReleases.some((time) => time > access.time && contains(team ?? fork, time));
  if (race.proviso?.kind === 'hidden-lock' && isBeforeRelease(source) && isBeforeRelease(sink))
    return { result: 'doubt', doubt: { kind: 'unseen-lock', name } };

  const isUnderKeptLock = ({ time }: Access): boolean => context.trace.keptLocks.some((held) => contains(held, time));
  if (isUnderKeptLock(source) && isUnderKeptLock(sink)) return { result: 'doubt', doubt: { kind: 'kept-lock', name } };

  let proviso: Proviso | undefined;
  if (parting.cause.kind === 'device')
    proviso = { kind: parting.cause.by === 'gangs' ? 'several-gangs' : 'unseen-wait' };
  const needsTeam = parting.runners === 'tasks' && team?.name === 'caller' && !fork.name.startsWith('target');
  if (needsTeam && calls.inParallel !== 'seen') proviso = { kind: 'called-by-team' };
  // Compilers see for themselves that lanes reduce what the threads around them are told to.
  const isReduced = constructsAround(source).some(({ copies }) =>
    copies.some((copy) => copy.base === base && copy.clause?.name === 'reduction' && source.location.path.length === 0),
  );
  if (parting.runners === 'lanes' && (isReduced || isTemporary(serial, source))) proviso = { kind: 'lane-temporary' };
  if (fork.name === 'caller') {
    const { parameters } = context.model.routine;
    const position = base.parameter ?? parameters.findIndex(({ id }) => id === base.variable?.id);
    const isShared = position < 0 ? base.variable?.storage === 'static' : calls.sharedByThreads[position];
    // Outside the work that is shared out, each thread may have been given its own part by its arguments.
    const takesArgument = (access: Access): boolean =>
      !workAt(fork, access) &&
      (!isShared ||
        [...symbols.behind([...indicesOf(access.location), ...polynomialsOf(parting.pair.reaches(access))])].some(
          (unknown) => (symbols.info(unknown).loadedFrom?.location.base.variable?.storage ?? 'static') !== 'static',
        ));
    if (takesArgument(source) || takesArgument(sink)) return { result: 'doubt', doubt: { kind: 'callers', name } };
    if (calls.inParallel !== 'seen') proviso = { kind: 'called-by-team' };
    else if (!isShared) proviso = { kind: 'same-argument' };
  }
  return { ...race, proviso: race.proviso ?? proviso };
}
