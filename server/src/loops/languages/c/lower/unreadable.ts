import type { Loop, Statement } from '../../../ir';
import { closerOf, type Token } from '../../preprocessor/tokens';
import type { Context } from '../model/context';
import { addLocal } from './locals';
import { resolveName } from '../names/lookup';
import { opaqueNode } from '../model/operands';
import { MAX_NESTING, type Node } from '../syntax/tree';
import { unknownType } from '../model/types';

/** A statement that is not read: it may do anything, and its loops are listed from their keywords alone. */
export function lowerUnreadable(context: Context, node: Node, what = 'code that does not parse'): void {
  const { tokens } = context.unit;
  for (let at = node.first; at <= node.last && context.readsOwnTokens; at++) {
    // It may be a declaration, so a name that it brings in must not pass for a global variable.
    const { kind, text } = tokens[at];
    const mayBeDeclared =
      kind === 'name' && at > node.first && (at === node.last || /^[=[,;]$/.test(tokens[at + 1].text));
    if (mayBeDeclared && !resolveName(context, { ...node, type: 'identifier', text, children: [] }).entity)
      addLocal(context, text, unknownType(text, false));
  }
  context.evaluate(opaqueNode(context, what, node).value!, context.span(node));
  if (context.readsOwnTokens)
    unreadLoops(context, node.first, node.last + 1, `It is part of ${what}.`).forEach((each) => context.emit(each));
}

/** The loops among `tokens[from..to)` that are not accounted for yet, nested as their brackets suggest. */
export function unreadLoops(context: Context, from: number, to: number, why: string, depth = 0): Statement[] {
  const { tokens } = context.unit;
  const loops: Loop[] = [];
  const tails = new Set<number>();
  for (let at = from; at < to; at++) {
    const { kind, text, via } = tokens[at];
    if (kind !== 'name' || (text !== 'for' && text !== 'while' && text !== 'do') || tails.has(at)) continue;
    const headerEnd = text === 'do' ? at : endOfHeader(tokens, at, to);
    let end = endOfStatement(tokens, headerEnd + 1, to);
    const bodyEnd = end;
    if (text === 'do' && tokens[end + 1]?.text === 'while') {
      tails.add(end + 1);
      end = endOfHeader(tokens, end + 1, to);
    }
    if (context.lowered.loops.has(at) || via === 'include' || (via === 'macro' && text === 'do')) continue;
    context.lowered.loops.add(at);
    const spanTo = (last: number): Loop['span'] => context.span({ first: at, last });
    const nests = depth < MAX_NESTING / 4;
    const body = nests ? unreadLoops(context, headerEnd + 1, bodyEnd + 1, why, depth + 1) : [];
    const header = { kind: 'test' as const, initial: [], update: [] };
    loops.push({
      kind: 'loop',
      header,
      body,
      span: spanTo(end),
      keyword: spanTo(at),
      headerSpan: spanTo(headerEnd),
      unreadable: why,
    });
    if (nests) at = end;
  }
  return loops;
}

function endOfHeader(tokens: Token[], keyword: number, to: number): number {
  if (keyword + 1 >= to || tokens[keyword + 1].text !== '(') return Math.min(keyword, to - 1);
  const close = closerOf(tokens, keyword + 1, to);
  if (close < to) return close;
  let at = keyword + 1;
  while (at + 1 < to && tokens[at + 1].indent < 0 && tokens[at + 1].text !== '{') at++;
  return at;
}

function endOfStatement(tokens: Token[], start: number, to: number): number {
  for (let at = start; at < to; at++) {
    const { text } = tokens[at];
    if (text === '}') return at - 1;
    if (text === '(' || text === '{') at = Math.min(closerOf(tokens, at, to), to - 1);
    if ((text === '{' || text === ';') && tokens[at + 1]?.text !== 'else') return at;
  }
  return to - 1;
}
