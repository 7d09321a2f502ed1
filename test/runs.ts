/**
 * fast-check's settings for a property that `npm test` runs `usual` times.
 * `TOKENLOOP_SEED=7 TOKENLOOP_EFFORT=20` tries twenty times as many other cases.
 */
export function runs(usual: number) {
  const { TOKENLOOP_SEED = '1', TOKENLOOP_EFFORT = '1' } = process.env;
  return { seed: Number(TOKENLOOP_SEED), numRuns: Math.ceil(usual * Number(TOKENLOOP_EFFORT)) };
}

/** Lengths to cut a text to: about `usual` of them, and with enough effort all. */
export function cuts({ length }: string, usual = 40) {
  const stride = Math.ceil((length + 1) / runs(usual).numRuns);
  return [...Array(length + 1).keys()].filter((end) => end % stride === length % stride);
}
