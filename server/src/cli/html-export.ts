import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Trace } from '../protocol/trace';
import { replayPage } from '../replay';

export function traceToHtml(trace: Trace, title: string): string {
  const read = (name: string): string => readFileSync(join(__dirname, 'webview', name), 'utf8');
  return replayPage(trace, title, { script: read('replay.js'), styles: read('replay.css') });
}
