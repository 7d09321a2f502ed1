// What a loop's run on sites came to, in words.
import type { LoopReport } from '../protocol/simulation';

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export function loopResult({ iterations, finished, differing }: LoopReport): string {
  if (finished < iterations)
    return `Only ${finished.toLocaleString('en')} of ${counted(iterations, 'iteration')} finished`;
  if (differing === 0) return 'Matches the sequential run';
  return `Differs from the sequential run in ${counted(differing, 'element')}`;
}

export function loopOutcome(loop: LoopReport, messages: number): string {
  return `${loopResult(loop)}, with speed-up ${Number(loop.speedup.toFixed(2))} and ${counted(messages, 'message')}. ${loop.lesson ?? ''}`.trim();
}
