import { alias, mayOverlap, type Reference, type Viewpoint } from '../alias';

export * from '../alias';
export { inSameObject } from '../alias/references';

export const mayAlias = (first: Reference, second: Reference, view: Viewpoint): boolean =>
  mayOverlap(alias(first, second, view));
