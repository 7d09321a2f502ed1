// The facade of the bridge: a loop block as the simulator's workload, and any loop as a scenario.
export { loopWorkload } from './run';
