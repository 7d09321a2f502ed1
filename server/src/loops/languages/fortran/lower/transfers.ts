import { assign, effect, sequence, type Span, unfollowed, UNKNOWN } from '../../../ir';
import type { SourceStatement } from '../source/statement';
import { Cursor } from '../syntax/cursor';
import {
  type Argument,
  type Node,
  parseArgument,
  parseArguments,
  parseExpression,
  plainName,
} from '../syntax/expressions';
import { irType } from './build';
import type { Context } from './context';
import { variableData } from './data';
import { hiddenLoop, lowerTarget, lowerValue, valueIn } from './expressions';
import { inputTo } from './intrinsic-subroutines';

const RESULTS = /^(?:iostat|iomsg|size|newunit)$/;
const JUMPS = /^(?:err|end|eor)$/;

/** READ, WRITE and the other statements on files. Gives the labels that it may jump to. */
export function lowerTransfer(context: Context, statement: SourceStatement): string[] {
  const word = statement.text.slice(statement.start, statement.rest);
  const span = context.span(statement.span);
  const { controls, items } = parseTransfer(new Cursor(statement), word);
  const unitNode = controls.find(({ keyword }, at) => keyword === 'unit' || (at === 0 && !keyword))?.node;
  const unit = unitNode && unitNode.kind !== 'star' ? lowerValue(context, unitNode) : undefined;
  const internal = /read|write/.test(word) && unit?.type.base === 'character' ? unit.data : undefined;
  if (!internal) context.emit(effect('input or output', unit ? [unit.expression] : [], UNKNOWN, span), span);
  else if (word === 'read') context.emit(unit!.expression, span);

  const jumps: string[] = [];
  for (const { keyword = '', node } of controls) {
    const isResult = RESULTS.test(keyword) || (word === 'inquire' && !/^(?:unit|file|id|)$/.test(keyword));
    if (node === unitNode || node.kind === 'star') continue;
    if (JUMPS.test(keyword) && node.kind === 'integer') jumps.push(String(node.value));
    else transfer(context, node, isResult, word === 'read', span);
  }
  for (const item of items) transfer(context, item, word === 'read', word === 'read', span);
  if (internal && word === 'write') context.emit(assign(internal.place, unfollowed(irType(internal.type), span)), span);
  return jumps;
}

function parseTransfer(cursor: Cursor, word: string): { controls: Argument[]; items: Node[] } {
  const hasList = word !== 'print' && cursor.sees('(');
  const short = (): Argument[] => [
    { ...parseArgument(cursor), keyword: /print|read|pause/.test(word) ? 'fmt' : 'unit' },
  ];
  const controls = hasList ? parseArguments(cursor) : word === 'pause' && cursor.isAtEnd ? [] : short();
  cursor.accept(',');
  const items = cursor.isAtEnd ? [] : cursor.list(() => parseExpression(cursor));
  cursor.expectEnd();
  return { controls, items };
}

/** A namelist's variables are set by READ only if the input names them, so they keep what they held as well. */
function transfer(context: Context, node: Node, isSet: boolean, isRead: boolean, span: Span): void {
  const namelist = context.lookup(plainName(node)?.name ?? '');
  if (namelist?.members) {
    for (const name of namelist.members) {
      const data = variableData(
        context,
        namelist.scope.lookup(name) ?? context.entityOf({ name, spelling: name }),
        span,
      );
      context.emit(sequence([valueIn(data).expression, ...(isRead ? [inputTo(data, span)] : [])]), span);
    }
  } else if (node.kind === 'implied-do') {
    hiddenLoop(context, node.control, false, () =>
      node.items.forEach((item) => transfer(context, item, isSet, isRead, span)),
    );
  } else if (isSet && node.kind === 'designator') context.emit(inputTo(lowerTarget(context, node), span), span);
  else context.emit(lowerValue(context, node).expression, span);
}
