import {
  assign,
  constantOf,
  type Expression,
  read,
  type Span,
  type Subscript,
  type Variable,
  variablePlace,
} from '../../../ir';
import { type Entity, rankOf } from '../names/entities';
import { WHOLE } from './build';

/** An expression that can be replaced after it is handed out. */
type Slot = Expression & { kind: 'sequence' };

/**
 * The shapes of a routine's own pointers and allocatable arrays. Nothing is assumed of one while the routine is lowered.
 * At the end, what all its ALLOCATEs and `=>`s agree on is filled in.
 */
export class LocalShapes {
  /** The lower bounds that each always gets; `null` if they are not constant, or not always the same. */
  private readonly lowers = new Map<Entity, bigint[] | null>();
  /** Those that may get extents that are not kept. */
  private readonly resized = new Set<Entity>();
  private readonly kept = new Set<Entity>();
  private readonly fillings: (() => void)[] = [];

  /** Anything may become of its shape. */
  lose(entity: Entity): void {
    this.lowers.set(entity, null);
    this.resized.add(entity);
  }

  /** It takes a new shape. Gives the assignments that keep the extents, if they are given. */
  reshape(
    entity: Entity,
    lowers: Expression[] | undefined,
    extents: (Expression | undefined)[],
    span: Span,
  ): Expression[] {
    const constants = lowers?.flatMap((lower) => constantOf(lower) ?? []) ?? [];
    const earlier = this.lowers.has(entity) ? this.lowers.get(entity) : constants;
    const agrees = constants.length === rankOf(entity) && earlier?.join() === constants.join();
    this.lowers.set(entity, agrees ? constants : null);
    const isKept =
      isLocal(entity) && extents.length === entity.dimensions?.length && extents.every((extent) => !!extent);
    (isKept ? this.kept : this.resized).add(entity);
    return isKept ? extents.map((extent, at) => assign(variablePlace(extentVariable(entity, at), span), extent)) : [];
  }

  /** `exact` if the array turns out always to have the same lower bounds. Those of a TARGET are shared with pointers. */
  ifLowersKnown(entity: Entity, exact: (lowers: bigint[]) => Expression, otherwise: Expression): Expression {
    return this.slot(entity, otherwise, () => {
      const lowers = entity.attributes.has('target') ? undefined : this.lowers.get(entity);
      return lowers ? exact(lowers) : undefined;
    });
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

/** No other procedure can change its shape unseen, or needs to know it. A component has no variable. */
const isLocal = ({ variable, scope, attributes }: Entity): boolean =>
  variable?.storage === 'local' &&
  !(attributes.has('result') && attributes.has('pointer')) &&
  scope.unit.contained.length === 0;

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
