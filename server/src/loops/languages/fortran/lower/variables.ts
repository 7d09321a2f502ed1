import { AGGREGATE, BOOLEAN, POINTER, type Type, type Variable } from '../../../ir';
import {
  type Entity,
  holdsAllocatable,
  isAliasingDummy,
  isAssumedShape,
  isIndirect,
  rankOf,
  typeOf,
} from '../names/entities';
import type { Scope } from '../names/scope';
import { isCommon } from '../names/storage';
import { isModule } from '../syntax/units';
import { irType, WHOLE } from './build';
import type { Context } from './context';

export const storedType = (entity: Entity): Type =>
  isIndirect(entity) ? POINTER : entity.dimensions ? AGGREGATE : irType(typeOf(entity));

/** The variable that holds the entity; for one that overlaps others, that of the whole area. */
export function storageOf(context: Context, entity: Entity): Variable {
  const variable = (entity.variable ??= newVariable(context, entity));
  const { scope, attributes } = entity;
  context.used.add(entity);
  // An internal procedure shares its host's variable. Routines are immutable only once the whole host is lowered.
  const isCaptured = scope.unit !== context.unitScope.unit && !isModule(scope.unit);
  if (!isCaptured || attributes.has('parameter')) return variable;
  context.notes.hosts.add(scope.unit);
  if (variable.storage !== 'static') variable.captured = true;
  return Object.assign(variable, { storage: 'static', unshared: false });
}

function newVariable({ workspace }: Context, entity: Entity): Variable {
  const { attributes, cell, scope, spelling: name } = entity;
  const variable: Variable = {
    id: `${scope.id}.${entity.name}`,
    name,
    type: storedType(entity),
    storage: storageClassOf(entity),
    addressable: entity.doubt !== undefined || (attributes.has('target') && !isAliasingDummy(entity)),
  };
  if (attributes.has('parameter') || (attributes.has('in') && !isAliasingDummy(entity))) variable.constant = true;
  if (attributes.has('threadprivate')) variable.threadPrivate = true;
  if (isSaved(entity) && !isModule(scope.unit) && !cell && !variable.addressable) variable.unshared = true;
  if (holdsAllocatable(entity)) variable.resizable = 'allocatable';
  const clauseObstacle = clauseObstacleOf(entity);
  if (clauseObstacle) variable.clauseObstacle = clauseObstacle;
  if (entity.doubt) variable.id = `?${entity.name}`;
  if (!cell) return variable;
  if (isCommon(cell)) variable.blockPart = workspace.areas.blockPartOf(cell);
  if (workspace.areas.unitOf(cell) === 'alone') return { ...variable, id: `${cell.area}${cell.key}` };
  const sharers = sharersOf(entity);
  // No clause may name an equivalenced variable, so even a local one must not seem free to be made private.
  const storage = isCommon(cell) || sharers.some(isSaved) ? 'static' : 'reference';
  // Each file counts the elements of such an area in its own way.
  const id = isCommon(cell) ? `${workspace.path}:${cell.area}` : cell.area;
  return { ...variable, id, name: namesakeOf(entity)?.spelling ?? cell.area, type: AGGREGATE, storage };
}

function clauseObstacleOf(entity: Entity): string | undefined {
  const { attributes, cell, name, scope } = entity;
  if (cell?.key.startsWith('=')) return 'it is equivalenced';
  if (attributes.has('optional')) return 'it may be absent';
  if (entity.dimensions?.some(({ upper, isColon }) => !upper && !isColon)) return 'it is of assumed size';
  if (attributes.has('allocatable') && !entity.dimensions) return 'it may not be allocated';
  if (typeOf(entity).isPolymorphic) return 'it is polymorphic';
  const isInNamelist = [...scope.entities.values()].some(({ members }) => members?.includes(name));
  return isInNamelist ? 'it is in a namelist' : undefined;
}

const sharersOf = ({ scope, cell }: Entity): Entity[] =>
  [...scope.entities.values()].filter((other) => other.cell?.area === cell!.area);

/** The largest equivalenced variable of the entity's area, after which messages name the area and count its elements. */
export function namesakeOf(entity: Entity): Entity | undefined {
  const equivalenced = sharersOf(entity).filter(({ cell }) => cell!.key.startsWith('='));
  return equivalenced.sort((one, other) => other.cell!.size - one.cell!.size)[0];
}

function storageClassOf(entity: Entity): Variable['storage'] {
  const { attributes, cell, doubt } = entity;
  if (attributes.has('dummy')) return attributes.has('value') || isAliasingDummy(entity) ? 'local' : 'reference';
  const isGlobal = doubt || (cell && isCommon(cell)) || attributes.has('parameter') || attributes.has('threadprivate');
  return isGlobal || isSaved(entity) ? 'static' : 'local';
}

/** The main program runs once, so what it saves is still its own. */
function isSaved({ attributes, scope }: Entity): boolean {
  if (isModule(scope.unit)) return true;
  if (scope.unit.kind === 'program' && !scope.isConstruct) return false;
  return attributes.has('save') || (scope.savesAll && !attributes.has('result'));
}

/** What a call hands over besides the arguments: whether each optional one is there, and each assumed extent. */
export interface HiddenParameter {
  dummy: Entity;
  /** The dimension, or `undefined` for presence. */
  dimension?: number;
}

export function hiddenParametersOf({ dummies }: Scope): HiddenParameter[] {
  return dummies.flatMap((dummy) => {
    if (!dummy) return [];
    const extents = isAssumedShape(dummy) ? dummy.dimensions!.map((_, dimension) => ({ dummy, dimension })) : [];
    return dummy.attributes.has('optional') ? [{ dummy }, ...extents] : extents;
  });
}

export function hiddenVariable({ dummy, dimension }: HiddenParameter): Variable {
  const { spelling } = dummy;
  const size = rankOf(dummy) > 1 ? `size(${spelling}, ${dimension! + 1})` : `size(${spelling})`;
  const [name, type] = dimension === undefined ? [`present(${spelling})`, BOOLEAN] : [size, WHOLE];
  return { id: `#${name}`, name, type, storage: 'local', addressable: false, constant: true, synthetic: true };
}
