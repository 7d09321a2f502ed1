import type { FrontEnd } from '../front-end';
import { Translator } from '../preprocessor/translation';
import { loadParser } from '../tree-sitter';
import { dialectOf } from './syntax/dialect';
import { CReader } from './reader';
import { Syntax } from './syntax/tree';

/** C, C++ and CUDA. */
export const cFrontEnd: FrontEnd = async (host, language) => {
  const cpp = language !== 'c';
  const syntax = new Syntax(await loadParser(host, cpp ? 'cpp' : 'c'), cpp);
  const dialect = dialectOf(language);
  return () => new CReader(new Translator(host, dialect), syntax);
};
