// Bundles everything that runs into dist/, or --outdir. Arguments narrow the build: `node esbuild.mjs cli simulation.worker`.
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);
const { values, positionals: wanted } = parseArgs({
  options: { outdir: { type: 'string', default: 'dist' } },
  allowPositionals: true,
});
const { outdir } = values;

const WASM_FILES = [
  'web-tree-sitter/web-tree-sitter.wasm',
  ...['c', 'cpp', 'python', 'javascript', 'java', 'typescript'].map(
    (name) => `tree-sitter-${name}/tree-sitter-${name}.wasm`,
  ),
  'tree-sitter-typescript/tree-sitter-tsx.wasm',
];

const forNode = {
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  alias: { 'web-tree-sitter': require.resolve('web-tree-sitter') },
};
const forBrowser = { platform: 'browser', target: 'es2022', loader: { '.ttf': 'dataurl' } };

const workers = readdirSync('server/src', { recursive: true }).filter((file) => file.endsWith('.worker.ts'));
const views = readdirSync('client/webview').filter((view) => existsSync(`client/webview/${view}/main.tsx`));

const bundles = [
  { name: 'cli', entry: 'server/src/cli/main.ts', ...forNode, banner: { js: '#!/usr/bin/env node' } },
  { name: 'server', entry: 'server/src/lsp/main.ts', ...forNode },
  { name: 'extension', entry: 'client/src/extension.ts', ...forNode },
  ...workers.map((file) => ({ name: basename(file, '.ts'), entry: join('server/src', file), ...forNode })),
  ...views.map((view) => ({ name: `webview/${view}`, entry: `client/webview/${view}/main.tsx`, ...forBrowser })),
];

mkdirSync(outdir, { recursive: true });
for (const file of WASM_FILES) copyFileSync(join('node_modules', file), join(outdir, basename(file)));

await Promise.all(
  bundles
    .filter(({ name }) => wanted.length === 0 || wanted.includes(name))
    .map(({ name, entry, ...options }) =>
      build({
        entryPoints: [entry],
        outfile: join(outdir, `${name}.js`),
        bundle: true,
        minify: true,
        logLevel: 'warning',
        ...options,
      }),
    ),
);
