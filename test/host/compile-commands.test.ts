import { symlinkSync, writeFileSync } from 'node:fs';
import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { CompileCommands } from '../../server/src/host/compile-commands';
import { CompiledLanguages } from '../../server/src/host/compile-language';
import { readCommand, splitCommand } from '../../server/src/host/compiler-flags';
import { absolutePath } from '../../server/src/host/files';
import { temporaryFolder } from '../temporary';

const folderWith = (files: Record<string, string>) => absolutePath(temporaryFolder(files));

const flagsOf = (command: string, files: Record<string, string> = {}) =>
  readCommand(splitCommand(command), {
    resolve: (path) => (path.startsWith('/') ? path : `/b/${path}`),
    read: (path) => files[path],
  });

test.each([
  ['cc -Wp,-DA=1,-UB -Xpreprocessor -DC --define-macro=D', { defines: ['A=1', 'C', 'D'], undefines: ['B'] }],
  [
    'cc -idirafter last -isystem s1 -isystem/s2 -iquote q -I i -isysroot /x -include-pch p',
    { systemIncludePaths: ['/b/s1', '/s2', '/b/last'], quotedIncludePaths: ['/b/q'], includePaths: ['/b/i'] },
  ],
  ['gcc -std=c89 -std=gnu11 -fno-strict-aliasing', { standard: 'gnu11', strictAliasing: false }],
  ['gcc -fno-strict-aliasing -fstrict-aliasing', { strictAliasing: true }],
  ['gcc -O2 -mssse3 -fopenacc', { defines: ['__OPTIMIZE__', '__SSE3__', '__SSSE3__', '_OPENACC=201711'] }],
  [
    String.raw`C:\tools\sccache.exe "C:\Program Files\VC\CL.EXE" /DA#2 /D B -DC /std:c++17 /external:I e`,
    {
      defines: ['A=2', 'B', 'C'],
      standard: 'c++17',
      strictAliasing: false,
      systemIncludePaths: ['/b/e'],
      toolchain: { compiler: 'msvc', system: 'windows', processor: 'x86-64' },
    },
  ],
  ['env X=/a ccache clang -arch arm64', { toolchain: { compiler: 'clang', system: 'macos', processor: 'arm64' } }],
  ['gfortran -ffixed-form -ffixed-line-length-none', { fortranForm: 'fixed', fortranLineLength: 0 }],
  ['gfortran -ffixed-line-length-132 -cpp', { fortranLineLength: 132, fortranPreprocessed: true }],
  ['ifort -free -extend-source 80', { fortranForm: 'free', fortranLineLength: 80 }],
  ['nvcc -Xcompiler -DA,-DB --std c++14', { defines: ['A', 'B'], standard: 'c++14' }],
])('%s', (command, options) => expect(flagsOf(command).options).toEqual({ defines: [], ...options }));

test('response files stand in place, inside one another; one that is missing or endless is an error', () => {
  const files = { '/b/a.rsp': '-DA=2 "-DB=x y"\r\n@b.rsp', '/b/b.rsp': '-DC=1', '/b/loop.rsp': '@loop.rsp' };
  expect(flagsOf('cc -DA=1 @a.rsp -DC=2', files)).toMatchObject({
    options: { defines: ['A=2', 'B=x y', 'C=2'] },
    responseFiles: ['/b/a.rsp', '/b/b.rsp'],
  });
  expect(() => flagsOf('cc @gone.rsp')).toThrow('/b/gone.rsp cannot be read');
  expect(() => flagsOf('cc @loop.rsp', files)).toThrow('includes itself');
});

const database = (...entries: [file: string, command: string][]) =>
  JSON.stringify(entries.map(([file, command]) => ({ directory: '.', file, command })));

test('an entry is found through symbolic links, in a database that is given by its folder, and after a rebuild', () => {
  const folder = folderWith({
    'real/a.c': '',
    'real/b.c': '',
    'out/compile_commands.json': database(['../real/a.c', 'cc -DA -I../api'], ['../link/b.c', 'cc -DB']),
  });
  symlinkSync(`${folder}/real`, `${folder}/link`, 'junction');
  const commands = new CompileCommands();
  const defines = (file: string) => commands.optionsFor(`${folder}/${file}`, {}, `${folder}/out`).options.defines;
  expect(['link/a.c', 'real/b.c', 'api/la/v.h', 'other/c.c'].map(defines)).toEqual([['A'], ['B'], ['A'], undefined]);
  writeFileSync(`${folder}/out/compile_commands.json`, database(['../real/a.c', 'cc -DNEW']));
  expect(defines('real/a.c')).toEqual(['NEW']);
  expect(commands.optionsFor(`${folder}/real/a.c`, {}, `${folder}/real`).problem).toBe(
    `Cannot use ${folder}/real/compile_commands.json: there is no such file, or it cannot be read.`,
  );
});

