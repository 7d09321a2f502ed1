import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../temporary';

function installation(files: Record<string, string> = {}) {
  const folder = temporaryFolder(files);
  copyFileSync('dist/launch.js', join(folder, 'launch.js'));
  const run = (word: string) => {
    writeFileSync(join(folder, 'a.bundle.js'), `process.stdout.write('${word}')`);
    writeFileSync(join(folder, 'a.js'), `require('./launch.js').launch('a', '${word}')`);
    return execFileSync(process.execPath, [join(folder, 'a.js')], { encoding: 'utf8' });
  };
  return { run, bytecode: join(folder, 'bytecode') };
}

test('bytecode is saved at the first start, and is not used for another text', () => {
  const { run, bytecode } = installation();
  expect(['one', 'one', 'two'].map(run)).toEqual(['one', 'one', 'two']);
  expect(readdirSync(bytecode)).toHaveLength(2);
});

test('bytecode that V8 refuses is dropped', () => {
  const { run, bytecode } = installation();
  run('one');
  const saved = join(bytecode, readdirSync(bytecode)[0]);
  writeFileSync(saved, 'damaged');
  expect([run('one'), existsSync(saved)]).toEqual(['one', false]);
});

test('a bundle runs where its bytecode cannot be saved', () => {
  expect(installation({ bytecode: 'not a folder' }).run('one')).toBe('one');
});
