import { Unreadable } from '../limits';
import type { SourceStatement } from '../source/statement';
import { findOutside, type Kind } from '../syntax/classify';
import { Cursor, type Name } from '../syntax/cursor';
import { type Node, operatorNamed, parseDesignator, parseExpression } from '../syntax/expressions';
import type { Unit } from '../syntax/units';
import { hasInitialTarget, type DerivedType, type Entity, INTEGER, type TypeSpec } from './entities';
import type { Scope, Use } from './scope';
import {
  type Attributes,
  parseAttribute,
  parseAttributes,
  parseDimensions,
  parseTypeSpec,
  withSize,
} from './type-specs';

type Declarer = (cursor: Cursor, scope: Scope) => void;

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz$_'];

const DECLARERS: Partial<Record<Kind, Declarer>> = {
  type: declareTyped,
  attribute: declareAttribute,
  procedure: declareProcedures,
  implicit: declareImplicit,
  parameter: declareParameters,
  common: declareCommon,
  data: declareData,
  namelist: declareNamelist,
  use: declareUse,
  interface: declareInterface,
  definition: defineType,
  enum: declareEnumerators,
  import: () => {},
  format: () => {},
  include: ({ statement: { strings, span } }, scope) =>
    scope.uses.push({ module: strings[0], isInclude: true, isOnly: false, renames: new Map(), span }),
  equivalence: (cursor, scope) =>
    cursor.list(() => scope.equivalences.push(cursor.parenthesised(() => parseDesignator(cursor)))),
};

export const isDeclaration = ({ kind, members }: SourceStatement): boolean =>
  kind in DECLARERS && (kind !== 'definition' || members !== undefined);

export function declareUnit(scope: Scope, unit: Unit): void {
  for (const procedure of unit.contained) if (procedure.kind !== 'procedure') scope.declare(procedure).unit = procedure;
  if (unit.kind === 'subroutine' || unit.kind === 'function') {
    attempt(unit.header!, scope, () => declareHeader(scope, unit));
  }
  declareAll(scope, unit.body, 0);
}

/** Declares from `start` to the end of the BLOCK or unit. A misplaced declaration counts too, as in a half-typed file. */
export function declareAll(scope: Scope, statements: SourceStatement[], start: number): void {
  const threadPrivate: string[] = [];
  for (let at = start, depth = 0; at < statements.length; at++) {
    const statement = statements[at];
    const { kind, text } = statement;
    if (kind === 'block') depth++;
    else if (kind === 'endblock' && (depth > 0 || scope.isConstruct) && --depth < 0) break;
    if (depth > 0) continue;
    if (kind === 'directive') threadPrivate.push(...(/^threadprivate\((.*)\)$/.exec(text)?.[1].split(',') ?? []));
    else if (kind === 'entry') attempt(statement, scope, () => declareEntry(new Cursor(statement), scope));
    else if (isDeclaration(statement)) attempt(statement, scope, () => DECLARERS[kind]!(new Cursor(statement), scope));
  }
  for (const name of threadPrivate) {
    const entities = scope.commons.get(name.slice(1, -1)) ?? [scope.declare({ name, spelling: name })];
    for (const { attributes } of entities) attributes.add('threadprivate');
  }
}

/** The procedures and variables that declarations hand to other code, or give a first value: no statement shows that. */
export function namedInDeclarations({ unit, entities, uses }: Scope): string[] {
  const statements = unit.body.filter(isDeclaration).flatMap((statement) => statement.members ?? statement);
  const aims = statements.flatMap(({ text }) => text.match(/(?<==>|^final(?:::)?)[\w$,]+/g) ?? []);
  const declared = [...entities.values()].flatMap(({ name, attributes, specifics = [], definition, doubt }) => [
    ...(doubt || mayStartSet(entities.get(name)!) || attributes.has('bind') ? [name] : []),
    ...specifics,
    ...[...(definition?.bindings.values() ?? [])].map(({ procedure }) => procedure),
  ]);
  const renamed = uses.flatMap(({ renames }) => [...renames].flatMap(([local, name]) => (local === name ? [] : name)));
  const own = unit.header?.text.includes('bind(') ? [unit.name] : [];
  return [...aims.flatMap((list) => list.split(',')), ...declared, ...renamed, ...own];
}

