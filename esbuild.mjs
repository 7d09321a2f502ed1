// Bundles everything that runs into dist/, or --outdir. Arguments narrow the build: `node esbuild.mjs cli simulation.worker`.
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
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

const isWanted = ({ name }) => wanted.length === 0 || wanted.includes(name);
/** Each is NAME.bundle.js, which a NAME.js of one line starts through launch.js. */
const programs = [
  { name: 'cli', entry: 'server/src/cli/main.ts' },
  { name: 'server', entry: 'server/src/lsp/main.ts' },
  ...workers.map((file) => ({ name: basename(file, '.ts'), entry: join('server/src', file) })),
].filter(isWanted);
const bundles = [
  { name: 'launch', entry: 'server/src/host/launch.ts', ...forNode },
  ...programs.map(({ name, entry }) => ({ name: `${name}.bundle`, entry, ...forNode })),
  ...[
    { name: 'extension', entry: 'client/src/extension.ts', ...forNode },
    ...views.map((view) => ({ name: `webview/${view}`, entry: `client/webview/${view}/main.tsx`, ...forBrowser })),
  ].filter(isWanted),
];

mkdirSync(outdir, { recursive: true });
for (const file of WASM_FILES) copyFileSync(join('node_modules', file), join(outdir, basename(file)));

const results = await Promise.all(
  bundles.map(({ name, entry, ...options }) =>
    build({
      entryPoints: [entry],
      outfile: join(outdir, `${name}.js`),
      bundle: true,
      minify: true,
      metafile: true,
      logLevel: 'warning',
      ...options,
    }),
  ),
);

rmSync(join(outdir, 'bytecode'), { recursive: true, force: true });
for (const { name } of programs) {
  const text = readFileSync(join(outdir, `${name}.bundle.js`));
  const digest = createHash('sha256').update(text).digest('hex').slice(0, 16);
  const starter = join(outdir, `${name}.js`);
  writeFileSync(starter, `#!/usr/bin/env node\nrequire('./launch.js').launch('${name}', '${digest}');\n`);
  chmodSync(starter, 0o755);
  require(resolve(outdir, 'launch.js')).compile(name, digest);
}

if (wanted.length === 0) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const shipped = [...inputs, ...WASM_FILES.map((file) => `node_modules/${file}`)];
  const packages = new Set(shipped.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = ['Tokenloop contains the following works.', ...[...packages].sort().map(noticeOf)];
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n\n${'-'.repeat(80)}\n\n`));
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
