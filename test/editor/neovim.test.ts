import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../temporary';

const PRINT_DIAGNOSTICS = `
for _, name in ipairs({ 'sum.c', 'typo.nt' }) do
  vim.cmd.edit(name)
  vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end)
  for _, found in ipairs(vim.diagnostic.get(0)) do
    io.write(('%s:%d:%d %s\\n'):format(name, found.lnum + 1, found.col + 1, found.source))
  end
end`;

test('Neovim gets diagnostics with the set-up in the manual', () => {
  const [, setUp] = /```lua\n([^]*?)```/.exec(readFileSync('docs/editor.md', 'utf8'))!;
  const folder = temporaryFolder({
    'test.lua': setUp + PRINT_DIAGNOSTICS,
    'sum.c': 'int a[9];\nvoid f(void) { for (int i = 1; i < 9; i++)\n  /* é */ a[i] = a[i - 1];\n}\n',
    'typo.nt': 'sites 2\nlatncy 2ms\n',
  });
  symlinkSync(resolve('dist/cli.js'), join(folder, 'tokenloop'));
  const output = execFileSync('nvim', ['--clean', '-n', '--headless', '-l', 'test.lua'], {
    cwd: folder,
    env: { ...process.env, PATH: folder + delimiter + process.env.PATH, XDG_STATE_HOME: folder },
    encoding: 'utf8',
    timeout: 120_000,
  });
  // Neovim counts bytes, and é is two.
  expect(output).toBe('sum.c:3:19 tokenloop\ntypo.nt:2:1 tokenloop\n');
});
