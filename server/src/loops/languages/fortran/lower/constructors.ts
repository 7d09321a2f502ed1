// Structure constructors, as in `field(v, 3)`.
import { assign, NOWHERE, read, type Span, unfollowed } from '../../../ir';
import { type Entity, holdsPointers, componentsOf, type TypeSpec } from '../names/entities';
import { handOver } from './arguments';
import { irType } from './build';
import type { Context, Value } from './context';
import { componentOf, variableData } from './data';
import { scalar } from './expressions';
import { returnedPointer, targetIn } from './pointers';
import type { Actual } from './procedures';

/** A pointer component is followed if its target is a variable. Other targets escape. */
export function construct(context: Context, actuals: Actual[], type: TypeSpec, span: Span): Value {
  const components = componentsOf(type);
  const followed = new Map<Actual, Entity>();
  for (const [at, actual] of actuals.entries()) {
    const component = actual.keyword ? components.find(({ name }) => name === actual.keyword) : components[at];
    if (component?.attributes.has('pointer') && !component.doubt && actual.data) followed.set(actual, component);
  }
  const others = actuals.filter((actual) => !followed.has(actual));
  const targets = others.flatMap((actual) => (actual.data || returnedPointer(actual) ? [handOver(actual)] : []));
  const values = others.map(({ expression }) => expression);
  const value = unfollowed(irType(type), NOWHERE, holdsPointers(type) ? [...values, ...targets] : values);
  if (followed.size === 0) return scalar(value, type);

  const entity = context.scope.construct(context.fresh()).declare({ name: '#made', spelling: type.name! });
  const made = variableData(context, Object.assign(entity, { type, variable: context.temporary(irType(type)) }), span);
  context.emit(assign(made.place, value), span);
  for (const [{ data }, { name, spelling }] of followed) {
    const pointer = componentOf(context, made, { name, spelling, lists: [], isCoindexed: false, span, nameSpan: span });
    context.emit(assign(pointer.holder!, targetIn(context, pointer, data!, undefined, span)), span);
  }
  return scalar(read(made.place), type);
}
