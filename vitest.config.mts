import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/compiler/**', 'test/editor/**'],
          // Loading the analysis again for each file would take longer than its tests.
          isolate: false,
          testTimeout: MINUTE,
          hookTimeout: MINUTE,
        },
      },
      { test: { name: 'compiler', include: ['test/compiler/**/*.test.ts'], testTimeout: 5 * MINUTE } },
      {
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          fileParallelism: false,
          globalSetup: ['test/editor/package-once.ts'],
          testTimeout: 5 * MINUTE,
          hookTimeout: 5 * MINUTE,
          expect: { poll: { timeout: MINUTE, interval: 200 } },
        },
      },
    ],
  },
});