test('on Windows an entry is found whatever the case and the slashes', () => {
  const text = JSON.stringify([
    { directory: 'C:\\Solver\\build', file: '..\\src\\first.c', command: 'cl /DFIRST' },
    { directory: 'C:\\Solver\\build', file: 'C:\\Solver\\Src\\a.c', command: String.raw`cl /DA /I..\inc` },
  ]);
  const read = (path: string) => (path.toLowerCase() === 'c:/solver/build/compile_commands.json' ? text : undefined);
  const commands = new CompileCommands({ path: win32, read, version: read, realPath: (path) => path });
  expect(commands.optionsFor('c:/solver/src/a.c', {}).options).toMatchObject({
    defines: ['A'],
    includePaths: ['C:/Solver/inc'],
  });
});

test('a header is in the language of its entry, of its text, or of those who include it', () => {
  const headers = {
    'src/listed.h': 'cpp',
    'src/class.h': 'cpp',
    'src/kernel.h': 'cuda',
    'src/guarded.h': 'c',
    'src/both.h': 'c',
    'src/inner.h': 'cpp',
    'include/la/api.h': 'cpp',
    'far/away.h': 'cpp',
    'src/as-cpp.c': 'cpp',
  };
  const folder = folderWith({
    ...Object.fromEntries(Object.keys(headers).map((name) => [name, 'int f(void);'])),
    'src/class.h': 'template <class T> struct V {};',
    'src/kernel.h': '__global__ void k() {}',
    'src/guarded.h': '// a std::vector\n#ifdef __cplusplus\n#include <cmath>\n#endif\nint class;',
    'src/outer.h': '#include "inner.h"',
    'src/a.c': '#include "both.h"',
    'src/b.cpp': '#include "both.h"\n#include "outer.h"\n# include <la/api.h>',
    'src/as-cpp.c': '#include "../far/away.h"',
    'compile_commands.json': database(['src/listed.h', 'cc -x c++-header'], ['src/as-cpp.c', 'g++']),
  });
  const languages = new CompiledLanguages(new CompileCommands());
  const found = Object.keys(headers).map((name) => [name, languages.languageOf(`${folder}/${name}`)]);
  expect(Object.fromEntries(found)).toEqual(headers);
});

test('a header with templates gets the flags of a source that includes it, through other headers too', () => {
  const folder = folderWith({
    'lib/v.hpp': 'template <class T> struct V {};',
    'lib/all.hpp': '#include "v.hpp"',
    'src/a.cpp': '',
    'src/b.cpp': '#include <all.hpp>',
    'compile_commands.json': database(['src/a.cpp', 'g++ -DA -Ilib'], ['src/b.cpp', 'g++ -DB -Ilib']),
  });
  const optionsOf = (name: string) =>
    new CompiledLanguages(new CompileCommands()).optionsFor(`${folder}/${name}`, {}).options;
  expect(optionsOf('lib/v.hpp')).toMatchObject({ includer: `${folder}/src/b.cpp`, defines: ['B'] });
  expect(optionsOf('lib/all.hpp').includer).toBeUndefined();
});

test('a header with loops is read in an includer of its own language, and one with none shows its own', () => {
  const folder = folderWith({
    'k.h': 'static void k(int *p) { for (int i = 0; i < 9; i++) p[i] = 0; }',
    'lone.h': 'void add(double &to, const Row &row);',
    'a.cpp': '#include "k.h"',
    'b.c': '#include "k.h"',
  });
  const languages = new CompiledLanguages(new CompileCommands());
  expect(languages.optionsFor(`${folder}/k.h`, {}).options.includer).toBe(`${folder}/b.c`);
  expect(languages.languageOf(`${folder}/lone.h`)).toBe('cpp');
});
