/** A run that passes one of the first four ends as `limit`. A trace that passes one of the others is cut short. */
export const RUN_LIMITS = {
  events: 2_000_000_000,
  /** Also of the requests that wait for their own site to be free. */
  messagesInFlight: 2_000_000,
  /** Messages and timeouts while no site enters or becomes hungry, unless four for each pair of sites is more. */
  fruitlessMessages: 1_000_000,
  /** Each is a hundredth of the radio range. */
  idleMoves: 50_000,
  /** Events for which a run with no trace watches the invariants of a user's own text, and sites looked at in them. */
  watchedEvents: 10_000,
  watchedWork: 500_000,
  traceEvents: 200_000,
  /** Every traced step may look at every site and every message in flight. */
  traceWork: 100_000_000,
  /** Numbers kept for messages, routes, lists, paths and snapshots. */
  traceNumbers: 8_000_000,
} as const;
