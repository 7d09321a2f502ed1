import { Context, probe } from '../model/context';
import type { Node } from '../syntax/tree';

export function constantOf(context: Context, node: Node): bigint | undefined {
  const { value } = probe(context, () => context.env.lowering.expression(context, node));
  return value?.kind === 'integer' ? value.value : undefined;
}
