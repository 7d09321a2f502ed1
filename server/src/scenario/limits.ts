/** Past these a scenario is refused, with a message on the line that asks for too much. */
export const SCENARIO_LIMITS = {
  characters: 8_000_000,
  problems: 100,
  nameLength: 200,
  sites: 100_000,
  /** Of `radio` and `clusters`, where nearly every pair may be linked. */
  denseSites: 2_000,
  /** The files that `use` brings in, and the algorithms of one file. */
  files: 100,
  algorithms: 100,
  requests: 1_000_000_000,
  checkRequests: 1_000,
  checkFaults: 100,
  /** Of all the points of a sweep together. */
  runs: 1_000_000,
  /** Of any duration in ms, length in m or speed in m/s. */
  quantity: 1e12,
} as const;

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
