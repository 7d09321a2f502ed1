// Why two accesses can run at once: which threads or tasks make them, and what is missing between them.
import type { FailedGuard, Guard, Named, Opening, Runners } from './account';

const TITLES = {
  'do-concurrent': 'DO CONCURRENT',
  prange: '`prange`',
  cython: '`prange`',
  call: 'The parallel call',
  openacc: 'The OpenACC loop',
};

const DEALING: Record<Runners, string> = {
  threads: 'gives the iterations to different threads, which do not wait for each other until the loop ends',
  teams: 'gives the iterations to different teams, which never wait for each other',
  tasks: 'makes tasks of the iterations, and any thread may run each of them',
  lanes: 'runs several iterations at once, statement by statement',
};

const GUARDS: Record<Guard, string> = { atomic: '`atomic`', critical: '`critical`', lock: 'a lock' };

const titleOf = ({ dialect, name }: Named): string => (dialect === 'openmp' ? `\`${name}\`` : TITLES[dialect]);

export function describeOpening(opening: Opening): string {
  const { failedGuard } = opening;
  return failedGuard ? `${missingOrder(opening)} ${describeGuard(failedGuard)}` : missingOrder(opening);
}

function missingOrder(opening: Opening): string {
  const later = 'isLaterPass' in opening && opening.isLaterPass ? ', in a later pass of the loop around them' : '';
  switch (opening.kind) {
    case 'iterations':
      return `${titleOf(opening.work)} ${DEALING[opening.runners]}.`;
    case 'sections':
      return 'Different threads run the sections of one `sections`, at the same time.';
    case 'gangs':
      return `The second access is in a later loop of the same \`parallel\` construct${later}. Gangs do not wait for each other between its loops.`;
    case 'queue':
      return `With \`async\`, only its own queue waits for the first loop. No \`wait\` comes before the second access${later}.`;
    case 'grandchild':
      return `The first access is in a task that another task makes. \`taskwait\` and \`depend\` wait only for that other task, and no \`taskgroup\` or barrier comes before the second access${later}.`;
    case 'task': {
      const deferred = opening.clause
        ? `With \`${opening.clause}\`, nothing waits for ${titleOf(opening.task)} to end`
        : 'A task may run at any time after it is made';
      return `${deferred}. No \`taskwait\`, \`taskgroup\`, barrier or matching \`depend\` comes before the second access${later}.`;
    }
    case 'same-phase': {
      const team = opening.team ? titleOf(opening.team) : 'the team that calls this function';
      const runner = opening.runners === 'teams' ? 'team' : 'thread';
      const [first, second] = opening.works.map((work) =>
        work ? `is in ${titleOf(work)}` : `is run by every ${runner}`,
      );
      const who = opening.works.some(Boolean)
        ? `In ${team}, the first access ${first}, and the second ${second}${later}.`
        : `Every ${runner} of ${team} runs this code.`;
      return `${who} ${missingBarrier(opening)}`;
    }
  }
}

function missingBarrier({ runners, missing }: Opening & { kind: 'same-phase' }): string {
  if (runners === 'teams') return 'Teams never wait for each other.';
  if (!missing) return 'No barrier lies between the two accesses.';
  return missing.at === 'nowait'
    ? `\`nowait\` takes away the barrier at the end of ${titleOf(missing.of)}.`
    : `There is no barrier at the ${missing.at} of ${titleOf(missing.of)}.`;
}

function describeGuard(failed: FailedGuard): string {
  switch (failed.kind) {
    case 'one-sided':
      return `Only one of the two is under ${GUARDS[failed.guard]}.`;
    case 'unlike':
      return `Being under ${GUARDS[failed.guards[0]]} does not exclude what is under ${GUARDS[failed.guards[1]]}.`;
    case 'other-name':
      return 'Their `critical` sections have different names.';
    case 'other-lock':
      return 'They may hold different locks.';
    case 'across-teams':
      return `Being under ${GUARDS[failed.guard]} excludes threads only within one team.`;
  }
}
