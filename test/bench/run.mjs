// npm run bench -- [NAME...] [--OPTION VALUE]...: runs each NAME.bench.ts, or all of them, with the options.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

const SUFFIX = '.bench.ts';
const known = readdirSync('test/bench')
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith('-'));
const names = args.splice(0, firstOption < 0 ? args.length : firstOption);
const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark named ${unknown}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

for (const name of names.length > 0 ? names : known) {
  console.log(`\n== ${name}`);
  // Beside the grammars and the workers, which code finds through __dirname.
  const outfile = `dist/${name}.bench.js`;
  await build({
    entryPoints: [`test/bench/${name}${SUFFIX}`],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    external: ['z3-solver', 'playwright-core', 'esbuild'],
    alias: { 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
    logLevel: 'warning',
  });
  const { status } = spawnSync(process.execPath, ['--expose-gc', outfile, ...args], { stdio: 'inherit' });
  rmSync(outfile);
  if (status !== 0) process.exitCode = 1;
}
