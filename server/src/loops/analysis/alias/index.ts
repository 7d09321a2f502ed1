export { isExposed, isOwned } from './escape';
export { type Alias, alias, mayOverlap } from './query';
export {
  inSameObject,
  isCharacter,
  isInUnion,
  isLoneScalar,
  isSameScalarType,
  isShapeless,
  kindOf,
  type Reference,
  referenceKey,
  scalarOf,
  typeKey,
} from './references';
export type { Alignment, Provenance, RuleName, Viewpoint } from './rules';
