// One test, in a thread of its own, so that whatever goes wrong in it costs no other.
import type { ResultOf } from './pool';
import { withThreads } from './runs';
import type { JOBS, TestCase } from './scenario-jobs';

/** How long a test has to say what it knows, once it is asked to stop. */
const GRACE_MS = 2000;

export type TestAnswer = { timedOut: boolean } & (ResultOf<typeof JOBS.test> | { stopped: string });

export async function runTest(test: TestCase, seconds: number): Promise<TestAnswer> {
  const [asked, forced] = [0, GRACE_MS].map((grace) => AbortSignal.timeout(1000 * seconds + grace));
  try {
    const answer = await withThreads(1, forced, (threads) => threads.run('test', test, { signal: asked }), test.megabytes);
    return { ...answer, timedOut: asked.aborted };
  } catch (error) {
    const { message } = error as Error;
    const stopped = /memory/i.test(message) ? `It needed more than ${test.megabytes} MB.` : `It could not be run: ${message}`;
    return { stopped, timedOut: forced.aborted };
  }
}
