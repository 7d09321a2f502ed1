import type { Node } from 'web-tree-sitter';
import {
  ANYTHING,
  join,
  listOf,
  machineInteger,
  MAP,
  matrixOf,
  NOTHING,
  NUMBER,
  OBJECT,
  REAL,
  type Shape,
  TEXT,
  TRUTH,
} from '../managed/syntax/shapes';
import { childrenOf, fieldOf } from '../managed/syntax/translator';

const typedArray = (element: Shape): Shape => matrixOf(element, 1, true);

export const TYPED_ARRAYS = new Map<string, Shape>([
  ['Float64Array', typedArray(REAL)],
  ['Float32Array', typedArray({ kind: 'real', name: 'float' })],
  ['Uint8ClampedArray', typedArray({ kind: 'real', name: 'clamped' })],
  ['BigInt64Array', typedArray(machineInteger(64))],
  ['BigUint64Array', typedArray(machineInteger(64, false))],
  ...[8, 16, 32].flatMap((bits): [string, Shape][] => [
    [`Int${bits}Array`, typedArray(machineInteger(bits))],
    [`Uint${bits}Array`, typedArray(machineInteger(bits, false))],
  ]),
]);

const PREDEFINED = new Map([
  ['number', NUMBER],
  ['bigint', NUMBER],
  ['string', TEXT],
  ['boolean', TRUTH],
  ['undefined', NOTHING],
  ['null', NOTHING],
  ['void', NOTHING],
]);

/** The shape that a TypeScript type promises. */
export function annotatedShape(node: Node | undefined, textOf: (node: Node | undefined) => string, depth = 0): Shape {
  if (!node || depth > 20) return ANYTHING;
  const inner = (child: Node | undefined): Shape => annotatedShape(child, textOf, depth + 1);
  const [first] = childrenOf(node);
  switch (node.type) {
    case 'type_annotation':
    case 'parenthesized_type':
    case 'readonly_type':
      return inner(first);
    case 'array_type':
      return listOf(inner(first));
    case 'tuple_type':
      return listOf(childrenOf(node).map(inner).reduce(join, NOTHING));
    case 'union_type':
      return childrenOf(node).map(inner).reduce(join);
    case 'predefined_type':
    case 'literal_type':
      return PREDEFINED.get(textOf(node)) ?? (first?.type === 'string' ? TEXT : ANYTHING);
    case 'type_identifier':
      return namedShape(textOf(node), ANYTHING);
    case 'generic_type':
      return namedShape(textOf(fieldOf(node, 'name')), inner(childrenOf(fieldOf(node, 'type_arguments'))[0]));
    default:
      return ANYTHING;
  }
}

function namedShape(name: string, argument: Shape): Shape {
  if (name === 'Array' || name === 'ReadonlyArray' || name === 'ArrayLike') return listOf(argument);
  if (name === 'Readonly') return argument;
  if (/^(?:Readonly|Weak)?(?:Map|Set)$/.test(name)) return MAP;
  if (/^(?:Async)?(?:Iterable|Iterator|IterableIterator|Generator)$/.test(name)) return OBJECT;
  // An alias may stand for anything, so the name only helps to find declared fields.
  return TYPED_ARRAYS.get(name) ?? { kind: 'unknown', className: name };
}
