export * from './expressions';
export * from './program';
export * from './statements';
export * from './storage';
