import { assign, type Expression, read, type Span, type Subscript, type Variable, variablePlace } from '../../../ir';
import type { Entity } from '../names/entities';
import { WHOLE } from './build';

/** An expression that can be replaced after it is handed out. */
type Slot = Expression & { kind: 'sequence' };

/**
 * The shapes of a routine's own pointers and allocatable arrays. Nothing is assumed of one while the routine is lowered.
 * At the end, what all its ALLOCATEs and `=>`s agree on is filled in.
 */
export class LocalShapes {
  /** Those that may get a lower bound other than 1, and extents that are not kept. */
  private readonly rebased = new Set<Entity>();
  private readonly resized = new Set<Entity>();
  private readonly kept = new Set<Entity>();
  private readonly fillings: (() => void)[] = [];

  /** Anything may become of its shape. */
  lose(entity: Entity): void {
    this.rebased.add(entity);
    this.resized.add(entity);
  }

  /** It takes a new shape. Gives the assignments that keep the extents, if they are given. */
  reshape(entity: Entity, startsAtOne: boolean, extents: (Expression | undefined)[], span: Span): Expression[] {
    if (!startsAtOne) this.rebased.add(entity);
    const isKept =
      isLocal(entity) && extents.length === entity.dimensions?.length && extents.every((extent) => !!extent);
    (isKept ? this.kept : this.resized).add(entity);
    return isKept ? extents.map((extent, at) => assign(variablePlace(extentVariable(entity, at), span), extent)) : [];
  }

  /** `exact` if the array turns out always to count from 1. */
  ifFromOne(entity: Entity, exact: Expression, otherwise: Expression): Expression {
    const isOne = (): boolean => !this.rebased.has(entity) && !entity.attributes.has('target');
    return this.slot(entity, otherwise, () => (isOne() ? exact : undefined));
  }

  extent(entity: Entity, dimension: number, unknown: Expression, span: Span): Expression {
    return this.slot(entity, unknown, () => this.keptExtent(entity, dimension, span));
  }

  /** With its extent known, a subscript of an allocatable can be seen to run into the next column. */
  completeLater(entity: Entity, dimension: number, subscript: Subscript, span: Span): void {
    if (!isLocal(entity)) return;
    this.fillings.push(() => {
      subscript.extent = this.keptExtent(entity, dimension, span);
      subscript.checked = !subscript.extent;
    });
  }

  fillIn(): void {
    for (const fill of this.fillings) fill();
  }

  private keptExtent(entity: Entity, dimension: number, span: Span): Expression | undefined {
    const isKept = this.kept.has(entity) && !this.resized.has(entity);
    return isKept ? read(variablePlace(extentVariable(entity, dimension), span)) : undefined;
  }

  private slot(entity: Entity, unknown: Expression, known: () => Expression | undefined): Expression {
    if (!isLocal(entity)) return unknown;
    const slot: Slot = { kind: 'sequence', expressions: [unknown] };
    this.fillings.push(() => (slot.expressions[0] = known() ?? unknown));
    return slot;
  }
}

/** No other procedure can change its shape unseen. A component has no variable. */
const isLocal = ({ variable, scope }: Entity): boolean =>
  variable?.storage === 'local' && scope.unit.contained.length === 0;

function extentVariable({ variable, spelling }: Entity, dimension: number): Variable {
  const name = `size(${spelling}, ${dimension + 1})`;
  return {
    id: `${variable!.id}#${dimension}`,
    name,
    type: WHOLE,
    storage: 'local',
    addressable: false,
    synthetic: true,
  };
}
