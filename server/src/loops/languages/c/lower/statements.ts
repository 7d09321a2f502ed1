import {
  assign,
  BOOLEAN,
  escaping,
  input,
  opaque,
  read,
  unfollowed,
  when,
  type Expression,
  type Span,
  type Statement,
} from '../../../ir';
import { converted, operate } from '../model/arithmetic';
import type { Context, JumpTarget } from '../model/context';
import {
  unknownAction,
  unknownResult,
  valueOf,
  variableOperand,
  variablesNamedIn,
  type Operand,
} from '../model/operands';
import { BOOL, decayed, holdsMovable, isClass, LONG, promoted } from '../model/types';
import { completed, declare } from '../names/declarations';
import { parameterNodes, readParameter, readTypeName } from '../names/declarators';
import { resolveName } from '../names/lookup';
import { declareMembersOf } from '../names/records';
import { ANONYMOUS } from '../syntax/clean';
import { STOPS } from '../syntax/dialect';
import { child, childOfType, namedChildren, unparenthesised, type Node } from '../syntax/tree';
import { lowerCall } from './calls';
import { argumentFor, castTo, conditionOf, valueFor } from './conversions';
import { discarded, lowerArguments, lowerEffects, lowerExpression, valuesOf } from './expressions';
import { addLocal, lowerDeclaration } from './locals';
import { lowerLoop } from './loops';
import { withDirectives } from './pragmas';
import { lowerUnreadable } from './unreadable';
import { isSameClass } from './objects';

export function lowerStatement(context: Context, node: Node): void {
  withDirectives(context, node.first, () => lowerPlain(context, node));
}

/** The statements of a branch or a loop body, which is a block even without braces. */
export const lowerBranch = (context: Context, node: Node | undefined): Statement[] =>
  context.collect(() => node && context.block(() => lowerStatement(context, node), context.span(node)));

const NESTED = new Set(['body', 'consequence', 'alternative']);

/** Whether any errors in a statement lie only in the statements inside it. */
function isSound(node: Node): boolean {
  if (!node.broken || node.type === 'compound_statement') return true;
  const isNested = ({ field, type }: Node): boolean =>
    NESTED.has(field ?? '') || (!field && /^(?:case|labeled)_/.test(node.type) && type !== 'ERROR');
  return node.type.endsWith('_statement') || node.type === 'for_range_loop'
    ? node.children.every((each) => !each.broken || isNested(each))
    : false;
}

function lowerPlain(context: Context, node: Node): void {
  if (!isSound(node)) return lowerUnreadable(context, node);
  const span = context.span(node);
  const parts = namedChildren(node);
  switch (node.type) {
    case 'compound_statement':
      return context.block(() => lowerBlockItems(context, node), context.span({ first: node.last, last: node.last }));
    case 'expression_statement':
      return parts[0] && lowerExpressionStatement(context, parts[0], node);
    case 'declaration':
      return void lowerDeclaration(context, node);
    case 'if_statement':
      return context.block(() => lowerIf(context, node), span);
    case 'for_statement':
    case 'for_range_loop':
    case 'while_statement':
    case 'do_statement':
      return lowerLoop(context, node);
    case 'switch_statement':
      return context.block(() => lowerSwitch(context, node), span);
    case 'case_statement':
      return lowerCase(context, node);
    case 'break_statement':
      return jump(context, context.breakTarget, node);
    case 'continue_statement':
      return jump(context, context.continueTarget, node);
    case 'goto_statement':
      if (context.cleanups.length > 0)
        context.evaluate(unknownAction(context, 'the destructors that this `goto` may run', [], span), span);
      return context.emit({ kind: 'goto', label: parts[0].text, span });
    case 'labeled_statement':
      context.emit({ kind: 'label', label: node.text });
      return parts[1] && lowerStatement(context, parts[1]);
    case 'return_statement':
      return node.text === 'goto' ? lowerComputedGoto(context, parts[0], span) : lowerReturn(context, parts[0], node);
    case 'throw_statement':
      // The exception's own construction is of no account, since nothing after it runs.
      for (const value of valuesOf(context, lowerArguments(context, child(parts[0], 'arguments') ?? node)))
        context.evaluate(escaping(value), span);
      return context.emit({ kind: 'stop', span });
    case 'try_statement':
      return lowerTry(context, node);
    case 'type_definition':
    case 'alias_declaration':
    case 'using_declaration':
    case 'namespace_alias_definition':
    case 'struct_specifier':
    case 'class_specifier':
    case 'enum_specifier':
      return declare(context, node);
    case 'union_specifier':
      if (child(node, 'name')) return declare(context, node);
      return declareMembersOf(context, addLocal(context, context.unique(ANONYMOUS), readTypeName(context, node)));
    default:
      return lowerUnreadable(context, node, context.quote(node));
  }
}

