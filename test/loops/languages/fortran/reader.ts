import { ModuleFiles } from '../../../../server/src/loops/languages/fortran/names/module-files';
import { FortranReader } from '../../../../server/src/loops/languages/fortran/reader';

/** Reads successive versions of `/project/main.EXTENSION`. The module `m` is in `/project/m.f90`, if `files` has that. */
export function readerOf(extension: string, files: Record<string, string> = {}) {
  const reader = new FortranReader(
    new ModuleFiles({
      readFile: (path) => files[path],
      findModule: (name) => Object.keys(files).find((path) => path === `/project/${name}.f90`),
      loadWasm: () => Promise.reject(new Error('Fortran needs no grammar.')),
    }),
  );
  return (text: string) => reader.read({ path: `/project/main.${extension}`, language: 'fortran', text }, {});
}
