// The x86 vector intrinsics. Their names say what they do: `_mm256_loadu_ps` loads 256 bits.
import { assign, integer, read, sequence, type Expression } from '../../../ir';
import { action, computed, rvalue, valueOf, type Operand } from '../model/operands';
import { pointerIn, targetOf } from '../model/sections';
import { decayed, isArithmetic, sizeOf, SOME_NUMBER } from '../model/types';
import { block, withoutCast, type LibraryCall } from './handlers';

const INTRINSIC = /^_mm(256|512)?_(\w+)_(p[sd]|s[sd]|ep[iu]\d+|si(?:128|256|512)|f32|f64|mask)$/;
const BYTES_OF_ONE: Record<string, number | undefined> = { ss: 4, sd: 8 };

/** Gathers, scatters and masked loads and stores have no rule. */
export function callVectorIntrinsic(call: LibraryCall): Operand | undefined {
  const { context, name, operands, span } = call;
  const [, bits = 128, operation, suffix] = INTRINSIC.exec(name) ?? [];
  if (!operation) return undefined;
  const valueFrom = (parts: Expression[]): Expression => computed(name, parts, SOME_NUMBER, span);
  if (operands.every(({ type }) => isArithmetic(type)))
    return rvalue(valueFrom(operands.map((each) => valueOf(context, each))), SOME_NUMBER, span);
  const isLoad = /^(?:loadu?|lddqu|broadcast)$/.test(operation) && operands.length === 1;
  const isStore = /^(?:storeu?|stream)$/.test(operation) && operands.length === 2;
  const pointer = withoutCast(operands[0]);
  if (!(isLoad || isStore) || decayed(pointer.type).kind !== 'pointer') return undefined;
  const bytes = BYTES_OF_ONE[suffix] ?? (operation === 'broadcast' ? 16 : Number(bits) / 8);
  // A store that fills only part of an element, or of elements of unknown size, would pass for one that sets them.
  const size = sizeOf(targetOf(pointer));
  if (!size || BigInt(bytes) % size !== 0n) return undefined;
  const steps: Expression[] = [];
  const place = block(call, pointer, pointerIn(context, pointer, steps), integer(bytes), steps);
  if (isLoad) return rvalue(sequence([...steps, valueFrom([read(place)])]), SOME_NUMBER, span);
  const stored = computed(name, [valueOf(context, operands[1])], targetOf(pointer), span);
  return action([...steps, assign(place, stored)], span);
}
