import { AGGREGATE, BOOLEAN, INT, POINTER, UNKNOWN, type Expression, type Type } from '../../../ir';
import type { Node } from '../syntax/tree';
import type { Closure, RecordType } from './scope';

export interface Qualifiers {
  const?: boolean;
  volatile?: boolean;
  /** `_Atomic`, which is `volatile` too. */
  atomic?: boolean;
  restrict?: boolean;
  /** Such an object may share memory with one of any type: it is `may_alias`, or a vector of numbers. */
  mayAlias?: boolean;
  /** The name of the C++ enumeration that this integer type stands for, which operators may be overloaded on. */
  enumeration?: string;
}

export interface Parameter {
  name?: string;
  type: CType;
  fallback?: Node;
  isPack?: boolean;
}

/**
 * Standard classes whose members are known without their headers. A `value` is inert data, such as a time or a `FILE`.
 * A `random` object changes when it is drawn from, as an engine does, and a `distribution` does not.
 */
export type LibraryClass =
  'stream' | 'string-stream' | 'atomic' | 'mutex' | 'guard' | 'random' | 'distribution' | 'value';

/** `indexed` containers have `[]` by position; a `sequence` or `set` can only be walked or searched. */
export type ContainerShape = 'indexed' | 'string' | 'sequence' | 'set' | 'map';

export type CType = Qualifiers &
  (
    | { kind: 'void' | 'bool' | 'auto' }
    /** `spelling`: of a type that C++ tells from the usual one of its size, as `long long` from `long`. */
    | { kind: 'integer'; bits: number; signed: boolean; spelling?: string }
    | { kind: 'real'; name: string; size: number }
    /** `stepwise`: an iterator without random access, as a list's or a map's. */
    | { kind: 'pointer'; target: CType; wrapper?: 'span' | 'smart'; stepwise?: boolean }
    | { kind: 'reference'; target: CType; rvalue?: boolean }
    | { kind: 'array'; element: CType; extent?: Expression }
    | { kind: 'record'; record: RecordType }
    | { kind: 'function'; result: CType; parameters: Parameter[]; variadic: boolean }
    /** `comparesByCode`: putting an element in, or looking for one, runs a comparison or a hash of the program's. */
    | {
        kind: 'container';
        name: string;
        shape: ContainerShape;
        element: CType;
        extent?: Expression;
        comparesByCode?: boolean;
      }
    | { kind: 'library'; name: LibraryClass }
    | { kind: 'closure'; closure: Closure }
    /** `plain`: its operators are the built-in ones. `parameter`: of a template that is read as it is written. */
    | { kind: 'unknown'; name: string; plain: boolean; parameter?: boolean }
  );

export type TypeOf<Kind extends CType['kind']> = Extract<CType, { kind: Kind }>;

export const integerType = (bits: number, signed: boolean): TypeOf<'integer'> => ({ kind: 'integer', bits, signed });
export const pointerTo = (target: CType): CType => ({ kind: 'pointer', target });
export const unknownType = (name: string, plain: boolean): CType => ({ kind: 'unknown', name, plain });

/** A template's parameter, or a type that depends on one. */
export const dependentType = (name: string, plain: boolean): CType => ({
  kind: 'unknown',
  name,
  plain,
  parameter: true,
});
export const isTemplateParameter = (type: CType): boolean => type.kind === 'unknown' && type.parameter === true;

export const VOID: CType = { kind: 'void' };
export const BOOL: CType = { kind: 'bool' };
export const CHAR = integerType(8, true);
export const C_INT = integerType(32, true);
export const LONG = integerType(64, true);
export const SIZE = integerType(64, false);
export const FLOAT: CType = { kind: 'real', name: 'float', size: 4 };
export const DOUBLE: CType = { kind: 'real', name: 'double', size: 8 };
export const LONG_DOUBLE: CType = { kind: 'real', name: 'long double', size: 16 };
export const SOME_NUMBER = unknownType('', true);

