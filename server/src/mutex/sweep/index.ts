// A sweep as batches of runs that any thread may do. The results are folded in the order of their seeds, so the
// figures do not depend on who ran what.
export { csvLine } from './csv';
export { type Batch, planSweep, runBatch, type RunSample, type Shard } from './runs';
export { SweepTally } from './tally';
