import {
  assign,
  input,
  integer,
  ONE,
  read,
  when,
  ZERO,
  type Expression,
  type Loop,
  type RangeHeader,
  type Statement,
  type TestHeader,
  type Variable,
} from '../../../ir';
import { closerOf } from '../../preprocessor/tokens';
import { builtInBinary, negation } from '../model/arithmetic';
import { elementOf, elementTypeOf, sizeOfContainer, sizeOfSpan } from '../model/containers';
import type { Context } from '../model/context';
import {
  addressOf,
  arrayElement,
  lvalue,
  placeOf,
  pointee,
  rvalue,
  unknownResult,
  valueOf,
  type Operand,
} from '../model/operands';
import { decayed, describeType, irType, LONG, pointerTo, SOME_NUMBER, unknownType, type CType } from '../model/types';
import { constantOf } from '../names/constants';
import { declaredName, readDeclarator, readSpecifiers } from '../names/declarators';
import { child, childrenIn, namedChildren, unparenthesised, type Node } from '../syntax/tree';
import { callMethod } from './calls';
import { argumentFor, conditionOf } from './conversions';
import { lowerCondition, lowerEffects, lowerExpression } from './expressions';
import { bindLocal, lowerDeclaration } from './locals';
import { lowerStatement, lowerSubject } from './statements';

interface Parts {
  header: RangeHeader | TestHeader;
  body: Statement[];
  obstacle?: string;
}

export function lowerLoop(context: Context, node: Node): void {
  const span = context.span(node);
  const { tokens } = context.unit;
  const keyword = tokens[node.first];
  const outer = { breakTarget: context.breakTarget, continueTarget: context.continueTarget };
  const isRepeated = context.lowered.loops.has(node.first);
  context.lowered.loops.add(node.first);
  context.block(() => {
    const end = (context.breakTarget = context.jumpTarget('break'));
    context.continueTarget = context.jumpTarget('continue');
    const isWrapper =
      node.type === 'do_statement' && keyword.via === 'macro' && constantOf(context, child(node, 'condition')!) === 0n;
    if (isWrapper) lowerBody(context, node).forEach((each) => context.emit(each));
    else {
      const first = { first: node.first, last: node.first };
      let parts: Parts | undefined;
      const guesses = context.guessesOf(() => (parts = LOWERERS[node.type](context, node)), context.span(first));
      const { header, body, obstacle } = parts!;
      innermostBody(body).unshift(...guesses);
      const close = node.type === 'do_statement' ? node.first : closerOf(tokens, node.first + 1, node.last);
      const loop: Loop = {
        kind: 'loop',
        header,
        body,
        span,
        keyword: context.span(first),
        headerSpan: context.span(first, { first: close, last: close }),
      };
      if (keyword.via === 'include' || isRepeated) loop.hidden = true;
      if (node.broken) loop.unreadable = 'Its body does not parse.';
      if (keyword.via || obstacle) loop.directiveObstacle = keyword.via ? 'The loop is inside a macro.' : obstacle;
      context.emit(loop);
    }
    context.land(end);
  }, span);
  Object.assign(context, outer);
}

/** Where a statement can go that leaves a perfect nest perfect. */
function innermostBody(body: Statement[]): Statement[] {
  const [only, ...others] = body.filter(({ kind }) => kind !== 'declare');
  return only?.kind === 'loop' && others.length === 0 ? innermostBody(only.body) : body;
}

/** `prepare` runs at the start of each iteration, in the body's scope. */
function lowerBody(context: Context, node: Node, prepare?: () => void): Statement[] {
  const next = context.continueTarget!;
  next.cleanups = context.breakTarget!.cleanups = context.cleanups.length;
  const body = child(node, 'body')!;
  return context.collect(() => {
    context.block(() => {
      prepare?.();
      lowerStatement(context, body);
    }, context.span(body));
    context.land(next);
  });
}

function leaveUnless(context: Context, condition: Expression, node: Node): void {
  const span = context.span(node);
  const end = context.breakTarget!;
  end.used = true;
  context.emit(when(negation(condition), [{ kind: 'goto', label: end.label, span }], span));
}

const NOT_A_FOR = 'OpenMP needs a `for` loop.';

