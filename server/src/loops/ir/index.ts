export * from './build';
export * from './expressions';
export * from './linkage';
export * from './program';
export * from './statements';
export * from './storage';
