// Why a run on sites came out as it did, from what happened in it.
import type { LoopReport } from '../../protocol/simulation';
import type { Judged } from './order';
import type { LostUpdate } from './site';

export interface Happenings {
  report: Omit<LoopReport, 'lesson'>;
  dependences: Judged[];
  /** Those to an element that ends up different. */
  lostUpdates: LostUpdate[];
  entries: number;
  /** Whether two sites were ever in the critical section together. */
  overlapped: boolean;
  commutes(element: string): boolean;
  /** As in `i = 3`. */
  label(iteration: number): string;
}

const VERBS = { flow: ['read', 'wrote'], anti: ['overwrote', 'read'], output: ['overwrote', 'wrote'] };

export function lessonOf(run: Happenings): string {
  const { report, dependences, lostUpdates, entries, overlapped, commutes, label } = run;
  if (report.finished < report.iterations) return 'The run ended before the loop did.';
  const early = dependences
    .filter(({ outOfOrder, element }) => outOfOrder && !commutes(element))
    .sort((a, b) => a.sinkTime - b.sinkTime)
    .at(0);
  const example = early && describeEarly(early, label);
  const lost = lostUpdates.at(0);
  if (lost) {
    const cause = lost.tokenReleased
      ? 'The token was released between the read and the write'
      : 'Two sites were in the critical section at once';
    const [reader, writer] = [lost.reader, lost.writer].map(label);
    return `${cause}: ${reader} read ${lost.element}, ${writer} changed it, and then ${reader} overwrote that change.`;
  }
  if (!report.matchesSequential) {
    const cause = overlapped
      ? 'Two sites were in the critical section at once'
      : 'The token kept the iterations apart, but not in order';
    return example ? `${cause}: ${example}.` : `${cause}.`;
  }
  if (example) return `These values hide a fault that others may show: ${example}.`;
  if (entries === 0) return 'No statement needed the token.';
  if (dependences.some(({ element }) => !commutes(element)))
    return 'No dependence ran out of order this time. The token does not promise that.';
  if (dependences.length > 0 || report.verdict === 'parallel')
    return 'These updates are right in any order, so it is enough that the token keeps them apart. The price is messages and waiting.';
  return 'With these values no two iterations touched one element. They took the token because other values might.';
}

function describeEarly({ kind, element, source, sink }: Judged, label: Happenings['label']): string {
  const [later, earlier] = VERBS[kind];
  return `${label(sink)} ${later} ${element} before ${label(source)} ${earlier} it`;
}