export const libraryClass = (name: LibraryClass): CType => ({ kind: 'library', name });
export const STRING: CType = { kind: 'container', name: 'std::string', shape: 'string', element: CHAR };
export const STREAM = libraryClass('stream');
export const INERT = libraryClass('value');

export const complexOf = (part: CType): CType =>
  part.kind === 'real' ? { kind: 'real', name: `complex ${part.name}`, size: 2 * part.size } : SOME_NUMBER;

export function iteratorOf({ shape, element, const: isConst }: TypeOf<'container'>): CType {
  const target = isConst ? { ...element, const: true } : element;
  return shape === 'indexed' || shape === 'string' ? pointerTo(target) : { kind: 'pointer', target, stepwise: true };
}

export const withoutReference = (type: CType): CType => (type.kind === 'reference' ? type.target : type);

export const unqualified = (type: CType): CType =>
  type.const || type.volatile || type.restrict ? { ...type, const: false, volatile: false, restrict: false } : type;

/** The type of a value of this type: arrays and functions become pointers. */
export function decayed(type: CType): CType {
  if (type.kind === 'array') return pointerTo(type.element);
  return type.kind === 'function' ? pointerTo(type) : unqualified(type);
}

export const isArithmetic = (type: CType): boolean =>
  type.kind === 'integer' || type.kind === 'real' || type.kind === 'bool' || (type.kind === 'unknown' && type.plain);

export const holdsAuto = (type: CType): boolean => type.kind === 'auto' || ('target' in type && holdsAuto(type.target));

/** Whether its operators may be overloaded. */
export const isClass = (type: CType): boolean =>
  type.kind === 'unknown' ? !type.plain : /^(?:record|container|library|closure)$/.test(type.kind);

export function irType(type: CType): Type {
  if (type.mayAlias && isArithmetic(type)) return UNKNOWN;
  switch (type.kind) {
    case 'integer':
      // Narrow types are computed in `int` and wrap when stored.
      return type.bits === 32 && type.signed
        ? INT
        : { kind: 'integer', bits: type.bits, signed: type.signed, wraps: !type.signed || type.bits < 32 };
    case 'real':
      return { kind: 'real', name: type.name };
    case 'bool':
      return BOOLEAN;
    case 'pointer':
    case 'reference':
    case 'function':
      return POINTER;
    case 'void':
    case 'auto':
    case 'unknown':
      return UNKNOWN;
    default:
      return AGGREGATE;
  }
}

export const promoted = (type: CType): CType =>
  type.kind === 'bool' || (type.kind === 'integer' && type.bits < 32)
    ? C_INT
    : unqualified(type.enumeration ? { ...type, enumeration: undefined } : type);

/** The usual arithmetic conversions. */
export function commonType(left: CType, right: CType): CType {
  const [a, b] = [promoted(left), promoted(right)];
  if (a.kind === 'real' && b.kind === 'real') return b.size > a.size || b.name.startsWith('complex') ? b : a;
  if (a.kind === 'real' || b.kind === 'real') return a.kind === 'real' ? a : b;
  if (a.kind !== 'integer') return a;
  if (b.kind !== 'integer') return b;
  if (a.bits !== b.bits) return a.bits > b.bits ? a : b;
  return a.signed ? b : a;
}

/** In bytes, where that does not depend on layout. */
export function sizeOf(type: CType): bigint | undefined {
  if (type.kind === 'integer') return BigInt(Math.ceil(type.bits / 8));
  if (type.kind === 'real') return BigInt(type.size);
  if (type.kind === 'bool' || type.kind === 'void') return 1n;
  if (type.kind === 'pointer' && !type.wrapper) return 8n;
  if (type.kind !== 'array' || type.extent?.kind !== 'integer') return undefined;
  const element = sizeOf(type.element);
  return element && element * type.extent.value;
}

