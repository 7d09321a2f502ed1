/** The documents that the server is told about. */

export const SCENARIO_LANGUAGE = 'tokenloop-scenario';

const LOOP_LANGUAGES = [
  'c',
  'cpp',
  'cuda-cpp',
  'python',
  'javascript',
  'javascriptreact',
  'typescript',
  'typescriptreact',
  'java',
];

/** VS Code has no Fortran of its own, and each extension names it differently. */
const FORTRAN_LANGUAGES = ['fortran', 'FortranFreeForm', 'FortranFixedForm', 'fortran-modern', 'fortran_fixed-form'];
const FORTRAN_FILES = '**/*.{f,for,ftn,f77,f90,f95,f03,f08,f18,fpp,F,FOR,FTN,F77,F90,F95,F03,F08,F18,FPP}';

/** Other schemes are read-only views, such as the old side of a diff, whose marks would repeat in Problems. */
const SCHEMES = ['file', 'untitled', 'vscode-notebook-cell'];

export const DOCUMENTS = [
  ...SCHEMES.flatMap((scheme) =>
    [SCENARIO_LANGUAGE, ...LOOP_LANGUAGES, ...FORTRAN_LANGUAGES].map((language) => ({ scheme, language })),
  ),
  { scheme: 'file', pattern: FORTRAN_FILES },
];
