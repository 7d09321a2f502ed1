import type { Dialect } from '../managed/dialect';
import { frontEndFor } from '../managed/reader';
import { iteration, LIBRARY, property } from './library';
import { ScriptTranslator } from './statements';

const TYPE_AS_NAME = /(?<=[(,] ?)(?:unknown|any|never|number|string|boolean|symbol|object)(?=\??:)/g;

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
  givesIterator: /^\.(?:keys|values|entries|matchAll)$/,
  classWrapper: ['class C {', '}'],
  translator: (text, known) => new ScriptTranslator(text, known),
  // The grammar predates `export type *`, and rejects a function type whose parameter is named after a type.
  mask: (text) => text.replaceAll('export type *', 'export      *').replace(TYPE_AS_NAME, (name) => name.toUpperCase()),
  property,
  iteration,
};

/** For JavaScript, TypeScript and TSX, whose grammars have the names of the languages. */
export const scriptFrontEnd = frontEndFor(JAVASCRIPT);
