import type { Cursor } from '../syntax/cursor';
import { afterBrackets } from '../syntax/classify';
import { type Node, parseArguments, parseRange } from '../syntax/expressions';
import type { Dimension, Entity, TypeSpec } from './entities';
import type { Scope } from './scope';

const INTRINSIC_TYPE = /integer|real|doubleprecision|doublecomplex|complex|logical|character|byte/y;
const ATTRIBUTE =
  /(?:co)?dimension|allocatable|pointer|target|save|external|intrinsic|optional|value|volatile|asynchronous|contiguous|protected|public|private|automatic|static|intent|bind|[a-z_]+/y;
const MAX_RANK = 15;

/** In IMPLICIT, the last parentheses hold letters and not a kind. */
export function parseTypeSpec(cursor: Cursor, scope: Scope, isImplicit = false): TypeSpec {
  const derived = cursor.match(/(type|class)\(/y);
  if (derived) {
    const isIntrinsic = /^(?:integer|real|doubleprecision|complex|logical|character)[(*)]/.test(cursor.rest);
    const type = isIntrinsic ? parseTypeSpec(cursor, scope) : derivedType(cursor, scope, derived[1] === 'class');
    cursor.expect(')');
    return type;
  }
  const word = cursor.match(INTRINSIC_TYPE)?.[0] ?? cursor.fail('a type');
  if (word === 'byte') return { base: 'integer', kind: 1 };
  if (word.startsWith('double')) return { base: word === 'doublecomplex' ? 'complex' : 'real', kind: 8 };
  const type: TypeSpec = { base: word as TypeSpec['base'], scope };
  if (cursor.accept('*')) return withSize(type, cursor);
  if (!cursor.sees('(') || (isImplicit && cursor.text[afterBrackets(cursor.text, cursor.at)] !== '(')) return type;
  for (const [at, { keyword, node }] of parseArguments(cursor).entries()) {
    if (word === 'character' && (keyword ? keyword === 'len' : at === 0)) type.length = node;
    else type.kind = node;
  }
  return type;
}

function derivedType(cursor: Cursor, scope: Scope, isPolymorphic: boolean): TypeSpec {
  const name = cursor.accept('*') ? '*' : cursor.name().name;
  if (cursor.sees('(')) cursor.brackets();
  return { base: 'derived', name, isPolymorphic, scope };
}

/** After the `*` of `REAL*8` or `NAME*(N)`. */
export function withSize(type: TypeSpec, cursor: Cursor): TypeSpec {
  const size: Node | undefined = cursor.sees('(')
    ? parseArguments(cursor)[0]?.node
    : { kind: 'integer', value: BigInt(cursor.match(/\d+/y)?.[0] ?? cursor.fail('a size')) };
  if (type.base === 'character') return { ...type, length: size };
  const bytes = size?.kind === 'integer' ? Number(size.value) : NaN;
  return { ...type, kind: type.base === 'complex' ? bytes / 2 : bytes };
}

export function parseDimensions(cursor: Cursor): Dimension[] {
  // Assumed rank: only ever passed on or asked about.
  if (cursor.accept('(..)')) return [{ isColon: false }];
  const dimensions = cursor.parenthesised((): Dimension => {
    const node = parseRange(cursor);
    const [lower, upper] = node.kind === 'range' ? [node.first, node.last] : [undefined, node];
    return { lower, upper: upper?.kind === 'star' ? undefined : upper, isColon: !upper };
  });
  return dimensions.length > 0 && dimensions.length <= MAX_RANK
    ? dimensions
    : cursor.fail(`1 to ${MAX_RANK} dimensions`);
}

export type Attributes = Pick<Entity, 'dimensions'> & { words: string[] };

export function parseAttribute(cursor: Cursor, attributes: Attributes): void {
  const word = cursor.match(ATTRIBUTE)?.[0] ?? cursor.fail('an attribute');
  if (word === 'dimension' && cursor.sees('(')) attributes.dimensions = parseDimensions(cursor);
  else if (word === 'intent') attributes.words.push(cursor.brackets());
  else {
    attributes.words.push(word === 'static' ? 'save' : word);
    if (cursor.sees('(') || cursor.sees('[')) cursor.brackets();
  }
}

/** The `, a, b ::` after a type. */
export function parseAttributes(cursor: Cursor): Attributes {
  const attributes: Attributes = { words: [] };
  if (!cursor.rest.includes('::')) cursor.accept(',');
  while (cursor.accept(',')) parseAttribute(cursor, attributes);
  cursor.accept('::');
  return attributes;
}
