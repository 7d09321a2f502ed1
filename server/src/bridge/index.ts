// The facade of the bridge: a loop block as the simulator's workload, and any loop as a scenario.
export { loopWorkload } from './run';
export { DEFAULT_SITES, MOST_SITES, scenarioFor } from './write';
