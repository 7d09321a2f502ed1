export * from '../trace/events';
