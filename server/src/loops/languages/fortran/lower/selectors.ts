// Names that stand for a part of another variable: those of ASSOCIATE, and pointers that are aimed only once.
import { BOOLEAN, type Expression, type Span } from '../../../ir';
import { type Entity, isProcedure, typeOf } from '../names/entities';
import type { Scope } from '../names/scope';
import type { SourceStatement } from '../source/statement';
import type { Designator, Node } from '../syntax/expressions';
import { once } from './actions';
import { folded } from './build';
import type { Context, Value } from './context';
import { type Data, type Index, isSection } from './data';
import { lowerInteger, lowerValue, valueIn } from './expressions';
import { isDeclaration } from '../names/declarations';
import { mayBeMoved } from './pointers';

/** The designator with a name of `scope` for each subscript, which keeps the value that it has now. */
function frozen(context: Context, scope: Scope, node: Node, span: Span): Node {
  const head = node.kind === 'designator' && context.lookup(node.parts[0].name);
  if (!head || isProcedure(head)) return node;
  const freeze = (subscript: Node): Node => {
    if (subscript.kind === 'range') {
      const [first, last, step] = [subscript.first, subscript.last, subscript.step].map((end) => end && freeze(end));
      return { kind: 'range', first, last, step };
    }
    const value = lowerValue(context, subscript);
    if (value.rank > 0 || value.type.base !== 'integer') return subscript;
    const name = `#${context.fresh()}`;
    context.aliases.set(scope.declare({ name, spelling: name }), {
      ...value,
      data: undefined,
      expression: once(context, value, span),
    });
    return { kind: 'designator', parts: [{ ...node.parts[0], name, lists: [] }] };
  };
  const parts = node.parts.map((part) => ({
    ...part,
    lists: part.lists.map((list) => list.map((argument) => ({ ...argument, node: freeze(argument.node) }))),
  }));
  return { kind: 'designator', parts };
}

/** The value of a selector, whose subscripts keep the values that they have now. */
export function selected(context: Context, node: Node, span: Span): Value {
  const scope = context.scope.construct(context.fresh());
  return context.within(scope, undefined, () => lowerValue(context, frozen(context, scope, node, span)));
}

/** The names stay with the objects that they are given here, even where a clause makes a private copy of those. */
export function pin(context: Context, selectors: (Data | undefined)[]): void {
  const namedWith = context.temporary(BOOLEAN, 'associate');
  for (const data of selectors) {
    let root = data?.place;
    while (root?.kind === 'field' || root?.kind === 'element') root = root.kind === 'field' ? root.record : root.array;
    if (root?.kind === 'variable') root.namedWith ??= namedWith;
  }
}

/**
 * After `p => a(1, :)`, `p(i)` is lowered as `a(1, i)`, if no other statement can aim `p` elsewhere. A pointer's value
 * alone could not tell a row, a stride or a component of each element.
 */
export function aliasPointer(context: Context, statement: SourceStatement, { parts }: Designator, source: Node): void {
  const [{ name, lists }] = parts;
  const pointer = context.lookup(name);
  if (parts.length > 1 || !pointer?.dimensions || pointer.initial || pointer.variable?.storage !== 'local') return;
  if (context.repetitions > 0 || pointer.attributes.has('result') || !isOnlyAimedBy(context, statement, pointer))
    return;
  const ranges = (lists[0] ?? []).map(({ node }) => node);
  const lowers = ranges.flatMap((node) => (node.kind === 'range' && node.first && !node.last ? node.first : []));
  // Lowering it again must not call a function again.
  if (lowers.length !== ranges.length || mayCall(context, statement)) return;
  const span = context.span(statement.span);
  const { data } = selected(context, source, span);
  if (!data || data.isPointedAt || mayBeMoved(context, data) || data.bounds.length !== pointer.dimensions.length)
    return;
  pin(context, [data]);
  const starts = lowers.map((node) =>
    once(context, { expression: lowerInteger(context, node), type: { base: 'integer' }, rank: 0 }, span),
  );
  context.aliases.set(pointer, valueIn(starts.length > 0 ? renumbered(data, starts) : data));
}

const mayCall = (context: Context, { text, start }: SourceStatement): boolean =>
  [...text.slice(start).matchAll(/(%?)([a-z][\w$]*)\(/g)].some(
    ([, member, name]) => member || !context.lookup(name)?.dimensions,
  );

/** Whether the routine runs straight on, and elsewhere only uses the pointer's target. */
function isOnlyAimedBy(context: Context, aiming: SourceStatement, pointer: Entity): boolean {
  const { unit } = context.unitScope;
  const escaped = pointer.name.replaceAll('$', '\\$');
  const mention = new RegExp(`(?<![\\w$%])${escaped}(?![\\w$])`);
  const harmless = new RegExp(`(?<![\\w$%])${escaped}\\(|(?:size|bound)\\(${escaped}(?![\\w$])`, 'g');
  const mayAim = (other: SourceStatement): boolean => {
    const { kind, text } = other;
    if (other === aiming || isDeclaration(other) || !mention.test(text)) return false;
    if (kind === 'directive' || /=>|allocate\(/.test(text)) return true;
    const runsNoProcedure = kind === 'assignment' && typeOf(pointer).base !== 'derived' && !mayCall(context, other);
    return !runsNoProcedure && mention.test(text.replace(harmless, ' '));
  };
  const hasJumps = unit.body.some(({ label, kind }) => label || kind === 'entry');
  return unit.contained.length === 0 && unit.body.includes(aiming) && !hasJumps && !unit.body.some(mayAim);
}

/** The same elements, counted from other lower bounds. */
function renumbered(data: Data, lowers: Expression[]): Data {
  const moved = (index: Index, at: number): Index => {
    const move = (position: Expression): Expression =>
      folded('+', folded('-', position, lowers[at]), data.bounds[at].lower);
    if (!isSection(index)) return move(index);
    return index.first ? { ...index, first: move(index.first), last: index.last && move(index.last) } : index;
  };
  return {
    ...data,
    bounds: data.bounds.map((each, at) => ({ ...each, lower: lowers[at] })),
    select: (indices, span) => data.select(indices.map(moved), span),
  };
}
