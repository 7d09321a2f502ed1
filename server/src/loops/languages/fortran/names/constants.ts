import type { Node, Part } from '../syntax/expressions';
import { plainName } from '../syntax/expressions';
import { type Entity, type TypeSpec, typeOf } from './entities';
import type { Scope } from './scope';

const LARGEST = 1n << 127n;
/** Named constants that are defined by one another, this deep, are taken as unknown. */
const MAX_CHAIN = 8;

const values = new WeakMap<Entity, bigint | undefined>();
let chain = 0;

/** The value of an integer or logical named constant, if it can be worked out. */
export function valueOf(entity: Entity): bigint | undefined {
  if (!entity.attributes.has('parameter') || entity.dimensions) return undefined;
  if (values.has(entity) || chain > MAX_CHAIN) return values.get(entity);
  values.set(entity, undefined);
  const { base } = typeOf(entity);
  chain++;
  try {
    if (base === 'integer' || base === 'logical') values.set(entity, constantOf(entity.initial, entity.scope));
  } finally {
    chain--;
  }
  return values.get(entity);
}

export function constantOf(node: Node | undefined, scope: Scope): bigint | undefined {
  switch (node?.kind) {
    case 'integer':
      return node.value;
    case 'logical':
      return node.value ? 1n : 0n;
    case 'parentheses':
      return constantOf(node.inner, scope);
    case 'unary':
      return fold(node.operator, 0n, constantOf(node.operand, scope));
    case 'binary':
      return fold(node.operator, constantOf(node.left, scope), constantOf(node.right, scope));
    case 'designator': {
      const [part, component] = node.parts;
      const entity = scope.lookup(part.name);
      if (component) return undefined;
      if (part.lists.length === 0) return entity && valueOf(entity);
      return !entity || entity.attributes.has('intrinsic') ? intrinsicValue(part, scope) : undefined;
    }
    default:
      return undefined;
  }
}

export function fold(operator: string, left: bigint | undefined, right: bigint | undefined): bigint | undefined {
  if (left === undefined || right === undefined) return undefined;
  const value = OPERATIONS.get(operator)?.(left, right);
  return value !== undefined && value > -LARGEST && value < LARGEST ? value : undefined;
}

const OPERATIONS = new Map<string, (left: bigint, right: bigint) => bigint | undefined>([
  ['+', (left, right) => left + right],
  ['-', (left, right) => left - right],
  ['*', (left, right) => left * right],
  ['/', (left, right) => (right === 0n ? undefined : left / right)],
  ['mod', (left, right) => (right === 0n ? undefined : left % right)],
  ['**', (left, right) => (right < 0n || right > 127n ? undefined : left ** right)],
  ['min', (left, right) => (left < right ? left : right)],
  ['max', (left, right) => (left > right ? left : right)],
]);

/** Kinds are counted in bytes, as nearly every compiler does. */
function intrinsicValue({ name, lists: [list] }: Part, scope: Scope): bigint | undefined {
  if (name === 'kind') {
    const type = list[0] && simpleTypeOf(list[0].node, scope);
    const kind = type && kindOf(type);
    return kind === undefined ? undefined : BigInt(kind);
  }
  const operands = list.map(({ node }) => constantOf(node, scope));
  const [first] = operands;
  if (first === undefined) return undefined;
  if (name === 'selected_int_kind')
    return first <= 2n ? 1n : first <= 4n ? 2n : first <= 9n ? 4n : first <= 18n ? 8n : 16n;
  if (name === 'selected_real_kind') return first > 15n ? 16n : first > 6n || (operands[1] ?? 0n) > 37n ? 8n : 4n;
  return operands.length < 2 ? undefined : operands.reduce((left, right) => fold(name, left, right));
}

/** The type of a literal or a plain name. */
export function simpleTypeOf(node: Node, scope: Scope): TypeSpec | undefined {
  if (node.kind !== 'integer' && node.kind !== 'constant') {
    const entity = scope.lookup(plainName(node)?.name ?? '');
    return entity?.attributes.has('parameter') ? typeOf(entity) : undefined;
  }
  const base = node.kind === 'integer' ? 'integer' : node.base;
  if (node.suffix === undefined) {
    return node.kind === 'constant' && base === 'real' && node.text.includes('d') ? { base, kind: 8 } : { base };
  }
  const named = scope.lookup(node.suffix);
  return { base, kind: Number(named ? valueOf(named) : node.suffix) };
}

export function kindOf({ kind = 4, scope }: TypeSpec): number | undefined {
  if (typeof kind !== 'number' && chain > MAX_CHAIN) return undefined;
  chain++;
  try {
    const value = typeof kind === 'number' ? kind : Number(constantOf(kind, scope!));
    return Number.isSafeInteger(value) && value > 0 ? value : undefined;
  } finally {
    chain--;
  }
}

/** The bytes that one value takes. */
export function sizeOf(type: TypeSpec): number | undefined {
  if (type.base === 'derived' || type.base === 'unknown') return undefined;
  if (type.base === 'character') return type.length ? kindOf({ ...type, kind: type.length }) : 1;
  const kind = kindOf(type);
  return kind && (type.base === 'complex' ? 2 * kind : kind);
}

/** The lower bound and extent of each dimension, if all are constant. */
export function constantShapeOf({ dimensions = [], scope }: Entity): { lower: number; extent: number }[] | undefined {
  const shape = dimensions.map(({ lower, upper }) => {
    const first = lower ? Number(constantOf(lower, scope)) : 1;
    return { lower: first, extent: Math.max(0, Number(constantOf(upper, scope)) - first + 1) };
  });
  return shape.every(({ extent }) => Number.isSafeInteger(extent)) ? shape : undefined;
}
