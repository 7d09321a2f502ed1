export * from './lower/expressions';
