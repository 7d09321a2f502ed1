import type { Expression, Span } from '../../../ir';
import { probe, type Context } from '../model/context';
import { Scope, type FunctionEntity } from '../model/scope';
import { child, hasSpecifier, namedChildren } from '../syntax/tree';
import { valueFor } from './conversions';

/** How many calls one constant may take to work out. */
const MAX_CALLS = 200;

/** The value of a call with constant arguments, of a `constexpr` function that only returns an integer expression. */
export function foldCall(
  context: Context,
  entity: FunctionEntity,
  passed: Expression[],
  span: Span,
): Expression | undefined {
  const { definition, type } = entity;
  if (
    !definition ||
    definition.node.broken ||
    !hasSpecifier(definition.node, 'constexpr') ||
    type.result.kind !== 'integer'
  )
    return undefined;
  const [statement] = namedChildren(child(definition.node, 'body'));
  const [returned] = statement?.type === 'return_statement' ? namedChildren(statement) : [];
  if (!returned || passed.length !== type.parameters.length) return undefined;
  const scope = new Scope(definition.scope);
  for (const [at, parameter] of type.parameters.entries()) {
    const value = passed[at];
    if (value.kind !== 'integer' || parameter.type.kind !== 'integer') return undefined;
    scope.names.set(parameter.name ?? '', { kind: 'constant', value: value.value, type: parameter.type });
  }
  const outer = context.foldedCalls;
  const budget = (context.foldedCalls = outer ?? { count: 0 });
  const result =
    budget.count++ < MAX_CALLS
      ? probe(context, () => context.borrow(scope, span, () => valueFor(context, returned, type.result)))
      : undefined;
  context.foldedCalls = outer;
  return result?.kind === 'integer' ? result : undefined;
}
