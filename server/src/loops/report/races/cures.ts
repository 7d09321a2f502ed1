import type { Cure, PlainCure, Runners } from './account';

/** `NAME` stands for the variable. */
const PLAIN: Record<PlainCure, string> = {
  taskgroup: 'Put the tasks in a `taskgroup`, or a `taskwait` in the outer one.',
  depend: 'Order the tasks with `depend`, or put a `taskwait` between them.',
  'depend-or-atomic': 'Order the tasks with `depend`, or make the update `atomic`.',
  taskwait: 'Put a `taskwait` before the second access.',
  'copy-or-taskwait': 'Give the task a copy with `firstprivate(NAME)`, or put a `taskwait` before the second access.',
  'two-leagues': 'Teams do not wait for each other: use two `teams` constructs.',
  'reduce-on-teams': 'Put the same `reduction` on `teams`.',
  'two-regions': 'Give each loop a `parallel` construct of its own.',
  'one-queue': 'Put both loops in one `async` queue, or a `wait` between them.',
  'atomic-or-two-leagues': 'Use `atomic`, or two `teams` constructs.',
  atomic: 'Make the update `atomic`.',
  'atomic-or-reduction': 'Make the update `atomic`, or use a `reduction`.',
  'all-atomic': 'Make both accesses `atomic`.',
  'one-guard': 'Guard both with the same `critical` or lock.',
  'guard-sections': 'Guard both with one `critical`, or give each section a variable of its own.',
  barrier: 'Put a `barrier` between them.',
  'barrier-before-loop': 'Put a `barrier` before the loop.',
  'private-or-single': 'Make `NAME` private, let one thread write it under `single`, or guard it with `critical`.',
  'private-or-in-order':
    'If each iteration sets `NAME` before it uses it, make it private. If not, run this loop in order.',
  'guard-or-in-order': 'Guard the accesses with `critical` or a lock, or run this loop in order.',
  'own-state': 'Use a function that is given its state, as `rand_r` is, with one state for each thread.',
  'library-reduction': 'Use a parallel reduction, or an atomic update.',
  'whole-variable': 'Accumulate into a whole variable that the loop can reduce.',
  bytes: 'Its elements share words of memory: store one element a byte.',
  doacross:
    'The later iteration must wait with a `sink` before its access, and the earlier pass its `source` after its own.',
  'widen-ordered': 'Put both accesses inside the `ordered` block.',
  'separate-array': 'Write to a separate array, or run this loop in order.',
  'no-clause': 'No data-sharing clause cures this: write to a separate array, or run this loop in order.',
  'in-order': 'Run this loop in order.',
};

const SHARING_OUT = {
  distribute: 'add `distribute`',
  single: 'put it under `single`',
  'outer-team': 'take `parallel` off its directive',
  worksharing: 'share it out among them',
};

export function describeCure(cure: Cure, name: string, runners: Runners): string {
  switch (cure.kind) {
    case 'clauses':
      return `Add \`${cure.clauses.join(' ')}\`.`;
    case 'own-variable':
      return `Make \`${name}\` an automatic variable of \`${cure.callee}\`, or \`threadprivate\`.`;
    case 'flag':
      return `If \`${name}\` is only a flag to be read after the loop, add \`reduction(${cure.operator}:${name})\`.`;
    case 'safelen':
      return cure.length
        ? `Use \`safelen(${cure.length})\`.`
        : 'Lower `safelen` to the distance between the two iterations, or take `simd` off.';
    case 'uncollapse':
      return `Only the outer loop is parallel: take \`collapse(${cure.count})\` off.`;
    case 'drop-nowait':
      return `Take \`nowait\` off the earlier ${cure.isLoop ? 'loop' : 'construct'}.`;
    case 'share-out':
      return `Every ${runners === 'teams' ? 'team' : 'thread'} runs the whole loop: ${SHARING_OUT[cure.by]}.`;
    default:
      return PLAIN[cure.kind].replace('NAME', () => name);
  }
}
