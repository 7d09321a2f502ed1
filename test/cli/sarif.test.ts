import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import type { Log } from 'sarif';
import { expect, test, vi } from 'vitest';
import { Baseline } from '../../server/src/cli/loops-baseline';
import { loopsAsSarif } from '../../server/src/cli/loops-sarif';
import { analyse } from '../loops/check';
import { temporaryFolder } from '../temporary';

const SHIFT = '  for (int i = 0; i < 9; i++) a[i + 1] = a[i];\n';
const SOURCE = `double a[10];\nvoid f(void) {\n${SHIFT}${SHIFT}#pragma omp parallel for\n${SHIFT}}\n`;

function runOf(text: string) {
  const words = [resolve('dist/cli.js'), 'loops', 'a.c', '--format', 'sarif'];
  const { stdout } = spawnSync(process.execPath, words, { cwd: temporaryFolder({ 'a.c': text }), encoding: 'utf8' });
  return (JSON.parse(stdout) as Log).runs[0];
}

test("the log meets GitHub's rules: described rules, linked locations, and one stable hash a result", () => {
  const { tool, results } = runOf(SOURCE);
  for (const { shortDescription, fullDescription, help } of tool.driver.rules!)
    for (const { text } of [shortDescription!, fullDescription!, help!]) expect(text).toMatch(/^.{20,1024}$/);
  for (const { message, relatedLocations } of results!) expect(message.text).toContain(`](${relatedLocations![0].id})`);
  const hashesOf = (all: typeof results) =>
    all!.map(({ partialFingerprints }) => partialFingerprints!.primaryLocationLineHash);
  expect(new Set(hashesOf(results)).size).toBe(3);
  expect(hashesOf(runOf(`// moved\n\n${SOURCE}`).results)).toEqual(hashesOf(results));
});

test('a log with too many results keeps the races, says so, and is still a whole baseline', async () => {
  const warned = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const report = { ...(await analyse('c', SOURCE)), path: join(temporaryFolder({ 'a.c': SOURCE }), 'a.c') };
  let text = '';
  for await (const part of loopsAsSarif(ReadableStream.from([report]), 1)) text += part;
  expect(JSON.parse(text).runs[0].results).toMatchObject([{ ruleId: 'data-race' }]);
  expect(warned).toHaveBeenCalledWith(expect.stringContaining('the 2 least important'));
  expect(new Baseline(join(temporaryFolder({ log: text }), 'log')).newIn(report).loops).toEqual([]);
});
