import { setFlagsFromString } from 'node:v8';

/**
 * The bytes of bytecode that a function runs before it is optimised. A server lives long enough to gain from more of it,
 * and once its first file is judged it has the time between keystrokes to compile in.
 */
const BEFORE_OPTIMISING = { command: 1_000_000, 'starting server': 300_000, 'running server': 60_000 };

/**
 * Node 20 optimises a function so early that compiling takes more time than the analysis, and on two cores holds it up.
 * Later versions have a middle tier instead, and no such flag.
 */
export function deferOptimisation(program: keyof typeof BEFORE_OPTIMISING = 'command'): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString(`--interrupt-budget=${BEFORE_OPTIMISING[program]}`);
}

/** To optimise a grammar's lexer takes 200 ms and 30 MB, which the few files of an editor do not earn back. */
export function leaveParsersUnoptimised(): void {
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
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
