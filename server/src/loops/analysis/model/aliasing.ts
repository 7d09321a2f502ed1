export { inSameObject, isOwned } from '../alias';
