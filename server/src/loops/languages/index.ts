import type { LoopLanguage } from '../../protocol/loops';
import type { FrontEnd } from './front-end';

const EXTENSIONS: Record<LoopLanguage, string> = {
  c: 'c h',
  cpp: 'cpp cc cxx c++ hpp hh hxx h++ ipp tpp inl',
  cuda: 'cu cuh',
  fortran: 'f for ftn f77 fpp f90 f95 f03 f08 f18',
  python: 'py pyw',
  javascript: 'js mjs cjs jsx',
  typescript: 'ts mts cts',
  tsx: 'tsx',
  java: 'java',
  nt: 'nt',
};

const c = async (): Promise<FrontEnd> => (await import('./c')).cFrontEnd;
const python = async (): Promise<FrontEnd> => (await import('./python')).pythonFrontEnd;
const script = async (): Promise<FrontEnd> => (await import('./javascript')).scriptFrontEnd;
const java = async (): Promise<FrontEnd> => (await import('./java')).javaFrontEnd;

/** Each is loaded on first use. */
export const FRONT_ENDS: Partial<Record<LoopLanguage, () => Promise<FrontEnd>>> = {
  fortran: async () => (await import('./fortran')).fortranFrontEnd,
  nt: async () => (await import('./nt')).ntFrontEnd,
  python,
  javascript: script,
  typescript: script,
  tsx: script,
  java,
  c,
  cpp: c,
  cuda: c,
};

export const LANGUAGES = Object.keys(EXTENSIONS) as LoopLanguage[];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => EXTENSIONS[language].split(' ').map((extension) => [extension, language])),
);

export function languageOfPath(path: string): LoopLanguage | undefined {
  const extension = /\.([^./\\]+)$/.exec(path)?.[1];
  if (extension === 'C') return 'cpp';
  return BY_EXTENSION.get(extension?.toLowerCase() ?? '');
}
