// All the English of race findings.
export { describeFault } from './clauses';
export { describeDoubt } from './doubts';
export { describeRace } from './races';
