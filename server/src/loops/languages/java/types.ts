import { ANYTHING, listOf, machineInteger, MAP, REAL, type Shape, TEXT, TRUTH } from '../managed/syntax/shapes';

export const INT = machineInteger(32);
export const LONG = machineInteger(64);
export const CHAR = machineInteger(16, false);
export const FLOAT: Shape = { kind: 'real', name: 'float' };

const SCALARS = new Map(
  Object.entries({
    int: INT,
    long: LONG,
    short: machineInteger(16),
    byte: machineInteger(8),
    char: CHAR,
    double: REAL,
    float: FLOAT,
    boolean: TRUTH,
    String: TEXT,
    var: ANYTHING,
    void: ANYTHING,
  }),
);
const BOXES = new Map(Object.entries({ Integer: INT, Long: LONG, Double: REAL, Float: FLOAT }));

/** The shape of a type as it is written, with any `[]` after the variable's name appended. */
export function shapeOfType(written: string): Shape {
  const text = written.replace(/@[\w.]+(?:\([^)]*\))?|\s+/g, '');
  if (/(?:\[\]|\.\.\.)$/.test(text)) return listOf(storedShape(text.replace(/(?:\[\]|\.\.\.)$/, '')), 'fixed');
  const [, name = text, inner = ''] = /^(?:\w+\.)*(\w+)(?:<(.*)>)?$/.exec(text) ?? [];
  if (name === 'List' || name === 'ArrayList') return listOf(BOXES.get(inner) ?? shapeOfType(inner));
  if (/^(?:Hash|Tree)?(?:Map|Set)$/.test(name)) return MAP;
  return SCALARS.get(name) ?? BOXES.get(name) ?? { kind: 'object', className: name };
}

/** An `Integer[]` may be seen as an `Object[]`, so its elements must not have a type that tells the two apart. */
const storedShape = (text: string): Shape => (BOXES.has(text) ? { kind: 'number' } : shapeOfType(text));
