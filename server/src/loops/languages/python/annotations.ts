import {
  ANYTHING,
  IRREGULAR,
  listOf,
  machineInteger,
  MAP,
  MAP_OF_ARRAYS,
  matrixOf,
  NUMBER,
  OBJECT,
  REAL,
  type Shape,
  TENSOR,
  TEXT,
  TRUTH,
  WHOLE,
} from '../managed/syntax/shapes';

/** The shape of an array's elements, from the text of its `dtype`. */
export function dtypeShape(text: string): Shape {
  const [, unsigned, bits] = /\b(u?)int(8|16|32|64)\b/.exec(text) ?? [];
  if (bits) return machineInteger(Number(bits), !unsigned);
  if (/\b(?:int|intp|int_)\b/.test(text)) return machineInteger(64);
  if (/\b(?:float|complex|double)/.test(text)) return REAL;
  return /\bbool/.test(text) ? TRUTH : ANYTHING;
}

/** The shape that an annotation promises. */
export function annotatedShape(annotation: string): Shape {
  const text = annotation.replace(/["'\s]/g, '').replace(/^None\||\|None$/, '');
  const [, name = '', inner = ''] = /^(?:\w+\.)*(\w+)(?:\[(.*)\])?$/.exec(text) ?? [];
  switch (name.toLowerCase()) {
    case 'optional':
    case 'final':
      return annotatedShape(inner);
    case 'int':
      return WHOLE;
    // An `int` is accepted for a `float`.
    case 'float':
    case 'complex':
      return REAL;
    case 'bool':
      return TRUTH;
    case 'str':
      return TEXT;
    case 'number':
      return NUMBER;
    case 'list':
      return listOf(annotatedShape(inner));
    case 'tuple':
      return listOf(inner.endsWith(',...') ? annotatedShape(inner.slice(0, -4)) : ANYTHING, 'fixed');
    case 'sequence':
    case 'mutablesequence':
      return listOf(annotatedShape(inner), 'presumed');
    case 'tensor':
      return TENSOR;
    case 'ndarray':
      return /\bobject/.test(inner) ? IRREGULAR : matrixOf(dtypeShape(inner));
    case 'dict':
    case 'mapping':
    case 'mutablemapping':
    case 'set':
    case 'frozenset':
    case 'counter':
      return /ndarray|tensor/i.test(inner) ? MAP_OF_ARRAYS : MAP;
    case 'iterator':
    case 'iterable':
    case 'generator':
    case 'defaultdict':
    case 'dataframe':
    case 'textio':
      return OBJECT;
    default:
      return ANYTHING;
  }
}
