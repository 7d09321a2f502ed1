import type { FailedGuard, Guard, Named, Opening } from '../../../report/races';
import type { Access } from '../../model/routine-model';
import type { DataRace } from '../findings';
import type { Concurrency } from '../parallel/parting';
import { type Construct, constructsAround, hasClause } from '../run/constructs';

export function openingOf(context: Concurrency, race: DataRace): Opening {
  return { ...missingOrder(context, race), failedGuard: failedGuard(context, race) };
}

function missingOrder({ model }: Concurrency, { parting: { cause, runners, pair }, source, sink }: DataRace): Opening {
  const named = ({ directive, name }: Construct): Named => {
    const words = name === 'section' ? [name] : directive.constructs;
    return {
      dialect: directive.dialect,
      name: words.map((word) => model.semantics.spellings?.[word] ?? word).join(' '),
    };
  };
  if (cause.kind === 'iterations') return { kind: 'iterations', work: named(cause.work), runners };
  const isLaterPass = cause.round !== undefined;
  if (cause.kind === 'device') return { kind: cause.by, isLaterPass };
  if (cause.kind === 'task') {
    const { task, inner } = cause;
    const clause = task.name === 'task' ? undefined : task.name === 'taskloop' ? 'nogroup' : 'nowait';
    return inner ? { kind: 'grandchild', isLaterPass } : { kind: 'task', task: named(task), clause, isLaterPass };
  }

  const { first, second } = cause;
  const { fork } = pair;
  if (first?.name === 'section' && first.parent === second?.parent && !isLaterPass) return { kind: 'sections' };
  const maskedAround = (access: Access): Construct | undefined =>
    constructsAround(access, fork).find(({ name }) => name === 'master' || name === 'masked');
  const [own, other] = [first ?? maskedAround(source), second ?? maskedAround(sink)];
  const ending = first?.name === 'section' ? first.parent! : first;
  const missing =
    ending && hasClause(ending, 'nowait')
      ? ({ at: 'nowait', of: named(ending) } as const)
      : own && !first
        ? ({ at: 'end', of: named(own) } as const)
        : other && ({ at: 'start', of: named(other) } as const);
  const team = fork.name === 'caller' ? undefined : named(fork);
  return { kind: 'same-phase', team, runners, works: [own && named(own), other && named(other)], missing, isLaterPass };
}

function failedGuard({ trace }: Concurrency, { parting, source, sink }: DataRace): FailedGuard | undefined {
  const { pair, runners } = parting;
  const since = pair.fork.name === 'task' ? 0 : pair.fork.start;
  const guardOf = (access: Access): Guard | undefined => {
    if (trace.atomic.has(access) || access.location.synchronised) return 'atomic';
    if (constructsAround(access).some(({ name, start }) => name === 'critical' && start > since)) return 'critical';
    return access.locks.some(({ location }) => trace.lockTimes.get(location)! > since) ? 'lock' : undefined;
  };
  const [own, other] = [source, sink].map(guardOf);
  const guard = own ?? other;
  if (!guard || runners === 'lanes') return undefined;
  if (!own || !other) return { kind: 'one-sided', guard };
  if (own !== other) return { kind: 'unlike', guards: [own, other] };
  if (runners === 'teams') return { kind: 'across-teams', guard };
  return { kind: guard === 'lock' ? 'other-lock' : 'other-name' };
}
