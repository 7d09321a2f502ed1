// The facade for bridge/, which reads and runs the IR of a loop and writes the loop blocks of .nt.
export * from './ir';
export { someExpression, subexpressions, visit } from './ir/traverse';
export { COMPARISON_LEVEL, FUNCTIONS, KEYWORDS, levelOf, ntReader, PRECEDENCE } from './languages/nt';
export { LineMap } from './line-map';
export { abs, floorDivide, gcd } from './math/integers';
