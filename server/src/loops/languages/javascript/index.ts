import type { Dialect } from '../managed/dialect';
import { frontEndFor } from '../managed/reader';
import { iteration, LIBRARY, property } from './library';
import { ScriptTranslator } from './statements';

const JAVASCRIPT: Dialect = {
  semantics: {
    // Two typed arrays may be views of one buffer, at any offset and with any element type.
    wholeObjectReferences: false,
    typedAliasing: false,
    noInteriorPointers: true,
    caseInsensitive: false,
    innerIndicesPrivate: false,
    subscripts: 'brackets',
  },
  scoping: 'hoisting',
  joinsNumbersToText: true,
  indexing: 'extending',
  lengthName: 'length',
  library: LIBRARY,
  classWrapper: ['class C {', '}'],
  translator: (text, known) => new ScriptTranslator(text, known),
  // The grammar predates `export type *`.
  mask: (text) => text.replaceAll('export type *', 'export      *'),
  property,
  iteration,
};

/** For JavaScript, TypeScript and TSX, whose grammars have the names of the languages. */
export const scriptFrontEnd = frontEndFor(JAVASCRIPT);
