export * from './names/lookup';
