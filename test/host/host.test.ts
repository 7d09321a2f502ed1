import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { absolutePath, CompileCommands, NodeHost } from '../../server/src/host';
import { temporaryFolder } from '../temporary';

const folderWith = (files: Record<string, string>) => absolutePath(temporaryFolder(files));

test('a file is read without its byte-order mark; a folder or a missing file is not there', () => {
  const folder = folderWith({ 'a.h': '\uFEFFint a;' });
  const read = ['a.h', 'b.h', 'a.h/c.h', '.'].map((name) => new NodeHost().readFile(`${folder}/${name}`));
  expect(read).toEqual(['int a;', undefined, undefined, undefined]);
});

test('the nearest definition of a module wins, and a tie is no answer', () => {
  const folder = folderWith({
    'one/m.f90': 'MODULE Grid ! sizes\r\ninterface f\r\nmodule procedure g\r\n',
    'two/m.f': '      module grid\n',
  });
  const host = new NodeHost({ roots: () => [folder] });
  expect(host.findModule('grid', `${folder}/one/deep/a.f90`)).toBe(`${folder}/one/m.f90`);
  expect(host.findModule('grid', `${folder}/a.f90`)).toHaveLength(2);
  expect(host.findModule('procedure', `${folder}/one/a.f90`)).toBeUndefined();

  rmSync(`${folder}/one/m.f90`);
  expect(host.tree.relist(`${folder}/one/m.f90`)).toBe(true);
  expect(host.findModule('grid', `${folder}/a.f90`)).toBe(`${folder}/two/m.f`);
});

test("a file's flags come from its entry, a header's from its neighbour's, and the user's own win", () => {
  const command = String.raw`cc -I../inc -I "/my headers" -DN=1 -D M=2 -DGONE -UGONE -DS=\"x\" '-DF(x)=x + 1' /Data/a.c`;
  const folder = folderWith({
    'build/compile_commands.json': JSON.stringify([
      { directory: '.', file: '../src/a.c', command },
      { directory: '.', file: '../src/b.c', arguments: ['cl.exe', '/DB'] },
    ]),
  });
  const optionsFor = (name: string) =>
    new CompileCommands().optionsFor(`${folder}/src/${name}`, { defines: ['N=5'] }).options;
  expect(optionsFor('a.c')).toEqual({
    includePaths: [`${folder}/inc`, absolutePath('/my headers')],
    defines: ['N=5', 'M=2', 'S="x"', 'F(x)=x + 1'],
  });
  expect(optionsFor('a.h')).toEqual(optionsFor('a.c'));
  expect(optionsFor('b.c').defines).toEqual(['B', 'N=5']);
});
