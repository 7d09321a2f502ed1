import type { Access } from '../../../analysis/model/routine-model';
import { refuse } from '../../refusal';
import type { SourceLoop } from '../../program/source-loop';
import { isWithin } from '../../text/edits';
import { type Item, listable } from './listing';

/** The step is copied from the source where it can be, so that it still holds when a macro or a constant changes. */
export function linearItem(loop: SourceLoop, name: string): Item {
  const { instance } = loop;
  const { variable, uses } = listable(loop, name);
  // In C++, what the IR calls a pointer may be an iterator.
  if (
    variable.type.kind !== 'integer' &&
    (variable.type.kind !== 'pointer' || !loop.editor.directives.takesLinearPointers)
  )
    refuse(`\`${name}\` moves by a fixed step, but \`linear\` takes only integers and C pointers.`);
  const writes = uses.filter(({ isWrite }) => isWrite);
  const amount = instance.inductions.get(uses[0].location.base)!;
  const isDirect = writes.every(({ loop, callee }) => loop === instance && !callee);
  const written = isDirect && writes.length === 1 ? writtenStep(loop, name, writes[0]) : undefined;
  const step = written ?? (isDirect && amount.isConstant ? String(amount.constant) : undefined);
  if (!step) refuse(`The step of \`${name}\` cannot be written in a \`linear\` clause.`);
  return { clause: 'linear', name, step: step === '1' ? undefined : step };
}

/** The `e` of `k += e`, `k -= e` or `k = k ± e`. */
function writtenStep(loop: SourceLoop, name: string, write: Access): string | undefined {
  const statement = loop.node.body.find((each) => each.kind === 'evaluate' && isWithin(write.span, each.span));
  if (statement?.kind !== 'evaluate' || write.guard !== loop.instance.bodyGuard) return undefined;
  const { source } = loop.routine;
  const match = /^(\w+)\s*(?:([-+])=|=\s*(\w+)\s*([-+]))\s*([^;]+?)\s*;?$/.exec(loop.routine.textOf(statement.span));
  if (!match) return undefined;
  const [, target, compound, operand = target, sign, amount] = match;
  if (!source.isSameName(target, name) || !source.isSameName(operand, name)) return undefined;
  const isItself = ({ location }: Access): boolean => location.base === write.location.base;
  if (!loop.isInvariant(amount, statement.span, isItself)) return undefined;
  const isGrouped = compound === '-' && !/^\w+$/.test(amount);
  const step = (compound ?? sign) === '+' ? amount : isGrouped ? `-(${amount})` : `-${amount.replace(/^-/, ' -')}`;
  // The negative of an unsigned amount is a large positive one.
  const isUnsigned = (access: Access): boolean =>
    isWithin(access.span, statement.span) && !isItself(access) && access.type.kind === 'integer' && !access.type.signed;
  return step.includes('-') && (loop.accesses.some(isUnsigned) || /\du|sizeof/i.test(step)) ? undefined : step;
}
