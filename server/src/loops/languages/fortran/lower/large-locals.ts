import type { LargeLocal } from '../../../ir';
import { constantShapeOf, sizeOf } from '../names/constants';
import { isDeclaration } from '../names/declarations';
import { type Entity, isProcedure, typeOf } from '../names/entities';
import type { Context } from './context';

/** gfortran keeps larger arrays off the stack, unless it is given `-fopenmp`. */
const MAX_STACK_BYTES = 65_536;
const ELSEWHERE = ['dummy', 'result', 'parameter', 'save', 'allocatable', 'pointer', 'threadprivate'];

export function largeLocalsOf(context: Context): LargeLocal[] {
  const { entities, unit, savesAll } = context.unitScope;
  const isLocal = (entity: Entity): boolean =>
    !savesAll &&
    !entity.cell &&
    !entity.initial &&
    !isProcedure(entity) &&
    !ELSEWHERE.some((each) => entity.attributes.has(each));
  return [...entities.values()].flatMap((entity) => {
    const shape = entity.dimensions && isLocal(entity) ? constantShapeOf(entity) : undefined;
    const bytes = shape?.reduce((size, { extent }) => size * extent, sizeOf(typeOf(entity)) ?? 0) ?? 0;
    if (bytes <= MAX_STACK_BYTES) return [];
    const declared = new RegExp(
      String.raw`(?:^(?:integer|real|doubleprecision|complex|logical|dimension)(?:\*\d+)?|[:,)])${entity.name}(?:[(,]|$)`,
    );
    const statement = unit.body.find((each) => isDeclaration(each) && !each.members && declared.test(each.text));
    const declaredUntil = statement && !statement.line.isIncluded ? context.span(statement.span).end : undefined;
    return { name: entity.spelling, bytes, declaredUntil };
  });
}