export function lowerBlockItems(context: Context, block: Node): void {
  for (const item of namedChildren(block)) lowerStatement(context, item);
  withDirectives(context, block.last, () => undefined);
}

function lowerExpressionStatement(context: Context, written: Node, statement: Node): void {
  const span = context.span(statement);
  const node = unparenthesised(written);
  if (node.type === 'parenthesized_expression') return lowerStatement(context, node.children[0]);
  if (node.type !== 'call_expression')
    return lowerEffects(context, node).forEach((each) => context.evaluate(each, span));
  if (context.env.library.parallelCall(context, node)) return;
  const callee = child(node, 'function')!;
  const resolved = callee.type.endsWith('identifier') ? resolveName(context, callee) : undefined;
  const isDefined =
    resolved?.entity &&
    (resolved.entity.kind !== 'functions' || resolved.entity.overloads.some((each) => each.definition || each.record));
  const stops = resolved && (STOPS.has(resolved.name) || (resolved.standard && resolved.name === 'terminate'));
  if (!stops || isDefined) return context.evaluate(discarded(context, lowerCall(context, node, true)), span);
  for (const value of valuesOf(context, lowerArguments(context, child(node, 'arguments'))))
    context.evaluate(value, span);
  context.emit({ kind: 'stop', span });
}

/** The operand of an `if`, `while` or `switch`, after whatever its parentheses declare. */
export function lowerSubject(context: Context, node: Node): Operand {
  if (node.type !== 'condition_clause') return lowerExpression(context, node);
  for (const each of namedChildren(child(node, 'initializer'))) lowerPlain(context, each);
  const value = child(node, 'value')!;
  if (value.type !== 'declaration') return lowerExpression(context, value);
  const declared = lowerDeclaration(context, value);
  return declared
    ? variableOperand(context, declared, context.span(value))
    : unknownResult(context, context.quote(value), [], context.span(value));
}

function lowerIf(context: Context, node: Node): void {
  const condition = conditionOf(context, lowerSubject(context, child(node, 'condition')!));
  const then = lowerBranch(context, child(node, 'consequence'));
  const otherwise = context.collect(() =>
    namedChildren(child(node, 'alternative')).forEach((each) => context.output.push(...lowerBranch(context, each))),
  );
  context.emit(when(condition, then, context.span(node), otherwise));
}

function jump(context: Context, target: JumpTarget | undefined, node: Node): void {
  if (!target) return lowerUnreadable(context, node, `\`${node.text}\` outside a loop`);
  const span = context.span(node);
  context.cleanUpTo(target.cleanups, span);
  target.used = true;
  context.emit({ kind: 'goto', label: target.label, span });
}

/** GNU's `goto *p` may go to any label whose address the function takes. */
function lowerComputedGoto(context: Context, target: Node, span: Span): void {
  const pointer = child(target, 'argument') ?? target;
  context.evaluate(valueOf(context, lowerExpression(context, pointer)), span);
  const labels = new Set(context.unit.attributes.flatMap(({ name }) => (name.startsWith('&&') ? name.slice(2) : [])));
  for (const label of labels) context.emit(when(unfollowed(BOOLEAN, span), [{ kind: 'goto', label, span }], span));
  context.emit({ kind: 'stop', span });
}

function lowerSwitch(context: Context, node: Node): void {
  const span = context.span(child(node, 'condition')!);
  const written = lowerSubject(context, child(node, 'condition')!);
  const operand = isClass(written.type) ? castTo(context, written, LONG, span) : written;
  const type = promoted(decayed(operand.type));
  const subject = context.temporary(type, span, 'switch');
  context.evaluate(assign(subject, converted(context, operand, type)), span);

  const outer = { cases: context.cases, breakTarget: context.breakTarget };
  const cases: NonNullable<Context['cases']> = (context.cases = []);
  const end = (context.breakTarget = context.jumpTarget('break'));
  const body = lowerBranch(context, child(node, 'body'));
  Object.assign(context, outer);

  const compare = (operator: '==' | '<=' | '>=', value: Node): Expression =>
    operate(operator, read(subject), converted(context, lowerExpression(context, value), type), type);
  for (const { value, label } of cases) {
    if (!value) continue;
    const isRange = child(value, 'operator')?.text === '...';
    const condition = isRange
      ? operate('&&', compare('>=', child(value, 'left')!), compare('<=', child(value, 'right')!), BOOL)
      : compare('==', value);
    context.emit(when(condition, [{ kind: 'goto', label, span }], span));
  }
  const fallback = cases.find(({ value }) => !value);
  end.used ||= !fallback;
  context.emit({ kind: 'goto', label: (fallback ?? end).label, span });
  body.forEach((each) => context.emit(each));
  context.land(end);
}

