import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { files } from '../../package.json';

export const ROOT = resolve(__dirname, '../..');

/** Builds what ships in `folder`, apart from the checkout's dist/, and returns the extension's folder. */
export function buildExtension(folder: string): string {
  const extension = join(folder, 'extension');
  for (const path of ['package.json', ...files]) {
    if (!path.startsWith('dist/') && existsSync(join(ROOT, path))) {
      cpSync(join(ROOT, path), join(extension, path), { recursive: true });
    }
  }
  execFileSync(process.execPath, ['esbuild.mjs', '--outdir', join(extension, 'dist')], { cwd: ROOT, stdio: 'inherit' });
  return extension;
}

/** Builds and packages the extension in `folder`, and returns the path of the .vsix. */
export function packageExtension(folder: string): string {
  const vsix = join(folder, 'tokenloop.vsix');
  const vsce = join(ROOT, 'node_modules/@vscode/vsce/vsce');
  execFileSync(process.execPath, [vsce, 'package', '--no-rewrite-relative-links', '--out', vsix], {
    cwd: buildExtension(folder),
  });
  return vsix;
}
