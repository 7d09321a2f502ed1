import { integer, read, variablePlace } from '../../../ir';
import { Scope, type Entity, type Resolved } from '../model/scope';
import {
  BOOL,
  C_INT,
  CHAR,
  complexOf,
  type ContainerShape,
  type CType,
  decayed,
  DOUBLE,
  FLOAT,
  INERT,
  integerType,
  isTuple,
  isUnseenClass,
  iteratorOf,
  libraryClass,
  LONG,
  LONG_DOUBLE,
  pointerTo,
  SIZE,
  somePart,
  STREAM,
  STRING,
  typeKey,
  unknownType,
  unqualified,
  VOID,
  withoutReference,
} from '../model/types';
import { POINTER_TO, TYPE_OF } from '../syntax/clean';
import { words } from '../syntax/dialect';
import { addField, newRecord } from './records';
import type { Node } from '../syntax/tree';

const table = (rows: [string, CType][]): Map<string, CType> =>
  new Map(rows.flatMap(([names, type]) => [...words(names)].map((name): [string, CType] => [name, type])));

const C_TYPES = table([
  ['void', VOID],
  ['__auto_type', { kind: 'auto' }],
  ['bool', BOOL],
  ['char', CHAR],
  ['int wchar_t pid_t', C_INT],
  ['short', integerType(16, true)],
  ['long ptrdiff_t ssize_t intptr_t intmax_t off_t time_t clock_t', LONG],
  ['size_t uintptr_t uintmax_t ulong u_long', SIZE],
  ['uint u_int char32_t', integerType(32, false)],
  ['ushort u_short char16_t', integerType(16, false)],
  ['u_char char8_t', integerType(8, false)],
  ['__int128 __int128_t', integerType(128, true)],
  ['__uint128_t', integerType(128, false)],
  ['float float_t', FLOAT],
  ['double double_t', DOUBLE],
  ['__float128', LONG_DOUBLE],
  ['__complex_float_t', complexOf(FLOAT)],
  ['__complex_double_t', complexOf(DOUBLE)],
  ['__complex_long_t', complexOf(LONG_DOUBLE)],
  [
    'atomic_bool atomic_char atomic_int atomic_uint atomic_long atomic_ulong atomic_llong atomic_ullong atomic_size_t',
    { ...LONG, volatile: true, atomic: true },
  ],
  ['FILE va_list __builtin_va_list omp_lock_t omp_nest_lock_t pthread_t pthread_mutex_t timeval timespec dim3', INERT],
  ['MPI_Comm MPI_Datatype MPI_Op MPI_Group MPI_Info MPI_Request MPI_Status MPI_File MPI_Win', INERT],
  ['MPI_Aint MPI_Offset MPI_Count', LONG],
]);

const STANDARD_TYPES = table([
  ['string', STRING],
  ['string_view', { kind: 'pointer', target: { ...CHAR, const: true }, wrapper: 'span' }],
  ['ostream istream iostream ofstream ifstream fstream', STREAM],
  ['stringstream ostringstream istringstream', libraryClass('string-stream')],
  ['atomic atomic_flag', libraryClass('atomic')],
  ['mutex recursive_mutex timed_mutex recursive_timed_mutex shared_mutex shared_timed_mutex', libraryClass('mutex')],
  ['lock_guard unique_lock scoped_lock', libraryClass('guard')],
  ['duration time_point seconds milliseconds microseconds nanoseconds random_device', INERT],
  // A normal distribution draws two values at once and keeps one, and a Poisson distribution may hold one such.
  [
    'mt19937 mt19937_64 minstd_rand default_random_engine normal_distribution poisson_distribution',
    libraryClass('random'),
  ],
  [
    'uniform_int_distribution uniform_real_distribution bernoulli_distribution exponential_distribution',
    libraryClass('distribution'),
  ],
]);

const CONTAINERS = new Map<string, ContainerShape>(
  Object.entries({
    indexed: 'vector array valarray deque',
    sequence: 'list forward_list queue stack priority_queue initializer_list',
    set: 'set multiset unordered_set unordered_multiset',
    map: 'map multimap unordered_map unordered_multimap',
  }).flatMap(([shape, names]) =>
    [...words(names)].map((name): [string, ContainerShape] => [name, shape as ContainerShape]),
  ),
);

const typeIn = (entity: Entity | undefined): CType => (entity?.kind === 'type' ? entity.type : unknownType('', false));

