export * from './syntax/tree';
