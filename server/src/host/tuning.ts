import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 optimises a function so early that, in an analysis of a second or two, compiling takes a third of the time.
 * Later versions have a middle tier instead, and no such flag.
 */
export function deferOptimisation(): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=1000000');
}
