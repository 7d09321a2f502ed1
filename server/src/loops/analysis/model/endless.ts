/**
 * Later than any time of a walk, and deeper than any loop. `Infinity` is no small integer, so V8 would box every time
 * that is stored beside it, and throw away the code that it had optimised for them.
 */
export const ENDLESS = 1_000_000_000;
