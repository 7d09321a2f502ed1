export * from '../trace/seek';
