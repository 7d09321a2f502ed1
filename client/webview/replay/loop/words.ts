import type { LoopReport } from '../../../../server/src/protocol/simulation';
import type { LoopDependence, LoopTrace, Trace } from '../../../../server/src/protocol/trace';

const VERBS = { flow: ['read', 'wrote'], anti: ['overwrote', 'read'], output: ['overwrote', 'wrote'] };

export function describeDependence({ iterations }: LoopTrace, dependence: LoopDependence): string {
  const { source, sink, kind, element, outOfOrder } = dependence;
  const [later, earlier] = VERBS[kind];
  return `${iterations[sink].label} ${later} ${element} ${outOfOrder ? 'before' : 'after'} ${iterations[source].label} ${earlier} it`;
}

/** Why the result is what it is. */
export function lessonOf({ report }: Trace, loop: LoopReport): string {
  const isExclusive = !report.violations.some(({ property }) => property === 'mutual-exclusion');
  if (loop.finished < loop.iterations) return 'The run ended before the loop did.';
  if (!loop.matchesSequential && !isExclusive) return 'Mutual exclusion failed, so nothing kept the iterations apart.';
  if (loop.orderViolations > 0)
    return loop.matchesSequential
      ? 'That is luck: dependent iterations ran out of order, and these values happen to hide it.'
      : 'The token kept the iterations apart, but not in order.';
  if (!loop.matchesSequential) return 'Iterations that overlapped lost an update.';
  if (report.entries === 0) return 'No statement needed the token.';
  return loop.verdict === 'parallel'
    ? 'A reduction needs its updates kept apart, in any order. The price is messages and waiting.'
    : 'No dependence was run out of order this time. The token does not promise that.';
}
