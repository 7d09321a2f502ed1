// Why a construct's verdict is `unknown`, in words.
import type { Doubt } from './account';

export function describeDoubt(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'no-rule':
      return `Tokenloop has no rule for \`${doubt.part}\`, so it cannot tell whether this races.`;
    case 'obstacle':
      return doubt.reason.endsWith('.') ? doubt.reason : `${doubt.reason}.`;
    case 'conditions': {
      const facts = doubt.conditions.flatMap(({ fact }) => (fact ? `\`tokenloop: assume ${fact}\`` : []));
      return `There is no race if ${doubt.conditions.map(({ text }) => text).join(' and ')}.${facts.length > 0 ? ` Say so with ${facts.join(' and ')}.` : ''}`;
    }
    case 'unreadable':
      return 'The loop could not be read.';
    case 'unclear-count':
      return 'It is not clear which iterations the loop has.';
    case 'backward-jump':
      return 'A `goto` leads backwards in this region, so it is not clear which barriers lie between two accesses.';
    case 'too-much-work':
      return 'There are too many accesses to compare them all.';
    default:
      return `Cannot tell whether two accesses to \`${doubt.name}\` race: ${CAUSES[doubt.kind]}.`;
  }
}

const CAUSES: Record<Extract<Doubt, { name: string }>['kind'], string> = {
  'skipped-wait': 'only a barrier or `taskwait` in a loop lies between them, and the loop may skip it',
  'hidden-wait': 'a call out of view lies between them, and may hold a barrier or `taskwait`',
  'task-chain': 'the `depend` clauses of other tasks may order them',
  doacross: 'the waits of `ordered` may order them',
  'divergent-barrier': 'not all threads meet the same barriers',
  'two-reductions': 'two reductions combine into it with no barrier between',
  schedule: 'that depends on which thread the schedule gives each iteration to',
  safelen: 'it is not clear how many iterations apart they are, as `safelen` counts them',
  'too-hard': 'the exact test could not settle their subscripts',
  'may-be-unique': 'a subscript comes from a counter or a call that may give each thread its own value',
  'own-parts': 'each thread works out its own part of it, in a way that was not followed',
  'moving-pointer': 'each thread may point it somewhere else',
  'untraced-pointer': 'a pointer that was not followed may point into it',
  'computed-rows': 'this function sets the pointers to its rows, and the rows may overlap',
  handshake: 'the threads wait for each other by hand, with a flag or a lock',
  'unseen-lock': 'both lie before the release of a lock that was not seen to be taken',
  'kept-lock': 'a loop before them takes a lock and keeps it, which was not followed',
  'first-use': 'one is in the initialiser of a static variable, which one thread runs while the others wait',
  'gang-scalar': 'the lanes of a gang share it unless the compiler copies it, so list it in `private` on this loop',
  'every-gang': 'this loop has no `gang` clause, so every gang runs all of it',
  'async-host': 'the host uses it after this `async` loop, with no `wait` between',
  'complex-parts': 'its real and imaginary parts are not told apart',
  callers: 'that depends on the arguments that each thread passes',
};
