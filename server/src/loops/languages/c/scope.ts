export * from './names/scope';