function lowerWhile(context: Context, node: Node): Parts {
  const test = child(node, 'condition')!;
  const header: TestHeader = { kind: 'test', initial: [], update: [] };
  const condition = (): Expression => conditionOf(context, lowerSubject(context, test));
  if (child(test, 'value')?.type === 'declaration')
    return {
      header,
      body: lowerBody(context, node, () => leaveUnless(context, condition(), test)),
      obstacle: NOT_A_FOR,
    };
  header.initial = context.collect(() => setCondition(header, condition()));
  return { header, body: lowerBody(context, node), obstacle: NOT_A_FOR };
}

function setCondition(header: TestHeader, condition: Expression): void {
  if (condition.kind !== 'integer' || condition.value === 0n) header.condition = condition;
}

function lowerDo(context: Context, node: Node): Parts {
  const test = child(node, 'condition')!;
  const body = lowerBody(context, node);
  const tail = context.collect(() => leaveUnless(context, lowerCondition(context, test), test));
  return { header: { kind: 'test', initial: [], update: [] }, body: [...body, ...tail], obstacle: NOT_A_FOR };
}

function lowerFor(context: Context, node: Node): Parts {
  const [start, test, step] = ['initializer', 'condition', 'update'].map((field) => child(node, field));
  const header: TestHeader = { kind: 'test', initial: [], update: [] };
  header.initial = context.collect(() => {
    if (start?.type === 'declaration') lowerDeclaration(context, start);
    else if (start) for (const each of lowerEffects(context, start)) context.evaluate(each, context.span(start));
    if (test) setCondition(header, lowerCondition(context, test));
    if (step) header.update = lowerEffects(context, step);
  });
  const indices = header.update.flatMap((each): Variable[] =>
    each.kind === 'assign' && each.place.kind === 'variable' ? [each.place.variable] : [],
  );
  context.loopIndices.push(...indices);
  const body = lowerBody(context, node);
  context.loopIndices.length -= indices.length;
  return { header, body, obstacle: canonicalFormObstacle(context, start, test, step) };
}

/** Why `for (start; test; step)` is not in OpenMP's canonical form, if it is not. */
function canonicalFormObstacle(context: Context, start?: Node, test?: Node, step?: Node): string | undefined {
  const declarators = start?.type === 'declaration' ? childrenIn(start, 'declarator') : [];
  const assigned =
    start?.type === 'assignment_expression' && child(start, 'operator')?.text === '='
      ? child(start, 'left')
      : undefined;
  const isInitialised = declarators.length === 1 && child(declarators[0], 'value')?.type.endsWith('_list') === false;
  const index = assigned ?? (isInitialised ? declaredName(declarators[0]) : undefined);
  if (index?.type !== 'identifier') return 'OpenMP needs the header to start by setting one index.';
  const entity = context.scope.lookup(index.text);
  if (entity?.kind !== 'variable' || !/^(?:integer|pointer|unknown)$/.test(entity.type.kind))
    return 'OpenMP needs an index that is an integer or a pointer.';

  if (entity.type.kind === 'pointer' && entity.type.stepwise) return 'OpenMP needs an iterator with random access.';
  const isIndex = (node: Node | undefined): boolean =>
    node !== undefined && unparenthesised(node).type === 'identifier' && unparenthesised(node).text === index.text;
  const mentionsIndex = (node: Node): boolean => isIndex(node) || node.children.some(mentionsIndex);
  /** The other operand of `index op other`, or of `other op index` where that is allowed. */
  const other = (node: Node | undefined, operators: RegExp, mirrored: RegExp): Node | undefined => {
    const [left, right, operator] = [child(node, 'left'), child(node, 'right'), child(node, 'operator')?.text ?? ''];
    const found =
      isIndex(left) && operators.test(operator) ? right : isIndex(right) && mirrored.test(operator) ? left : undefined;
    return found && !mentionsIndex(found) ? found : undefined;
  };
  const RELATION = /^(?:[<>]=?|!=)$/;
  if (!other(test, RELATION, RELATION))
    return `OpenMP needs a condition that only compares \`${index.text}\` with a bound.`;
  if (step?.type === 'update_expression' && isIndex(child(step, 'argument'))) return undefined;
  const isAssigned = isIndex(child(step, 'left')) && child(step, 'operator')?.text === '=';
  const amount = isAssigned ? other(child(step, 'right'), /^[-+]$/, /^\+$/) : other(step, /^[-+]=$/, /^$/);
  if (!amount) return `OpenMP needs the header to end by only adding a fixed step to \`${index.text}\`.`;
  return child(test, 'operator')?.text === '!=' && constantOf(context, amount) !== 1n
    ? 'With `!=`, OpenMP needs a step of 1.'
    : undefined;
}

