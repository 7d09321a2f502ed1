// Functions that use an ordinary object atomically, through a pointer: the compilers' built-in ones, and Kokkos'.
import { assign, type Expression, ONE, read, sequence, unfollowed } from '../../../ir';
import { atomicEffect, rvalue, valueOf } from '../model/operands';
import { targetOf } from '../model/sections';
import { irType, isArithmetic } from '../model/types';
import { type Handler, target } from './handlers';

const OPERATION = '(?:add|sub|mul|div|and|or|xor|nand|min|max|inc|dec)';
const UPDATES = new RegExp(
  `^(?:__sync_(?:fetch_and_${OPERATION}|${OPERATION}_and_fetch)|(?:__|Kokkos::)atomic_(?:fetch_${OPERATION}|${OPERATION}(?:_fetch)?)|Kokkos::atomic_(?:in|de)crement)$`,
);

/** It is an update of a number. Swaps and loads are left out: they are how locks are built by hand. */
export const atomicUpdate: Handler = (call) => {
  const { context, name, operands, span } = call;
  if (!UPDATES.test(name) || operands[0]?.type.kind !== 'pointer') return undefined;
  const type = targetOf(operands[0]);
  if (!isArithmetic(type)) return undefined;
  const steps: Expression[] = [];
  const place = { ...target(call, 0, steps, ONE), synchronised: 'this use' as const };
  const others = operands.slice(1).map((each) => valueOf(context, each));
  const update = assign(place, unfollowed(irType(type), span, [read(place)]));
  return rvalue(sequence([...steps, ...others, atomicEffect([update], type, span)]), type, span);
};
