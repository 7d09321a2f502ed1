import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../temporary';
import { packageExtension, ROOT } from './packaging';

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

function expectBothJobsFrom(source: string) {
  const folder = temporaryFolder();
  run(folder, 'npm', 'install', '--global', '--prefix', folder, '--prefer-offline', '--no-audit', source);
  const tokenloop = (command: string, example: string) =>
    JSON.parse(
      run(folder, join(folder, 'bin/tokenloop'), command, join(ROOT, 'examples', example), '--format', 'json'),
    );
  expect(tokenloop('loops', 'dependences.c').files[0].loops[0].verdict).toBe('carried');
  expect(tokenloop('simulate', 'textbook.nt').order).toEqual(['A', 'B', 'C', 'D']);
}

test('the .vsix is under 4 MB and holds only what runs', () => {
  const folder = temporaryFolder();
  expect(statSync(packageExtension(folder)).size).toBeLessThan(4_000_000);
  const extension = join(folder, 'extension');
  const files = run(extension, process.execPath, join(ROOT, 'node_modules/@vscode/vsce/vsce'), 'ls').trim().split('\n');
  expect(files).toEqual(expect.arrayContaining(['LICENSE', 'client/media/icon.png', 'dist/server.js']));
  expect(files.filter((file) => /\.(tsx?|map)$|^(test|server|node_modules)\//.test(file))).toEqual([]);
  const notices = readFileSync(join(extension, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['tree-sitter-cpp', 'preact', 'commander']) expect(notices).toContain(`\n${name} `);
});

test('installed from npm pack, tokenloop runs both jobs', () => {
  const folder = temporaryFolder();
  const tarball = run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder).trim();
  expectBothJobsFrom(join(folder, tarball));
});

test('installed from a git URL, tokenloop runs both jobs', () => {
  expectBothJobsFrom(`git+${pathToFileURL(ROOT)}`);
});