/** A type of the C or C++ library, whose headers are never read. */
export function libraryType(
  { name, standard, arguments: list }: Resolved,
  readArguments: () => Entity[],
): CType | undefined {
  const [, unsigned, kind, bits] = /^(u?)int(_least|_fast)?(8|16|32|64)_t$/.exec(name) ?? [];
  if (bits) return integerType(kind === '_fast' && bits !== '8' ? 64 : Number(bits), !unsigned);
  const [, vectorOf, length] = /^(float|double|int)([234])$/.exec(name) ?? [];
  if (length)
    return recordOf(
      name,
      [...'xyzw'.slice(0, Number(length))].map((axis) => [axis, C_TYPES.get(vectorOf)!]),
    );
  if (name === TYPE_OF) return typeIn(readArguments()[0]);
  if (name === POINTER_TO) return pointerTo(typeIn(readArguments()[0]));
  if (standard && /^atomic_(?:bool|[su]?(?:char|short|int|l?long)|\w+_t)$/.test(name)) return libraryClass('atomic');
  if (/^(?:__m(?:64|128|256|512)[di]?|(?:u?int|float)\d+x\d+_t)$/.test(name))
    return { ...unknownType(name, true), mayAlias: true };
  const simple = C_TYPES.get(name) ?? (standard ? STANDARD_TYPES.get(name) : undefined);
  if (simple || !standard || !list) return simple;

  const given = readArguments();
  if (name === 'tuple') return given.length > 1 ? tupleOf(given.map(typeIn)) : undefined;
  const [first, second, third] = given;
  const element = typeIn(first);
  const shape = CONTAINERS.get(name);
  const isOrdered = shape === 'map' || shape === 'set' || name === 'priority_queue';
  const comparison = shape === 'set' ? second : third;
  const isOwnComparison = comparison && !/^std::(?:less|greater)$/.test(typeKey(typeIn(comparison)));
  const isOwnKey = somePart(element, (part) => (part.kind === 'record' && !isTuple(part)) || isUnseenClass(part));
  const ordering = isOrdered && (isOwnComparison || isOwnKey) ? { comparesByCode: true } : undefined;
  if (shape === 'map')
    return { kind: 'container', name: `std::${name}`, shape, element: pairOf(element, typeIn(second)), ...ordering };
  if (name === 'array') {
    const extent =
      second?.kind === 'variable'
        ? read(variablePlace(second.variable, { start: 0, end: 0 }))
        : second?.kind === 'constant'
          ? integer(second.value)
          : undefined;
    return { kind: 'container', name: 'std::array', shape: 'indexed', element, extent };
  }
  if (shape) return { kind: 'container', name: `std::${name}`, shape, element, ...ordering };
  if (name === 'pair') return pairOf(element, typeIn(second));
  if (name === 'complex') return complexOf(element);
  if (name === 'span') return { kind: 'pointer', target: element, wrapper: 'span' };
  if (/^make_(?:un)?signed_t$/.test(name) && element.kind === 'integer')
    return integerType(element.bits, name === 'make_signed_t');
  if (/^(?:remove_(?:reference|cvref|cv|const)|decay)_t$/.test(name)) {
    const object = /ref|decay/.test(name) ? withoutReference(element) : element;
    return name === 'decay_t' ? decayed(object) : name === 'remove_reference_t' ? object : unqualified(object);
  }
  // A second argument is a deleter, which is the program's code.
  if ((name !== 'unique_ptr' && name !== 'shared_ptr') || second) return undefined;
  return { kind: 'pointer', target: element.kind === 'array' ? element.element : element, wrapper: 'smart' };
}

function recordOf(name: string, fields: [string, CType][]): CType {
  const record = newRecord(new Scope(undefined), name, `${name}<${fields.map(([, type]) => typeKey(type)).join()}>`);
  for (const [field, type] of fields) addField(record, field, type, false);
  record.complete = true;
  return { kind: 'record', record };
}

export const pairOf = (first: CType, second: CType): CType =>
  recordOf('std::pair', [
    ['first', first],
    ['second', second],
  ]);

export const tupleOf = (parts: CType[]): CType =>
  recordOf(
    'std::tuple',
    parts.map((part, at) => [`${at}`, part]),
  );

/** As `std::vector<T>::size_type`. */
export function libraryMemberType(owner: CType, name: string): CType | undefined {
  const element = owner.kind === 'container' ? owner.element : owner.kind === 'pointer' ? owner.target : undefined;
  if (!element) return undefined;
  if (name === 'size_type') return SIZE;
  if (name === 'difference_type') return LONG;
  if (name === 'value_type') return element;
  if (name === 'reference' || name === 'const_reference')
    return element.kind === 'bool'
      ? undefined
      : { kind: 'reference', target: { ...element, const: element.const || name !== 'reference' } };
  if (owner.kind === 'container' && /^(?:const_)?iterator$/.test(name)) return iteratorOf(owner);
  return /^(?:const_)?(?:iterator|pointer)$/.test(name) ? pointerTo(element) : undefined;
}

/** Its name keeps the template's arguments, which say what the elements are. */
export function viewType(node: Node): CType | undefined {
  const spell = ({ text, children }: Node): string => (children.length > 0 ? children.map(spell).join('') : text);
  const name = node.type === 'qualified_identifier' && node.text === 'Kokkos' ? spell(node) : '';
  return name.startsWith('Kokkos::View<') && name.endsWith('>') ? unknownType(name, false) : undefined;
}
