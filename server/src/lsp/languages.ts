import type { TextDocument } from 'vscode-languageserver-textdocument';
import { languageOfPath } from '../loops';
import type { LoopLanguage } from '../protocol/loops';
import { pathOf } from './paths';

const BY_LANGUAGE_ID = new Map<string, LoopLanguage>([
  ['c', 'c'],
  ['cpp', 'cpp'],
  ['cuda', 'cuda'],
  ['cuda-cpp', 'cuda'],
  ['python', 'python'],
  ['javascript', 'javascript'],
  ['javascriptreact', 'javascript'],
  ['typescript', 'typescript'],
  ['typescriptreact', 'tsx'],
  ['java', 'java'],
  ['tokenloop-scenario', 'nt'],
]);

/** The editor's choice of language, or else the file name's. */
export function languageOf({ languageId, uri }: TextDocument): LoopLanguage | undefined {
  if (/fortran/i.test(languageId)) return 'fortran';
  const path = pathOf(uri);
  return BY_LANGUAGE_ID.get(languageId) ?? (/\.nt$/i.test(path) ? 'nt' : languageOfPath(path));
}

/** Some Fortran extensions have a language id for each form, which users switch for files named the other way. */
export function fortranFormOf({ languageId }: TextDocument): 'fixed' | 'free' | undefined {
  return (['fixed', 'free'] as const).find((form) => languageId.toLowerCase().includes(form));
}