function lowerCase(context: Context, node: Node): void {
  const label = context.unique('case');
  context.cases?.push({ value: child(node, 'value'), label });
  context.emit({ kind: 'label', label });
  for (const each of namedChildren(node)) if (each.field !== 'value') lowerStatement(context, each);
}

export function lowerReturn(context: Context, written: Node | undefined, node: Node): void {
  const span = context.span(node);
  let value = written && returnedValue(context, written);
  const isElided = context.env.cpp && context.resultType.kind === 'record' && value && isLocalObject(context, value);
  if (value && (isElided || context.cleanups.length > 0)) {
    const kept = context.temporary(context.resultType, span, 'result');
    context.evaluate({ ...assign(kept, value), ...(isElided && { isElided }) }, span);
    value = read(kept);
  }
  context.cleanUpTo(0, span);
  context.emit({ kind: 'return', span, ...(value && { value }) });
}

/** Whether it is a local or a temporary whose address may have been taken. In a loop, that may be further down. */
function isLocalObject(context: Context, value: Expression): boolean {
  if (value.kind === 'sequence') return isLocalObject(context, value.expressions.at(-1)!);
  if (value.kind === 'select') return [value.then, value.otherwise].some((arm) => isLocalObject(context, arm));
  const variable = value.kind === 'read' && value.place.kind === 'variable' ? value.place.variable : undefined;
  return variable?.storage === 'local' && (context.addressed.has(variable) || context.breakTarget !== undefined);
}

function returnedValue(context: Context, node: Node): Expression {
  if (node.type === 'initializer_list') return valueFor(context, node, context.resultType);
  const operand = lowerExpression(context, node);
  context.resultType = completed(context.resultType, node, () => operand.type);
  if (context.resultType.kind === 'void') return discarded(context, operand);
  // A local object is built in the caller's place, or moved there.
  const variable =
    operand.place?.kind === 'variable' && operand.place.variable.storage === 'local'
      ? operand.place.variable
      : undefined;
  // Pointers to its elements then lead to the caller's. In a loop, one may be taken further down.
  const mayBePointedInto = variable && (context.addressed.has(variable) || context.breakTarget);
  if (
    mayBePointedInto &&
    holdsMovable(operand.type) &&
    holdsMovable(context.resultType) &&
    isSameClass(operand.type, context.resultType)
  )
    return valueOf(context, { ...operand, expiring: true });
  return variable && operand.type.kind === 'record' && context.resultType.kind === 'record'
    ? read(operand.place!)
    : argumentFor(context, operand, context.resultType);
}

/** A handler may start from any point of the block, so it knows nothing of the variables that the block names. */
function lowerTry(context: Context, node: Node): void {
  const body = child(node, 'body')!;
  const variables = variablesNamedIn(context, body).filter((each) => !context.loopIndices.includes(each));
  const handlers = namedChildren(node).filter(({ type }) => type === 'catch_clause');
  const span = context.span(handlers[0] ?? node);
  const caught = context.collect(() => {
    const reason = 'an exception that is caught';
    context.evaluate({ ...opaque(reason, [], variables, span), catches: true }, span);
    for (const handler of handlers) {
      const then = context.collect(() => context.block(() => lowerHandler(context, handler), span));
      context.emit(when(input(BOOLEAN, span), then, span));
    }
  });
  context.emit(when(input(BOOLEAN, span), lowerBranch(context, body), span, caught));
}

function lowerHandler(context: Context, handler: Node): void {
  for (const each of parameterNodes(childOfType(handler, 'parameter_list'))) {
    const { name, type } = readParameter(context, each);
    if (name) addLocal(context, name, type);
  }
  lowerStatement(context, child(handler, 'body')!);
}
