// Packages the extension once for all the workbenches of a run.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageExtension } from './packaging';

export function setup() {
  if (process.env.TOKENLOOP_VSIX) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'tokenloop-vsix-'));
  process.env.TOKENLOOP_VSIX = packageExtension(folder);
  return () => rmSync(folder, { recursive: true });
}