/** Equal for equal types, whatever their outermost qualifiers. */
export function typeKey(type: CType): string {
  const inner = (part: CType): string => (part.const ? 'const ' : '') + typeKey(part);
  const extent = (size?: Expression): string =>
    size?.kind === 'integer'
      ? `${size.value}`
      : size?.kind === 'read' && size.place.kind === 'variable'
        ? size.place.variable.id
        : '';
  switch (type.kind) {
    case 'integer':
      return `${type.signed ? 'i' : 'u'}${type.bits}`;
    case 'pointer':
      return `${inner(type.target)}*${type.wrapper ?? ''}`;
    case 'reference':
      return `${inner(type.target)}${type.rvalue ? '&&' : '&'}`;
    case 'array':
      return `${typeKey(type.element)}[${extent(type.extent)}]`;
    case 'container':
      return `${type.name}<${typeKey(type.element)},${extent(type.extent)}>`;
    case 'record':
      return type.record.id;
    case 'closure':
      return type.closure.routine.id;
    case 'function':
      return `(${type.parameters.map((each) => typeKey(each.type)).join()})${type.const ? 'const' : ''}`;
    default:
      return 'name' in type ? type.name : type.kind;
  }
}

/** What is stored inside an object of this type: its elements, or its bases and members. */
export function partsOf(type: CType): CType[] {
  if ('element' in type) return [type.element];
  return type.kind === 'record' ? [...type.record.bases, ...type.record.fields.map((field) => field.type)] : [];
}

/** Whether `test` holds for the type, or for a part of it at any depth. */
export function somePart(
  type: CType,
  test: (part: CType) => boolean,
  parts = partsOf,
  seen = new Set<RecordType>(),
): boolean {
  if (type.kind === 'record' && seen.has(type.record)) return false;
  if (type.kind === 'record') seen.add(type.record);
  return test(type) || parts(type).some((part) => somePart(part, test, parts, seen));
}

/** A `std::pair` or a `std::tuple`. */
export const isTuple = (type: CType): type is TypeOf<'record'> =>
  type.kind === 'record' && /^std::(?:pair|tuple)$/.test(type.record.name);

export const isReferenceWrapper = (type: CType): boolean =>
  type.kind === 'record' && type.record.name === 'reference_wrapper';

export const isSmartPointer = (type: CType): boolean => type.kind === 'pointer' && type.wrapper === 'smart';

/** A class whose declaration is out of view. */
export const isUnseenClass = (type: CType): boolean => type.kind === 'unknown' && !type.plain && type.name !== '{}';

/** Whether a type out of view may be no more than another name for a number. The standard ones that are, are known. */
export const mayBeNumber = (type: CType): boolean =>
  type.kind === 'unknown' &&
  (type.plain || (type.name !== '{}' && type.name !== '' && !/^(?:decltype\()?std::|^decltype\(auto/.test(type.name)));

export const holdsPointer = (type: CType): boolean =>
  somePart(type, ({ kind }) => /^(?:pointer|reference|unknown|library|closure)$/.test(kind));

/** Whether it holds something that is made from an object's address, and not from its value. */
export const holdsView = (type: CType): boolean =>
  somePart(type, (part) => part.kind === 'reference' || (part.kind === 'pointer' && part.wrapper === 'span'));

/** Whether it owns elements that a move hands on while pointers to them stay valid. */
export const holdsMovable = (type: CType): boolean =>
  somePart(type, (part) => part.kind === 'container' && !part.extent);

/** Whether moving from such an object changes it. */
export const isChangedByMove = (type: CType): boolean =>
  !type.const &&
  somePart(
    type,
    (part) =>
      isSmartPointer(part) ||
      isUnseenClass(part) ||
      (part.kind === 'container' && !part.extent) ||
      part.kind === 'library',
  );

export function derivesFrom(derived: CType, base: CType): boolean {
  if (derived.kind !== 'record' || base.kind !== 'record') return false;
  return derived.record === base.record || derived.record.bases.some((each) => derivesFrom(each, base));
}

/** Names the type of something that is not declared. */
export const typeNameFor = (expression: string): string => `decltype(${expression})`;

/** As a message names it. */
export function describeType(type: CType): string {
  if (type.kind === 'record') return `\`${type.record.name}\``;
  const name = 'name' in type ? type.name : '';
  return name ? `\`${name}\``.replace(/^`decltype\((.*)\)`$/, 'the type of `$1`') : 'an unknown type';
}
