/** The exit statuses of `tokenloop`. A command reports its own through `process.exitCode`. */
export const EXIT = { ok: 0, finding: 1, badInput: 2, incomplete: 3 } as const;

/** Bad input or usage. Its message, `file:line:column: text` where there is a place, is all that the user sees. */
export class InputError extends Error {}
