export * from './lower/operands';
