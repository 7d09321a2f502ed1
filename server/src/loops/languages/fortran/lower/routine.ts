import {
  assign,
  evaluate,
  integer,
  type Routine,
  type Statement,
  unfollowed,
  UNKNOWN,
  type Variable,
  variablePlace,
} from '../../../ir';
import { constantOf } from '../names/constants';
import { isDeclaration, namedInDeclarations } from '../names/declarations';
import { type Entity, componentsOf, typeOf } from '../names/entities';
import type { Workspace } from '../names/workspace';
import type { Unit } from '../syntax/units';
import { defineStatementFunction } from './assignments';
import { lowerBlock } from './blocks';
import { Context, type Notes } from './context';
import { variableData } from './data';
import { Flow } from './flow';
import { largeLocalsOf } from './large-locals';
import { linkageOf } from './linkage';
import { exposePointers } from './pointers';
import { hiddenParametersOf, hiddenVariable, storageOf } from './variables';

const WRITTEN_INTRINSICS = ['int', 'kind', 'max', 'min', 'mod'];

export const originOf = ({ first }: Unit): number => first.line.start;

/** Lowers a procedure or main program, without its internal procedures. */
export function lowerRoutine(workspace: Workspace, unit: Unit, notes: Notes): Routine {
  const scope = workspace.scopeOf(unit);
  const context = new Context(workspace, scope, originOf(unit), notes);
  const flow = new Flow(context, unit.body);
  for (const problem of scope.problems) notes.problems.push(problem);
  const start = context.collect(() => {
    resetOutputs(context);
    skipSpecification(flow);
  });
  const body = lowerBlock(flow);
  context.shapes.fillIn();
  if (context.exposesPointers) exposePointers(context);
  for (const name of namedInDeclarations(scope)) notes.unfollowed.add(name);
  const end: Statement[] =
    unit.last.label && !unit.body.includes(unit.last) ? [{ kind: 'label', label: unit.last.label }] : [];
  const alternateReturn = (at: number): Variable => ({
    id: `#return${at}`,
    name: '*',
    type: UNKNOWN,
    storage: 'local',
    synthetic: true,
  });
  const dummies = scope.dummies.map((dummy, at) => (dummy ? storageOf(context, dummy) : alternateReturn(at)));
  return {
    id: unit.id,
    name: unit.spelling,
    isMain: unit.kind === 'program',
    parameters: [...dummies, ...hiddenParametersOf(scope).map(hiddenVariable)],
    result: scope.result && storageOf(context, scope.result),
    linkage: linkageOf(scope),
    largeLocals: largeLocalsOf(context),
    hiddenIntrinsics: WRITTEN_INTRINSICS.filter((name) => scope.lookup(name)?.attributes.has('intrinsic') === false),
    hasIntegerKinds: [...context.used, ...namedInHeaders(context, unit)].some(statesIntegerKind),
    body: [...initialValues(context), ...context.prologue, ...start, ...flow.entries, ...body, ...end],
    length: (unit.contained[0] ? originOf(unit.contained[0]) : unit.last.span.end) - originOf(unit),
  };
}

/** Named constants are among these, though they are folded and so never `used`. */
function namedInHeaders(context: Context, { body }: Unit): Entity[] {
  const headers = body.filter(({ kind }) => kind === 'do');
  return headers.flatMap(({ text }) => text.match(/\b[a-z]\w*/g) ?? []).flatMap((name) => context.lookup(name) ?? []);
}

function statesIntegerKind(entity: Entity): boolean {
  const type = typeOf(entity);
  return [type, ...componentsOf(type).map(typeOf)].some(({ base, kind }) => base === 'integer' && kind !== undefined);
}

/** On entry, an INTENT(OUT) dummy is deallocated, and one of a derived type is initialised again. */
function resetOutputs(context: Context): void {
  const { dummies, unit } = context.unitScope;
  const span = context.span(unit.first.span);
  for (const dummy of dummies) {
    if (!dummy?.attributes.has('out') || dummy.attributes.has('pointer') || dummy.cell) continue;
    const isAllocatable = dummy.attributes.has('allocatable');
    if (!isAllocatable && typeOf(dummy).base !== 'derived') continue;
    const place = isAllocatable
      ? variablePlace(storageOf(context, dummy), span)
      : variableData(context, dummy, span).place;
    context.emit(assign(place, unfollowed(place.type, span)), span);
  }
}

/** Statement functions look like assignments, but stand before the first executable statement. */
function skipSpecification(flow: Flow): void {
  const { context } = flow;
  for (let next; (next = flow.next); flow.at++) {
    const statement = next;
    if (isDeclaration(statement) || statement.text.startsWith('threadprivate(')) continue;
    if (statement.kind !== 'assignment' || statement.label) return;
    if (context.attempt(statement, () => defineStatementFunction(context, statement)) === false) return;
  }
}

/** The main program runs once, so its integers do start as they are initialised. */
function initialValues(context: Context): Statement[] {
  const { unit, entities } = context.unitScope;
  const span = context.span(unit.first.span);
  const initialise = (entity: Entity): Statement[] => {
    const value = constantOf(entity.initial, entity.scope);
    const isPlain = !entity.dimensions && !entity.cell && !entity.attributes.has('parameter');
    if (value === undefined || !isPlain || !/integer|logical/.test(typeOf(entity).base)) return [];
    return [evaluate(assign(variablePlace(storageOf(context, entity), span), integer(value)), span)];
  };
  return unit.kind === 'program' ? [...entities.values()].flatMap(initialise) : [];
}
