// The facade for reading and seeking traces, which the server and the webviews share.
export * from './branches';
export * from './events';
export * from './file';
export * from './seek';
export * from './values';
export * from './waits';
