export { isExposed, isOwned } from './escape';
export { type Alias, alias, mayOverlap } from './query';
export { isLoneScalar, isSameScalarType, isShapeless, lastFieldAt, type Reference, scalarOf } from './references';
export type { RuleName, Viewpoint } from './rules';