const mayStartSet = (entity: Entity): boolean =>
  entity.attributes.has('pointer') && entity.initial ? hasInitialTarget(entity) : entity.attributes.has('save');

/** A declaration that cannot be read casts doubt on every name in it. */
function attempt(statement: SourceStatement, scope: Scope, declare: () => void): void {
  try {
    declare();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    scope.problems.push({ kind: error.kind, message: `This statement ${error.message}.`, span: statement.span });
    for (const name of statement.tail.match(/[a-z][\w$]*/g) ?? []) {
      scope.declare({ name, spelling: name }).doubt = 'is in a declaration that could not be read';
    }
  }
}

function declareDummies(cursor: Cursor, scope: Scope): (Entity | undefined)[] {
  if (!cursor.sees('(')) return [];
  return cursor.parenthesised(() => {
    const dummy = cursor.accept('*') ? undefined : scope.declare(cursor.name());
    dummy?.attributes.add('dummy');
    return dummy;
  });
}

function declareHeader(scope: Scope, unit: Unit): void {
  const cursor = new Cursor(unit.header!, unit.nameEnd);
  let type = unit.typeAt === undefined ? undefined : parseTypeSpec(new Cursor(unit.header!, unit.typeAt), scope);
  if (type && cursor.accept('*')) type = withSize(type, cursor);
  scope.dummies = declareDummies(cursor, scope);
  let result: Name = unit;
  for (let suffix; (suffix = cursor.match(/,?(result|bind)(?=\()/y));) {
    if (suffix[1] === 'bind') cursor.brackets();
    else [result = unit] = cursor.parenthesised(() => cursor.name());
  }
  cursor.expectEnd();
  if (unit.kind !== 'function') return;
  scope.result = Object.assign(scope.declare(result), { type });
  scope.result.attributes.add('result');
}

function declareEntry(cursor: Cursor, scope: Scope): void {
  const name = cursor.name();
  if (scope.result) scope.declare(name).attributes.add('result');
  declareDummies(cursor, scope);
}

function declareEntity(cursor: Cursor, scope: Scope, { words, dimensions }: Attributes, type?: TypeSpec): Entity {
  const entity = scope.declare(cursor.name());
  if (type && cursor.accept('*')) type = withSize(type, cursor);
  entity.dimensions = cursor.sees('(') ? parseDimensions(cursor) : (dimensions ?? entity.dimensions);
  if (cursor.sees('[')) cursor.brackets();
  entity.type = type && cursor.accept('*') ? withSize(type, cursor) : (type ?? entity.type);
  for (const word of words) {
    if (word === 'public' || word === 'private') scope.access.set(entity.name, word);
    else entity.attributes.add(word);
  }
  if (!type || (!cursor.sees('=') && !cursor.sees('/'))) return entity;
  entity.attributes.add('save');
  if (cursor.accept('/')) cursor.at = findOutside('/', cursor.text, cursor.at) + 1;
  else if (cursor.match(/=>?/y)) entity.initial = parseExpression(cursor);
  return entity;
}

function declareTyped(cursor: Cursor, scope: Scope): void {
  cursor.at = cursor.statement.start;
  const type = parseTypeSpec(cursor, scope);
  const attributes = parseAttributes(cursor);
  cursor.list(() => declareEntity(cursor, scope, attributes, type));
  cursor.expectEnd();
}

function declareAttribute(cursor: Cursor, scope: Scope): void {
  const word = cursor.text.slice(cursor.statement.start, cursor.at);
  // These may speak of another scope's variable, and change nothing that we ask.
  if (word === 'volatile' || word === 'asynchronous') return;
  if (word === 'pointer' && cursor.sees('(')) return void cursor.list(() => declareCrayPointer(cursor, scope));
  const attributes: Attributes = { words: [] };
  cursor.at = cursor.statement.start;
  parseAttribute(cursor, attributes);
  cursor.accept('::');
  const isAccess = word === 'public' || word === 'private';
  if (cursor.isAtEnd && isAccess) scope.access.set('', word);
  else if (cursor.isAtEnd && word === 'save') scope.savesAll = true;
  else if (isAccess) cursor.list(() => scope.access.set(genericName(cursor).name, word));
  else cursor.list(() => cursor.match(/\/[\w$]*\//y) ?? declareEntity(cursor, scope, attributes));
  cursor.expectEnd();
}

function declareCrayPointer(cursor: Cursor, scope: Scope): void {
  const [pointer, pointee] = cursor.parenthesised(() => declareEntity(cursor, scope, { words: [] }));
  if (!pointee) cursor.fail('a pointee');
  pointer.type = INTEGER;
  pointee.doubt = 'is reached through a Cray pointer, and so may lie anywhere';
}

function declareProcedures(cursor: Cursor, scope: Scope): void {
  const interfaceName = cursor.sees('(') ? cursor.brackets() : undefined;
  const { words } = parseAttributes(cursor);
  cursor.list(() => {
    Object.assign(declareEntity(cursor, scope, { words: [...words, 'external'] }), { interfaceName });
    if (cursor.accept('=>')) parseExpression(cursor);
  });
  cursor.expectEnd();
}

function declareImplicit(cursor: Cursor, scope: Scope): void {
  if (cursor.accept('none')) {
    if (cursor.rest !== '(external)') for (const letter of LETTERS) scope.implicitTypes.set(letter, null);
    return;
  }
  cursor.list(() => {
    const type = cursor.accept('undefined') ? null : parseTypeSpec(cursor, scope, true);
    cursor.parenthesised(() => {
      const [, first, last = first] = cursor.match(/([a-z$_])(?:-([a-z$_]))?/y) ?? cursor.fail('a letter');
      for (const letter of LETTERS) if (letter >= first && letter <= last) scope.implicitTypes.set(letter, type);
    });
  });
  cursor.expectEnd();
}

function declareParameters(cursor: Cursor, scope: Scope): void {
  cursor.parenthesised(() => {
    const entity = scope.declare(cursor.name());
    cursor.expect('=');
    entity.initial = parseExpression(cursor);
    entity.attributes.add('parameter');
  });
  cursor.expectEnd();
}

function declareEnumerators({ statement }: Cursor, scope: Scope): void {
  let next: Node | undefined = { kind: 'integer', value: 0n };
  for (const member of statement.members!) {
    const cursor = new Cursor(member, 0);
    cursor.match(/enumerator(?:::)?/y);
    cursor.list(() => {
      const entity = declareEntity(cursor, scope, { words: ['parameter'] }, INTEGER);
      const value: Node | undefined = (entity.initial ??= next);
      next = value?.kind === 'integer' ? { kind: 'integer', value: value.value + 1n } : undefined;
    });
  }
}

/** Calls `item` for each entry of `/a/ x, y /b/ z`, with the name of its group. */
function eachInGroups(cursor: Cursor, item: (group: string) => void): void {
  let group = '';
  do {
    group = cursor.match(/\/([\w$]*)\//y)?.[1] ?? group;
    item(group);
  } while (cursor.accept(',') || cursor.sees('/'));
  cursor.expectEnd();
}

function declareCommon(cursor: Cursor, scope: Scope): void {
  eachInGroups(cursor, (block) => {
    if (!scope.commons.has(block)) scope.commons.set(block, []);
    scope.commons.get(block)!.push(declareEntity(cursor, scope, { words: [] }));
  });
}

function declareNamelist(cursor: Cursor, scope: Scope): void {
  eachInGroups(cursor, (name) => (scope.declare({ name, spelling: name }).members ??= []).push(cursor.name().name));
}

/** What DATA initialises is saved. The names inside its subscripts and implied loops' controls are not. */
function declareData(cursor: Cursor, scope: Scope): void {
  const save = (node: Node): void => {
    if (node.kind === 'designator') scope.declare(node.parts[0]).attributes.add('save');
    else if (node.kind === 'implied-do') node.items.forEach(save);
  };
  while (!cursor.isAtEnd) {
    // The loosest level that stops before the `/`.
    cursor.list(() => save(parseExpression(cursor, 0, Infinity)));
    cursor.expect('/');
    cursor.at = findOutside('/', cursor.text, cursor.at);
    cursor.expect('/');
    cursor.accept(',');
  }
}

/** A name, or the like of `operator(+)`. */
function genericName(cursor: Cursor): Name {
  const written = cursor.name();
  if (!cursor.sees('(')) return written;
  const name = `${written.name}(${operatorNamed(cursor.brackets())})`;
  return { name, spelling: name };
}

function declareUse(cursor: Cursor, scope: Scope): void {
  cursor.match(/(?:,(?:non_)?intrinsic)?::/y);
  const module = cursor.name().name;
  const isOnly = cursor.accept(',only:');
  const use: Use = { module, isInclude: false, isOnly, renames: new Map(), span: cursor.statement.span };
  scope.uses.push(use);
  if (cursor.isAtEnd) return;
  if (!isOnly) cursor.expect(',');
  cursor.list(() => {
    const local = genericName(cursor).name;
    use.renames.set(local, cursor.accept('=>') ? genericName(cursor).name : local);
  });
  cursor.expectEnd();
}

const namesAfter = (cursor: Cursor): string[] => cursor.list(() => cursor.name().name);

function declareInterface(cursor: Cursor, scope: Scope): void {
  const { procedures = [], members = [] } = cursor.statement;
  for (const unit of procedures) scope.declare(unit).unit ??= unit;
  if (cursor.isAtEnd) return;
  const specifics = (scope.declare(genericName(cursor)).specifics ??= []);
  for (const { name } of procedures) specifics.push(name);
  for (const member of members) {
    const list = new Cursor(member, 0);
    list.match(/(?:module)?procedure(?:::)?/y);
    for (const name of namesAfter(list)) specifics.push(name);
  }
}

function defineType(cursor: Cursor, scope: Scope): void {
  const parent = /extends\(([\w$]+)\)/.exec(cursor.text)?.[1];
  const { words } = parseAttributes(cursor);
  const entity = scope.declare(cursor.name());
  for (const word of words) if (word === 'public' || word === 'private') scope.access.set(entity.name, word);
  // Components are declared in a scope of their own, so that they hide nothing.
  const inner = scope.construct(-1);
  const definition: DerivedType = {
    parent,
    components: inner.entities,
    bindings: new Map(),
    generics: new Map(),
    hasFinal: false,
  };
  entity.definition = definition;
  const members = cursor.statement.members!;
  const contains = members.findIndex(({ kind }) => kind === 'contains');
  declareAll(inner, contains < 0 ? members : members.slice(0, contains), 0);
  for (const component of inner.entities.values()) {
    Object.assign(component, { scope, type: component.type && { ...component.type, scope } });
  }
  for (const problem of inner.problems) scope.problems.push(problem);
  for (const member of contains < 0 ? [] : members.slice(contains + 1)) bind(new Cursor(member, 0), definition);
}

function bind(cursor: Cursor, definition: DerivedType): void {
  const { text } = cursor;
  const word = cursor.match(/procedure|generic|final/y)?.[0];
  definition.hasFinal ||= word === 'final';
  if (!word || word === 'final') return;
  const interfaceName = cursor.sees('(') ? cursor.brackets() : undefined;
  const pass = /,nopass\b/.test(text) ? undefined : (/,pass\(([\w$]+)\)/.exec(text)?.[1] ?? '');
  const isFixed = parseAttributes(cursor).words.includes('non_overridable');
  if (word === 'generic') {
    const { name } = genericName(cursor);
    cursor.expect('=>');
    return void definition.generics.set(name, [...(definition.generics.get(name) ?? []), ...namesAfter(cursor)]);
  }
  cursor.list(() => {
    const { name } = cursor.name();
    const procedure = cursor.accept('=>') ? cursor.name().name : (interfaceName ?? name);
    definition.bindings.set(name, { procedure, pass, isFixed });
  });
}
