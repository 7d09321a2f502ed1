import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 optimises a function so early that, in an analysis of a second or two, compiling takes a third of the time.
 * Later versions have a middle tier instead, and no such flag. A server lives long enough to gain from it.
 */
export function deferOptimisation(): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=1000000');
}

/**
 * The analysis has many warm functions and no hot one. With less inlined into each they run as fast, and a third less is
 * spent on compiling them, which on two cores competes with the editor.
 */
export function limitInlining(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}

/** With much memory to spare, V8 lets its heap grow to four times what is in use before it collects again. */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
