export * from '../loops/report/working';
