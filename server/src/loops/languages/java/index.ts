import type { Dialect } from '../managed/dialect';
import { frontEndFor } from '../managed/reader';
import { builtIn, LIBRARY, property } from './library';
import { JavaTranslator } from './statements';

const JAVA: Dialect = {
  semantics: {
    wholeObjectReferences: true,
    typedAliasing: true,
    noInteriorPointers: true,
    caseInsensitive: false,
    innerIndicesPrivate: false,
    subscripts: 'brackets',
  },
  scoping: 'members',
  machineArithmetic: true,
  joinsNumbersToText: true,
  indexing: 'checked',
  lengthName: 'length',
  library: LIBRARY,
  classWrapper: ['class C {', '}'],
  translator: (text, known) => new JavaTranslator(text, known),
  builtIn,
  property,
};

export const javaFrontEnd = frontEndFor(JAVA);
