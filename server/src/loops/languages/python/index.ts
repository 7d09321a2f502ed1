import type { Dialect } from '../managed/dialect';
import { frontEndFor } from '../managed/reader';
import { builtIn, LIBRARY } from './library';
import { iteration } from './loops';
import { parallelLoop } from './parallel';
import { isNotebook, maskMagics } from './notebooks';
import { property } from './numpy';
import { PythonTranslator } from './statements';

const PYTHON: Dialect = {
  semantics: {
    // Two NumPy arrays may be views of one, at any offset and with any element type.
    wholeObjectReferences: false,
    typedAliasing: false,
    noInteriorPointers: true,
    caseInsensitive: false,
    innerIndicesPrivate: true,
    subscripts: 'brackets',
  },
  scoping: 'assignment',
  overloadsOperators: true,
  indexing: 'from-end',
  evaluatesValueFirst: true,
  lengthName: 'len',
  library: LIBRARY,
  givesIterator:
    /^(?:itertools\.|csv\.reader$|os\.(?:walk|scandir)$)|\.(?:open|finditer|iter(?:rows|tuples|dir)|nditer)$/,
  classWrapper: ['class C:', ''],
  translator: (text, known) => new PythonTranslator(text, known),
  mask: maskMagics,
  sharesTopLevel: isNotebook,
  builtIn,
  property,
  iteration,
  parallelLoop,
};

export const pythonFrontEnd = frontEndFor(PYTHON);
