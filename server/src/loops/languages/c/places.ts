export * from './lower/places';
