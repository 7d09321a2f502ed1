export * from '../loops/report/marks';