/** What a range-based `for` walks: how many elements it has, and each of them. */
interface Walk {
  count: Expression;
  element(index: Expression): Operand;
  obstacle?: string;
}

function lowerRangeFor(context: Context, node: Node): Parts {
  for (const each of namedChildren(child(node, 'initializer'))) lowerStatement(context, each);
  const written = child(node, 'right')!;
  const span = context.span(written);
  const walk =
    written.type === 'initializer_list'
      ? walkList(context, written)
      : walkOver(context, lowerExpression(context, written), written);
  const index = context.temporary(LONG, span, 'index');
  const body = lowerBody(context, node, () => {
    const declarator = readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node));
    bindLocal(context, declarator, walk.element(read(index)), context.span(child(node, 'declarator')!, written));
  });
  return {
    header: { kind: 'range', index: index.variable, first: ZERO, limit: walk.count, exclusive: true, step: ONE },
    body,
    obstacle: walk.obstacle,
  };
}

function walkList(context: Context, list: Node): Walk {
  const span = context.span(list);
  const values = namedChildren(list).map((each) => lowerExpression(context, each));
  const type = {
    kind: 'array' as const,
    element: decayed(values[0]?.type ?? SOME_NUMBER),
    extent: integer(values.length),
  };
  const array = context.temporary(type, span, 'list');
  values.forEach((value, at) =>
    context.evaluate(
      assign(arrayElement(array, type, integer(at), span), argumentFor(context, value, type.element)),
      span,
    ),
  );
  return {
    count: type.extent,
    element: (index) => lvalue(arrayElement(array, type, index, span), type.element),
    obstacle: 'The loop is over a braced list.',
  };
}

function walkOver(context: Context, range: Operand, written: Node): Walk {
  const { type, span } = range;
  const keep = (value: Expression, of: CType): Expression => {
    const kept = context.temporary(of, span, written.text);
    context.evaluate(assign(kept, value), span);
    return read(kept);
  };
  const overPointer = (start: Expression, count: Expression, target: CType): Walk => ({
    count,
    element: (index) => lvalue(pointee(start, index, target, span), target),
  });
  if (type.kind === 'pointer' && type.wrapper === 'span')
    return overPointer(keep(valueOf(context, range), type), sizeOfSpan(context, range), type.target);

  // The range is found once, whatever the body does to the variables that lead to it.
  const isName = range.place && unparenthesised(written).type === 'identifier';
  const place = isName
    ? range.place!
    : pointee(keep(addressOf(context, placeOf(context, range)), pointerTo(type)), ZERO, type, span);
  if (type.kind === 'array' && type.extent)
    return { count: type.extent, element: (index) => lvalue(arrayElement(place, type, index, span), type.element) };
  if (type.kind === 'container') {
    const obstacle =
      type.shape === 'indexed' || type.shape === 'string'
        ? undefined
        : `OpenMP needs random access, which ${describeType(type)} lacks.`;
    return {
      count: sizeOfContainer(place, type, span),
      element: (index) => lvalue(elementOf(place, type, index, span), elementTypeOf(type)),
      obstacle,
    };
  }
  const self = lvalue(place, type);
  const [begin, end] =
    type.kind === 'record'
      ? ['begin', 'end'].map((name) => callMethod(context, name, { self, operands: [] }, span))
      : [];
  if (begin?.type.kind === 'pointer' && end.type.kind === 'pointer') {
    const start = keep(valueOf(context, begin), begin.type);
    return overPointer(
      start,
      keep(builtInBinary(context, '-', end, rvalue(start, begin.type, span), span).value!, LONG),
      begin.type.target,
    );
  }
  const reason = `the iterators of ${describeType(type)}`;
  const element = (): Operand =>
    unknownResult(context, context.withNote(reason, type), [self], span, {
      kind: 'reference',
      target: unknownType('', false),
    });
  return { count: input(irType(LONG), span), element };
}

const LOWERERS: Record<string, (context: Context, node: Node) => Parts> = {
  for_statement: lowerFor,
  for_range_loop: lowerRangeFor,
  while_statement: lowerWhile,
  do_statement: lowerDo,
};
