// How findings are shown: which get a mark, and in what words. It needs only reports, so the webviews may use it too.
export { hintOf } from './hint';
export { HoverText } from './hover';
export { isIgnored, isNoteworthy, type Level, LOOP_CODES, type LoopCode, type Mark, marksOf } from './marks';
export { describeVerdict, RACE_PHRASES } from './verdict';
export * from './working';
