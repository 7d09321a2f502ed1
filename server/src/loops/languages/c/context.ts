export * from './lower/context';
