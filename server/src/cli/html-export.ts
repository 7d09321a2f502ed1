import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replayPage } from '../protocol/replay-page';
import type { Trace } from '../protocol/trace';

export function traceToHtml(trace: Trace, title: string): string {
  const read = (name: string): string => readFileSync(join(__dirname, 'webview', name), 'utf8');
  return replayPage(trace, title, { script: read('replay.js'), styles: read('replay.css') });
}
