// A data race in words: who does what, what that rests on, and what to do about it.
import type { Act, DataRaceAccount, Proviso } from './account';
import { describeCure } from './cures';

export function describeDataRace({ variable, element, runners, acts, proviso, cure }: DataRaceAccount): string {
  const title = `${proviso ? 'Possible data race' : 'Data race'} on \`${variable}\`${runners === 'lanes' ? ' between SIMD lanes' : ''}`;
  const [first, second] = acts;
  const clash = [
    `${describeAct(first)} while ${describeAct(second, first)}`,
    ...(element ? [`both ${element}`] : []),
    ...(proviso ? [provisoText(proviso)] : []),
  ];
  const remedy = describeCure(cure, variable, runners);
  const isOpen = ['unsettled', 'tests', 'both-tests', 'hidden-lock'].includes(proviso?.kind ?? '');
  const advice = isOpen
    ? `Check whether they can meet. ${remedy.startsWith('If') ? remedy : `If so, ${remedy[0].toLowerCase()}${remedy.slice(1)}`}`
    : remedy;
  return `${title}: ${clash.join(', ')}. ${(proviso && factFor(proviso)) ?? advice}`;
}

function describeAct(act: Act, earlier?: Act): string {
  const { isWrite, text, callee, clause } = act;
  const where = callee ? ` in \`${callee}\`` : clause ? ` for \`${clause}\`` : '';
  return `${nameOf(act.actor, earlier?.actor)} ${isWrite ? 'writes' : 'reads'} \`${text}\`${where}`;
}

function nameOf({ kind, number }: Act['actor'], earlier?: Act['actor']): string {
  if (kind === 'creator') return 'the code after it';
  if (number) return `${kind} ${number.length > 1 ? `(${number.join(', ')})` : number[0]}`;
  if (!earlier) return kind === 'task' ? 'a task' : `one ${kind}`;
  return kind === 'iteration' && earlier.kind === kind ? 'another' : `another ${kind}`;
}

function provisoText(proviso: Proviso): string {
  switch (proviso.kind) {
    case 'conditions':
      return `unless ${proviso.conditions.map(({ text }) => text).join(' and ')}`;
    case 'unsettled':
      return `as ${proviso.cause}`;
    case 'negative-input':
      return `if \`${proviso.name}\` is negative`;
    case 'undeclared':
      return `depending on \`${proviso.name}\`, which is not declared${proviso.note && ` (${proviso.note})`}`;
    case 'idle-write':
      return `unless ${proviso.unless}`;
    case 'same-rows':
      return `if the pointers in \`${proviso.name}\` are still copies of one pointer`;
    case 'handshake':
      return `unless the hand-written wait on \`${proviso.flag}\` orders them`;
    case 'index-arrays':
      return 'if the counts or indices read from memory allow it';
    case 'other-counts':
      return 'unless the two loops have equally many iterations';
    case 'tests':
      return 'if two threads pass the tests around them';
    case 'offset':
      return `depending on ${proviso.name ? `\`${proviso.name}\`` : 'an offset'}`;
    case 'implicit-copy':
      return 'if the task uses the value that it copies';
    case 'larger-team':
      return 'if the team has that many threads';
    case 'team-step':
      return `unless ${proviso.name ? `\`${proviso.name}\`` : 'the step'} is the size of the team`;
    case 'both-tests':
      return 'if the tests around the two can hold together';
    case 'several-gangs':
      return 'if different gangs run them';
    case 'unseen-wait':
      return 'unless a data directive between them waits';
    case 'library':
      return 'unless your library guards it';
    case 'hidden-lock':
      return 'unless the calls around them take a lock';
    case 'called-by-team':
      return 'if this function is called from a parallel region';
    case 'same-argument':
      return 'if the threads pass the same object';
    case 'lane-temporary':
      return 'if the compiler does not make it private by itself';
  }
}

/** Where the race rests on a fact that the author knows, the advice is to state or show it. */
function factFor(proviso: Proviso): string | undefined {
  const state = (facts: string[]): string =>
    `If that cannot happen, say so with ${facts.map((fact) => `\`tokenloop: assume ${fact}\``).join(' and ')}.`;
  switch (proviso.kind) {
    case 'conditions': {
      const facts = proviso.conditions.flatMap(({ fact }) => fact ?? []);
      return facts.length > 0 ? state(facts).replace('cannot happen', 'holds') : undefined;
    }
    case 'negative-input':
      return state([`${proviso.name} >= 0`]);
    case 'undeclared':
      return 'Set the include paths, or define it.';
    case 'idle-write':
      return 'Insert the keys before the loop, and use `at` in it.';
    case 'same-rows':
      return 'Give each element an object of its own.';
    case 'handshake':
      return `The sure way to wait is to read and write \`${proviso.flag}\` with \`atomic seq_cst\`.`;
    case 'offset':
      return 'If its value keeps them apart, state its range with `tokenloop: assume`.';
    case 'larger-team':
      return 'If the code is written for fewer, say so with `num_threads`.';
    case 'team-step':
      return 'Step by what `omp_get_num_threads()` gives inside the region.';
    case 'other-counts':
      return 'If they have, write their bounds alike. If not, take `nowait` off the earlier loop.';
    case 'index-arrays':
      return 'Check that those values keep each iteration to its own elements.';
    default:
      return undefined;
  }
}
