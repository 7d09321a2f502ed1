export * from '../trace/file';
