// All that is said about races. The analysis hands over an account in plain data, and gets sentences back.
export type * from './account';
export { describeDataRace } from './data-race';
export { describeDoubt } from './doubts';
export { describeMisfit } from './misfits';
export { describeOpening } from './openings';
