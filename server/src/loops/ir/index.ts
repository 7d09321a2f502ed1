export * from './build';
export * from './directives';
export * from './expressions';
export * from './linkage';
export * from './program';
export * from './statements';
export * from './storage';
export * from './libraries';
